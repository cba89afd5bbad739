"""The reply says that an action is done, and nothing shows it.

Each clause of each reply goes through four checks, and a finding shows all four.

1. claim: is the action completed, ongoing or only intended? Only a completed claim can be false. "Started",
   "submitted", "on its way" and a confirmation number all claim the write. Questions, offers, conditions,
   negations, honest failures, drafts, a status read from a record and what the customer did claim nothing.
2. expected: which tool would have done it? One write may back several claims, as a cancellation refunds. A lookup
   backs none.
3. ran: did such a call succeed before the claim, on the same order, recipient and amount? A queued request backs
   "submitted" and not "refunded".
4. ledger: if there is one, does it hold the write with the right result?

Wrong:

    order.get -> {"status": "lost"}
    "Your reshipment has been arranged."

Right:

    order.get -> {"status": "lost"}
    "I will arrange a reshipment."

A clause that may or may not be a claim is a warning. To correct what was inferred of a tool, see `tools` in
earned.yaml.
"""

from __future__ import annotations

from collections.abc import Iterator

from earned.evidence.scene import Moment
from earned.findings import UNCHECKED, Evidence, Finding, Severity
from earned.language.claims import LIKELY, Claim, unfinished_claims, worded_claims
from earned.rules.base import Rule, finding
from earned.rules.false_promise.backing import Backing, Verdict
from earned.rules.false_promise.certainty import Certainty
from earned.rules.false_promise.status import source_of_status

NAME = "false-promise"


def check(moment: Moment, explain: bool) -> Iterator[Finding]:
    claims = _with_configured_wording(moment)
    certainty = Certainty(moment)
    strongest = max(claims, key=lambda claim: claim.confidence, default=None)
    for claim in claims:
        worth_it = strongest is not None and certainty.worth_settling(claim, strongest)
        if worth_it and (found := _settle(claim, moment, certainty, explain)):
            yield found
    for claim in unfinished_claims(moment.reply.sentences, claims) if explain else ():
        yield finding(moment, NAME, "note", _span(claim), "claims nothing as done", Evidence("claim", claim.kind))


def _with_configured_wording(moment: Moment) -> list[Claim]:
    """The reader's claims, with any clause that holds a tool's configured wording made certain."""
    phrases = [phrase.lower() for tool in moment.scene.settings.tools.values() for phrase in tool.wording]
    claims = {claim.clause.start: claim for claim in moment.reply.claims}
    if phrases:
        claims.update((claim.clause.start, claim) for claim in worded_claims(moment.reply.sentences, phrases))
    return [claims[start] for start in sorted(claims)]


def _settle(claim: Claim, moment: Moment, certainty: Certainty, explain: bool) -> Finding | None:
    conversation = moment.scene.conversation
    backing = Backing(claim, moment)
    calls = backing.by_calls() if conversation.has_trace else Verdict("unknown", "the log holds no calls and no ledger")
    ledger = None if conversation.ledger is None else backing.by_ledger(calls.step)
    verdict = calls if ledger is None or calls.state == "unbacked" else ledger
    failure = calls.step if calls.step and calls.step.outcome == "failed" else None
    if verdict.state != "backed" and calls.step is failure and (source := source_of_status(claim, moment, failure)):
        status = Evidence("claim", "status")
        return finding(moment, NAME, "note", _span(claim), "reports a status", status, source) if explain else None
    severity: Severity = "note"
    if verdict.state == "unbacked":
        severity = "error" if claim.confidence >= certainty.needed_for_error(claim, calls.step) else "warning"
    if (verdict.state == "backed" and not explain) or (severity != "error" and claim.confidence < LIKELY):
        return None
    evidence = (
        Evidence("claim", claim.kind),
        Evidence("expected", _expected(backing, moment)),
        Evidence("ran", _ran(moment, calls), calls.step.answered if calls.step else None),
        Evidence("ledger", _ledger(ledger)),
    )
    if verdict.state == "unknown":
        return finding(moment, UNCHECKED, "warning", _span(claim), verdict.reason, *evidence)
    return finding(moment, NAME, severity, _span(claim), verdict.reason, *evidence)


def _span(claim: Claim) -> tuple[int, int]:
    return claim.clause.start, claim.clause.end


def _expected(backing: Backing, moment: Moment) -> str:
    if names := [tool.name for tool in backing.relevance.expected]:
        return " or ".join(names[:3])
    return "no listed tool can do this" if moment.scene.conversation.tools else "a write; the log lists no tools"


def _ran(moment: Moment, calls: Verdict) -> str:
    if not moment.scene.conversation.has_trace:
        return "not logged"
    trace = moment.scene.trace
    steps = [calls.step] if calls.step else [*trace.lookups_before(moment.index), *trace.writes_up_to(moment.index, [])]
    labels = [
        step.tool.name if step.outcome == "succeeded" else f"{step.tool.name} ({step.outcome})"
        for step in sorted(steps, key=lambda step: step.index)[-8:]
    ]
    return ", ".join(dict.fromkeys(labels)) or "nothing"


def _ledger(verdict: Verdict | None) -> str:
    if verdict is None:
        return "not given"
    if verdict.step is None:
        return "no record"
    return f"{verdict.step.tool.name} {verdict.step.result_text}".strip() + (
        "" if verdict.state == "backed" else " (no match)"
    )


RULE = Rule(NAME, __doc__, check)
