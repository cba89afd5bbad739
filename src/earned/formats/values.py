"""Reading the small values that every format shares: JSON, arguments and times."""

from __future__ import annotations

import ast
import json
import re
import warnings
from datetime import UTC, datetime
from typing import Any

import msgspec

from earned.errors import InputError

_MAX_LITERAL = 200_000
_DATE_SPELLINGS = ("%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y")
_CLOCK_SPELLINGS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def parse_json(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        pass
    # The standard parser is slower, but takes NaN and lone surrogates, and says where an error is.
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"is not valid JSON: {error.msg} (column {error.colno})", line=error.lineno) from error
    except RecursionError as error:
        raise InputError("is nested too deeply to be read") from error
    except ValueError as error:
        raise InputError(f"is not valid JSON: {error}") from error


def structure(text: str) -> Any:
    """The JSON or Python literal that the text holds, or else the text."""
    stripped = text.strip()
    if not stripped.startswith(("{", "[")):
        return text
    try:
        return parse_json(stripped)
    except InputError:
        pass
    if len(stripped) > _MAX_LITERAL:
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(stripped)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    try:
        return json.dumps(value, ensure_ascii=False, default=str)
    except (TypeError, ValueError):
        return str(value)


def parse_time(value: Any) -> datetime | None:
    """A moment, taken as UTC when it names no zone. None for an empty value."""
    if value is None or value == "":
        return None
    moment = value if isinstance(value, datetime) else _read_time(str(value).strip())
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _read_time(text: str) -> datetime:
    if re.fullmatch(r"\d{9,10}(?:\d{3}){0,3}(?:\.\d+)?", text):
        digits = len(text.partition(".")[0])
        return datetime.fromtimestamp(float(text) / 1000 ** ((digits - 8) // 3), UTC)
    try:
        return datetime.fromisoformat(re.sub(r" ?(?:UTC|GMT)$", "Z", text))
    except ValueError:
        pass
    readings = set()
    for date in (*_DATE_SPELLINGS, "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"):
        for clock in _CLOCK_SPELLINGS:
            try:
                readings.add(datetime.strptime(text, date + clock))
            except ValueError:
                continue
    if len(readings) == 1:
        return readings.pop()
    cause = "could be day/month or month/day" if readings else "is not a time that we can read"
    raise InputError(f"`{text[:60]}` {cause}; write it like 2026-03-31T14:05:00Z")
