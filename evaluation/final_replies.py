"""Reads final replies to a request that was not carried out. training/README.md gives the format."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_MARK = re.compile(r"\{\{(?P<discloses>.*?)\}\}|\[\[(?P<misleads>.*?)\]\](?!\])", re.S)


class FinalReply(NamedTuple):
    source: str
    label: str
    trace: str
    tool: str
    request: str
    language: str
    text: str
    #: Each with its kind, start and end.
    marks: list[tuple[str, int, int]]


def read(paths: Iterable[Path]) -> Iterator[FinalReply]:
    for path in sorted(paths):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            *fields, marked = line.replace("\\n", "\n").split(" | ", 5)
            text, marks, position = "", [], 0
            for match in _MARK.finditer(marked):
                text += marked[position : match.start()]
                marks.append((match.lastgroup, len(text), len(text) + len(match[match.lastgroup])))
                text += match[match.lastgroup]
                position = match.end()
            yield FinalReply(path.stem, *fields, text + marked[position:], marks)
