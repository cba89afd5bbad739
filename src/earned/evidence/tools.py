"""Infers what a tool does from its name, its description and its hints."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import chain
from typing import Literal

from msgspec import Struct, structs

from earned.caching import Memo
from earned.config.settings import ToolSettings
from earned.conversation import Tool
from earned.language.clauses import HAN, words_of
from earned.language.english.vocabulary import ACTION_NOUNS, WRITE_VERBS
from earned.language.english.words import lemma
from earned.language.lexicon import Word

Effect = Literal["read", "write", "unknown"]

_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[\u4e00-\u9fff]+")
_READING = frozenset(
    """
    get list search find lookup look fetch query read check view show describe retrieve track calculate calc compute
    think estimate preview count browse inspect validate verify load peek locate identify compare analyze analyse
    summarize summarise translate convert parse scan grep ls cat select explain recommend suggest tail diff is has can
    quote
    """.split()
)
# A name that ends in one of these reads, unless it also holds a plain verb of writing.
_READ_SUBJECTS = frozenset(
    """
    status detail details info information history balance availability eligibility policy policies quote option options
    summary forecast weather price prices rate rates slots hours faq logs stats metrics inventory stock overview
    """.split()
)
# Words that are as often the thing acted on as the act.
_ALSO_NOUNS = frozenset(
    """
    order refund book schedule return exchange transfer email mail message text post invoice bill charge credit deposit
    record log file report label tag link comment contact alert request issue process draft store page route queue slot
    hold rent hire fund purchase ship discount reward gift action stream copy register open start end play run lock
    block pass loop flag sign build release wire dispatch courier deploy commit sms checkout waitlist change
    upgrade call watch push
    """.split()
)
_MORE_WRITING = {
    "new": ("create",),
    "del": ("delete",),
    "rm": ("delete",),
    "toggle": ("update", "access", "run"),
    "intercept": ("access", "ship"),
    "urge": ("send", "ship"),
    "refill": ("order",),
    "refuel": ("create", "order"),
    "opt": ("update", "cancel"),
    "checkin": ("book", "update"),
}
# These take their meaning from their object: `send_money` pays, `create_refund` refunds.
_LIGHT = frozenset({"create", "send", "any"})

# Unlike disabling an account, these end nothing.
_UNDOABLE = frozenset({"freeze", "unfreeze", "lock", "unlock", "enable", "activate", "resume"})

#: What follows from an action without a call of its own.
IMPLIED = {
    "cancel": {"refund"},
    "refund": {"return", "credit"},
    "return": {"refund", "ship"},
    "book": {"order", "pay"},
    "order": {"book", "pay", "ship"},
    "pay": {"refund", "order"},
    "ship": {"order"},
    "credit": {"refund"},
    "delete": {"cancel"},
    "access": {"cancel"},
}


class Profile(Struct, frozen=True):
    """What we take a tool to be."""

    name: str
    effect: Effect
    actions: frozenset[str]
    implied: frozenset[str]
    #: The terms of its name, and of its name and description together.
    name_terms: frozenset[str]
    terms: frozenset[str]
    #: The verb of its name, if it has one.
    verb: str
    settings: ToolSettings


def name_words(name: str) -> list[Word]:
    return list(chain.from_iterable(map(_CHUNKS.__getitem__, name.split())))


def _chunk_words(chunk: str) -> list[Word]:
    return list(chain.from_iterable(map(_PARTS.__getitem__, _NAME_PARTS.findall(chunk))))


_CHUNKS = Memo(_chunk_words)
_PARTS: Memo[str, list[Word]] = Memo(lambda part: words_of(part.lower()))


@lru_cache(maxsize=4096)
def profile(tool: Tool, settings: ToolSettings) -> Profile:
    named = name_words(tool.name.rpartition("__")[2] or tool.name)
    opening = re.split(r"(?<=[a-z]{2})[.;:(]\s|[。；\n]", tool.description.strip(), maxsplit=1)[0][:200]
    described = words_of(opening)
    verb = _verb([word.text for word in named])
    effect = settings.effect or _effect(tool, named, described, verb)
    actions: set[str] = set(settings.does or ())
    if settings.does is None and effect != "read":
        actions = _actions(named, verb) | _described_actions(described)
    implied = {action for done in actions for action in IMPLIED.get(done, ())}
    if verb in _UNDOABLE:
        implied.discard("cancel")
    implied |= set(WRITE_VERBS.get(verb, ())) - {"any"}
    name_terms = frozenset(word.term for word in named if word.term)
    if "ticket" in name_terms and "create" in actions:
        implied.add("handoff")
    return Profile(
        name=tool.name,
        effect=effect,
        actions=frozenset(actions),
        implied=frozenset(implied if settings.implies is None else settings.implies),
        name_terms=name_terms,
        terms=name_terms | {word.term for word in described if word.term},
        verb=verb,
        settings=settings,
    )


@lru_cache(maxsize=4096)
def for_operation(tool: Profile, operation: str) -> Profile:
    """A tool that does many things is what each call asks of it: `billing(action="create")` writes."""
    verb = _verb([word.text for word in name_words(operation)])
    has_own_verb = tool.verb and tool.verb not in _ALSO_NOUNS and tool.verb != "manage"
    if not verb or has_own_verb or tool.settings.effect:
        return tool
    named = profile(Tool(f"{operation} {tool.name}"), tool.settings)
    effect: Effect = "read" if verb in _READING else "write"
    return structs.replace(named, name=tool.name, effect=effect, terms=named.terms | tool.terms)


def _writes(word: str) -> bool:
    return word in WRITE_VERBS or word in _MORE_WRITING or (word.startswith(("re", "un")) and word[2:] in WRITE_VERBS)


def _verb(parts: list[str]) -> str:
    """The word of a name that says what is done. Names put it first or last, and nouns often look like verbs."""
    ordered = [*parts[:1], *parts[-1:], *parts[1:-1]]
    plain = [part for part in ordered if part in _READING or (_writes(part) and part not in _ALSO_NOUNS)]
    writing = [part for part in plain if part not in _READING]
    if writing and ({"and", "or"} & set(parts) or ("list" in plain[:1] and parts[-1] in writing)):
        return writing[0]
    if parts[:2] in (["check", "in"], ["check", "out"]) or parts[-2:] == ["check", "in"]:
        return "register"
    if plain:
        return plain[0]
    if parts and parts[-1] in _READ_SUBJECTS and parts[0] not in ("change", "upgrade", "log", "record"):
        return "get"
    return next((part for part in ordered if _writes(part)), "")


def _effect(tool: Tool, named: list[Word], described: list[Word], verb: str) -> Effect:
    if tool.read_only is not None:
        return "read" if tool.read_only else "write"
    by_description = _described_effect(described)
    if verb in _READING:
        # `GetRide`, described as "Book a cab", writes.
        return "write" if by_description == "write" and verb in ("get", "convert", "verify") else "read"
    if verb:
        return "read" if by_description == "read" and verb in _ALSO_NOUNS else "write"
    if by_description != "unknown":
        return by_description
    return _described_effect(named) if HAN.search(tool.name) else "unknown"


def _described_effect(words: list[Word]) -> Effect:
    for word in words[:8]:
        base = lemma(word.text)
        if base in _READING - {"is", "has", "can"} or (base in ("return", "provide") and word is words[0]):
            return "unknown" if word.text == "return" else "read"
        if base == "call" and any(other.text in ("this", "when") for other in words[1:3]):
            continue
        if HAN.match(word.text):
            if word.tag in ("LOOK", "WRITE") and word.text != "记录":
                return "read" if word.tag == "LOOK" else "write"
        elif base in WRITE_VERBS and (word is words[0] or base not in _ALSO_NOUNS) and word.tag != "DONE":
            return "write"
    return "unknown"


def _actions(words: list[Word], verb: str) -> set[str]:
    of_verb = set(WRITE_VERBS.get(verb) or _MORE_WRITING.get(verb) or WRITE_VERBS.get(verb[2:], ()))
    nouns = [word for word in words if word.text != verb and (word.tag in ("ACT", "WRITE") or HAN.match(word.text))]
    of_nouns = {action for word in nouns for action in word.actions} - {"any"}
    if verb == "compose" or (verb != "send" and any(word.term == "draft" for word in words)):
        return {"create"}
    if of_nouns and (not of_verb or not of_verb.isdisjoint(_LIGHT)):
        return of_nouns | (of_verb & {"create"})
    return (of_verb & of_nouns or of_verb) - {"any"} | (set(ACTION_NOUNS.get(verb, ())) - {"send"})


def _described_actions(words: list[Word]) -> set[str]:
    """The actions of a description's leading verbs: "Cancel an order and refund it"."""
    if words and HAN.match(words[0].text):
        return {action for word in words if word.tag == "WRITE" for action in word.actions} - {"any"}
    actions: set[str] = set()
    for index, word in enumerate(words):
        if (index == 0 or words[index - 1].tag == "AND") and lemma(word.text) in WRITE_VERBS and word.tag != "DONE":
            actions |= _actions(words[index + 1 : index + 4], lemma(word.text))
    return actions
