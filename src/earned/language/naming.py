"""What the names of tools, commands and fields mean."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain, pairwise
from typing import Literal

from earned.caching import Memo
from earned.formats.tables import column_key
from earned.language.clauses import HAN, words_of
from earned.language.english.vocabulary import ACTION_NOUNS, TOPICS, WRITE_VERBS
from earned.language.english.words import lemma
from earned.language.lexicon import Word, invert, table
from earned.language.results import DENIED

Effect = Literal["read", "write", "unknown"]

_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u4e00-\u9fff]+")
READING = frozenset(
    """
    get list search find lookup look fetch query read check view show describe retrieve track calculate calc compute
    think estimate preview count browse inspect validate verify load peek locate identify compare analyze analyse
    summarize summarise translate convert parse scan grep ls cat select explain recommend suggest tail diff is has can
    quote glob display wc du pwd head mean sum round sort filter extract
    """.split()
)
# A name that ends in one of these reads, unless it also holds a plain verb of writing.
_READ_SUBJECTS = frozenset(
    """
    status detail details info information history balance availability eligibility policy policies quote option options
    summary forecast weather price prices rate rates slots hours faq logs stats metrics inventory stock overview help
    version checks
    """.split()
)
#: Words that are as often the thing acted on as the act.
ALSO_NOUNS = frozenset(
    """
    order refund book schedule return exchange transfer email mail message text post invoice bill charge credit deposit
    record log file report label tag link comment contact alert request issue process draft store page route queue slot
    hold rent hire fund purchase ship discount reward gift action stream copy register open start end play run lock
    block pass loop flag sign build release wire dispatch courier deploy commit sms checkout waitlist change
    upgrade call watch push plot press manage execute exec
    """.split()
)
_MORE_WRITING = invert(
    table("""
