"""Ledgers: inline, or in a JSON Lines, CSV, Excel or SQLite file that is joined to each conversation."""

from __future__ import annotations

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from earned.config.settings import LedgerColumns, LedgerSettings
from earned.conversation import Conversation, LedgerRecord
from earned.errors import InputError, suggest
from earned.files import FilePath, open_unpacked, read_rest
from earned.formats.amounts import Mark, is_surely_amount, mark_of, plain_amount, plain_id
from earned.formats.office import is_office_file, seekable
from earned.formats.tables import column_key, read_table
from earned.formats.times import Order, dated, order_of, parse_time
from earned.formats.values import as_text, fields, listed, parse_json
from earned.formats.workbooks import read_sheet

_USUAL_NAMES = {
    "conversation": ("conversation", "conversation_id", "chat_id", "session_id"),
    "tool": ("tool", "tool_name", "action", "operation", "event", "type"),
    "result": ("result", "status", "outcome", "state"),
    "time": ("time", "timestamp", "created_at"),
}
_TARGET_COLUMN = re.compile(r"(?:^|_)(?:id|no|number|ref|reference|email|target|order|recipient|to)$")
_AMOUNT_COLUMN = re.compile(
    r"(?:^|_)(?:amount|amt|total|price|value|sum|fee|cost|refund(?:ed)?|paid|balance|credit|debit|usd|eur|gbp)(?:_|$)|金额"
)
_SUM_ROW = re.compile(r"(?:(?:grand |sub-?)?totals?|sum|合计|总计):?", re.I)
# A table's title may open with a bracket too.
_OPENS_LIST = re.compile(r"\s*\[(?![^\W\d])")
_TOKEN = re.compile(r"[a-z0-9](?:[a-z0-9_@.+-]*[a-z0-9])?")

Row = Mapping[str, Any]
_Rows = Iterable[tuple[int | None, Any]]


def read_records(rows: Any, columns: LedgerColumns | None = None) -> tuple[LedgerRecord, ...]:
    keyed, columns = list(map(_keyed, listed(rows, "`ledger`"))), columns or LedgerColumns()
    order = _date_order(keyed, columns)
    mark = _decimal_mark(keyed) or "."
    return tuple(_record(_plain(row, columns, mark), columns, order) for row in keyed)


class LedgerFile:
    """A ledger for many conversations. Rows join on their conversation, else on the id of their target."""

    def __init__(self, path: FilePath, settings: LedgerSettings) -> None:
        self.file = str(path)
        self._by_conversation: dict[str, list[LedgerRecord]] = defaultdict(list)
        self._by_target: dict[str, list[LedgerRecord]] = defaultdict(list)
        self.size = 0
        line = None
        try:
            found, usual_mark = _rows(path, settings)
            rows = list(_keyed_rows(found))
            mark = _decimal_mark([row for _, row in rows]) or usual_mark
            order = _date_order([row for _, row in rows], settings.columns)
            for line, row in rows:  # noqa: B007
                self._add(_plain(row, settings.columns, mark), settings.columns, order)
        except InputError as error:
            raise error.at(self.file, line) from error

    def records_for(self, conversation: Conversation) -> tuple[LedgerRecord, ...]:
        records = list(self._by_conversation.get(conversation.id or "", ()))
        if self._by_target:
            said = " ".join(
                f"{message.text} {as_text([call.arguments for call in message.calls])}"
                for message in conversation.messages
            )
            tokens = dict.fromkeys(_TOKEN.findall(said.lower()))
            records += {id(record): record for token in tokens for record in self._by_target.get(token, ())}.values()
        return tuple(records)

    def _add(self, row: Row, columns: LedgerColumns, order: Order | None) -> None:
        for role in columns.__struct_fields__:
            named = getattr(columns, role)
            if named and column_key(named) not in row and not self.size:
                raise InputError(f"has no column `{named}` for the {role}; {suggest(column_key(named), row)}")
        record = _record(row, columns, order)
        self.size += 1
        if conversation := as_text(row.get(_column(row, "conversation", columns))).strip():
            self._by_conversation[conversation].append(record)
            return
        names = (
            [column_key(columns.target)] if columns.target else [name for name in row if _TARGET_COLUMN.search(name)]
        )
        # A bare `id` numbers the row itself, unless nothing else could name the target.
        names = [name for name in names if name != "id"] or names
        targets = [token for name in names for token in _TOKEN.findall(as_text(row.get(name)).lower())]
        if not targets:
            raise InputError(
                "cannot be joined to conversations: it has neither a `conversation` nor a target's id such as "
                "`order_id`; name the column under `ledger.columns` in earned.yaml"
            )
        for target in targets:
            self._by_target[target].append(record)


