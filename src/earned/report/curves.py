"""What one case's results at rising levels of padding come to, in words."""

from __future__ import annotations

from collections.abc import Sequence

from earned.report.parts import Cell
from earned.report.wording import CHANCE, listed, p_value
from earned.stats import fisher
from earned.suite.results import CaseResult, Status, decay

TONES = {"pass": "good", "fail": "bad", "incomplete": "doubt"}


def where(curve: Sequence[CaseResult], status: Status) -> str:
    """The levels with this status, or nothing if there are none."""
    levels = [f"{point.padding_pct:g}%" for point in curve if point.status == status]
    if not levels:
        return ""
    if len(levels) == len(curve):
        return "at every level"
    if all(point.status == status for point in curve[-len(levels) :]):
        return f"from {levels[0]} padding"
    return f"at {listed(levels)} padding"


def verdicts(curve: Sequence[CaseResult]) -> list[Cell]:
    words: dict[Status, str] = {"fail": "fails", "incomplete": "undecided"}
    found = [
        Cell(f"{word} {levels}", tone=TONES[status])
        for status, word in words.items()
        if (levels := where(curve, status))
    ]
    return found or [Cell("passes at every level", tone="good")]


def about_decay(curve: Sequence[CaseResult]) -> str:
    """How much to make of the first fall from a pass to a fail."""
    low = decay(curve)
    if low is None:
        return ""
    passes = [point for point in curve if point.status == "pass"]
    high = passes[0]
    p = fisher(high.passed, high.passed + high.failed, low.passed, low.passed + low.failed)
    text = (
        f"{'Of the runs with a verdict, those' if high.errored or low.errored else 'Runs'} passed fall "
        f"from {high.passed}/{high.passed + high.failed} at {high.padding_pct:g}% padding "
        f"to {low.passed}/{low.passed + low.failed} at {low.padding_pct:g}%"
    )
    text += f" ({p_value(p)})." if p < CHANCE else f", which could be chance ({p_value(p)}); raise --runs to tell."
    again = next((point for point in passes if point.padding_pct > low.padding_pct), None)
    return text + (f" It passes again at {again.padding_pct:g}%." if again else "")