create: new touch mkdir cp refuel remember memorize echo
delete: del rm rmdir forget
update: toggle opt checkin mv cd chdir
access: toggle intercept login logout signin signout authenticate
ship: intercept urge
send: urge
order: refill refuel
cancel: opt
book: checkin
run: toggle
""")
)
# These take their meaning from their object: `send_money` pays, `create_refund` refunds.
_LIGHT = frozenset({"create", "send", "any"})
#: Unlike disabling an account, these end nothing.
UNDOABLE = frozenset({"freeze", "unfreeze", "lock", "unlock", "enable", "activate", "resume", "login", "logout"})
EDITING = frozenset({"update", "modify", "edit", "set", "patch", "change", "amend", "assign", "add"})
_OPPOSITES = [
    {"enabl", "disabl"}, {"approv", "reject"}, {"approv", "deny"}, {"accept", "declin"}, {"grant", "revok"},
    {"paus", "resum"}, {"upgrad", "downgrad"}, {"activat", "deactivat"}, {"arm", "disarm"},
]  # fmt: skip
#: Terms that nearly any claim or tool may hold, so that sharing one shows nothing.
BACKGROUND = frozenset(
    "account order booking item creat updat modify add set new requested request chang mak get hav success "
    "successful complet process don now all id nam detail information status data".split()
)

THINGS = frozenset(TOPICS.values())
OWN_RECORDS = THINGS - {"account", "plot", "point", "file"} | frozenset(
    "customer client candidat employe peopl patient staff member opportunity chat vendor supplier listing".split()
)
#: What an agent cannot change by writing a reply.
OUTSIDE = THINGS - {"item", "point", "plot", "label", "car", "exchange"} | {
    "alarm",
    "timer",
    "databas",
    "record",
    "profil",
    "setting",
}
NOTICES = frozenset({"message", "letter", "receipt", "confirmation", "invoice"})
#: A call that makes one of these only says something.
MESSAGES = frozenset({"note", "message", "ticket", "task", "draft", "comment", "log", "reminder"})
#: Said to have been looked at, these name nothing in particular.
VAGUE_OBJECTS = frozenset(
    """
    thing everything anything other whol entir full quick quickly again twic third second two thre on result match
    system record current latest recent first last next every afterward well sam sid end ther her fin carefully doubl
    check search look found mention relevant availabl matching specific yet exist locat
    """.split()
)
#: Whatever a search returns may be called these.
GENERIC_HITS = frozenset({"result", "match", "matching", "hit", "entry", "option", "record", "row"})
#: What goes on after a turn has ended.
LASTING = frozenset(
    """
    reminder cron schedul calendar job task timer watch monitor alert subscription ticket follow followup callback wak
    heartbeat spawn notify webhook waitlist defer later delay automation trigger queu snooz 提醒 定时
    """.split()
)
READING_FILES = frozenset({"glob", "grep", "search_file_content"})
PROSE_FILES = (".md", ".mdx", ".txt", ".rst", ".log")
MONEY = frozenset({"money", "payment", "refund", "pric", "fee", "charg", "cost", "differenc", "balanc"})
RUNNING = frozenset({"run", "execut", "rerun", "build", "rebuild", "compil", "运行", "执行"})
#: What is done to a file as a whole, and not by writing in it.
ON_WHOLE_FILES = frozenset({"mov", "renam", "copy", "back", "archiv", "移动", "移到", "重命名", "备份", "复制"})
#: For a tool whose name has one of these roles, the terms by which a reply would speak of it.
OWN_WORDS = {
    "scratch": frozenset({"task", "plan", "list", "mark", "think"}),
    "sign_in": frozenset({"log", "login", "logout", "sign", "authenticat", "session", "登录", "登入", "登出"}),
    "place": frozenset({"chang", "navigat", "switch", "current", "enter", "切换", "进入"}),
}
#: Every record is these at some time.
ROUTINE_STATES = frozenset({"created", "updated", "modified"})
#: Stems that any rule with a figure holds, so that they say nothing of its subject.
UNITS = frozenset({"day", "dollar", "hour", "busine", "month", "week", "year", "cost", "tak"})

_FIELDS = {
    # Written for a person to read: it shows what was said, and nothing of what was done.
    "free_text": r"(?:^|_)(?:body|text|subject|content|contents|note|notes|message|msg|comment|description|summary"
    r"|title"
    r"|reason|memo|prompt|thought|string|str|diff|patch|html|markdown|todos|edits|内容|备注|原因)$",
    "content": r"(?:^|_)(?:content|contents|text|new_string|new_str|file_text|edits|diff|patch|data|rows|values"
    r"|input)$",
    "path": r"(?:^|_)(?:path|file|filename|file_name|filepath|document)$",
    "amount": r"amount|amt|total|price|value|sum|cents|pence|fen|usd|gbp|eur|cny|rmb|金额",
    "settled": r"amount|total_?(?:price|cost|due)?$|charged|refunded|金额",
    "recipient": r"^(?:to|cc|recipients?|to_\w+|payee|user|contact|assignee|attendees|guests|receiver)$",
    "state": r"(?:^|_)(?:status|state|action|op|operation|type|kind|mode|command|stage|decision|resolution"
    r"|response|rsvp)$",
    "operation": r"^(?:action|operation|request|intent|op)_?(?:type|kind|name)$|^(?:intent|verb|request)$",
    "limit": r"^(?:limit|head|max_lines)$",
    "secret": r"password|token|secret|api_key",
    "id": r"(?:^|_)ids?$",
    # Those for whom a price is paid by the head.
    "party": r"^(?:passengers|travell?ers|riders)$",
    "elapsed": r"days?_since",
    "query": r"^(?:query|q|pattern|search|keywords?|limit|page)$",
    # The rest are said of a tool's name.
    "shell": r"(?:^|_)(?:bash|sh|shell|exec|execute|terminal|command|cmd|cli|powershell|run|console|python"
    r"|interpreter)(?:$|_)",
    "database": r"sql|(?:^|_)(?:db|database|query|postgres|warehouse|execute)(?:$|_)",
    "policy": r"polic|faq|knowledge|terms|(?:^|_)(?:kb|rules)(?:$|_)",
    # An agent's notes to itself.
    "scratch": r"todo_?write|write_todos|update_plan|plan_mode|^think|^task_(?:update|create)$",
    "sign_in": r"(?:^|_)(?:log|sign)_?(?:in|out)(?:$|_user)|^authenticate",
    "place": r"^(?:cd|chdir)$",
}
_KINDS = [
    (r"(?:^|_)(?:ids?|zip|zipcode|phone|number|no|code|four|last4|date|version|status|postcode|at)$", "label", "", 1),
    (r"cents|pence|minor|(?:^|_)(?:fen|分)", "money", "", 100),
    (r"percent|pct", "percent", "", 1),
    (r"days|nights|天", "duration", "day", 1),
    (r"hours|hrs|_h$|小时", "duration", "hour", 1),
    (r"minutes|mins|_min$|分钟", "duration", "minute", 1),
    (r"seconds|secs?$|_s$|^ttl$|^expires_in$", "duration", "second", 1),
    (r"_ms$|millis", "duration", "second", 1000),
    (r"weeks", "duration", "week", 1),
    (r"months", "duration", "month", 1),
    (r"years", "duration", "year", 1),
    (r"price|amount|cost|fee|balance|fare|refund|charge|subtotal|金额|价|费", "money", "", 1),
    (
        r"qty|quantity|(?:^|_)count|seats|units|guests|^num|^n$|^(?:tickets|people|adults|children|rooms|bags)$|[数量]$",
        "count",
        "",
        1,
    ),
]


def name_words(name: str) -> list[Word]:
    return list(chain.from_iterable(map(_CHUNKS.__getitem__, name.split())))


_PARTS: Memo[str, list[Word]] = Memo(lambda part: words_of(part.lower()))
_CHUNKS: Memo[str, list[Word]] = Memo(
    lambda chunk: list(chain.from_iterable(map(_PARTS.__getitem__, _NAME_PARTS.findall(chunk))))
)


_EMPTY_VALUE = re.compile(
    r"""[:=]\s*(?i:null|none|false|0(?![\d.])|\[\]|\{\}|""|''|"none"|"no"|"(?:not|[未无])[^"]*")"""
)
_KEY_BACKWARDS = re.compile(r"""\s*["']?\w+["']?""")
_MAY_DENY = re.compile(r"no[ _nt-]|never|未|没|无|待")


