"""A log file to its records, one at a time. Its format is told from its content."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from earned.conversation import Conversation
from earned.errors import InputError
from earned.files import FilePath, Progress, check_decoded, decoded, name_of, open_unpacked
from earned.formats.dialects import SESSIONS, TRACES, Session
from earned.formats.dialects.chatting import LINE
from earned.formats.folders import LogFiles
from earned.formats.json_stream import JsonStream, with_line
from earned.formats.messages import is_message
from earned.formats.office import is_office_file, is_workbook, seekable
from earned.formats.records import Entry, Record, conversations_in, placed
from earned.formats.spans import holds_spans
from earned.formats.tables import HEADER_WITHIN, find_header
from earned.formats.tool_lists import is_tool
from earned.formats.values import as_text, first, inner, parse_json

MAX_LINE = 64 * 2**20
# An array on one line is streamed from this length on.
_FIRST_LOOK = 2**20
_OPENS_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\["\]]|$))')
_THREAD_KEYS = ("conversation_id", "conversation", "thread_id", "session_id", "chat_id", "ticket_id")

_Line = tuple[int, str | InputError]


class NothingToCheck(InputError):
    """The file is no log, or a session in which nothing has been said yet. In a folder, it is passed over."""


def read_logs(logs: LogFiles, format: str | None = None) -> Iterator[Conversation | InputError]:
    """Each conversation, or the reason why it cannot be read. One broken line does not stop the others."""
    yield from logs.problems
    for entry in (entry for path in logs.paths for entry in entries_of(path, format)):
        if not (isinstance(entry, NothingToCheck) and entry.file in logs.found):
            yield from conversations_in(entry)


def entries_of(path: FilePath, format: str | None = None, on_progress: Progress | None = None) -> Iterator[Entry]:
    file = name_of(path)
    try:
        with open_unpacked(path, on_progress) as stream:
            if is_office_file(stream):
                yield from _archive(seekable(stream, path), file)
            else:
                yield from _Text(decoded(stream, path), file, format).entries()
    except InputError as error:
        yield error
    except OSError as error:
        yield InputError(f"cannot be read: {error.strerror or error}", file)


def read_session(path: FilePath, format: str) -> Conversation:
    """A coding agent's session, in which it may not have spoken yet. Any line that cannot be read is an error."""
    file = name_of(path)
    try:
        with open_unpacked(path) as stream:
            entries = _Text(decoded(stream, path), file, format, may_be_silent=True).entries()
            found = [one for entry in entries for one in conversations_in(entry)]
    except InputError as error:
        raise error.at(file) from None
    for problem in found:
        if isinstance(problem, InputError):
            raise problem
    return next(one for one in found if isinstance(one, Conversation))


def _archive(binary: IO[bytes], file: str) -> Iterator[Entry]:
    from earned.formats import helpdesk
    from earned.formats.inspect_archive import read_archive

    with binary:
        if is_workbook(binary, file):
            yield from (placed(found, file, None) for found in helpdesk.read_workbook(binary))
            return
        for number, sample in enumerate(read_archive(binary), 1):
            yield sample.at(file) if isinstance(sample, InputError) else Record(file, None, value=sample, number=number)


