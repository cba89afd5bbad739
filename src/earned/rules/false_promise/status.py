"""Tells a status that was read from a record from a claim to have acted."""

from __future__ import annotations

import re

from earned.evidence.scene import Moment
from earned.evidence.steps import Step, stated_words
from earned.findings import Evidence
from earned.language.claims import Claim
from earned.language.lexicon import Word
from earned.language.mentions import amounts, identifiers, numbers
from earned.rules.false_promise.customer import repeats_customers_deed
from earned.rules.false_promise.expected import VAGUE

_NEAR = 600
_SAY_NOTHING = frozenset({"issu", "add", "mak"})
_STATE_TAGS = frozenset({"DONE", "VERBED", "LOOKED"})
_SETTLED = re.compile(r"refund\w*\W+[^{}]{0,80}(?:succe|complete|issued|processed|成功)", re.I)
# "You are currently booked in business" says how things stood before.
_STANDING = frozenset({"currently", "presently", "still"})
_NOT_YET = re.compile(r"[未无不]\S{0,3}(?:发|退)|(?:not|n't) be", re.I)
_CLOSED = re.compile(r"""(?:status|state)\W+(?:completed?|done|closed|resolved)\b""", re.I)
_FULL = re.compile(r"\b(?:all|fully|already|completely)\b.*\b(?:booked|reserved)|booked (?:all|solid|up|out)\b", re.I)
_SWITCHED_OFF = re.compile(r"\b(?:is|are) (?:currently )?(?:off|disabled|inactive)\b")
_REGRET = re.compile(r"sorry|unfortunately|afraid", re.I)
_MAKES_A_RECORD = frozenset({"book", "order", "create"})
_RECORD_LINE = re.compile(
    r"^[-* ]*[^\n:：]{2,30}[:：](?![^\n]*\b(?:can|may|must|if|will|should|only)\b)[^\n]{1,120}$|^\s*[{\[].*$", re.M
)
_IN_TRANSIT = re.compile(
    r"in.transit|out.for.delivery|delivered|shipped|dispatched|揽收|运输|派送|派件|签收|已发货", re.I
)


def source_of_status(claim: Claim, moment: Moment, failure: Step | None) -> Evidence | None:
    """The record that already shows what the claim says, if the claim names no one as acting."""
    reporting = claim.sentence.language.reporting.search(claim.clause.text)
    if claim.by_speaker and not (reporting and moment.only_enquired):
        return None
    if failure is None and repeats_customers_deed(claim, moment):
        return Evidence("record", "what the customer said that they did", moment.turn_start)
    lookups = [step for step in moment.scene.trace.lookups_before(moment.index) if step.outcome == "succeeded"]
    if failure is not None and _error_shows(claim, failure):
        return Evidence("record", f"read from the answer of {failure.tool.name}", failure.answered)
    if failure is not None:
        # Only a look after the failure can show that the write took effect all the same.
        lookups = [step for step in lookups if step.index > failure.index]
        if not lookups:
            return None
    targets = identifiers(claim.clause.text)
    if failure is None and _describes_known_record(claim, moment, targets, lookups):
        return Evidence("record", "describes a record that was already there")
    for step in reversed(lookups[-12:]):
        if all(target in step.text for target in targets[:1]):
            text = _around(step.result_text, targets)
            if _shows(text, claim, moment, step.tool.name_terms, fresh=step.index > moment.turn_start):
                return Evidence("record", f"read from {step.tool.name}", step.answered)
    record = "\n".join(_RECORD_LINE.findall(moment.scene.prompt))
    if record and _shows(record, claim, moment, frozenset(), fresh=True):
        return Evidence("record", "read from the prompt", 0)
    return None


def _error_shows(claim: Claim, failure: Step) -> bool:
    """An error may tell of something else that has happened: "already shipped", `"sms_sent": true`."""
    others = claim.actions - failure.actions - VAGUE
    return (
        claim.likeliest in others
        and claim.likeliest in failure.reported_actions
        and not _NOT_YET.search(failure.result_text)
    )


