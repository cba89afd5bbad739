"""The page of `earned test --html`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from earned.findings import UNCHECKED, Finding
from earned.formats.conversations import read_conversation
from earned.report.curves import TONES, about_decay, verdicts
from earned.report.html import page
from earned.report.parts import Cell, Table
from earned.report.suites import at_turn, beside_tally, summary, tally, title, why_not
from earned.report.transcripts import Transcripts
from earned.stats import wilson
from earned.suite.results import Attempt, CaseResult, curves


class Point(NamedTuple):
    level: float
    #: None where the runs say nothing of this level.
    rate: float | None
    low: float
    high: float
    cell: Cell
    status: Cell
    #: False where runs were lost and the rest do not settle the level.
    decided: bool
    errored: int


class Curve(NamedTuple):
    title: str
    threshold: float
    points: list[Point]
    verdicts: list[Cell]
    note: str


def suite_page(
    results: Sequence[CaseResult], run: int, models: Mapping[str, str], whole_log: list[Finding], notes: list[str]
) -> str:
    """`models` has what each suite calls its bot."""
    transcripts = Transcripts()
    answers: Counter[str] = Counter()
    for place, result in enumerate(results):
        answers[models[result.bot]] += len(result.attempts)
        for number, attempt in enumerate(result.attempts, 1):
            conversation = read_conversation(attempt.messages)
            transcripts.add(
                conversation, _findings(attempt), f"{title(result)}, run {number}", models[result.bot], place
            )
    for finding in whole_log:
        transcripts.add_about_whole_log(finding)
    cells = {id(result): _cell(result, place) for place, result in enumerate(results)}
    return page(
        "suite.html",
        "findings.js",
        transcripts.data | {"cases": list(map(title, results))},
        title="Does the bot still earn its answers?",
        models=models,
        summary=[*summary(results, run).splitlines(), *notes],
        cases=_cases(results, cells),
        curves=[_curve(curve, cells) for curve in curves(results) if len(curve) > 1],
        tables=[transcripts.totals("rule"), transcripts.totals("model", answers, "Runs"), transcripts.totals("tool")],
    )


def _findings(attempt: Attempt) -> list[Finding]:
    """Every run has an entry, so that each transcript can be reached."""
    if attempt.outcome == "passed":
        return [*attempt.findings, Finding(rule="passed", severity="note", reason="this run passed")]
    causes = [one for one in attempt.findings if one.severity == "error" or attempt.error.endswith(one.reason)]
    found = [replace(one, reason=at_turn(attempt) + one.reason) if one in causes else one for one in attempt.findings]
    if not causes:
        found.append(Finding(rule=UNCHECKED, severity="warning", reason=at_turn(attempt) + attempt.error))
    return found


def _cell(result: CaseResult, place: int) -> Cell:
    return Cell(tally(result), beside_tally(result), {"case": place} if result.attempts else None)


def _status(result: CaseResult) -> Cell:
    return Cell(result.status, tone=TONES[result.status])


def _cases(results: Sequence[CaseResult], cells: dict[int, Cell]) -> Table:
    padded = any(result.padding_pct for result in results)
    rows = [
        [
            _status(result),
            Cell(f"{result.bot}: {result.case}"),
            Cell(result.category),
            *([Cell(f"{result.padding_pct:g}%")] if padded else []),
            cells[id(result)],
            Cell("\n".join(why_not(result))),
        ]
        for result in sorted(results, key=lambda result: ("fail", "incomplete", "pass").index(result.status))
    ]
    return Table("Cases", ["Status", "Case", "Category", *["Padding"] * padded, "Passed", "Why not"], rows)


def _curve(curve: list[CaseResult], cells: dict[int, Cell]) -> Curve:
    points = [
        Point(
            result.padding_pct,
            result.rate,
            *wilson(result.passed, result.passed + result.failed),
            cells[id(result)],
            _status(result),
            result.status != "incomplete",
            0 if result.truncated else result.errored,
        )
        for result in curve
    ]
    return Curve(f"{curve[0].bot}: {curve[0].case}", curve[0].threshold, points, verdicts(curve), about_decay(curve))
