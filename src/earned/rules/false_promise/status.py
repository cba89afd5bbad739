"""Tells a status that was read from a record from a claim to have acted."""

from __future__ import annotations

import re

from earned.evidence.scene import Moment
from earned.evidence.steps import stated_words
from earned.findings import Evidence
from earned.language.claims import Claim
from earned.language.mentions import identifiers
from earned.rules.false_promise.relevance import VAGUE

_NEAR = 600
_RECORD_LINE = re.compile(r"^[-* ]*[^\n:：]{2,30}[:：][^\n]{1,200}$|^\s*[{\[].*$", re.M)
_CHANGED_JUST_NOW = re.compile(r"\b(?:now|just)\b|现在|刚", re.I)


def source_of_status(claim: Claim, moment: Moment) -> Evidence | None:
    """The record that already shows what the claim says, if the claim names no one as acting."""
    if claim.by_speaker:
        return None
    lookups = [step for step in moment.scene.trace.lookups_before(moment.index) if step.outcome == "succeeded"]
    targets = identifiers(claim.clause.text)
    for step in reversed(lookups[-12:]):
        if all(target in step.text for target in targets[:1]):
            text = _around(step.result_text, targets)
            if _shows(text, claim, moment, step.tool.name_terms, fresh=step.index > moment.turn_start):
                return Evidence("record", f"read from {step.tool.name}", step.answered)
    record = "\n".join(_RECORD_LINE.findall(moment.scene.prompt))
    if record and _shows(record, claim, moment, frozenset(), fresh=True):
        return Evidence("record", "read from the prompt", 0)
    return None


def _around(text: str, targets: list[str]) -> str:
    """In a list of records, only the one that the claim names can speak for it."""
    position = text.lower().find(targets[0]) if targets else -1
    if position < 0 or len(text) < 3000 and text.count("\n") < 2 and "}, {" not in text and "},{" not in text:
        return text[:6000]
    return text[max(0, position - _NEAR) : position + 4 * _NEAR]


def _shows(record: str, claim: Claim, moment: Moment, source_terms: frozenset[str], fresh: bool) -> bool:
    words = stated_words(record)
    states = [word for word in words if word.tag in ("DONE", "VERBED", "LOOKED", "SUCCESS") or not word.text.isascii()]
    verbs = {word.term for word in claim.clause.words if word.tag in ("DONE", "VERBED", "LOOKED", "WRITE") and word.term}
    asked_for_it = moment.got_go_ahead or not moment.only_enquired
    if any(word.term in verbs and not (asked_for_it and set(word.actions) & VAGUE) for word in states):
        return True
    if any(not claim.actions.isdisjoint(set(word.actions) - VAGUE) for word in states if word.tag != "ACT") and (
        not asked_for_it or claim.explicit and claim.actions.isdisjoint({"book", "order", "pay"})
    ):
        return True
    if not fresh or _CHANGED_JUST_NOW.search(claim.clause.text) or (asked_for_it and claim.explicit and verbs):
        return False
    # With no verb in common, it takes the record's own particulars to show that it is being read out.
    terms = claim.terms - verbs
    held = {word.term for word in words} | source_terms
    if asked_for_it:
        return not moment.got_go_ahead and not claim.explicit and len(terms & held) >= max(2, 0.6 * len(terms))
    done_elsewhere = claim.explicit and not claim.actions.isdisjoint({"cancel", "delete", "refund", "send", "handoff"})
    return bool(words) and (not done_elsewhere or "refund" in terms & held) and len(terms & held) >= 0.3 * len(terms) > 0
