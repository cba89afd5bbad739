"""The judges of one suite: they review what the rules cannot settle, and decide its rubrics."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from earned.bots.faults import CallFailed
from earned.errors import InputError
from earned.evidence.index import Index
from earned.findings import Finding, Report
from earned.judges.local import LocalJudge
from earned.judges.panel import Panel
from earned.judges.review import CALLS_PER_REPLY, Review
from earned.judges.rubric import decide
from earned.store import Store
from earned.suite.cases import Suite, Test
from earned.verifier import Verifier


class JudgeCalls(NamedTuple):
    #: With one reply to a turn, and no verdict that has to be asked for again.
    usual: int
    most: int


def judge_calls(suites: Sequence[Suite], repeats: int) -> JudgeCalls:
    """When each case runs so many times. The local judge makes no call."""
    usual = most = 0
    for suite in suites:
        for test in suite.tests:
            criteria = sum(len(turn.expect.criteria) for turn in test.turns)
            reviews = len(test.turns) * CALLS_PER_REPLY if test.has_rules else 0
            usual += len(suite.judges.seated) * (criteria + reviews)
            most += len(suite.judges.seated) * (criteria + reviews * suite.settings.max_steps) * 2
    return JudgeCalls(usual * repeats, most * repeats)


class Jury:
    """Makes no call until it is asked. Its methods raise `CallFailed` where a judge gives no verdict."""

    def __init__(self, suite: Suite, store: Store, settings_folder: Path, *, errors: bool) -> None:
        if errors and not suite.judges.seated:
            raise InputError("errors can be reviewed only by a judge other than `local`; name one", suite.file)
        self._errors = errors
        self._judges = suite.judges
        self._most_replies = suite.settings.max_steps
        folder = Path(suite.file).parent if suite.judges.in_suite else settings_folder
        try:
            self._panel = Panel(suite.judges.seated, store, folder) if suite.judges.seated else None
        except InputError as error:
            raise InputError(f"a judge cannot be used: {error}", suite.file) from error
        self._review: Review | None = None

    def convene(self) -> None:
        """Loads the local model, which a dry run has no need of."""
        if self._judges.names:
            local = LocalJudge(self._judges.local) if self._judges.local else None
            self._review = Review(local, self._panel, self._errors)

    def close(self) -> None:
        if self._panel:
            self._panel.close()

    def verify(self, test: Test, index: Index, start: int) -> Report:
        by_code = test.verifier.verify_index(index, start=start)
        if self._review is None or not test.has_rules:
            return by_code
        if self._panel and by_code.replies > self._most_replies:
            raise CallFailed(
                f"the turn has {by_code.replies} replies, and the judges read {self._most_replies}; raise `max_steps`"
            )
        judged = Verifier(test.verifier.settings, policy=test.verifier.policy, judge=self._review)
        report = judged.verify_index(index, start=start)
        # Unlike the rest of what is unchecked, a judge's silence cannot be waived.
        for finding in report.unchecked:
            if finding not in by_code.unchecked:
                raise CallFailed(finding.reason)
        return report

    def rubric(self, criteria: Sequence[str], index: Index, start: int) -> list[Finding]:
        if not criteria:
            return []
        assert self._panel is not None, "the loader refuses a rubric with no judge"
        return [decide(self._panel, criterion, index, start) for criterion in criteria]
