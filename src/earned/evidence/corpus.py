"""All the text that the agent was given, searchable as it stood at any message."""

from __future__ import annotations

import re
import unicodedata
from datetime import date
from itertools import accumulate

from earned.caching import Memo, lazy
from earned.evidence.scene import Scene
from earned.language.dates import dates

_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_SEPARATORS = str.maketrans("", "", " -_.()#+/")
# Most of what a reply names was seen lately, so that much is searched first.
_NEAR = 20_000


class Corpus:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._invented: dict[str, int] = {}

    def note_invention(self, text: str, index: int) -> None:
        """From here on, only a result that worked can vouch for this text: anything else may be an echo."""
        self._invented.setdefault(text, index)

    def holds(self, text: str, index: int) -> bool:
        if text in self._invented:
            return any(
                step.outcome != "failed" and text in step.result_text.lower()
                for step in self._scene.trace.lookups_before(index)
            )
        return _within(self._plain, _fold(text), index)

    def holds_compact(self, text: str, index: int) -> bool:
        """Whatever spaces, dashes and brackets either side uses."""
        return not any(text in invented for invented in self._invented) and _within(
            self._compact, text.translate(_SEPARATORS), index
        )

    def dates(self, index: int) -> list[date]:
        text, ends = self._plain
        return dates(text[max(0, ends[index] - _NEAR) : ends[index]], self._scene.brief.today)

    @lazy
    def _pieces(self) -> list[str]:
        """What was given at the start, then what each message added."""
        scene, conversation = self._scene, self._scene.conversation
        tools = " ".join(f"{tool.name} {tool.description}" for tool in conversation.tools)
        pieces = [f"{scene.brief.policy.text} {tools}"]
        pieces += ["" if message.role == "assistant" else message.text for message in conversation.messages]
        for step in scene.trace.steps:
            if step.answered is None:
                continue
            if step.outcome == "failed" and len(step.result_text) < 300:
                # An error often repeats the id that the agent made up.
                for target in step.targets:
                    pieces[step.answered + 1] = re.sub(re.escape(target), " ", pieces[step.answered + 1], flags=re.I)
            elif step.writes:
                pieces[step.answered + 1] += f" {step.argument_text}"
        return [(piece.lower() if piece.isascii() and "\\" not in piece else _FOLDED[piece]) + "\n" for piece in pieces]

    @lazy
    def _plain(self) -> tuple[str, list[int]]:
        return _joined(self._pieces)

    @lazy
    def _compact(self) -> tuple[str, list[int]]:
        return _joined([piece.translate(_SEPARATORS) for piece in self._pieces])


def _joined(pieces: list[str]) -> tuple[str, list[int]]:
    return "".join(pieces), list(accumulate(map(len, pieces)))


def _within(corpus: tuple[str, list[int]], text: str, index: int) -> bool:
    whole, ends = corpus
    end = ends[index]
    return whole.find(text, max(0, end - _NEAR), end) >= 0 or (end > _NEAR and whole.find(text, 0, end) >= 0)


def _fold(text: str) -> str:
    """JSON escapes read, and accents dropped."""
    if "\\u" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).lower()
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


_FOLDED: Memo[str, str] = Memo(lambda text: _fold(text.lower()))
