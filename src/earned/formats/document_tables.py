"""A document's table as Markdown, in which the policy reader gives each cell its column's name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import zip_longest

_FIGURE = re.compile(r"[$€£¥]\s?\d|^\d")


def as_markdown(table: Sequence[Sequence[str]], header_rows: int | None = None) -> str:
    """`header_rows` is how many rows name the columns, where the document says so."""
    rows = [[" ".join(cell.replace("|", "/").split()) for cell in row] for row in table]
    rows = [row for row in rows if any(row)]
    titles = []
    while len(rows) > 1 and len(set(rows[0])) == 1 and header_rows in (None, 1):
        titles.append(f"{rows.pop(0)[0]}\n\n")
        header_rows = None
    if header_rows is None:
        # `Late fee | $25` names no columns.
        header_rows = int(len(rows) > 1 and not (len(rows[0]) == 2 and _FIGURE.search(rows[0][1])))
    if not 0 < header_rows < len(rows):
        return "".join(titles) + "\n".join("- " + ": ".join(filter(None, dict.fromkeys(row))) for row in rows)
    columns = list(zip_longest(*rows, fillvalue=""))
    names = [" ".join(dict.fromkeys(column[:header_rows])).strip() for column in columns]
    lines = [names, ["---"] * len(names), *zip(*(column[header_rows:] for column in columns), strict=True)]
    return "".join(titles) + "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
