"""The logs in a folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from earned.errors import InputError
from earned.files import STANDARD_INPUT, open_unpacked
from earned.formats.dialects.claude_code import is_side_file

_SUFFIXES = (".jsonl", ".json", ".ndjson", ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".eval")
# Excel keeps a `~$` file beside each open workbook.
_HIDDEN = (".", "~$")


class LogFiles(NamedTuple):
    paths: list[str]
    #: Those of them that were found in a folder, rather than named.
    found: set[str]
    passed_over: list[str]
    problems: list[InputError]

    @property
    def size(self) -> int:
        return sum(Path(path).stat().st_size for path in self.paths if os.path.isfile(path))  # noqa: PTH113 - never raises


def find_logs(names: Iterable[str], other_files: Iterable[str] = ()) -> LogFiles:
    """`other_files` are a command's ledger, baseline and the like, which may lie among the logs."""
    logs = LogFiles([], set(), [], [])
    others = set(map(os.path.realpath, other_files))
    for name in dict.fromkeys(names):
        if name == STANDARD_INPUT or not os.path.isdir(name):  # noqa: PTH112 - never raises
            logs.paths.append(name)
            continue
        held = [path for path in _walk(name, logs.problems) if os.path.realpath(path) not in others]
        held = [path for path in held if not is_side_file(Path(path))]
        chosen = list(filter(_may_be_log, held))
        logs.paths.extend(chosen)
        logs.found.update(chosen)
        logs.passed_over.extend(path for path in held if path not in logs.found)
        if not chosen:
            logs.problems.append(InputError(f"holds no log: expected files such as {', '.join(_SUFFIXES)}", name))
    return logs


def _walk(folder: str, problems: list[InputError]) -> Iterator[str]:
    def unreadable(error: OSError) -> None:
        problems.append(InputError(f"cannot be read: {error.strerror}", error.filename))

    for place, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (str(Path(place, name)) for name in sorted(names) if not name.startswith(_HIDDEN))


def _may_be_log(path: str) -> bool:
    if not Path(path).is_file():
        return False
    if path.lower().removesuffix(".gz").endswith(_SUFFIXES):
        return True
    try:
        with open_unpacked(path) as stream:
            return stream.peek(64)[:64].translate(None, b"\0\xef\xbb\xbf\xfe\xff \t\r\n").startswith((b'{"', b"[{"))
    except InputError:
        # Reading it will name the cause.
        return True
