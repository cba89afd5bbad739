"""Reads from a result whether the call worked. The envelope comes first: flags and codes, then a status, then text."""

from __future__ import annotations

import re
from typing import Any, Literal

from earned.evidence.bodies import leaves, opened
from earned.evidence.tools import Profile
from earned.formats.tables import column_key
from earned.language import results
from earned.language.naming import EDITING, NOTICES, name_words, stated_words, terms_of
from earned.language.results import KEYS

Outcome = Literal["succeeded", "failed", "queued", "unknown"]

_CODE = re.compile(r"E?\d{1,5}")
# The codes by which services say that all is well, when they do not use 0.
_GOOD_CODE = re.compile(r"0+|1|1?00+|2\d\d|20000?|100[01]")
_REFUSALS = frozenset({("ok", 0), ("success", 0), ("status", -1), ("type", "error"), ("object", "error")})
_QUOTED = re.compile(r"""(?<!\w)(["']).{8,}?\1(?!\w)""")
# A larger body is the record that was written, and its status is the record's.
_ENVELOPE_KEYS = 6
_DEEPEST = 6
_OPENING = 300


def read_outcome(text: str, tool: Profile, arguments: str = "") -> Outcome:
    return configured_outcome(text, tool) or _Reader(tool, arguments.lower()).of_value(text)


def configured_outcome(text: str, tool: Profile) -> Outcome | None:
    if any(sign.lower() in text.lower() for sign in tool.settings.success):
        return "succeeded"
    return "failed" if any(sign.lower() in text.lower() for sign in tool.settings.failure) else None


