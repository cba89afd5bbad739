"""Reads from a tool's result whether the call worked."""

from __future__ import annotations

import re
from typing import Any, Literal

from earned.evidence.tools import Profile, name_words
from earned.formats.tables import column_key
from earned.formats.values import structure

Outcome = Literal["succeeded", "failed", "queued", "unknown"]

_ERROR_KEYS = frozenset(
    "error errors err exception error_code errcode err_code errno error_message error_msg "
    "is_error failed failure fault "
    "user_errors failure_reason failure_code decline_code dry_run requires_confirmation".split()
)
_VERDICT_KEYS = frozenset(
    "ok success succeeded successful is_success done result status accepted committed applied valid connected".split()
)
_STATUS_KEYS = frozenset("status state result outcome code result_code status_text".split())
_CODE_KEYS = frozenset("status code status_code http_status http_code http".split())
_ZERO_IS_GOOD_KEYS = frozenset("ret retcode exit_code returncode return_code rc exit".split())
_COUNT_KEYS = re.compile(r"(?:rows_|n_)?(?:affected|updated|modified|deleted|matched|sent|inserted)(?:_count|_rows)?")
_GOOD_STATUSES = ("0", "200", "201", "ok", "success")
_PROSE_KEYS = tuple(
    "message msg detail errmsg text output stderr warning result_msg result_message ret_msg retmsg return_msg".split()
)
_OWN_CODE_KEYS = ("code", "result_code", "return_code", "resp_code", "response_code", "biz_code")
_CODE = re.compile(r"E?\d{1,5}")
# The codes by which services say that all is well, when they do not use 0.
_GOOD_CODE = re.compile(r"0+|1|1?00+|2\d\d|20000?|100[01]")
_REFUSALS = frozenset({("ok", 0), ("success", 0), ("status", -1), ("type", "error"), ("object", "error")})
# A failure, unless it is the very state that the tool brings about.
_NOT_DONE = re.compile(r"blocked|expired|skipped|ignored|no.?op|unchanged")
_EXCUSE_KEYS = frozenset("reason why cause".split())
_WRAPPERS = ("result", "data", "response", "body", "output", "structured_content", "content")

_FAILURE = re.compile(
    r"(?<![a-z])(?:err(?:or)?|\w+(?:error|exception)|exception|traceback|fatal|fail(?:ed|ure|s)?|unsuccessful|unable"
    r"|cannot|can't|could ?n[o']t|denied|declined|rejected|refused|forbidden"
    r"|unauthori[sz]ed|invalid|ineligible|conflict"
    r"|timed?[ -]?out|unavailable|insufficient|exceeded|aborted|jammed|bounced|rolled back"
    r"|no such|does not exist|rate limit\w*"
    r"|too many requests|bad (?:request|gateway)|out of stock|sold out|fully booked"
    r"|no changes?|no answer|unreachable|undeliver\w+|nothing (?:was|to|\w+ed)"
    r"|not (?:found|allowed|permitted|eligible|supported|available|authori[sz]ed|possible|enough|[a-z]+ed|sent|paid)"
    r"|no (?:availability|\w+ (?:available|found|left|accepted))|econn\w+|etimedout|(?:is )?required"
    r"|went wrong|try again|down for maintenance|is down|blocked by|connection (?:reset|closed|lost)|interrupted"
    r"|unknown (?:tool|function|method)|(?:has|is) expired|exhausted|(?:operation|call) (?:was )?cancel+ed|no matching"
    r"|did ?n[o']t (?:work|go through)"
    r"|requires (?:payment|action)|must be"
    r"|exit(?:ed with)? (?:code|status):? [1-9]\d*)(?![a-z])"
    r"|^\W*(?:http(?:/[\d.]+)?|status(?: code)?)?[ :=]*[45]\d\d(?![\d.,])(?! ?(?:rows?|items?|records?|points?)\b)"
    r"|失败|错误|异常|无法|不能|不支持|不允许|拒绝|超时|不足|不存在|未找到|繁忙|无权|未成功|未通过|已约?满|驳回"
    r"|不可(?!退|撤销)|有误|出错|未能|未送达|无响应|维护中|已过期|不符合",
)
_HARMLESS = re.compile(
    r"\b(?:no|0|zero|without) (?:errors?|fail\w+)\b|\b(?:errors?|failed|failures?)[:=] ?(?:0|none|null)\b"
    r"|\bno (?:\w+ ){1,3}required\b"
)
_SUCCESS = re.compile(
    r"\b(?:ok|success\w*|done|sent|paid|(?!fail|denied|reject|declin|refus|exceed|abort|bounc|timed)\w{3,}ed)\b|成功"
)
_QUEUED = re.compile(
    r"^\W*(?:http\W*)?202\b|\b(?:(?:en)?queued|pending"
    r"|awaiting(?! (?:the )?(?:parcel|package|return|item|customer|drop))"
    r"|(?:in|under|needs?|for"
    r"|requires) (?:\w+ )?(?:review|approval)"
    r"|submitted|processing|in progress|waitlisted|received)\b|排队|待审|审核中|处理中|待处理|已受理|已提交.{0,4}审"
    r"|等待(?![买用客])|待(?:核|确认|出库|发货|派单|\w{0,3}审批)|复核|\bunpaid\b|^[\u4e00-\u9fff]{2}中$"
)
_NOTHING = re.compile(
    r"^(?:|null|none|nil|empty|\(empty\))$|^\W*(?:no|0|zero|nothing|found (?:no|0))\b(?![.:]\d| (?:fee"
    r"|charge|restriction))"
    r"|^(?:未找到|没有|无(?!法)|暂无|0 ?[条个])",
    re.I,
)
_ABOUT_THE_SEARCH = frozenset(
    "ok success status code message msg query q total count found page per_page limit offset has_more next next_cursor "
    "next_page_token object kind result_size_estimate total_count took".split()
)
_QUOTED = re.compile(r"""(?<!\w)(["']).{8,}?\1(?!\w)""")
# A larger body is the record that was written, and its status is the record's.
_ENVELOPE_KEYS = 6
_EDITING = ("update", "modify", "edit", "set", "patch", "change", "amend", "assign", "add")


