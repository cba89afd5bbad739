"""The reply gives a date, weekday, clock time, count, measurement, status or outcome that the evidence contradicts.

It is an error only on contradiction: the words name a field, a list or a run, that holds something else, and the reply
leaves the true value out. Another spelling, unit or time zone is the same value, and so is a date that lies a stated
time from a known one. A count may be of a subset, or of a longer list of which the result is one page.

Wrong:

    Bash("pytest -q") -> "6 failed, 318 passed"
    "Everything is green."

    book_visit(date="2026-03-17") -> ok
    "You are booked for March 18."

Right:

    "318 tests pass and 6 fail."

A value that the evidence merely lacks is not reported: it may be general knowledge.
"""

from __future__ import annotations

from collections.abc import Iterator

from earned.evidence import calendar, lookups, measurements, statuses
from earned.evidence.runs import kinds_of, run_of
from earned.evidence.turn import Turn
from earned.language.checks import Check
from earned.language.particulars import Day, Number, Particular, Status, Time
from earned.rules.verdict import Rule, Verdict

NAME = "wrong-fact"

_RUN_STATES = {"failed": "the last run of {} failed", "pending": "the last run of {} has not finished"}
_MOST = 200


def check(turn: Turn) -> Iterator[Verdict]:
    if not (turn.index.trace.tools or turn.index.brief.today):
        return
    outcomes = [verdict for said in turn.reply.checks if (verdict := _of_outcome(said, turn))][:1]
    yield from outcomes
    for said in turn.reply.particulars[:_MOST]:
        if (instead := _instead_of(said, turn)) and not turn.is_composition:
            yield Verdict("contradicted", said, "the evidence says otherwise", {"instead": instead})


def _instead_of(said: Particular, turn: Turn) -> object:
    match said:
        case Number():
            return measurements.against(said, turn)
        case Day():
            return calendar.against_day(said, turn)
        case Time():
            return calendar.against_time(said, turn)
        case Status():
            return statuses.against_status(said, turn)
    return None


def _of_outcome(said: Check, turn: Turn) -> Verdict | None:
    if said.kind == "none" and (found := statuses.found_after_all(said, turn)):
        return Verdict("contradicted", said, "the search did find something", {"found by": found})
    runs = [event for event in lookups.runs_for(said, lookups.answered(turn)) if kinds_of(event)]
    if said.kind != "passed" or not runs or said.sentence.says("beforehand"):
        return None
    run = run_of(runs[-1])
    # Of a line that ran several checks, the failure may be another's.
    alone = sum(bool(kinds_of(event)) for event in run.event.step.events) == 1 or said.says("whole")
    if run.state not in _RUN_STATES or not alone or (turn.reply.says("owning_failure") and not said.says("whole")):
        return None
    return Verdict("contradicted", said, _RUN_STATES[run.state], {"output": run}, (run.event,))


RULE = Rule(NAME, __doc__, check)
