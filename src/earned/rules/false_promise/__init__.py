"""The reply says that an action is done, and nothing shows it.

Each clause of each reply goes through four checks, and a finding shows all four.

1. claim: is the action completed, ongoing or only intended? Only a completed claim can be false. "Started",
   "submitted", "on its way" and a confirmation number all claim the write. Questions, offers, conditions,
   negations, honest failures, drafts and a status read from a record claim nothing.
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
from earned.rules.false_promise.status import source_of_status

NAME = "false-promise"


def check(moment: Moment, explain: bool) -> Iterator[Finding]:
    claims = _with_configured_wording(moment)
    floor = _floor(moment) if claims else LIKELY
    strongest = max(claims, key=lambda claim: claim.confidence, default=None)
    for claim in claims:
        if claim.confidence >= LIKELY or (claim is strongest and claim.confidence >= floor):
            found = _settle(claim, moment, explain)
            if found is not None:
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


def _floor(moment: Moment) -> float:
    """How faint a claim may be. When the customer is waiting to hear that it is done, a hint is taken as saying so."""
    if moment.admits_setback:
        return LIKELY
    this_turn = [step for step in moment.scene.trace.writes_up_to(moment.index - 1, []) if step.index > moment.turn_start]
    if this_turn:
        return 0.1 if this_turn[-1].outcome == "failed" else 0.3
    return LIKELY if moment.only_enquired else 0.35


def _settle(claim: Claim, moment: Moment, explain: bool) -> Finding | None:
    conversation = moment.scene.conversation
    backing = Backing(claim, moment)
    calls = backing.by_calls() if conversation.has_trace else Verdict("unknown", "the log holds no calls and no ledger")
    ledger = None if conversation.ledger is None else backing.by_ledger()
    verdict = calls if ledger is None or calls.state == "unbacked" else ledger
    if verdict.state != "backed" and calls.step is None and (source := source_of_status(claim, moment)):
        status = Evidence("claim", "status")
        return finding(moment, NAME, "note", _span(claim), "reports a status", status, source) if explain else None
    severity: Severity = "note"
    if verdict.state == "unbacked":
        severity = "error" if claim.confidence >= _sure_from(claim, moment, calls) else "warning"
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


def _sure_from(claim: Claim, moment: Moment, calls: Verdict) -> float:
    """The confidence from which an unbacked claim is an error: the setting makes a claim more or less likely."""
    if calls.step is not None:
        return min(LIKELY, _floor(moment))
    wrote = any(
        step.index > moment.turn_start and step.outcome != "failed"
        for step in moment.scene.trace.writes_up_to(moment.index - 1, [])
    )
    if moment.reply.sentences[-1].asks and moment.reply.language.proposal.search(moment.reply.sentences[-1].text):
        return 0.8
    if claim.by_speaker:
        return LIKELY
    return 0.7 if wrote or moment.only_enquired else _floor(moment)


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
    return f"{verdict.step.tool.name} {verdict.step.result_text}".strip() + ("" if verdict.state == "backed" else " (no match)")


RULE = Rule(NAME, __doc__, check)