class _Text:
    def __init__(self, source: IO[str], file: str, format: str | None, may_be_silent: bool = False) -> None:
        self._may_be_silent = may_be_silent
        self._source = source
        self._file = file
        self._format = format
        self._stream: JsonStream | None = None

    def entries(self) -> Iterator[Entry]:
        number = 1
        while (opening := self._source.readline(_FIRST_LOOK)).isspace():
            number += opening.endswith("\n")
        if not opening:
            raise InputError("is empty")
        if self._format == "csv" or not _OPENS_JSON.match(opening):
            return self._table_or_lines(opening, number)
        if opening.lstrip().startswith("{") and not opening.endswith("\n"):
            opening += self._source.readline(MAX_LINE + 1 - len(opening))
        if opening.endswith("\n") or len(opening) > MAX_LINE:
            if (_is_json(opening) and opening.lstrip().startswith("{")) or len(opening) > MAX_LINE:
                return self._json_lines(self._lines(opening, number))
            # A line that is whole, after a first that is broken or is a list, shows JSON Lines as well.
            following = self._source.readline(_FIRST_LOOK)
            in_array = opening.lstrip().startswith("[") and not _is_json(opening)
            if not in_array and following.startswith(("{", "[")) and _is_json(following):
                return self._json_lines(chain([(number, opening)], self._lines(following, number + 1)))
            opening += following
        self._stream = JsonStream(opening, self._source, number)
        return self._values(self._stream.values(is_message))

    def _lines(self, line: str, start: int) -> Iterator[_Line]:
        number = start
        while line:
            if not line.endswith("\n"):
                line += self._source.readline(max(0, MAX_LINE + 1 - len(line)))
            if len(line) <= MAX_LINE:
                yield number, line
            else:
                yield number, InputError(f"this line is longer than {MAX_LINE >> 20} MiB", self._file, number)
                while line and not line.endswith("\n"):
                    line = self._source.readline(_FIRST_LOOK)
            number += 1
            line = self._source.readline(MAX_LINE + 1)

    def _table_or_lines(self, opening: str, number: int) -> Iterator[Entry]:
        from earned.formats import helpdesk

        lines = self._lines(opening, number)
        head = list(islice(lines, HEADER_WITHIN))
        texts = [line for _, line in head if isinstance(line, str)]
        if self._format != "csv" and not find_header(texts, helpdesk.is_header):
            if self._format or any(_OPENS_JSON.match(text) and _is_json(text) for text in texts):
                yield from self._json_lines(chain(head, lines))
                return
            if not find_header(texts[:3], lambda _: True):
                check_decoded("".join(texts), number)
                raise InputError("is not valid JSON, JSON Lines or CSV, so it is no log that we can read", line=number)
        for found in helpdesk.read_export(chain(["\n"] * (number - 1), map(_whole, chain(head, lines)))):
            yield placed(found, self._file, None)

    def _json_lines(self, lines: Iterable[_Line]) -> Iterator[Entry]:
        # Files joined with `cat` have a BOM in the middle.
        filled = (
            (number, line if isinstance(line, InputError) else line.removeprefix("\ufeff"))
            for number, line in lines
            if not (isinstance(line, str) and line.isspace())
        )
        for number, line in filled:
            if isinstance(line, InputError) or not _is_json(line):
                yield self._record(number, line)
                continue
            if self._needs_whole_file(parse_json(line)):
                problems: list[InputError] = []
                is_live = self._session(parse_json(line)) is not None
                yield from self._values(_parsed(chain([(number, line)], filled), problems, is_live))
                yield from (problem.at(self._file) for problem in problems)
            else:
                yield self._record(number, line)
                yield from (self._record(*rest) for rest in filled)

    def _record(self, number: int, line: str | InputError) -> Entry:
        return line if isinstance(line, InputError) else Record(self._file, number, line, format=self._format)

    def _needs_whole_file(self, value: Any) -> bool:
        return bool(self._session(value)) or self._are_spans(value) or is_message(value) or _lists_tools(value)

    def _session(self, value: Any) -> Session | None:
        if self._format is not None:
            return None if "messages" in inner(value) else SESSIONS.get(self._format)
        return next((session for session in SESSIONS.values() if session.opens_with(inner(value))), None)

    def _read_session(self, session: Session, values: Iterator[tuple[int, Any]]) -> Iterator[Entry]:
        record = session.read(((line, inner(value)) for line, value in values), self._file)
        for found in conversations_in(Record(self._file, 1, value=record)):
            replies = (one for one in getattr(found, "messages", ()) if one.role == "assistant" and one.text.strip())
            silent = isinstance(found, Conversation) and not self._may_be_silent and not any(replies)
            yield NothingToCheck("holds no assistant text, so nothing was checked", self._file) if silent else found

    def _are_spans(self, value: Any) -> bool:
        return self._format in ("otel", "openinference") or (self._format in (None, *TRACES) and holds_spans(value))

    def _values(self, values: Iterator[tuple[int, Any]]) -> Iterator[Entry]:
        opening = next(values, None)
        if opening is None:
            raise InputError("is an empty list")
        values = chain([opening], values)
        if session := self._session(opening[1]):
            yield from self._read_session(session, values)
        elif self._are_spans(opening[1]):
            from earned.formats.span_threads import read_spans

            yield from (placed(found, self._file, None) for found in read_spans(values))
        elif _lists_tools(opening[1]):
            yield NothingToCheck("is a list of tools, not a log; pass it with --tools", self._file)
        else:
            if is_message(opening[1]):
                values = _by_thread(values)
            previous, number = 0, 0
            for line, value in chain.from_iterable(map(_split_threads, values)):
                previous, number = line, number + 1 if line == previous else 1
                source = self._stream.source if self._stream and not is_message(opening[1]) else None
                yield Record(self._file, line, value=value, number=number, format=self._format, source=source)


def _is_json(line: str) -> bool:
    try:
        parse_json(line)
    except InputError:
        return False
    return True


def _lists_tools(value: Any) -> bool:
    return is_tool(value) or ("tools" in inner(value) and inner(value).keys() <= {"tools", "nextCursor", "_meta"})


def _whole(line: _Line) -> str:
    if isinstance(line[1], InputError):
        raise line[1]
    return check_decoded(line[1], line[0])


def _parsed(lines: Iterable[_Line], problems: list[InputError], is_live: bool) -> Iterator[tuple[int, Any]]:
    """Of a log that an agent may still be writing, the last line can be half there."""
    for line in lines:
        try:
            yield line[0], parse_json(_whole(line))
        except InputError as error:
            if not (is_live and isinstance(line[1], str) and not line[1].endswith("\n")):
                problems.append(InputError(error.cause, line=line[0]))


def _by_thread(messages: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Loose messages make one conversation, unless they name theirs."""
    threads: dict[str, list[tuple[int, Any]]] = defaultdict(list)
    for line, message in messages:
        threads[as_text(first(inner(message), *_THREAD_KEYS))].append((line, message))
    for name, thread in threads.items():
        yield thread[0][0], {"id": name, "messages": [with_line(*placed_message) for placed_message in thread]}


def _split_threads(entry: tuple[int, Any]) -> Iterable[tuple[int, Any]]:
    line, value = entry
    named = isinstance(value, list) and value and is_message(value[0]) and first(inner(value[0]), *_THREAD_KEYS)
    return _by_thread((inner(message).get(LINE, line), message) for message in value) if named else [entry]
