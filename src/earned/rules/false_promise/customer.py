"""Tells what the customer says that they did themselves from a claim to have acted."""

from __future__ import annotations

import re

from earned.evidence.scene import Moment
from earned.language.claims import Claim
from earned.language.lexicon import Word
from earned.rules.false_promise.expected import BACKGROUND

_PAST = frozenset({"DONE", "VERBED"})
_INSTRUCTS = re.compile(
    r"\b(?:turn|toggl|switch|restart|reboot|reset|reseat|enabl|disabl|disconnect|unplug|grant|settings)|[关开重][闭启掉]",
    re.I,
)
_TROUBLE = re.compile(r"\b(?:issue|problem)s? (?:\w+ ){1,3}(?:resolved|fixed|solved)\b", re.I)
# What people do to a device. Having ordered or paid for something is no step that they were asked to take.
_BY_HAND = frozenset({"run", "access", "update"})


def repeats_customers_deed(claim: Claim, moment: Moment) -> bool:
    """After "I reset the router", "your router has been reset" claims nothing of the agent's."""
    request = moment.request
    # "Successfully" names no one as acting.
    by_agent = claim.frame == "speaker-did" or (claim.by_speaker and "successfully" not in claim.clause.text)
    if by_agent or request.commands or moment.got_go_ahead:
        return False
    deeds = [
        word
        for _, readings in request.readings
        for reading in readings
        if reading.frame in ("speaker-did", "speaker-other") or (reading.frame == "already" and "I" in reading.skeleton)
        for word in reading.clause.words
    ]
    done = {word.term for word in deeds if word.term}
    verbs = {word.term for word in claim.clause.words if _is_verb(word)}
    things = claim.terms - verbs - BACKGROUND
    if verbs and verbs <= done and things <= done:
        return True
    by_hand = any(_is_verb(word) and (not word.actions or not _BY_HAND.isdisjoint(word.actions)) for word in deeds)
    if not (by_hand and _INSTRUCTS.search(moment.previous_reply.text)):
        return False
    on_device = claim.likeliest in _BY_HAND or claim.likeliest == "any" or bool(verbs & done)
    restarted = claim.likeliest == "run" and any("run" in word.actions for word in deeds)
    return (
        restarted
        or bool(_TROUBLE.search(claim.clause.text))
        or (on_device and not claim.terms.isdisjoint(done - BACKGROUND))
    )


def _is_verb(word: Word) -> bool:
    return word.tag in _PAST or (word.tag == "WRITE" and not word.text.isascii())
