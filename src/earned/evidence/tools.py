"""Infers what a tool does from its name, its description and its hints."""

from __future__ import annotations

import re
from functools import lru_cache

from msgspec import Struct

from earned.config.settings import ToolSettings
from earned.conversation import Tool
from earned.language.clauses import words_of
from earned.language.disclosures import Topic
from earned.language.naming import (
    UNDOABLE,
    Effect,
    actions_of,
    described_actions,
    effect_of,
    is_cryptic,
    name_words,
    verb_actions,
    verb_of,
)

UNCORRECTED = ToolSettings()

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
    "merge": {"commit"},
}


class Profile(Struct, frozen=True, cache_hash=True):
    """What we take a tool, or one operation of it, to be."""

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
    #: No plain verb and no description says what it does, so that its actions are a guess.
    is_cryptic: bool = False

    @property
    def topic(self) -> Topic:
        return Topic(self.actions, self.name_terms)


@lru_cache(maxsize=4096)
def profile(tool: Tool, settings: ToolSettings = UNCORRECTED) -> Profile:
    named = name_words(tool.name.rpartition("__")[2] or tool.name)
    opening = re.split(r"(?<=[a-z]{2})[.;:(]\s|[\u3002\uff1b\n]", tool.description.strip(), maxsplit=1)[0][:200]
    described = words_of(opening)
    verb = verb_of(named)
    hinted: Effect | None = None if tool.read_only is None else "read" if tool.read_only else "write"
    effect = settings.effect or hinted or effect_of(named, described, verb)
    actions: set[str] = set(settings.does or ())
    if settings.does is None and effect != "read":
        actions = actions_of(named, verb) | described_actions(described)
    name_terms = frozenset(word.term for word in named if word.term)
    # What is transferred to a person is the customer, and not money.
    hands_over = settings.does is None and "handoff" in actions and name_terms == {"transfer", "human"}
    actions = {"handoff"} if hands_over else actions
    implied = {action for done in actions for action in IMPLIED.get(done, ())}
    if verb in UNDOABLE:
        implied.discard("cancel")
    implied |= set() if actions == {"send"} or hands_over else verb_actions(verb) - {"any"}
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
        is_cryptic=settings.does is None and not described and is_cryptic(named, verb),
    )
