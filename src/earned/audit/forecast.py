"""How many calls to judges an audit will make."""

from __future__ import annotations

import os
from typing import NamedTuple

from earned.audit.checking import Checker, Plan
from earned.formats.folders import LogFiles
from earned.formats.logs import entries_of
from earned.judges import LOCAL
from earned.judges.review import Forecast
from earned.verifier import Verifier


class Calls(NamedTuple):
    judges: int
    #: To each judge.
    questions: int
    #: Pipes, which can be read only once, and so were not counted.
    uncounted: list[str]


def judge_calls(plan: Plan, logs: LogFiles) -> Calls:
    """Runs the rules over the logs, and asks nobody."""
    forecast, judges = Forecast(plan.judge_errors), len(set(plan.judges) - {LOCAL})
    checker = Checker(plan, Verifier(plan.settings, policy=plan.policy, judge=forecast))
    pipes = [path for path in logs.paths if path == "-" or not os.path.isfile(path)]  # noqa: PTH113 - never raises
    for path in logs.paths if judges else ():
        for entry in () if path in pipes else entries_of(path, plan.input_format, None):
            checker.check([entry])
    return Calls(judges, forecast.questions, pipes)