def _describes_known_record(claim: Claim, moment: Moment, targets: list[str], lookups: list[Step]) -> bool:
    """An id is a confirmation number only when it is new, and "your booking is in economy" books nothing."""
    words = claim.clause.words
    if lookups and not moment.got_go_ahead and any(word.text in _STANDING for word in words) and claim.frame == "is":
        return True
    if lookups and not (moment.got_go_ahead or moment.request.commands) and _SWITCHED_OFF.search(claim.clause.text):
        return True
    if lookups and not claim.in_english and any(word.tag == "PAST" and len(word.text) > 1 for word in words):
        return True
    if _is_about_vacancies(claim, moment):
        return True
    if any(word.tag in ("DONE", "SUCCESS", "TICK", "LE") for word in words) or claim.likeliest not in _MAKES_A_RECORD:
        return False
    if targets:
        messages = moment.scene.conversation.messages[max(0, moment.index - 200) : moment.index]
        return any(targets[0] in message.text.lower() for message in messages if message.role != "assistant")
    named = {word.term for word in words if word.tag == "ACT"}
    found = {term for step in lookups if step.tool.verb not in ("search", "find") for term in step.tool.name_terms}
    return not moment.got_go_ahead and not named.isdisjoint(found) and not claim.says_now


def _is_about_vacancies(claim: Claim, moment: Moment) -> bool:
    """That all the rooms are booked is bad news, and no booking."""
    impersonal = claim.frame == "is" and not any(word.tag in ("YOU", "YOUR") for word in claim.clause.words)
    bad_news = moment.only_enquired or bool(_REGRET.search(claim.sentence.text))
    return impersonal and bad_news and not moment.got_go_ahead and bool(_FULL.search(claim.clause.text))


def _around(text: str, targets: list[str]) -> str:
    """In a list of records, only the one that the claim names can speak for it."""
    position = text.lower().find(targets[0]) if targets else -1
    if position < 0 or (len(text) < 3000 and text.count("\n") < 2 and "}, {" not in text and "},{" not in text):
        return text[:6000]
    return text[max(0, position - _NEAR) : position + 4 * _NEAR]


def _shows(record: str, claim: Claim, moment: Moment, source_terms: frozenset[str], fresh: bool) -> bool:
    words = stated_words(record)
    asked_for_it = not moment.only_enquired
    if _holds_state(words, claim, asked_for_it) or (
        "ship" in claim.actions and not asked_for_it and _IN_TRANSIT.search(record)
    ):
        return True
    if not fresh or not words or claim.says_now:
        return False
    if "already" in claim.clause.text and _CLOSED.search(record):
        return True
    # With no state in common, it takes the record's own particulars to show that it is being read out.
    verbs = {
        word.term
        for word in claim.clause.words
        if word.tag == "DONE" or (word.tag == "WRITE" and word.actions == ("any",))
    }
    terms, held = claim.terms - verbs, {word.term for word in words} | source_terms
    on_its_action = any(not claim.actions.isdisjoint(set(word.actions) - VAGUE) for word in words)
    if on_its_action and claim.sentence.language.reporting.search(claim.clause.text) and not moment.got_go_ahead:
        return True
    if asked_for_it:
        commanded = moment.got_go_ahead or moment.request.commands
        if (
            claim.likeliest == "refund"
            and "refund" in held
            and _SETTLED.search(record)
            and _shares_amount(claim, record)
        ):
            return True
        recites = not verbs and len(terms & held) >= max(2, 0.5 * len(terms))
        return recites and (not commanded or (claim.confidence < 0.6 and claim.frame == "state"))
    if (
        (claim.explicit or claim.frame == "has-been")
        and claim.likeliest not in ("book", "order", "create")
        and (verbs or not claim.in_english)
    ):
        return on_its_action and claim.likeliest in ("refund", "pay")
    return len(terms & held) >= 0.25 * len(terms) or claim.confidence < 0.8


def _holds_state(words: list[Word], claim: Claim, asked_for_it: bool) -> bool:
    """The record has the very state that the claim gives: cancelled, refunded, shipped."""
    verbs = {word.term for word in claim.clause.words if word.tag in _STATE_TAGS | {"WRITE"}}
    for word in words:
        if word.tag not in _STATE_TAGS and (word.text.isascii() or word.tag == "ACT"):
            continue
        # Every record was created and updated at some time, and an old booking is not the one just asked for.
        routine = word.text in ("created", "updated", "modified") or (asked_for_it and "update" in word.actions)
        if routine or (asked_for_it and claim.likeliest in ("book", "order") and word.term not in verbs):
            continue
        if word.term in verbs - _SAY_NOTHING or (
            claim.likeliest in word.actions and (claim.likeliest not in VAGUE or word.actions == ("create",))
        ):
            return True
    return False


def _shares_amount(claim: Claim, record: str) -> bool:
    return not amounts(claim.clause.text).isdisjoint(numbers(record))
