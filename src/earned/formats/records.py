"""One record of a log, which is a line or a JSON value, to the conversations that it holds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from earned.conversation import Conversation
from earned.errors import InputError
from earned.files import check_decoded
from earned.formats import results
from earned.formats.conversations import MESSAGE_KEYS, read_conversation
from earned.formats.lines import Lines
from earned.formats.messages import is_message
from earned.formats.spans import holds_spans
from earned.formats.values import Json, parse_json

# Each harness, the keys that give it away, and its reader.
_HARNESSES: dict[str, tuple[set[str], Callable[[Json], Iterable[Json]]]] = {
    "inspect": ({"eval", "version"}, results.inspect_log),
    "tau2-bench": ({"simulations"}, results.tau2_results),
    "tau-bench": ({"traj"}, results.tau_result),
    "agentdojo": ({"suite_name", "messages"}, results.agentdojo_run),
}


class Record(NamedTuple):
    """Not yet read, so that another process can do that."""

    file: str
    line: int | None
    #: A line of JSON, or else `value` holds it parsed.
    text: str | None = None
    value: Any = None
    #: Tells apart the records that share a line.
    number: int = 1
    format: str | None = None
    #: The text that `value` was parsed from, if that takes several lines.
    source: str | None = None


Entry = Record | Conversation | InputError


def conversations_in(entry: Entry) -> Iterator[Conversation | InputError]:
    """One that cannot be read does not stop the others."""
    if not isinstance(entry, Record):
        yield entry
        return
    try:
        value = entry.value if entry.text is None else parse_json(check_decoded(entry.text))
        lines = Lines(entry.source, entry.line or 1) if entry.source else None
        for number, found in enumerate(_read(value, entry.format), entry.number):
            marked = lines.marked(found) if lines and isinstance(found, Conversation) else found
            yield placed(marked, entry.file, entry.line, number)
    except InputError as error:
        yield InputError(error.cause, entry.file, entry.line)


def placed(found: Conversation | InputError, file: str, line: int | None, number: int = 1) -> Conversation | InputError:
    if isinstance(found, InputError):
        return found.at(file, line)
    line = found.line or line
    default = f"{file}:{line or 1}" + f"#{number}" * (number > 1)
    return replace(found, id=found.id or default, file=file, line=line)


def _read(value: Any, format: str | None) -> Iterator[Conversation | InputError]:
    if (
        isinstance(value, list)
        and value
        and not is_message(value[0])
        and all(isinstance(entry, (dict, list)) for entry in value)
    ):
        for entry in value:
            yield from _read(entry, format) if isinstance(entry, dict) else [_one(entry, format)]
        return
    if isinstance(value, dict):
        named = (name for name, (keys, _) in _HARNESSES.items() if keys <= value.keys())
        if (harness := format or next(named, None)) in _HARNESSES:
            yield from (_one(data, None) for data in _HARNESSES[harness][1](value))
            return
        if format is None and holds_spans(value):
            raise InputError("is a span, in a file of conversations; keep spans in a file of their own")
        if format is None and (held := _several(value)):
            yield from _read(held, None)
            return
    yield _one(value, format)


def _several(value: Json) -> list[Any] | None:
    """An export that wraps its conversations: `{"conversations": [{"messages": ...}, ...]}`."""
    lists = (value.get(key) for key in ("conversations", "data", "results", "logs") if "messages" not in value)
    return next(
        (
            held
            for held in lists
            if isinstance(held, list)
            and held
            and isinstance(held[0], dict)
            and not is_message(held[0])
            and "messages" in held[0]
        ),
        None,
    )


def _one(data: Any, format: str | None) -> Conversation | InputError:
    try:
        return read_conversation(data, MESSAGE_KEYS.get(format or "") if isinstance(data, dict) else None)
    except InputError as error:
        return error
