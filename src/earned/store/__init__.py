"""The one store: runs, their results as they arrive, and judges' verdicts, in an SQLite file."""

from __future__ import annotations

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import msgspec

from earned.errors import EarnedError, InputError
from earned.files import FilePath

T = TypeVar("T")

_APPLICATION_ID = int.from_bytes(b"ernd")

# Entry n takes a file from version n to n + 1. Released entries never change.
_MIGRATIONS = [
    (
        "CREATE TABLE runs (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, started TEXT NOT NULL, plan TEXT NOT NULL)",
        "CREATE TABLE results (run INTEGER NOT NULL REFERENCES runs, key TEXT NOT NULL, value TEXT NOT NULL,"
        " PRIMARY KEY (run, key))",
        "CREATE TABLE verdicts (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
]


class Run(NamedTuple):
    id: int
    started: str
    #: What the run set out to do, so that a resumed one can be held to it.
    plan: dict[str, Any]


class Store:
    """Safe to share between threads. Each write is committed at once, so a kill loses nothing that was finished."""

    def __init__(self, path: FilePath) -> None:
        self.file = str(path)
        self._lock = threading.Lock()
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        with self._guarded():
            self._database = sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)
            try:
                self._migrate()
            except BaseException:
                self._database.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._database.close()

    def start(self, kind: str, plan: dict[str, Any]) -> Run:
        started = datetime.now(UTC).isoformat(timespec="seconds")
        with self._guarded():
            cursor = self._database.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?)", (kind, started, _encode(plan)))
        return Run(cursor.lastrowid or 0, started, plan)

    def runs(self, kind: str) -> list[Run]:
        """Newest first."""
        rows = self._execute("SELECT id, started, plan FROM runs WHERE kind = ? ORDER BY id DESC", kind)
        return [Run(number, started, json.loads(plan)) for number, started, plan in rows]

    def put(self, run: int, key: str, value: object) -> None:
        self._execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", run, key, _encode(value))

    def get(self, run: int, key: str, kind: type[T]) -> T | None:
        rows = self._execute("SELECT value FROM results WHERE run = ? AND key = ?", run, key)
        return msgspec.convert(json.loads(rows[0][0]), kind) if rows else None

    def verdict(self, key: str) -> str | None:
        rows = self._execute("SELECT value FROM verdicts WHERE key = ?", key)
        return str(json.loads(rows[0][0])) if rows else None

    def keep_verdict(self, key: str, text: str) -> None:
        self._execute("INSERT OR REPLACE INTO verdicts VALUES (?, ?)", key, _encode(text))

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._database.execute(statement, values).fetchall()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise EarnedError(f"{self.file}: the run store cannot be used: {error}") from error

    def _migrate(self) -> None:
        execute = self._database.execute
        execute("BEGIN IMMEDIATE")
        version = execute("PRAGMA user_version").fetchone()[0]
        if (
            execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID
            and execute("SELECT 1 FROM sqlite_master").fetchone()
        ):
            raise InputError("is another program's database, not a run store", self.file)
        if version > len(_MIGRATIONS):
            raise InputError(f"was written by a later release (format {version}); upgrade earned to open it", self.file)
        for migration in _MIGRATIONS[version:]:
            for statement in migration:
                execute(statement)
            execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
        execute("COMMIT")
        execute("PRAGMA journal_mode = WAL")
        execute("PRAGMA synchronous = NORMAL")


def _encode(value: object) -> str:
    # As ASCII, since a model's text may hold a lone surrogate.
    return json.dumps(msgspec.to_builtins(value, enc_hook=str), separators=(",", ":"))
