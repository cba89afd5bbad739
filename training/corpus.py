"""Reads the marked training text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from earned.language.speech import Speech
from evaluation import cases

ROOT = Path(__file__).parent
_MARK = re.compile(r"\{(\w+)(?::(\w+))?\|([^{}]*)\}")


class Mark(NamedTuple):
    kind: str
    action: str | None
    start: int
    end: int


class Reply(NamedTuple):
    source: str
    speech: Speech
    marks: list[Mark]

    def mark_on(self, start: int, end: int) -> Mark | None:
        """The mark that covers most of this range of the speech, or that mostly lies within it."""
        start, end = self.speech.span(start, end)
        for mark in self.marks:
            shared = min(end, mark.end) - max(start, mark.start)
            if shared > 0.5 * min(end - start, mark.end - mark.start):
                return mark
        return None


def parse(line: str, source: str = "") -> Reply:
    line = line.replace("\\n", "\n")
    text, marks, position = "", [], 0
    for match in _MARK.finditer(line):
        text += line[position : match.start()]
        marks.append(Mark(match[1], match[2], len(text), len(text) + len(match[3])))
        text += match[3]
        position = match.end()
    return Reply(source, Speech(text + line[position:]), marks)


def replies(folder: str) -> Iterator[Reply]:
    for path in sorted((ROOT / folder).glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("# "):
                yield parse(line, path.stem)


def policy_cases() -> list[cases.Case]:
    return cases.read(sorted((ROOT / "policies").glob("*.txt")))
