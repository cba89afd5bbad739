"""Runs cases, and stores each result as it arrives."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from earned.config.bots import NO_HISTORY
from earned.config.settings import Settings
from earned.errors import InputError
from earned.findings import Finding
from earned.rules.dead_source import SourceTally
from earned.store import Run, Store
from earned.suite.cases import Suite, Test
from earned.suite.jury import Jury
from earned.suite.padding import padding_for
from earned.suite.playing import Notebook, Play
from earned.suite.results import Attempt, CaseResult, curves, mark_truncated
from earned.workers import in_threads

_KIND = "test"


@dataclass(frozen=True)
class Options:
    runs: int = 5
    threshold: float = 75
    levels: tuple[float, ...] = (0,)
    seed: int = 0
    allow_unchecked: bool = False
    judge_errors: bool = False


class _Job(NamedTuple):
    suite: Suite
    test: Test
    result: CaseResult
    number: int


class SuiteRun:
    """Close it when done. `settings_folder` holds earned.yaml."""

    def __init__(
        self,
        suites: Sequence[Suite],
        options: Options,
        store: Store,
        *,
        resume: bool = False,
        settings_folder: Path = Path(),
    ) -> None:
        for suite in suites:
            if any(options.levels) and suite.settings.context_window is None:
                raise InputError("padding is a share of the context: set `context_window` under `bot`", suite.file)
            if any(options.levels) and not suite.settings.gets_history:
                raise InputError(NO_HISTORY, suite.file)
        self.suites = suites
        self._options = options
        self._store = store
        plan = {
            **asdict(options),
            "levels": list(options.levels),
            "suites": {suite.name: suite.fingerprint for suite in suites},
            "cases": [[suite.name, test.name, test.category] for suite in suites for test in suite.tests],
        }
        # Both are left out where there are no judges, as in the plans of releases that had none.
        if judges := {suite.name: sorted(suite.judges.names) for suite in suites if suite.judges.names}:
            plan["judges"] = judges
        else:
            del plan["judge_errors"]
        self._juries = {one.name: Jury(one, store, settings_folder, errors=options.judge_errors) for one in suites}
        earlier = _to_resume(store, plan) if resume else None
        self._resumed = earlier is not None
        self.run = earlier or store.start(_KIND, plan)
        self.results = _planned(plan)

    def close(self) -> None:
        for jury in self._juries.values():
            jury.close()

    @property
    def size(self) -> int:
        return len(self.results) * self._options.runs

    def execute(self, concurrency: int, on_progress: Callable[[], None] = lambda: None) -> None:
        """If this raises, `results` still holds all that was finished."""
        for jury in self._juries.values():
            jury.convene()
        tests = {(suite.name, test.name): (suite, test) for suite in self.suites for test in suite.tests}
        jobs = (
            _Job(*tests[result.bot, result.case], result, number)
            for result in self.results
            for number in range(result.runs)
        )
        finished: dict[str, Attempt] = {}

        def work(job: _Job) -> None:
            finished[_key(job.result, job.number)] = self._attempt(job)
            on_progress()

        try:
            for _ in in_threads(work, jobs, concurrency):
                pass
        finally:
            _fill(self.results, finished.get)

    def dead_sources(self, settings: Settings) -> list[Finding]:
        tally = SourceTally()
        for result in self.results:
            for attempt in result.attempts:
                tally.add({(tool, query): empty for tool, query, empty in attempt.lookups})
        return tally.findings(settings)

    def _attempt(self, job: _Job) -> Attempt:
        notebook = Notebook(self._store, self.run.id, _key(job.result, job.number), self._resumed)
        stored = notebook.recall("", Attempt)
        if stored is not None and not stored.unfinished:
            return stored
        suite, test, options = job.suite, job.test, self._options
        tokens = round((suite.settings.context_window or 0) * job.result.padding_pct / 100)
        play = Play(suite, test, self._juries[suite.name], notebook, allow_unchecked=options.allow_unchecked)
        attempt = play.run(padding_for(test, tokens, options.seed))
        notebook.keep("", attempt)
        return attempt


def stored_results(store: Store, name: str) -> tuple[Run, list[CaseResult]]:
    """An earlier run, by its number or as `last`."""
    runs = store.runs(_KIND)
    run = next((run for run in runs if name in (str(run.id), "last")), None)
    if run is None:
        held = ", ".join(f"{run.id} ({run.started})" for run in runs[:5]) or "none"
        raise InputError(f"holds no run `{name}`; its latest are: {held}", store.file)
    results = _planned(run.plan)
    _fill(results, lambda key: store.get(run.id, key, Attempt))
    return run, results


def _to_resume(store: Store, plan: dict[str, Any]) -> Run | None:
    runs = store.runs(_KIND)
    same = next((run for run in runs if run.plan == plan), None)
    if runs and same is None:
        differing = ", ".join(key for key in plan | runs[0].plan if runs[0].plan.get(key) != plan.get(key))
        raise InputError(
            f"no stored run can be resumed: the last differs in {differing}; repeat its options, or drop --resume",
            store.file,
        )
    return same


def _planned(plan: dict[str, Any]) -> list[CaseResult]:
    return [
        CaseResult(bot, case, category, level, plan["runs"], plan["threshold"])
        for bot, case, category in plan["cases"]
        for level in plan["levels"]
    ]


def _fill(results: list[CaseResult], find: Callable[[str], Attempt | None]) -> None:
    for result in results:
        attempts: Iterator[Attempt | None] = (find(_key(result, number)) for number in range(result.runs))
        result.attempts = [attempt for attempt in attempts if attempt is not None]
    for curve in curves(results):
        mark_truncated(curve)


def _key(result: CaseResult, number: int) -> str:
    return json.dumps([result.bot, result.case, result.padding_pct, number])
