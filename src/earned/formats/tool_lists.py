"""The tools that an agent was offered, as each vendor and MCP list them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from earned.conversation import Tool
from earned.errors import InputError
from earned.files import FilePath, name_of, read_text
from earned.formats.values import Json, as_text, fields, first, inner, listed, parse_json, structure

_GROUPS = ("tools", "functionDeclarations", "function_declarations", "functions")
_SCHEMAS = ("parameters", "input_schema", "inputSchema", "parameters_json_schema", "parametersJsonSchema")


def read_tools(data: Any) -> tuple[Tool, ...]:
    return tuple(
        Tool(body["name"], as_text(body.get("description")), _read_only(body.get("annotations")))
        for body in _definitions(data)
    )


def parameters_of(data: Any) -> dict[str, Json]:
    """Each tool's JSON Schema, where the list gives one."""
    return {body["name"]: schema for body in _definitions(data) if (schema := inner(first(body, *_SCHEMAS)))}


def read_tool_file(path: FilePath) -> list[Json]:
    """The definitions in a file of JSON, JSON Lines or YAML."""
    try:
        if str(path).endswith((".yaml", ".yml")):
            from earned.config.loading import Document

            data = Document(path).data
        else:
            text = read_text(path)
            lines = [structure(line) for line in text.split("\n") if line.strip()]
            data = lines if len(lines) > 1 and all(map(inner, lines)) else parse_json(text)
        definitions = list(_definitions(inner(data, "result") or data))
        if not definitions:
            raise InputError("lists no tools")
    except InputError as error:
        raise error.at(name_of(path)) from error
    return definitions


def is_tool(entry: Any) -> bool:
    body = inner(entry, "function") or inner(entry)
    return (
        isinstance(body.get("name"), str)
        and first(body, "description", *_SCHEMAS) is not None
        and "messages" not in body
    )


def _definitions(data: Any) -> Iterator[Json]:
    data = structure(data)
    for index, entry in enumerate([data] if fields(data) is not None else listed(data, "`tools`")):
        outer = _as_object(entry)
        if (group := first(outer, *_GROUPS)) is not None:
            yield from _definitions(group)
            continue
        body = fields(outer.get("function")) or fields(outer.get("custom")) or fields(outer.get("toolSpec")) or outer
        if isinstance(body.get("name"), str):
            yield body if body is outer or "annotations" not in outer else {"annotations": outer["annotations"], **body}
        elif name := _built_in(body):
            yield {"name": name}
        else:
            raise InputError(f"tool {index} has no name")


def _as_object(entry: Any) -> Json:
    if type(entry) is dict:
        return entry
    if isinstance(entry, str):
        return inner(structure(entry)) or {"name": entry}
    if hasattr(entry, "args_schema"):
        return {"name": entry.name, "description": entry.description}
    if callable(entry) and hasattr(entry, "__name__"):
        return {"name": entry.__name__, "description": entry.__doc__}
    return inner(entry)


def _built_in(body: Json) -> str:
    """A provider's own tool has only a type, or is one key with its options."""
    held = [key for key, value in body.items() if value is not None]
    return as_text(body.get("type")) or (str(held[0]) if len(held) == 1 and isinstance(body[held[0]], dict) else "")


def _read_only(annotations: Any) -> bool | None:
    hints = inner(annotations) if annotations else {}
    if isinstance(hint := first(hints, "readOnlyHint", "read_only_hint"), bool):
        return hint
    return None if first(hints, "destructiveHint", "destructive_hint") is None else False
