"""Runs cases, and stores each result as it arrives."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from earned.bots.base import Answer, Journal, estimated_tokens
from earned.bots.client import Completion
from earned.bots.faults import CallFailed, Unusable
from earned.config.bots import NO_HISTORY
from earned.config.patterns import SlowPattern
from earned.config.settings import Settings
from earned.errors import InputError
from earned.findings import UNCHECKED, Finding
from earned.formats.chat import to_chat
from earned.formats.conversations import read_conversation
from earned.rules.dead_source import SourceTally, lookups_in
from earned.sandbox import Sandbox
from earned.store import Run, Store
from earned.suite.grading import grade
from earned.suite.loading import Suite, Test
from earned.suite.padding import padded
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


class _Job(NamedTuple):
    suite: Suite
    test: Test
    result: CaseResult
    number: int


class SuiteRun:
    def __init__(self, suites: Sequence[Suite], options: Options, store: Store, *, resume: bool = False) -> None:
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
        earlier = _to_resume(store, plan) if resume else None
        self._resumed = earlier is not None
        self.run = earlier or store.start(_KIND, plan)
        self.results = _planned(plan)

    @property
    def size(self) -> int:
        return len(self.results) * self._options.runs

    def execute(self, concurrency: int, on_progress: Callable[[], None] = lambda: None) -> None:
        """If this raises, `results` still holds all that was finished."""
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
        key = _key(job.result, job.number)
        stored = self._store.get(self.run.id, key, Attempt) if self._resumed else None
        if stored is not None and not stored.unfinished:
            return stored
        suite, test = job.suite, job.test
        tokens = round((suite.settings.context_window or 0) * job.result.padding_pct / 100)
        messages = padded(test, tokens, self._options.seed)
        sandbox = Sandbox(test.tools, test.state, suite.functions)
        try:
            answer = suite.bot.answer(messages, sandbox, self._journal(key))
            attempt = self._graded(answer, job, sandbox)
        except (CallFailed, SlowPattern) as fault:
            unfinished = not isinstance(fault, Unusable | SlowPattern)
            attempt = Attempt("errored", error=str(fault), unfinished=unfinished, messages=test.messages)
        attempt.padding_tokens = estimated_tokens(messages) - estimated_tokens(test.messages) if tokens else 0
        self._store.put(self.run.id, key, attempt)
        return attempt

    def _journal(self, key: str) -> Journal:
        """Keeps the calls in the middle of a tool loop. The last is kept with the result."""

        def recall(step: int, ask: Callable[[], Completion]) -> Completion:
            completion = self._store.get(self.run.id, f"{key} step {step}", Completion) if self._resumed else None
            if completion is None:
                completion = ask()
                if completion.message.get("tool_calls"):
                    self._store.put(self.run.id, f"{key} step {step}", completion)
            return completion

        return recall

    def _graded(self, answer: Answer, job: _Job, sandbox: Sandbox) -> Attempt:
        test = job.test
        conversation = read_conversation(
            {
                "messages": test.messages + answer.messages,
                "tools": sandbox.definitions(),
                "ledger": answer.ledger,
                "trace": "present" if answer.has_trace else "absent",
            }
        )
        index = test.verifier.index(conversation)
        findings = grade(index, test, job.suite, sandbox)
        undecided = ["suite"] if self._options.allow_unchecked else ["suite", UNCHECKED]
        doubt = next((finding for rule in undecided for finding in findings if finding.rule == rule), None)
        failed = any(finding.severity == "error" for finding in findings) and not (doubt and doubt.rule == "suite")
        scripted = sandbox.scripted if sandbox.was_used else ()
        lookups = (
            lookups_in(index.trace, len(test.messages))
            if test.verifier.settings.rules.get("dead-source") != "off"
            else {}
        )
        return Attempt(
            "failed" if failed else "errored" if doubt else "passed",
            findings,
            error=f"{doubt.file}:{doubt.line}: {doubt.reason}" if doubt and not failed else "",
            messages=list(map(to_chat, conversation.messages)),
            usage=answer.usage,
            prompt_tokens=answer.prompt_tokens,
            lookups=[(*query, empty) for query, empty in lookups.items() if query[0] not in scripted],
        )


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
        differing = ", ".join(key for key in plan if runs[0].plan.get(key) != plan[key])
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
