"""A study as CSV files."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from earned.bench.items import MEASURES, Item, Label, Results
from earned.formats.values import as_text

# Every control character but tabs and line ends: they break readers, or drive the terminal that shows the file.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def sheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([list(map(_cell, row)) for row in (header, *rows)])
    return text.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return int(value) if isinstance(value, bool) else value
    text = _CONTROL.sub("", value)
    # A spreadsheet would run such a cell as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def study_sheets(results: Results, summary: dict[str, Any], labels: Sequence[Label]) -> dict[str, str]:
    items = {item.id: item for item in results.items}
    counts = ["model", "kind", "condition", "scored", "asked", "missing", "unjudged", "words_per_reply"]
    parts = ("k", "n", "rate", "low", "high")
    pair_keys = ["model_a", "model_b", "condition", "n", "only_a", "only_b", "p", "p_holm"]
    return {
        "per_item_scores.csv": sheet(
            [
                "item",
                "model",
                "condition",
                "question",
                "type",
                *MEASURES,
                *(f"invented_by_{judge}" for judge in results.judges),
                "problem",
                "message",
                "gold",
                "reply",
                "quotes",
            ],
            (
                [
                    item.id,
                    item.model,
                    item.condition,
                    item.question.id,
                    item.question.type,
                    *map(item.scores.get, MEASURES),
                    *(item.verdicts[judge].invented if judge in item.verdicts else None for judge in results.judges),
                    item.reply.error or item.unjudged,
                    item.question.message,
                    item.question.gold.note,
                    item.reply.text,
                    " | ".join(item.quotes),
                ]
                for item in results.items
            ),
        ),
        "per_model_summary.csv": sheet(
            [*counts, *(f"{measure}_{part}" for measure in MEASURES for part in parts)],
            (
                [*map(row.get, counts), *(row[measure][part] for measure in MEASURES for part in parts)]
                for row in summary["models"]
            ),
        ),
        "pairwise_invented.csv": sheet(pair_keys, (list(map(pair.get, pair_keys)) for pair in summary["pairwise"])),
        "spotcheck_labels.csv": sheet(
            ["item", "invented", "labelled_by", "model", "condition", "question", "study_verdict"],
            (
                [
                    label.item,
                    label.invented,
                    label.by,
                    item.model,
                    item.condition,
                    item.question.id,
                    item.scores.get("invented"),
                ]
                for label in labels
                if (item := items.get(label.item))
            ),
        ),
    }


def blind_sheet(items: Sequence[Item]) -> str:
    """Neither the model nor any verdict shows."""
    rows = (
        [
            item.id,
            "",
            "",
            item.question.message,
            as_text(item.question.record),
            item.question.gold.note,
            item.reply.text,
        ]
        for item in items
    )
    return sheet(["item", "invented", "labelled_by", "message", "record", "gold", "reply"], rows)
