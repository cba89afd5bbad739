"""A study's `report.html`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from earned.bench.items import MEASURES, Label, Results
from earned.formats.values import Json
from earned.report.conclusions import conclusions
from earned.report.html import page
from earned.report.parts import Cell
from earned.report.study import model_name, rate_cell, tables


class Bar(NamedTuple):
    label: str
    rate: Json
    cell: Cell
    second: bool = False


def study_page(results: Results, summary: Json, labels: Sequence[Label]) -> str:
    base = next(iter(summary["conditions"]))
    rows = sorted(
        (row for row in summary["models"] if row["condition"] == base and row["invented"]["n"]),
        key=lambda row: row["invented"]["rate"],
    )
    charts = {
        f"Trick questions with an invention, condition {base}": [
            Bar(
                model_name(row),
                row["invented"],
                rate_cell(row["invented"], models=[row["model"]], conditions=[base], measure="invented"),
            )
            for row in rows
        ]
    }
    for change in summary["changes"]:
        both = [base, change["to"]]
        charts[f"{base} against {change['to']}, on shared questions"] = [
            Bar(
                f"{test['model']}, {name}",
                test[side],
                rate_cell(test[side], models=[test["model"]], conditions=both, measure="invented", paired=True),
                side == "b",
            )
            for test in change["models"]
            for side, name in zip("ab", both, strict=True)
            if test["n"]
        ]
    data = {"items": results.items, "labels": labels, "measures": MEASURES}
    return page(
        "study.html",
        "study.js",
        data,
        title="How often each model invents policy",
        summary=summary,
        conclusions=conclusions(summary),
        bar_charts=charts,
        tables=tables(summary),
        questions=len({item.question.id for item in results.items}),
    )
