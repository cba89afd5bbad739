"""Ledgers: inline, or in a JSON Lines, CSV or SQLite file that is joined to each conversation."""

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
from earned.formats.tables import column_key, read_table
from earned.formats.times import Order, order_of, parse_time
from earned.formats.values import as_text, fields, listed, parse_json

_USUAL_NAMES = {
    "conversation": ("conversation", "conversation_id", "chat_id", "session_id"),
    "tool": ("tool", "tool_name", "action", "operation", "event", "type"),
    "result": ("result", "status", "outcome", "state"),
    "time": ("time", "timestamp", "created_at"),
}
_TARGET_COLUMN = re.compile(r"(?:^|_)(?:id|no|number|ref|reference|email|target|order|recipient|to)$")
_DECIMAL_COMMA = re.compile(r"[^\w,]{0,3}(\d{1,3}(?:[.\s]\d{3})+|\d+),(\d\d?)\s*(?:[^\w,]|[A-Z]{3})?")
_TOKEN = re.compile(r"[a-z0-9](?:[a-z0-9_@.+-]*[a-z0-9])?")

Row = Mapping[str, Any]


def read_records(rows: Any, columns: LedgerColumns | None = None) -> tuple[LedgerRecord, ...]:
    keyed, columns = list(map(_keyed, listed(rows, "`ledger`"))), columns or LedgerColumns()
    order = _date_order(keyed, columns)
    return tuple(_record(row, columns, order) for row in keyed)


class LedgerFile:
    """A ledger for many conversations. Rows join on their conversation, else on the id of their target."""

    def __init__(self, path: FilePath, settings: LedgerSettings) -> None:
        self.file = str(path)
        self._by_conversation: dict[str, list[LedgerRecord]] = defaultdict(list)
        self._by_target: dict[str, list[LedgerRecord]] = defaultdict(list)
        self.size = 0
        line = None
        try:
            rows = []
            for line, row in _rows(path, settings):
                rows.append((line, _keyed(row)))
            order = _date_order([row for _, row in rows], settings.columns)
            for line, row in rows:  # noqa: B007
                self._add(row, settings.columns, order)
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
    return {column_key(key): _plain(value) for key, value in record.items()}


def _plain(value: Any) -> Any:
    """Without what a spreadsheet adds: spaces, a decimal comma, ".0" on an id."""
    if not isinstance(value, str):
        return value
    if amount := _DECIMAL_COMMA.fullmatch(value):
        return re.sub(r"\D", "", amount[1]) + f".{amount[2]}"
    return re.sub(r"^(\d+)\.0$", r"\1", value.strip())


def _date_order(rows: list[Row], columns: LedgerColumns) -> Order | None:
    return order_of(row.get(_column(row, "time", columns)) for row in rows)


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


def _rows(path: FilePath, settings: LedgerSettings) -> Iterable[tuple[int | None, Any]]:
    with open_unpacked(path) as stream:
        if stream.peek(16).startswith(b"SQLite format 3\0"):
            return _sqlite_rows(path, settings.table)
        text = read_rest(stream, path)
    if text.lstrip().startswith("["):
        return [(None, row) for row in parse_json(text)]
    if text.lstrip().startswith("{") or not text.strip():
        return _json_lines(text)
    known = {*_USUAL_NAMES["tool"], *_USUAL_NAMES["result"]}
    known |= {column_key(name) for name in (settings.columns.tool, settings.columns.result) if name}
    expected = "a `tool` or `result` column; map other names under `ledger.columns` in earned.yaml"
    return read_table(io.StringIO(text), lambda names: not known.isdisjoint(names), expected)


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