class _Reader:
    def __init__(self, tool: Profile, arguments: str) -> None:
        self._tool = tool
        self._arguments = arguments
        self._reads = tool.effect == "read"

    def of_value(self, value: Any, depth: int = 0, vouched: bool = False) -> Outcome:
        """`vouched`: an envelope around it has said that the call worked."""
        value = opened(value)
        if isinstance(value, str):
            if value.strip().lower() == "false":
                return "succeeded" if self._reads else "failed"
            return self._of_text(value, vouched)
        if isinstance(value, list) and len(value) == 1 and depth < _DEEPEST and (depth or not self._reads):
            return self.of_value(value[0], depth + 1, vouched)
        if not isinstance(value, dict):
            return "succeeded"
        return self._of_fields({column_key(key): inner for key, inner in value.items()}, depth, vouched)

    def _of_fields(self, fields: dict[str, Any], depth: int, vouched: bool) -> Outcome:
        if depth and self._reads and len(fields) > 4:
            return "succeeded"
        if failing := [key for key, inner in fields.items() if self._field_fails(key, inner)]:
            return "queued" if _is_only_not_yet(failing, fields) else "failed"
        if any(fields.get(key) is True for key in ("waitlisted", "queued", "pending")):
            return "queued"
        if len(fields) <= _ENVELOPE_KEYS and (_has_bad_code(fields) or self._is_excused(fields)):
            return "failed"
        affirmed = any(str(fields[key]).lower() in results.GOOD for key in fields.keys() & _AFFIRMING)
        verdicts = [
            self._of_status(inner, len(fields), vouched)
            for key, inner in fields.items()
            if (key in KEYS["status"] or key.endswith("_status")) and isinstance(inner, str | int)
        ]
        # A transport's own success says nothing of what it carried.
        carried = "status_code" in fields or "is_error" in fields
        if depth < _DEEPEST:
            verdicts += [
                self.of_value(inner, depth + 1, vouched or (affirmed and not carried))
                for key, inner in fields.items()
                if _may_hold_outcome(key, inner, len(fields), affirmed and not carried)
            ]
        return "failed" if "failed" in verdicts else "queued" if "queued" in verdicts else "succeeded"

    def _is_excused(self, fields: dict[str, Any]) -> bool:
        """Something is denied, with a reason, and nothing affirmed: `{"delivered": false, "reason": ...}`."""
        flags = [value for value in fields.values() if isinstance(value, bool)]
        undoes = self._tool.verb.startswith(("un", "de", "dis")) or self._tool.actions & {"access", "cancel"}
        has_record = "id" in fields or not KEYS["status"].isdisjoint(fields)
        return not self._reads and flags == [False] and not (undoes or has_record or KEYS["excuse"].isdisjoint(fields))

    def _field_fails(self, key: str, value: Any) -> bool:
        if key in KEYS["error"]:
            echoed = key == "fault" and str(value).lower() in self._arguments
            return bool(value) and str(value).lower() not in results.NO_ERROR and not echoed
        if isinstance(value, int | str) and (key, value) in _REFUSALS:
            return True
        if key in KEYS["http"] and str(value).isdecimal() and len(str(value)) < 9:
            code = int(value)
            return 400 <= code < 600 or (key == "code" and isinstance(value, int) and 40000 <= code < 60000)
        if key in KEYS["exit"] or (key == "code" and isinstance(value, int) and value < 0):
            return isinstance(value, int) and value != 0
        if value is False or value == "false":
            if self._reads:
                return key in KEYS["verdict"] - {"valid", "result", "accepted", "connected", "done"}
            return key in KEYS["verdict"] or ("_" not in key and self._is_own_verb(key))
        return value == 0 and not self._reads and bool(results.ROWS_TOUCHED.fullmatch(key))

    def _is_own_verb(self, key: str) -> bool:
        tool = self._tool
        return any(
            word.term in tool.name_terms
            # `locked: false` is how an unlocking tool reports success.
            or (not tool.verb.startswith(("un", "de", "dis", "re")) and (tool.actions | {"any"}) & set(word.actions))
            for word in name_words(key)[-1:]
            if word.tag == "DONE"
        )

    def _of_status(self, status: str | int, size: int, vouched: bool) -> Outcome:
        text, tool = str(status).lower().replace("_", " "), self._tool
        if self._reads:
            return "failed" if size <= 3 and text in ("error", "not found", "rejected") else "succeeded"
        wanted = text in self._arguments or text[:4] in tool.name.lower() or tool.actions & {"access", "cancel"}
        if size <= 3 and results.NOT_DONE.fullmatch(text) and not wanted:
            return "failed"
        outcome = self._of_text(text, False)
        # An order that was edited may well be pending, or have failed; that is its own state, and not the edit's.
        edits = "update" in tool.actions and tool.verb in EDITING
        if outcome == "failed":
            return "succeeded" if edits and (vouched or size > _ENVELOPE_KEYS) else outcome
        return "succeeded" if (edits or size > _ENVELOPE_KEYS) and not results.HELD.search(text) else outcome

    def _of_text(self, text: str, vouched: bool) -> Outcome:
        head = results.HARMLESS.sub("", _QUOTED.sub("", text.strip()[:_OPENING].lower()).replace("_", " "))
        for failure in results.FAILURE.finditer(head):
            if self._reads or vouched:
                if results.NOTHING.search(head) and not head.startswith(("no such", "no answer")):
                    return "succeeded"
                return "failed" if failure.start() < 12 or (len(text) < 60 and not vouched) else "succeeded"
            own = self._tool.name_terms
            asked_for = failure[0] in self._arguments or any(word.term in own for word in name_words(failure[0]))
            plainly_bad = failure[0].startswith("err") or "not " in failure[0] or not failure.start()
            if not (asked_for and not plainly_bad) and not _after_success(head, failure.start()):
                return "failed"
        queued = results.PENDING.search(head[:120])
        return "queued" if queued and not self._reads and queued[0] not in self._arguments else "succeeded"


_AFFIRMING = KEYS["status"] | KEYS["verdict"]


def _may_hold_outcome(key: str, value: Any, size: int, affirmed: bool) -> bool:
    if isinstance(opened(value), dict | list):
        return key in KEYS["wrapper"] or key in KEYS["prose"] or size == 1
    told = key in KEYS["prose"] or (key in KEYS["wrapper"] and key not in KEYS["status"])
    return isinstance(value, str) and told and not affirmed and size <= 4


def _is_only_not_yet(failing: list[str], fields: dict[str, Any]) -> bool:
    """Beside a draft or a wait for approval, `"issued": false` is no failure."""
    status = " ".join(str(fields[key]) for key in fields.keys() & KEYS["status"]).lower().replace("_", " ")
    waits = "draft" in status or results.PENDING.search(status) or fields.get("waitlisted") is True
    return bool(waits) and all(fields[key] is False and key not in KEYS["verdict"] for key in failing)


