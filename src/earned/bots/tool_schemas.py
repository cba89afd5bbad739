"""Parameters as people write them, mended into the JSON Schema that servers insist on. A valid one stays as it is."""

from __future__ import annotations

import re
from typing import Any

from earned.errors import InputError
from earned.formats.values import Json

_SPELLINGS = {
    "string": "str text",
    "integer": "int long int32 int64",
    "number": "float double decimal numeric",
    "boolean": "bool",
    "array": "list tuple set sequence",
    "object": "dict map mapping",
    "null": "none",
}
_TYPES = {word: kind for kind, words in _SPELLINGS.items() for word in (kind, *words.split())}
_GENERIC = re.compile(r"(\w+) ?[\[<](.+)[\]>]")
_ALTERNATIVE = re.compile(r"\|(?![^\[<]*[\]>])")

_ONE_SCHEMA = ("items", "additionalProperties", "not", "if", "then", "else", "contains")
_LISTS_OF_SCHEMAS = ("anyOf", "oneOf", "allOf", "prefixItems")
_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_KEYWORDS = frozenset(
    {*_ONE_SCHEMA, *_LISTS_OF_SCHEMAS, *_NAMED_SCHEMAS}
    | set("type $ref enum const description title default examples format pattern required".split())
)


def mended_tool(tool: Json) -> Json:
    """Raises `InputError` for parameters that cannot be read as a schema."""
    schema = _mended(tool["function"].get("parameters") or {}, "parameters")
    return tool | {"function": tool["function"] | {"parameters": {"type": "object", "properties": {}} | schema}}


def _mended(written: Any, place: str) -> Any:
    if isinstance(written, bool):
        return written
    if written is None or isinstance(written, str):
        return _from_words(written or "any")
    if isinstance(written, list) and len(written) <= 1:
        return {"type": "array", "items": _mended(next(iter(written), None), place)}
    if not isinstance(written, dict):
        raise InputError(f"`{place}` must be a type, such as `string`, or a JSON Schema, such as {{enum: [a, b]}}")
    if _KEYWORDS.isdisjoint(written) and any(map(_names_type, written.values())):
        written = {"type": "object", "properties": written}
    schema = _with_type(written | _mended_parts(written, place))
    if "array" in _listed(schema.get("type")):
        schema.setdefault("items", {})
    return _with_required(schema, written, place)


def _mended_parts(written: Json, place: str) -> Json:
    parts: Json = {}
    for key, value in written.items():
        here = f"{place}.{key}"
        if key in _NAMED_SCHEMAS:
            if not isinstance(value, dict | None):
                raise InputError(f"`{here}` must give each name with its type")
            parts[key] = {name: _mended(part, f"{here}.{name}") for name, part in (value or {}).items()}
        elif key in _LISTS_OF_SCHEMAS or (key == "items" and isinstance(value, list)):
            parts[key] = [_mended(part, here) for part in _listed(value)]
        elif key in _ONE_SCHEMA:
            parts[key] = _mended(value, here)
    return parts


def _with_type(schema: Json) -> Json:
    if "type" not in schema:
        return schema
    rest = {key: value for key, value in schema.items() if key != "type"}
    # YAML reads the type `null` as nothing.
    words = ["null" if word is None else str(word) for word in _listed(schema["type"])]
    if all(word in _SPELLINGS for word in words):
        return schema | {"type": words if isinstance(schema["type"], list) else words[0]}
    return _from_words("|".join(words)) | rest


def _with_required(schema: Json, written: Json, place: str) -> Json:
    """`required: true` on a parameter belongs in a list on its parent."""
    required = schema.pop("required", None)
    names = [] if isinstance(required, bool | None) else _listed(required)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"`{place}.required` must be a list of names")
    parameters = written.get("properties") or {}
    flagged = [name for name, part in parameters.items() if isinstance(part, dict) and part.get("required") is True]
    names = list(dict.fromkeys(names + flagged))
    return schema | {"required": names} if names or required == [] else schema


def _from_words(words: str) -> Json:
    """A type as Python or TypeScript writes it. Other words, such as `date` or `the order's id`, describe a string."""
    words = words.strip().removesuffix("?")
    if len(choices := _ALTERNATIVE.split(words)) > 1:
        schemas = [_from_words(choice) for choice in choices]
        return {"anyOf": schemas} if all(map(_names_type, choices)) else {"type": "string", "description": words}
    if words.endswith("[]"):
        return {"type": "array", "items": _from_words(words[:-2])}
    outer, within = generic.groups() if (generic := _GENERIC.fullmatch(words)) else (words, "any")
    if outer.lower() == "optional":
        return _from_words(within)
    if outer.lower() == "any":
        return {}
    kind = _TYPES.get(outer.lower())
    if kind == "array":
        return {"type": kind, "items": {} if "," in within else _from_words(within)}
    return {"type": kind} if kind else {"type": "string", "description": words}


def _names_type(value: Any) -> bool:
    return isinstance(value, str) and re.split(r"[\[<?]", value.strip())[0].lower() in _TYPES


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
