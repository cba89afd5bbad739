"""Opens what a call or a result holds, in any spelling: JSON inside JSON, Python's reprs, a client's wrapper."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from typing import Any

from earned.formats.values import structure

_MCP_REPR = re.compile(r"\bcontent=\[.*\bis_?[eE]rror=(True|False)", re.S)
_TEXT_PART = re.compile(r"""\btext=('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")""", re.S)
_HTTP = re.compile(r"(?:status code:|http(?:/[\d.]+)?) (\d{3})\b[^{\[]{0,400}([{\[].*)", re.I | re.S)
_DEEPEST = 30


def opened(value: Any) -> Any:
    """What a text wraps, one layer in. Anything else comes back as it is."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if text[:1] == '"' == text[-1:]:
        inner = structure(f"[{text}]")
        return opened(inner[0]) if isinstance(inner, list) and len(inner) == 1 else value
    if "content=[" in text[:200] and (wrapper := _MCP_REPR.search(text)):
        return {"is_error": wrapper[1] == "True", "content": [_literal(part) for part in _TEXT_PART.findall(text)]}
    if answer := _HTTP.match(text):
        return {"status_code": int(answer[1]), "body": answer[2]}
    return structure(value)


def _literal(quoted: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(quoted))
    except (ValueError, SyntaxError):
        return quoted


def as_table(text: str) -> list[dict[str, str]] | None:
    """Rows under a header, parted by bars, tabs or commas."""
    lines = [line for line in text.strip().splitlines() if line.strip(" |+-:=") and not line.startswith("(")]
    for mark in "|\t," if len(lines) > 1 and not any(map(str.isdecimal, lines[0][:1])) else ():
        if (width := lines[0].count(mark)) and all(line.count(mark) == width for line in lines):
            header, *rows = ([cell.strip() for cell in line.split(mark)] for line in lines)
            if all(len(name) < 40 and ":" not in name and not re.search(r"[A-Z]-\d\d", name) for name in header):
                return [dict(zip(header, row, strict=True)) for row in rows]
    return None


def leaves(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each plain value in a structure, with the nearest key above it."""
    value = opened(value)
    if isinstance(value, dict) and depth < _DEEPEST:
        for inner_key, inner in value.items():
            yield from leaves(inner, str(inner_key), depth + 1)
    elif isinstance(value, list | tuple) and depth < _DEEPEST:
        for inner in value:
            yield from leaves(inner, key, depth + 1)
    else:
        yield key, value


def lists_of_records(value: Any, depth: int = 0) -> Iterator[list[dict[Any, Any]]]:
    value = opened(value)
    if isinstance(value, dict) and depth < 4:
        for inner in value.values():
            yield from lists_of_records(inner, depth + 1)
    elif isinstance(value, list) and value and all(isinstance(record, dict) for record in value):
        yield value
