"""Reads and changes a sandbox's state along dotted paths."""

from __future__ import annotations

import re
from copy import deepcopy
from typing import Any

from earned.config.sandbox import Behaviour
from earned.formats.values import Json, as_text

ARGUMENT = re.compile(r"\{(\w+)\}")


class ToolFailed(Exception):
    """The call fails, with this message."""


def look_up(state: Json, path: str, arguments: Json) -> Any:
    holder, key = _place(state, path, arguments)
    if key not in holder:
        raise ToolFailed(f"{key} was not found")
    return holder[key]


def change(state: Json, behaviour: Behaviour, arguments: Json) -> None:
    """All or nothing. A change whose value is an argument that was left out is skipped."""
    planned = [
        (operation, *_place(state, path, arguments), _filled(value, arguments))
        for operation in ("sets", "removes", "adds")
        for path, value in getattr(behaviour, operation).items()
        if not (isinstance(value, str) and (named := ARGUMENT.fullmatch(value)) and named[1] not in arguments)
    ]
    for operation, holder, key, value in planned:
        items = value if isinstance(value, list) else [value]
        held = holder.get(key) if isinstance(holder.get(key), list) else []
        if operation == "sets":
            holder[key] = value
        else:
            holder[key] = held + items if operation == "adds" else [item for item in held if item not in items]


def _place(state: Json, path: str, arguments: Json) -> tuple[Any, Any]:
    # Split before filling in, so that an argument with a dot in it stays one key.
    *parents, last = (as_text(_filled(part, arguments)) for part in path.split("."))
    holder = state
    for key in (*parents, None):
        if not isinstance(holder, dict):
            raise ToolFailed(f"{path} leads through something that is not a mapping")
        if key is None:
            break
        if _key(holder, key) not in holder:
            raise ToolFailed(f"{key} was not found")
        holder = holder[_key(holder, key)]
    return holder, _key(holder, last)


def _key(holder: dict[Any, Any], text: str) -> Any:
    """YAML reads the key in `1001: ...` as a number."""
    return next((key for key in holder if str(key) == text), text)


def _filled(value: Any, arguments: Json) -> Any:
    if isinstance(value, dict):
        return {key: _filled(inner, arguments) for key, inner in value.items()}
    if isinstance(value, list):
        return [_filled(inner, arguments) for inner in value]
    if not isinstance(value, str):
        return value
    if missing := [name for name in ARGUMENT.findall(value) if name not in arguments]:
        raise ToolFailed(f"the argument {missing[0]} is required")
    if whole := ARGUMENT.fullmatch(value):
        return deepcopy(arguments[whole[1]])
    return ARGUMENT.sub(lambda named: as_text(arguments[named[1]]), value)