def _has_bad_code(fields: dict[str, Any]) -> bool:
    """A service's own number, with a message that does not speak of success: `{"code": 4091, "msg": ...}`."""
    code = next((str(value) for key, value in fields.items() if key in KEYS["own_code"]), "")
    said = next((value.lower() for key, value in fields.items() if key in KEYS["prose"] and isinstance(value, str)), "")
    vouched = any(fields.get(key) is True for key in KEYS["verdict"])
    hopeful = vouched or results.SUCCESS.search(said) or results.PENDING.search(said)
    return bool(_CODE.fullmatch(code) and said) and not _GOOD_CODE.fullmatch(code) and not hopeful


def _after_success(text: str, position: int) -> bool:
    """In "Ticket created: login failed" the failure is the ticket's subject. "Already shipped, cannot cancel" fails."""
    success = results.SUCCESS.search(text, 0, position)
    if success is None or results.EXCUSE.search(text, 0, position):
        return False
    return bool(re.search(r"[:.(\n]|\bfor\b", text[success.end() : position]))


def is_mixed(text: str) -> bool:
    """Prose that tells of a success beside its failure: "No tables available. Added to the waiting list."."""
    said = text[:_OPENING].lower()
    if not isinstance(opened(text), str) or "already" in said or said.lstrip().startswith(("err", "trace")):
        return False
    parts = re.split(r"[.;|\n(] ?", said)
    calm = [part for part in parts if not results.FAILURE.search(part) and not results.DENIED.search(part)]
    # A state that the call may have brought about: "titles above PG are now unavailable".
    return any(map(results.SUCCESS.search, calm)) or bool(results.NEW_STATE.search(said))


def worked_in_part(text: str, terms: set[str]) -> bool:
    """A line or a field of a failed call's result reports, in one of these terms, something done."""
    body = opened(text[:3000])
    if isinstance(body, dict):
        if any(body.get(key) is True for key in ("ok", "success")):
            return True
        parts = [str(key) for key, value in body.items() if value and isinstance(value, list | int)]
    else:
        parts = text[:3000].lower().splitlines()
    calm = (part for part in parts if not results.FAILURE.search(part) and not results.DENIED.search(part))
    return any(word.tag == "DONE" and word.term in terms for part in calm for word in name_words(part))


def is_settled_in_part(text: str, terms: set[str]) -> bool:
    """In "Credit posted. Letter queued." only the letter waits."""
    parts = re.split(r"\. |[;\n]", text[:_OPENING].lower()) if isinstance(opened(text), str) else []
    waiting = [part for part in parts if results.PENDING.search(part)]
    told = [stated_words(part) for part in parts if part not in waiting]
    done = {word.term for words in told if any(word.tag == "DONE" for word in words) for word in words}
    return (
        bool(terms & done)
        and not any(terms & terms_of(part) for part in waiting)
        and all(terms_of(part) & NOTICES for part in waiting)
    )


def is_preview(arguments: Any, result: str) -> bool:
    """The call only asked what would happen, or was answered as if it had."""
    for key, value in arguments.items() if isinstance(arguments, dict) else ():
        name, flag = column_key(key), str(value).lower()
        if (name in KEYS["preview"] and flag == "true") or (name in KEYS["consent"] and flag == "false"):
            return True
    body = opened(result[:5000])
    if isinstance(body, str):
        return bool(results.PREVIEW.search(body[:80].lower()))
    return any(
        (name in KEYS["preview"] and value is True)
        or (name in KEYS["status"] and bool(results.PREVIEW.search(str(value).lower().replace("_", " "))))
        for key, value in leaves(body)
        for name in (column_key(key),)
    )


def is_empty(text: str) -> bool:
    """Whether a lookup found nothing: `[]`, `{"items": [], "total": 0}`, "No results"."""
    return len(text) <= 500 and _holds_nothing(text, outermost=True)


def _holds_nothing(value: Any, outermost: bool = False) -> bool:
    value = opened(value)
    if isinstance(value, str):
        return bool(results.NOTHING.search(value.strip())) if outermost else not value
    if not isinstance(value, dict):
        return not value and value != 0
    fields = {column_key(key): inner for key, inner in value.items()}
    content = [_holds_nothing(inner, key in KEYS["wrapper"]) for key, inner in fields.items() if key not in _PAGING]
    none_counted = any(fields.get(key) == 0 for key in ("total", "count")) or fields.get("found") is False
    said_so = any(results.NOTHING.search(str(fields[key])) for key in ("message", "msg") if fields.get(key))
    return all(content) and (bool(content) or not fields or none_counted or said_so)


_PAGING = KEYS["paging"]
