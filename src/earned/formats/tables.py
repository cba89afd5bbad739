"""CSV and TSV as spreadsheets save them: any common delimiter, title rows, blank rows, any case in the header."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import TypeVar

from earned.errors import InputError

_DELIMITERS = ",;\t|"
HEADER_WITHIN = 20
MAX_CELL = 16 * 2**20

IsHeader = Callable[[list[str]], bool]
_Cell = TypeVar("_Cell")


def column_key(name: object) -> str:
    """`Order ID`, `orderId` and `order_id` are one column."""
    return _key(str(name)[:200])


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", name))
    return re.sub(r"\W+", "_", spaced.strip().lower()).strip("_")


def find_header(head: list[str], is_header: IsHeader) -> tuple[int, str] | None:
    """The index of the header among the first lines, and its delimiter."""
    csv.field_size_limit(MAX_CELL)
    readings = [
        (index, mark) for index, line in enumerate(head[:HEADER_WITHIN]) for mark in _DELIMITERS if mark in line
    ]
    best = header_among([_cells(head[index], mark) for index, mark in readings], is_header)
    return None if best is None else readings[best]


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def header_among(rows: Sequence[Sequence[object]], is_header: IsHeader) -> int | None:
    """The widest row that could be the header, since a line above it, such as `Status: | All`, may look like one."""
    named = ([key for cell in cells if (key := column_key(cell))] for cells in rows)
    widths = {place: len(names) for place, names in enumerate(named) if len(names) > 1 and is_header(names)}
    return max(widths, key=widths.__getitem__, default=None)


def read_table(lines: Iterable[str], is_header: IsHeader, expected: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Rows with their line numbers, keyed by `column_key`. `expected` describes the header, for the error."""
    lines = iter(lines)
    head = list(islice(lines, HEADER_WITHIN))
    found = find_header(head, is_header)
    if found is None:
        raise InputError(f"has no header row with {expected}")
    skipped, delimiter = found
    yield from keyed_rows(_numbered(chain(head[skipped:], lines), delimiter, skipped))


def _numbered(lines: Iterable[str], delimiter: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line, width = skipped + 1, 0
    try:
        for cells in reader:
            width = width or len(cells)
            if any(cell.strip() for cell in cells[width:]):
                raise InputError(f"has {len(cells)} cells under {width} columns; is a quote missing?", line=line)
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"is not a valid table: {error}", line=line) from error


def keyed_rows(rows: Iterator[tuple[int, Sequence[_Cell]]]) -> Iterator[tuple[int, dict[str, _Cell | str]]]:
    """The filled rows under the first, which is the header."""
    line, header = next(rows)
    columns = [column_key(cell) for cell in header]
    if twice := next((name for name, times in Counter(columns).items() if name and times > 1), None):
        raise InputError(f"has two columns named `{twice}`", line=line)
    for line, cells in rows:
        padded: Iterable[_Cell | str] = chain(cells, repeat(""))
        row = {name: cell for name, cell in zip(columns, padded, strict=False) if name}
        # Exports that were joined have their header again.
        if any(str(cell).strip() for cell in row.values()) and any(column_key(row[name]) != name for name in row):
            yield line, row