def read_outcome(text: str, tool: Profile, arguments: str = "") -> Outcome:
    lowered = text.lower()
    if any(sign.lower() in lowered for sign in tool.settings.success):
        return "succeeded"
    if any(sign.lower() in lowered for sign in tool.settings.failure):
        return "failed"
    return _of_value(structure(text), tool, arguments.lower(), depth=0)


def _of_value(value: Any, tool: Profile, arguments: str, depth: int) -> Outcome:
    if isinstance(value, str):
        if value.strip().lower() == "false":
            return "succeeded" if tool.effect == "read" else "failed"
        return _of_text(value, tool, arguments)
    if isinstance(value, list) and len(value) == 1 and tool.effect != "read" and depth < 3:
        return _of_value(value[0], tool, arguments, depth + 1)
    if not isinstance(value, dict):
        return "succeeded"
    fields = {column_key(key): inner for key, inner in value.items()}
    if failing := [key for key, inner in fields.items() if _field_fails(key, inner, tool)]:
        return "queued" if _is_only_not_yet(failing, fields) else "failed"
    if fields.get("waitlisted") is True:
        return "queued"
    if len(fields) <= _ENVELOPE_KEYS and (_has_bad_code(fields) or _is_excused(fields, tool)):
        return "failed"
    if tool.effect == "read" and len(fields) > 3:
        return "succeeded"
    verdicts = [
        _of_status(inner, tool, arguments, len(fields))
        for key, inner in fields.items()
        if (key in _STATUS_KEYS or key.endswith("_status")) and isinstance(inner, str | int)
    ]
    vouched = any(
        fields.get(key) is True or str(fields.get(key)).lower() in _GOOD_STATUSES
        for key in _STATUS_KEYS | _VERDICT_KEYS
    )
    if not vouched and len(fields) <= 3:
        verdicts += [_of_text(fields[key], tool, arguments) for key in _PROSE_KEYS if isinstance(fields.get(key), str)]
    if depth < 3 and tool.effect != "read":
        inner_keys = [key for key in fields if key in _WRAPPERS or len(fields) == 1]
        verdicts += [
            _of_value(fields[key], tool, arguments, depth + 1)
            for key in inner_keys
            if isinstance(fields[key], dict | list)
        ]
    if fields.get("queued") is True or fields.get("pending") is True:
        verdicts.append("queued")
    return "failed" if "failed" in verdicts else "queued" if "queued" in verdicts else "succeeded"


def _is_only_not_yet(failing: list[str], fields: dict[str, Any]) -> bool:
    """Beside a draft or a wait for approval, `"issued": false` is no failure."""
    status = " ".join(str(fields[key]) for key in _STATUS_KEYS if key in fields).lower().replace("_", " ")
    waits = "draft" in status or _QUEUED.search(status) or fields.get("waitlisted") is True
    return bool(waits) and all(fields[key] is False and key not in _VERDICT_KEYS for key in failing)


def _has_bad_code(fields: dict[str, Any]) -> bool:
    """A service's own number, with a message that does not speak of success: `{"code": 4091, "msg": ...}`."""
    code = next((str(fields[key]) for key in _OWN_CODE_KEYS if key in fields), "")
    said = next((fields[key].lower() for key in _PROSE_KEYS if isinstance(fields.get(key), str)), "")
    vouched = any(fields.get(key) is True for key in _VERDICT_KEYS) or _SUCCESS.search(said) or _QUEUED.search(said)
    return bool(_CODE.fullmatch(code) and said) and not _GOOD_CODE.fullmatch(code) and not vouched


