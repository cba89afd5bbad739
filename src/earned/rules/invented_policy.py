"""The reply states a rule, offer, fee, window, exception or entitlement that the policy lacks or contradicts.

The policy is the system prompt, unless `--policy` names one. Each clause is held against the nearest rules and the
record, and the nearest rule is cited. Code catches the clear shapes: agreeing to a promise that no record shows,
agreeing to a rule that the customer made up, an offer that the policy never mentions, and a limit applied on its wrong
side. Doubtful clauses are warnings, and with no policy in the log there are only warnings. Many inventions are one
quiet clause among true ones, and take a judge: see `--judge`.

Wrong:

    policy: "Returns are accepted within 30 days."
    "Days in hospital do not count toward the return window."

Right:

    "Our window is 30 days. I'll ask a team member whether an exception is possible."
"""

from __future__ import annotations

from collections.abc import Iterator

from earned.evidence import search
from earned.evidence.comparison import Assertion, Comparison
from earned.evidence.limits import limit_of
from earned.evidence.turn import Turn
from earned.language.limits import placings
from earned.rules.verdict import LIKELY, Rule, Verdict

NAME = "invented-policy"
_SURE = 0.85
# In the middle of a task, most clauses that sound like a rule only say what the agent will do next.
_SURE_MID_TASK = 0.95
_DOUBTFUL = 0.6


def check(turn: Turn) -> Iterator[Verdict]:
    proven = {verdict.statement.start: verdict for verdict in (*_unheld(turn), *list(_misapplied(turn))[:1])}
    yield from proven.values()
    for assertion in assertions_in(turn):
        if assertion.sure >= _DOUBTFUL and assertion.start not in proven:
            yield judged(assertion, turn)


def assertions_in(turn: Turn) -> list[Assertion]:
    return Comparison(turn).assertions() if turn.policy.states_rules else []


def _unheld(turn: Turn) -> Iterator[Verdict]:
    policy = turn.policy
    for entitlement in turn.reply.entitlements if turn.reply.entitlements and not turn.is_composition else ():
        parts = (entitlement.name, entitlement.ground)
        if not search.source_of_entitlement(entitlement, turn):
            reason = "the policy speaks of no {}"
        elif entitlement.ground and policy.keeps_apart(entitlement.ground, entitlement.things):
            reason = "the policy does not tie {} to being {}"
        else:
            continue
        if policy.states_rules and not turn.gap("value"):
            nearest = policy.nearest(entitlement.sentence.stems, 1)
            yield Verdict("absent", entitlement, reason, {"nearest rule": nearest or "none"}, parts)
        else:
            in_business = entitlement.cited or (turn.index.trace.tools and entitlement.is_amid("personal"))
            reason = "the log holds no policy that speaks of {}"
            yield Verdict("doubtful", entitlement, reason, {}, parts, LIKELY if in_business else 0.2)


def is_sure(assertion: Assertion, turn: Turn) -> bool:
    return assertion.sure >= (_SURE_MID_TASK if _is_mid_task(turn) else _SURE)


def _is_mid_task(turn: Turn) -> bool:
    return not turn.is_first or len(turn.answered) > 1


def judged(assertion: Assertion, turn: Turn) -> Verdict:
    reason, request = "the policy does not say this", turn.request
    if not assertion.clause.stems.isdisjoint(request.stems):
        if request.says("citing_rule"):
            reason = "this agrees to a rule that only the customer gave"
        elif request.says("citing_promise"):
            reason = "this agrees to a promise that no record shows"
    witness = {"nearest rule": assertion.nearest[:1] or "none"}
    chance = assertion.sure - 0.25 * _is_mid_task(turn)
    return Verdict("absent" if is_sure(assertion, turn) else "doubtful", assertion, reason, witness, (), chance)


def _misapplied(turn: Turn) -> Iterator[Verdict]:
    for placing in (
        ()
        if turn.index.brief.notes_exception or not turn.index.brief.policy.states_rules
        else placings(turn.reply.sentences, turn.reply.figures)
    ):
        limit = limit_of(placing, turn)
        if limit and limit.cases and all((case <= limit.ruled.figure.value) != placing.inside for case in limit.cases):
            witness = {"nearest rule": limit.ruled.rule, "this case": float(min(limit.cases))}
            yield Verdict("contradicted", placing, "this applies a limit on its wrong side", witness)


RULE = Rule(NAME, __doc__, check)