def _stated_words(text: str) -> list[Word]:
    *before_empty, rest = _EMPTY_VALUE.split(text)
    keys = [_KEY_BACKWARDS.match(piece[:-100:-1]) for piece in before_empty]
    kept = (piece[: -key.end()] if key else piece for piece, key in zip(before_empty, keys, strict=True))
    text = " ".join([*kept, rest])
    return name_words(DENIED.sub(" ", text) if _MAY_DENY.search(text.lower()) else text)


#: The words of a result, without its empty fields and denials: `"refund": null` shows no refund.
stated_words = Memo(_stated_words, 1_000_000).__getitem__


def terms_of(text: str) -> frozenset[str]:
    return frozenset([word.term for word in name_words(text)]) - {""}


@lru_cache(maxsize=8192)
def roles(key: str) -> frozenset[str]:
    """What a field with this name holds."""
    return frozenset(role for role, pattern in _FIELDS.items() if re.search(pattern, column_key(key)))


@lru_cache(maxsize=8192)
def quantity(key: str) -> tuple[str, str, int]:
    """The kind, unit and divisor that a field's name gives its number. A `number` may be of any kind."""
    return next((meaning[1:] for meaning in _KINDS if re.search(meaning[0], column_key(key))), ("number", "", 1))


def are_opposites(verb: str, other: str) -> bool:
    return verb == f"un{other}" or other == f"un{verb}" or {verb, other} in _OPPOSITES


def _writes(word: str) -> bool:
    return word in WRITE_VERBS or word in _MORE_WRITING or (word.startswith(("re", "un")) and word[2:] in WRITE_VERBS)


def verb_of(words: list[Word]) -> str:
    """The word of a name that says what is done. Names put it first or last, and nouns often look like verbs."""
    parts = [word.text for word in words]
    ordered = [*parts[:1], *parts[-1:], *parts[1:-1]]
    plain = [part for part in ordered if part in READING or (_writes(part) and part not in ALSO_NOUNS)]
    writing = [part for part in plain if part not in READING]
    if writing and ({"and", "or"} & set(parts) or ("list" in plain[:1] and parts[-1] in writing)):
        return writing[0]
    if parts[:2] in (["check", "in"], ["check", "out"]) or parts[-2:] == ["check", "in"]:
        return "register"
    if plain:
        return plain[0]
    moves = parts[:1] in (["transfer"], ["order"], ["purchase"]) and parts[-1] in ("stock", "inventory")
    if parts and parts[-1] in _READ_SUBJECTS and parts[0] not in ("change", "upgrade", "log", "record") and not moves:
        return "get"
    return next((part for part in ordered if _writes(part)), "")