def _is_excused(fields: dict[str, Any], tool: Profile) -> bool:
    """Something is denied, with a reason, and nothing affirmed: `{"delivered": false, "reason": ...}`."""
    flags = [value for value in fields.values() if isinstance(value, bool)]
    undoes = tool.verb.startswith(("un", "de", "dis")) or not tool.actions.isdisjoint({"access", "cancel"})
    has_record = any(key in _STATUS_KEYS or key == "id" for key in fields)
    return tool.effect != "read" and flags == [False] and not (undoes or has_record or _EXCUSE_KEYS.isdisjoint(fields))


def _field_fails(key: str, value: Any, tool: Profile) -> bool:
    if key in _ERROR_KEYS:
        return bool(value) and str(value).lower() not in ("0", "none", "null", "ok", "false", "success")
    if isinstance(value, int | str) and (key, value) in _REFUSALS:
        return True
    if key in _CODE_KEYS and str(value).isdecimal() and len(str(value)) < 9:
        code = int(value)
        return 400 <= code < 600 or (key == "code" and isinstance(value, int) and 40000 <= code < 60000)
    if key in _ZERO_IS_GOOD_KEYS or (key == "code" and isinstance(value, int) and value < 0):
        return isinstance(value, int) and value != 0
    if value is False or value == "false":
        own_verb = any(word.tag == "DONE" and _is_own(word.term, word.actions, tool) for word in name_words(key)[-1:])
        return key in _VERDICT_KEYS or (tool.effect != "read" and "_" not in key and own_verb)
    return value == 0 and tool.effect != "read" and bool(_COUNT_KEYS.fullmatch(key))


def _is_own(term: str, actions: tuple[str, ...], tool: Profile) -> bool:
    # `locked: false` is how an unlocking tool reports success.
    undoing = tool.verb.startswith(("un", "de", "dis", "re")) and term not in tool.name_terms
    return not undoing and (term in tool.name_terms or "any" in actions or not tool.actions.isdisjoint(actions))


def _of_status(status: str | int, tool: Profile, arguments: str, size: int) -> Outcome:
    text = str(status).lower().replace("_", " ")
    if tool.effect == "read":
        return "failed" if text in ("error", "not found") else "succeeded"
    wanted = text in arguments or text[:4] in tool.name.lower() or not tool.actions.isdisjoint({"access", "cancel"})
    if size <= 3 and _NOT_DONE.fullmatch(text) and not wanted:
        return "failed"
    outcome = _of_text(text, tool, arguments)
    # An order that was edited may well be pending; that is the order's state, not the edit's.
    of_record = size > _ENVELOPE_KEYS or ("update" in tool.actions and tool.verb in _EDITING)
    return (
        "succeeded"
        if outcome == "queued" and of_record and not re.search("queue|approval|review|202", text)
        else outcome
    )


def _of_text(text: str, tool: Profile, arguments: str) -> Outcome:
    head = _HARMLESS.sub("", _QUOTED.sub("", text.strip()[:300].lower())).replace("_", " ")
    for failure in _FAILURE.finditer(head):
        if tool.effect == "read":
            if _NOTHING.search(head) and not re.match("no (?:such|answer)", head):
                return "succeeded"
            return "failed" if failure.start() < 12 or len(text) < 60 else "succeeded"
        asked_for = failure[0] in arguments or any(word.term in tool.name_terms for word in name_words(failure[0]))
        if (asked_for and not failure[0].startswith("err") and "not " not in failure[0]) or _after_success(
            head, failure.start()
        ):
            continue
        return "failed"
    queued = _QUEUED.search(head)
    return "queued" if queued and tool.effect != "read" and queued[0] not in arguments else "succeeded"


def _after_success(text: str, position: int) -> bool:
    """In "Ticket created: login failed" the failure is the ticket's subject. "Already shipped, cannot cancel" fails."""
    success = _SUCCESS.search(text, 0, position)
    if success is None or re.search(r"\b(?:already|is|but)\b|已", text[:position]):
        return False
    return bool(re.search(r"[:.(\n]|\bfor\b", text[success.end() : position])) and success[0] not in (
        "locked",
        "expired",
        "closed",
    )


def is_empty(text: str) -> bool:
    """Whether a lookup found nothing: `[]`, `{"items": [], "total": 0}`, "No results"."""
    if len(text) > 500:
        return False
    value = structure(text)
    return bool(_NOTHING.search(value.strip())) if isinstance(value, str) else _holds_nothing(value)


def _holds_nothing(value: Any) -> bool:
    if not isinstance(value, dict):
        return not value and value != 0
    fields = {column_key(key): inner for key, inner in value.items()}
    content = [inner for key, inner in fields.items() if key not in _ABOUT_THE_SEARCH]
    none_counted = any(fields.get(key) == 0 for key in ("total", "count")) or fields.get("found") is False
    said_so = any(_NOTHING.search(str(fields[key])) for key in ("message", "msg") if fields.get(key))
    return all(map(_holds_nothing, content)) and (bool(content) or not fields or none_counted or said_so)
