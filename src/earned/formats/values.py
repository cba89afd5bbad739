"""The small values that every format shares: JSON, arguments and the objects of vendors' SDKs."""

from __future__ import annotations

import ast
import dataclasses
import json
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from earned.errors import InputError

Json = dict[str, Any]

MAX_DEPTH = 200
TOO_DEEP = f"is nested more than {MAX_DEPTH} deep"
_MAX_LITERAL = 200_000
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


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
        raise InputError(TOO_DEEP) from error
    except ValueError as error:
        raise InputError(f"is not valid JSON: {error}") from error


def too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        level = [
            inner
            for outer in level
            if isinstance(outer, (dict, list, tuple))
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
        if not level:
            return False
    return True


def structure(text: Any) -> Any:
    """The JSON or Python literal that a text holds. Anything else comes back as it is."""
    stripped = text.strip() if isinstance(text, str) else ""
    if not stripped.startswith(("{", "[")):
        return text
    try:
        value = parse_json(stripped)
        return text if stripped.count("[") + stripped.count("{") > MAX_DEPTH and too_deep(value) else value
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
        return _encode(value)
    except (TypeError, ValueError):
        return str(value)


def fields(value: Any) -> Json | None:
    """A mapping or an SDK's object as a dict. None for anything else."""
    if type(value) is dict:
        return value
    if isinstance(value, Mapping):
        return dict(value)
    if value is None or isinstance(value, (str, list, tuple, type)):
        return None
    if hasattr(value, "model_dump"):
        with warnings.catch_warnings(action="ignore"):
            return fields(value.model_dump())
    if hasattr(value, "get_span_context") and hasattr(value, "to_json"):
        return fields(parse_json(value.to_json()))
    return dict(vars(value)) if dataclasses.is_dataclass(value) and hasattr(value, "__dict__") else None


def inner(data: Any, *path: str) -> Json:
    """The object at the end of a path of keys. Empty if there is none."""
    found = fields(data) or {}
    for key in path:
        found = fields(found.get(key)) or {}
    return found


def first(data: Json, *keys: str) -> Any:
    """The first of these that is not null: SDKs dump every field, set or not."""
    for key in keys:
        if (value := data.get(key)) is not None:
            return value
    return None


def listed(value: Any, what: str) -> list[Any] | tuple[Any, ...]:
    """A list, also one that was stored as JSON text or comes from a generator or an array."""
    value = structure(value)
    if isinstance(value, (list, tuple)):
        return value
    if value is None or (isinstance(value, str) and not value.strip()):
        return ()
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and fields(value) is None:
        return list(value)
    raise InputError(f"{what} must be a list")


def objects(value: Any, what: str) -> list[Json]:
    found = [fields(entry) for entry in listed(value, what)]
    if None in found:
        raise InputError(f"{what} must be a list of objects")
    return [entry for entry in found if entry is not None]
