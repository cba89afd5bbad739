"""CSV and TSV as spreadsheets save them: any common delimiter, title rows, blank rows, any case in the header."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from earned.errors import InputError

_DELIMITERS = ",;\t|"
HEADER_WITHIN = 20
MAX_CELL = 16 * 2**20


def column_key(name: object) -> str:
    """`Order ID`, `orderId` and `order_id` are one column."""
    return _key(str(name)[:200])


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)
    return re.sub(r"\W+", "_", spaced.strip().lower()).strip("_")


def find_header(head: list[str], is_header: Callable[[list[str]], bool]) -> tuple[int, str] | None:
    """The index of the header among the first lines, and its delimiter."""
    csv.field_size_limit(MAX_CELL)
    for index, line in enumerate(head[:HEADER_WITHIN]):
        delimiter = max(_DELIMITERS, key=line.count)
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            continue
        if len(cells) > 1 and is_header([column_key(cell) for cell in cells]):
            return index, delimiter
    return None


def read_table(
    lines: Iterable[str], is_header: Callable[[list[str]], bool], expected: str
) -> Iterator[tuple[int, dict[str, str]]]:
    """Rows with their line numbers, keyed by `column_key`. `expected` describes the header, for the error."""
    lines = iter(lines)
    head = list(islice(lines, HEADER_WITHIN))
    found = find_header(head, is_header)
    if found is None:
        raise InputError(f"has no header row with {expected}")
    skipped, delimiter = found
    reader = csv.reader(chain(head[skipped:], lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        columns = [column_key(cell) for cell in next(reader)]
        if twice := next((name for name in columns if name and columns.count(name) > 1), None):
            raise InputError(f"has two columns named `{twice}`", line=line)
        line = skipped + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise InputError(f"has {len(cells)} cells under {len(columns)} columns; is a quote missing?", line=line)
            if any(cell.strip() for cell in cells) and not _repeats(cells, columns):
                padded = chain(cells, [""] * len(columns))
                yield line, {name: cell for name, cell in zip(columns, padded, strict=False) if name}
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"is not a valid table: {error}", line=line) from error


def _repeats(cells: list[str], columns: list[str]) -> bool:
    """Exports that were joined have their header again."""
    return len(cells) == len(columns) and all(
        column_key(cell) == name for cell, name in zip(cells, columns, strict=True)
    )
