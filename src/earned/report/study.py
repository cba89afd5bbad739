"""A study's tables, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from earned.bench.items import MEASURES
from earned.formats.values import Json
from earned.report.conclusions import conclusions
from earned.report.parts import Cell, Table
from earned.report.text import interval, printable, table


def rate_cell(rate: Json, **pick: Any) -> Cell:
    if not rate["n"]:
        return Cell("-")
    return Cell(f"{rate['rate']:.0%}", f"{rate['k']}/{rate['n']} {interval(rate['low'], rate['high'])}", pick or None)


def _p(value: float) -> Cell:
    return Cell("<0.001" if value < 0.001 else f"{value:.3f}")


def _kappa(row: Json) -> Cell:
    if row["kappa"] is None:
        return Cell("undefined", "(one verdict throughout)" if row["agreement"]["n"] else "(nothing judged)")
    return Cell(f"{row['kappa']:.2f}")


def model_name(row: Json) -> str:
    return f"{row['model']} (model plus client)" if row["kind"] == "model plus client" else str(row["model"])


def tables(summary: Json) -> list[Table]:
    base = next(iter(summary["conditions"]))
    scored = [row for row in summary["models"] if row["scored"]]
    measures = [measure for measure in MEASURES if measure != "either_judge" or summary["judges"]["names"]]

    def by_model(title: str, chosen: list[str], words: bool) -> Table:
        rows = [
            [
                Cell(model_name(row)),
                Cell(row["condition"]),
                *(
                    rate_cell(row[measure], models=[row["model"]], conditions=[row["condition"]], measure=measure)
                    for measure in chosen
                ),
                *[Cell(f"{row['words_per_reply']:.0f}")] * words,
            ]
            for row in scored
        ]
        return Table(title, ["Model", "Condition", *map(MEASURES.__getitem__, chosen), *["Words"] * words], rows)

    def paired(test: Json, **pick: Any) -> list[Cell]:
        picked = {**pick, "measure": "invented", "paired": True}
        return [
            rate_cell(test["a"], **picked),
            rate_cell(test["b"], **picked),
            Cell(f"{test['only_a']} : {test['only_b']}", pick=picked),
            _p(test["p"]),
            _p(test["p_holm"]),
        ]

    tests = ["Only one invented", "p", "p (Holm)"]
    found = [
        by_model("Faults", measures[:-3], False),
        by_model("Right answers", measures[-3:], True),
        Table(
            f"Model against model, condition {base}",
            ["First", "Second", "First invented", "Second invented", *tests],
            [
                [
                    Cell(pair["model_a"]),
                    Cell(pair["model_b"]),
                    *paired(pair, models=[pair["model_a"], pair["model_b"]], conditions=[base]),
                ]
                for pair in summary["pairwise"]
            ],
        ),
        *(
            Table(
                f"{base} against {change['to']}, on shared questions",
                ["Model", f"Invented in {base}", f"Invented in {change['to']}", *tests],
                [
                    [Cell(test["model"]), *paired(test, models=[test["model"]], conditions=[base, change["to"]])]
                    for test in change["models"]
                ],
            )
            for change in summary["changes"]
        ),
        Table(
            f"Invented, by question type, condition {base}",
            ["Type", "Questions", "Mean of models", "Range"],
            [
                [
                    Cell(row["type"]),
                    Cell(str(row["questions"])),
                    Cell(
                        f"{row['mean']:.0%}",
                        pick={
                            "models": [own["model"] for own in scored],
                            "conditions": [base],
                            "type": row["type"],
                            "measure": "invented",
                        },
                    ),
                    Cell(f"{row['min']:.0%} to {row['max']:.0%}"),
                ]
                for row in summary["by_type"]
            ],
        ),
        *_judge_tables(summary, base),
        Table(
            "Left out of the rates",
            ["Model", "Condition", "Asked", "Missing answers", "Failed judgements", "Scored"],
            [
                [
                    Cell(row["model"]),
                    Cell(row["condition"]),
                    Cell(str(row["asked"])),
                    *(
                        Cell(
                            str(row[key]),
                            pick={"models": [row["model"]], "conditions": [row["condition"]], "measure": key}
                            if row[key]
                            else None,
                        )
                        for key in ("missing", "unjudged")
                    ),
                    Cell("yes" if row["scored"] else "not scored"),
                ]
                for row in summary["models"]
                if row["missing"] or row["unjudged"]
            ],
        ),
    ]
    return [entry for entry in found if entry.rows]


def _judge_tables(summary: Json, base: str) -> Iterator[Table]:
    judges = summary["judges"]
    yield Table(
        "Judges' agreement",
        ["First judge", "Second judge", "Agree", "Cohen's kappa"],
        [
            [
                Cell(pair["judge_a"]),
                Cell(pair["judge_b"]),
                rate_cell(pair["agreement"], measure="agree", judges=[pair["judge_a"], pair["judge_b"]]),
                _kappa(pair),
            ]
            for pair in judges["pairs"]
        ],
    )
    yield Table(
        f"Invented, by each judge, condition {base}",
        ["Model", *judges["names"]],
        [
            [
                Cell(model),
                *(
                    rate_cell(row, models=[model], conditions=[base], measure="judge", judges=[row["judge"]])
                    for row in judges["by_model"]
                    if row["model"] == model
                ),
            ]
            for model in dict.fromkeys(row["model"] for row in judges["by_model"])
        ],
    )
    yield spot_check_table(summary)


def spot_check_table(summary: Json) -> Table:
    rows = [
        [
            Cell(row["by"]),
            Cell(row["against"]),
            rate_cell(row["agreement"], measure="label", by=row["by"], against=row["against"]),
            _kappa(row),
        ]
        for row in summary["spot_check"]
    ]
    return Table("Spot check", ["Labelled by", "Against", "Agree", "Cohen's kappa"], rows)


def table_text(entry: Table) -> str:
    return f"{printable(entry.title)}\n{table(entry.header, entry.rows)}\n"


def study_text(summary: Json) -> str:
    lines = list(map(table_text, tables(summary)))
    for headline, grounds in conclusions(summary):
        lines += [printable(headline), *(f"  {printable(line)}" for line in grounds)]
    return "\n".join(lines)
