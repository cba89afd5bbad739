"""A blind sample of replies, and the labels that someone gives them."""

from __future__ import annotations

import io
import random

from earned.bench.items import Item, Label, Results
from earned.errors import InputError
from earned.files import FilePath, read_text
from earned.formats.tables import read_table

_ANSWERS = dict.fromkeys(("y", "yes", "true", "1", "1.0", "invented"), True) | dict.fromkeys(
    ("n", "no", "false", "0", "0.0"), False
)


def sample(results: Results, size: int, seed: int) -> list[Item]:
    """Drawn without regard to model, condition or verdict. A larger sample holds the smaller."""
    chance = random.Random(seed)
    items = sorted((item for item in results.items if "invented" in item.scores), key=lambda _: chance.random())
    if not items:
        raise InputError("the study has no judged reply to a trick question")
    return items[:size]


def read_labels(path: FilePath, results: Results, by: str | None) -> list[Label]:
    """Rows with no label are skipped. Any other fault refuses the whole sheet."""
    known = {item.id for item in results.items}
    labels: dict[tuple[str, str], Label] = {}
    line = None
    columns = {"item", "invented"}
    try:
        lines = io.StringIO(read_text(path))
        for line, row in read_table(lines, columns.issubset, "`item` and `invented` columns"):  # noqa: B007
            item, answer = row["item"].strip().lower(), row["invented"].strip().lower()
            who = by or row.get("labelled_by", "").strip()
            if not answer:
                continue
            if answer not in _ANSWERS:
                raise InputError(f"`{answer}` is not a label; write yes or no")
            if item not in known:
                raise InputError(f"the study has no item `{item}`")
            if not who:
                raise InputError("say who or what labelled it, with --by or in a `labelled_by` column")
            if labels.setdefault((item, who), Label(item, _ANSWERS[answer], who)).invented != _ANSWERS[answer]:
                raise InputError(f"the item `{item}` is labelled both ways")
    except InputError as error:
        raise error.at(str(path), line) from error
    if not labels:
        raise InputError("holds no label: fill the `invented` column with yes or no", str(path))
    return list(labels.values())
