"""Collects suites as pytest tests, when asked to: `pytest --earned evals`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from earned.suite.cases import Suite


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("earned")
    group.addoption(
        "--earned", action="store_true", help="collect bot suites: YAML files that are named, or in a folder `evals`"
    )
    group.addoption("--earned-runs", type=int, default=5, help="how often to run each case (default: 5)")
    group.addoption(
        "--earned-threshold",
        type=float,
        default=75,
        help="the percentage of runs that each case must pass (default: 75)",
    )
    group.addoption(
        "--earned-judge",
        action="append",
        default=[],
        metavar="NAME",
        help="also ask `local`, or a judge from earned.yaml",
    )


def pytest_collection_finish(session: pytest.Session) -> None:
    """Only now is it known which cases will run."""
    for item in session.items:
        if isinstance(item, CaseItem):
            item.require_judges()


def pytest_report_collectionfinish(config: pytest.Config, items: Sequence[pytest.Item]) -> list[str]:
    suites = [item.suite for item in items if isinstance(item, CaseItem) and item.suite.judges.seated]
    if not suites:
        return []
    from earned.report.suites import about_judges
    from earned.suite.jury import judge_calls

    return [about_judges(judge_calls(suites, config.getoption("earned_runs")))]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if (
        not parent.config.getoption("earned")
        or file_path.suffix not in (".yaml", ".yml")
        or file_path.name == "earned.yaml"
    ):
        return None
    named = parent.session.isinitpath(file_path) or (
        parent.session.isinitpath(file_path.parent) and file_path.parent != parent.config.invocation_params.dir
    )
    return SuiteFile.from_parent(parent, path=file_path) if named or file_path.parent.name == "evals" else None


class SuiteFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from dataclasses import replace

        from earned.config.settings import load_settings
        from earned.errors import EarnedError
        from earned.suite.loading import load_suite

        try:
            suite = load_suite(self.path, load_settings(None), self.config.getoption("earned_judge"))
        except EarnedError as error:
            raise self.CollectError(str(error)) from error
        self.config.add_cleanup(suite.bot.close)
        for test in suite.tests:
            item = CaseItem.from_parent(self, name=test.name, suite=replace(suite, tests=[test]))
            item.extra_keyword_matches.add(test.category)
            yield item


class CaseItem(pytest.Item):
    def __init__(self, *, suite: Suite, **rest: Any) -> None:
        super().__init__(**rest)
        self.suite = suite

    def require_judges(self) -> None:
        from earned.errors import InputError
        from earned.suite.loading import require_judges

        try:
            require_judges(self.suite)
        except InputError as error:
            pytest.exit(str(error), returncode=2)

    def runtest(self) -> None:
        from click import unstyle

        from earned.errors import EarnedError
        from earned.report.suites import failure, full_tally
        from earned.store import Store
        from earned.suite.running import Options, SuiteRun

        options = Options(self.config.getoption("earned_runs"), self.config.getoption("earned_threshold"))
        try:
            with Store(":memory:") as store, closing(SuiteRun([self.suite], options, store)) as run:
                run.execute(concurrency=4)
        except EarnedError as error:
            pytest.exit(str(error), returncode=2)
        (result,) = run.results
        if result.status != "pass":
            pytest.fail(f"{result.status}, {full_tally(result)} runs passed\n{unstyle(failure(result))}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.suite.tests[0].line - 1, self.name
