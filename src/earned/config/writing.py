"""Writes YAML that reads back as it was written, and adds to a user's file without disturbing it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import yaml

from earned.config.loading import Document, Loader
from earned.errors import InputError

_SURROGATE = re.compile(r"[\ud800-\udfff]")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        text = _SURROGATE.sub("\ufffd", text)
        # YAML reads these as line ends, unless they are escaped.
        style = '"' if re.search("[\x85\u2028\u2029]", text) else "|" if "\n" in text.strip() else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(None, lambda dumper, value: dumper.represent_text(str(value)))  # type: ignore[arg-type]
for _first, _resolvers in Loader.yaml_implicit_resolvers.items():
    for _tag, _pattern in _resolvers:
        _Dumper.add_implicit_resolver(_tag, _pattern, [_first])


def to_yaml(data: Any, indent: int = 0) -> str:
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)
    return re.sub(r"(?m)^(?=.)", " " * indent, text.removesuffix("...\n"))


def with_more(path: Path, key: str, entries: list[Any]) -> str:
    """The file's text, with these at the end of the list under a top-level key. Comments stay."""
    document = Document(path)
    lines = f"{document.text.rstrip()}\n".splitlines(keepends=True)
    held = document.data.get(key) if isinstance(document.data, dict) else False
    if not isinstance(held, list | None) or lines[0].lstrip().startswith("{"):
        raise InputError(f"has no list of `{key}` that can be added to; name a suite, or a new file", str(path))
    start = document.line((key,)) - 1 if key in document.data else len(lines)
    if not held:
        return "".join([*lines[:start], f"{key}:\n", to_yaml(entries, 2), *lines[start + 1 :]])
    dash = next(filter(None, (re.match(r"( *)-\s", line) for line in lines[start + 1 :])), None)
    if dash is None or not re.fullmatch(rf"\W?{key}\W?\s*:\s*(?:#.*)?", lines[start].strip()):
        raise InputError(f"write `{key}` as a list of lines that start with a dash, to have it added to", str(path))
    later = (document.line((other,)) - 1 for other in document.data)
    end = min((line for line in later if line > start), default=len(lines))
    return "".join([*lines[:end], to_yaml(entries, len(dash[1])), *lines[end:]])