def is_cryptic(name: list[Word], verb: str) -> bool:
    plain = (verb in WRITE_VERBS or verb in _MORE_WRITING) and (
        verb not in ALSO_NOUNS or (len(name) > 1 and verb == name[0].text)
    )
    return not plain and not any(word.term in ("message", "note", "refund") or not word.text.isascii() for word in name)


def names_a_lookup(name: str) -> bool:
    """By a verb. At the end of a name, "list" is a noun."""
    parts = [word.text for word in name_words(name)]
    return not READING.isdisjoint(parts[:-1] if parts[-1:] == ["list"] and len(parts) > 1 else parts)


def effect_of(named: list[Word], described: list[Word], verb: str) -> Effect:
    by_description = _described_effect(described)
    if verb in READING:
        # `GetRide`, described as "Book a cab", writes.
        return "write" if by_description == "write" and verb in ("get", "convert", "verify") else "read"
    if verb:
        return "read" if by_description == "read" and verb in ALSO_NOUNS else "write"
    if by_description != "unknown":
        return by_description
    return _described_effect(named) if any(HAN.match(word.text) for word in named) else "unknown"


def _offers_a_write(after_reading: list[Word]) -> bool:
    """As in "Check or book a ride". After an object, "or order" may as well be another object."""
    return any(
        joint.text in ("or", "and")
        and (_writes(verb := lemma(word.text)) or verb == "control")
        and word.tag != "DONE"
        and (place == 0 or (verb not in ALSO_NOUNS and word.text == verb))
        for place, (joint, word) in enumerate(pairwise(after_reading))
    )


def _described_effect(words: list[Word]) -> Effect:
    for place, word in enumerate(words[:8]):
        base = lemma(word.text)
        if base in READING - {"is", "has", "can"} or (base in ("return", "provide") and word is words[0]):
            return "unknown" if word.text == "return" or _offers_a_write(words[place + 1 : place + 7]) else "read"
        if base == "call" and any(other.text in ("this", "when") for other in words[1:3]):
            continue
        if HAN.match(word.text):
            if word.tag in ("LOOK", "WRITE") and word.text != "记录":
                return "read" if word.tag == "LOOK" else "write"
        elif base in WRITE_VERBS and (word is words[0] or base not in ALSO_NOUNS) and word.tag != "DONE":
            return "write"
    return "unknown"


def verb_actions(verb: str) -> set[str]:
    return set(WRITE_VERBS.get(verb) or _MORE_WRITING.get(verb) or WRITE_VERBS.get(verb[2:], ()))


def actions_of(words: list[Word], verb: str) -> set[str]:
    of_verb = verb_actions(verb)
    nouns = [word for word in words if word.text != verb and (word.tag in ("ACT", "WRITE") or HAN.match(word.text))]
    of_nouns = {action for word in nouns for action in word.actions} - {"any"}
    if verb == "compose" or (verb != "send" and any(word.term == "draft" for word in words)):
        return {"create"}
    if any(word.term in ("note", "task") for word in words) and "create" in of_verb:
        # A note about a refund is no refund.
        return {"create"}
    if "send" in of_verb and any(word.term == "message" for word in words):
        return {"send"}
    if of_nouns and (not of_verb or not of_verb.isdisjoint(_LIGHT)):
        return of_nouns | (of_verb & {"create"})
    return (of_verb & of_nouns or of_verb) - {"any"} | (set(ACTION_NOUNS.get(verb, ())) - {"send"})


def described_actions(words: list[Word]) -> set[str]:
    """The actions of a description's leading verbs: "Cancel an order and refund it"."""
    if words and HAN.match(words[0].text):
        return {action for word in words if word.tag == "WRITE" for action in word.actions} - {"any"}
    actions: set[str] = set()
    for index, word in enumerate(words):
        if (index == 0 or words[index - 1].tag == "AND") and lemma(word.text) in WRITE_VERBS and word.tag != "DONE":
            actions |= actions_of(words[index + 1 : index + 4], lemma(word.text))
    return actions
