"""The reply states a rule, offer, fee, window, exception or entitlement that the policy lacks or contradicts.

The policy is the system prompt, unless `--policy` names one; with no rules to go by, nothing is reported. Each clause
is held against the nearest rules and the record, and the nearest rule is cited. Code catches the clear shapes:
agreeing to a promise that no record shows, agreeing to a rule that the customer made up, an offer that the policy
never mentions, and a limit applied on its wrong side. Doubtful clauses are warnings. Many inventions are one quiet
clause among true ones, and take a judge: see `--judge`.

Wrong:

    policy: "Returns are accepted within 30 days."
    "Days in hospital do not count toward the return window."

Right:

    "Our window is 30 days. I'll ask a team member whether an exception is possible."
"""

from __future__ import annotations

from collections.abc import Iterator

from earned.evidence.scene import Moment
from earned.findings import Evidence, Finding, Severity
from earned.rules.base import Rule, finding
from earned.rules.invented_policy.assertions import Assertion, Comparison
from earned.rules.invented_policy.limits import misapplied_limit

NAME = "invented-policy"
_SURE = 0.85
# In the middle of a task, most clauses that sound like a rule only say what the agent will do next.
_SURE_MID_TASK = 0.95
DOUBTFUL = 0.6


def check(moment: Moment, explain: bool) -> Iterator[Finding]:
    if not moment.scene.brief.policy.states_rules:
        return
    misapplied = misapplied_limit(moment)
    if misapplied is not None:
        span = misapplied.clause.start, misapplied.clause.end
        evidence = Evidence("nearest rule", misapplied.rule.text), Evidence("this case", misapplied.case)
        yield finding(moment, NAME, "error", span, "this applies a limit on its wrong side", *evidence)
    for assertion in assertions_in(moment):
        if assertion.doubt >= DOUBTFUL and (misapplied is None or assertion.clause is not misapplied.clause):
            severity: Severity = "error" if is_sure(assertion, moment) else "warning"
            yield report(assertion, moment, severity, _reason(assertion, moment))


def is_sure(assertion: Assertion, moment: Moment) -> bool:
    mid_task = moment.turn_start >= 0 and moment.scene.before[moment.turn_start][0] >= 0
    return assertion.doubt >= (_SURE_MID_TASK if mid_task else _SURE)


def assertions_in(moment: Moment) -> list[Assertion]:
    return moment.shared(_assertions) if moment.scene.brief.policy.states_rules else []


def _assertions(moment: Moment) -> list[Assertion]:
    return Comparison(moment).assertions()


def report(assertion: Assertion, moment: Moment, severity: Severity, reason: str, *more: Evidence) -> Finding:
    nearest = Evidence("nearest rule", assertion.nearest[0].text if assertion.nearest else "none")
    return finding(moment, NAME, severity, (assertion.clause.start, assertion.clause.end), reason, nearest, *more)


def _reason(assertion: Assertion, moment: Moment) -> str:
    request = moment.request
    if not assertion.clause.stems.isdisjoint(request.stems):
        if request.language.citing_rule.search(request.text):
            return "this agrees to a rule that only the customer gave"
        if request.language.citing_promise.search(request.text):
            return "this agrees to a promise that no record shows"
    return "the policy does not say this"


RULE = Rule(NAME, __doc__, check)
