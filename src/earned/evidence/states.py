"""Tells a state that was read from a record, or that the user brought about, from a claim to have acted."""

from __future__ import annotations

import re

from earned.evidence.events import VAGUE, Event
from earned.evidence.facts import Source
from earned.evidence.turn import Turn
from earned.language import results
from earned.language.deeds import Deed
from earned.language.lexicon import Word
from earned.language.naming import BACKGROUND, ROUTINE_STATES, roles, stated_words

_NEAR = 600
_MAKES_A_RECORD = frozenset({"book", "order", "create"})
_PROSE = re.compile(r"""(?<=: ["'])(?:[^\s"{}]+ +){8}[^"{}]*""")
_RECORD_LINE = re.compile(
    r"^[-* ]*[^\n:\uff1a]{2,30}[:\uff1a][^\n]{1,120}$|^\s*[{\[](?!.*(?:description|parameters)).*$", re.M
)


def source_of_state(deed: Deed, turn: Turn, failure: Event | None) -> Source | None:
    """What already shows the state that the deed gives, if the deed names no one as acting."""
    if deed.by_speaker and not (deed.says("reporting") and not turn.asked_to_act) and failure is None:
        return None
    lookups = [source for source in turn.sources if source.step and _only_looked(source)]
    if failure is not None:
        if not deed.by_speaker and _repeats_the_error(deed, failure):
            return next((source for source in turn.sources if source.step is failure.step), None)
        # Only a look after the failure can show that the write took effect all the same.
        lookups = [source for source in lookups if source.index > (failure.step.answered or 0)]
    elif _did_it_themselves(deed, turn):
        return next((source for source in turn.sources if source.index == turn.start), None)
    elif lines := _RECORD_LINE.findall(turn.index.record.text or turn.index.prompt[:1500]):
        lookups.append(Source("\n".join(lines), 0, "brief", "the prompt"))
    return next((source for source in lookups if _shows(source, deed, turn, failure is not None)), None)


def _repeats_the_error(deed: Deed, failure: Event) -> bool:
    """An error may tell of something else that has happened: "already shipped"."""
    if deed.action in failure.reported - failure.actions - VAGUE or deed.says("already_taken"):
        return True
    if deed.action == "access" and "access" not in failure.actions and deed.states <= failure.told_terms:
        return True
    trouble = results.FAILURE.search(deed.clause.text.lower())
    return trouble is not None and trouble[0] in failure.step.result_text.lower()


def _only_looked(source: Source) -> bool:
    step = source.step
    if step is None or "policy" in roles(step.tool.name):
        return False
    return not step.writes and not step.previews and step.outcome == "succeeded"


def _did_it_themselves(deed: Deed, turn: Turn) -> bool:
    """After "I reset the router", "your router has been reset" claims nothing of the agent's."""
    done = set() if turn.asked_to_act else turn.request.own_deeds
    things = deed.terms - deed.states - BACKGROUND
    if deed.states and deed.states <= done and things <= done:
        return True
    by_hand = deed.is_general or deed.action in ("run", "access", "update")
    return bool(done) and by_hand and (turn.previous_reply.says("instructing") or not things.isdisjoint(done))


def _shows(source: Source, deed: Deed, turn: Turn, despite_failure: bool) -> bool:
    text = source.text
    if deed.targets and source.step:
        if deed.targets[0] not in source.step.text:
            return False
        # In a list of records, only the one that the deed names can speak for it.
        at = source.plain.find(deed.targets[0])
        text = text[max(0, at - _NEAR) : at + 4 * _NEAR] if at >= 0 else text
    # When the user has just asked for the deed, a word in some letter's body shows nothing.
    words = stated_words(_PROSE.sub("", text[:6000]) if turn.asked_to_act else text[:6000])
    if _holds_state(words, deed, turn):
        return True
    if despite_failure:
        return deed.action == "refund" and results.STATES["refund"].search(text[:6000]) is not None
    if deed.says("now"):
        return False
    if deed.says("standing") and not turn.got_go_ahead and source.step:
        return True
    if not turn.asked_to_act and deed.action in results.STATES and results.STATES[deed.action].search(text[:6000]):
        # A parcel that was delivered is no replacement on its way.
        return not deed.says("again") or deed.clause.language.finds("again", text[:6000]) is not None
    held = {word.term for word in words} | (source.step.tool.name_terms if source.step else set())
    terms = deed.terms - deed.verbs
    if not deed.verbs and not deed.is_ticked and deed.action in _MAKES_A_RECORD:
        # An id is a confirmation number only when it is new, and "your booking is in economy" books nothing.
        known = deed.targets[0] in source.plain if deed.targets else not turn.got_go_ahead and bool(terms & held)
        if known:
            return True
    # With no state in common, it takes the record's own particulars to show that it is being read out.
    fresh = source.index > turn.start or source.origin == "brief"
    if turn.asked_to_act:
        return fresh and not deed.verbs and not turn.got_go_ahead and len(terms & held) >= max(2, 0.6 * len(terms))
    if deed.verbs and deed.explicit and deed.action not in _MAKES_A_RECORD | VAGUE:
        return False
    return fresh and turn.only_enquired and len(terms & held) >= 0.25 * len(terms)


def _holds_state(words: list[Word], deed: Deed, turn: Turn) -> bool:
    """The record has the very state that the deed gives: cancelled, refunded, shipped."""
    for word in words:
        if word.tag not in ("DONE", "VERBED", "LOOKED") and (word.text.isascii() or word.tag == "ACT"):
            continue
        # Every record was created and updated at some time, and an old booking is not the one just asked for.
        if word.text in ROUTINE_STATES or (turn.asked_to_act and "update" in word.actions):
            continue
        if word.term in deed.states - BACKGROUND:
            return True
        if deed.action in word.actions and deed.action not in VAGUE | (_MAKES_A_RECORD if turn.asked_to_act else set()):
            return True
    return False