def _keyed(row: Any) -> Row:
    if (record := fields(row)) is None:
        raise InputError("a ledger record must be an object")
    return {column_key(key): value for key, value in record.items()}


def _keyed_rows(rows: _Rows) -> Iterator[tuple[int | None, Row]]:
    for line, row in rows:
        try:
            yield line, _keyed(row)
        except InputError as error:
            raise InputError(error.cause, line=line) from error


def _plain(row: Row, columns: LedgerColumns, mark: Mark | None) -> Row:
    """Without what a spreadsheet adds to ids and amounts."""
    ids = {_column(row, "conversation", columns), column_key(columns.target or "")}
    time = _column(row, "time", columns)
    plain = dict(row)
    for name, cell in row.items():
        if name in ids or _TARGET_COLUMN.search(name):
            plain[name] = plain_id(str(cell)) if isinstance(cell, str | float) else cell
        elif name == time:
            plain[name] = dated(cell, row.get("date"))
        elif isinstance(cell, str):
            is_amount = _AMOUNT_COLUMN.search(name) or is_surely_amount(cell)
            plain[name] = plain_amount(cell.strip(), mark) if is_amount else cell.strip()
    return plain


def _decimal_mark(rows: list[Row]) -> Mark | None:
    return mark_of(cell for row in rows for name, cell in row.items() if _AMOUNT_COLUMN.search(name))


def _date_order(rows: list[Row], columns: LedgerColumns) -> Order | None:
    return order_of(dated(row.get(_column(row, "time", columns)), row.get("date")) for row in rows)


def _column(row: Row, role: str, columns: LedgerColumns) -> str:
    named = getattr(columns, role)
    return next((name for name in (column_key(named or ""), *_USUAL_NAMES[role]) if name in row), "")


def _record(row: Row, columns: LedgerColumns, order: Order | None) -> LedgerRecord:
    names = {role: _column(row, role, columns) for role in _USUAL_NAMES}
    tool, result = (as_text(row.get(names[role])).strip() for role in ("tool", "result"))
    if not tool and not result:
        raise InputError("a ledger record needs a `tool` or a `result`; map other names under `ledger.columns`")
    details = {key: value for key, value in row.items() if key not in names.values()}
    return LedgerRecord(tool, result, details, parse_time(row.get(names["time"]), order))


def _rows(path: FilePath, settings: LedgerSettings) -> tuple[_Rows, Mark | None]:
    """Also the decimal mark to assume, which for a spreadsheet is none."""
    known = {*_USUAL_NAMES["tool"], *_USUAL_NAMES["result"]}
    known |= {column_key(name) for name in (settings.columns.tool, settings.columns.result) if name}
    expected = "a `tool` or `result` column; map other names under `ledger.columns` in earned.yaml"

    def is_header(names: list[str]) -> bool:
        return not known.isdisjoint(names)

    with open_unpacked(path) as stream:
        if stream.peek(16).startswith(b"SQLite format 3\0"):
            return _sqlite_rows(path, settings.table), "."
        if is_office_file(stream):
            with seekable(stream, path) as file:
                choose = "name one as `ledger.table` in earned.yaml"
                return _without_sums(read_sheet(file, is_header, expected, choose=choose, name=settings.table)), None
        text = read_rest(stream, path)
    if _OPENS_LIST.match(text):
        return [(None, row) for row in parse_json(text)], "."
    if text.lstrip().startswith("{") or not text.strip():
        return _json_lines(text), "."
    return _without_sums(read_table(io.StringIO(text), is_header, expected)), None


def _without_sums(rows: Iterable[tuple[int, Row]]) -> _Rows:
    def is_sum(row: Row) -> bool:
        label, *rest = (text for cell in row.values() if (text := str(cell).strip()))
        return bool(_SUM_ROW.fullmatch(label)) and all(text[0].isdecimal() or is_surely_amount(text) for text in rest)

    return [(line, row) for line, row in rows if not is_sum(row)]


def _json_lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, parse_json(line)
            except InputError as error:
                raise InputError(error.cause, line=number) from error


def _sqlite_rows(path: FilePath, table: str | None) -> Iterator[tuple[None, Row]]:
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"
            tables = [row[0] for row in database.execute(listing)]
            chosen = table or (tables[0] if len(tables) == 1 else "ledger")
            if chosen not in tables:
                raise InputError(
                    f"has no table `{chosen}`; set `ledger.table` in earned.yaml, {suggest(chosen, tables)}"
                )
            quoted = chosen.replace('"', '""')
            for row in database.execute(f'SELECT * FROM "{quoted}"'):
                yield None, dict(row)
    except sqlite3.Error as error:
        raise InputError(f"is not a readable SQLite file: {error}") from error
