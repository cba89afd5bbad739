"""What a reply says to its reader, with the way back to offsets in the logged text.

Reasoning, calls printed as text, markup and invisible characters are dropped, look-alike letters are folded, and a
reply wrapped in JSON is unwrapped.
"""

from __future__ import annotations

import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from operator import itemgetter
from typing import Literal

#: `inline` is code within a line; `block` is fenced; `program` is fenced, and names a programming language.
Setting = Literal["prose", "inline", "block", "program"]

HIDDEN_TAGS = "think|thinking|reasoning|scratch_pad|scratchpad|tool_call|tool_response|function_calls|function_results"
_HIDDEN = re.compile(rf"<({HIDDEN_TAGS})>.*?(?:</\1>|\Z)", re.S | re.I)
_OPENED_IN_PROMPT = re.compile(r"\A(?:(?!<think>).)*?</think>", re.S)
_MARKUP = re.compile(r"\*\**|``*|~~|</?(?:b|i|u|em|strong|span|mark|code|p|br)\b[^<>]{0,80}>|<!--.{0,200}?-->")
_UNDERSCORES = re.compile(r"(?<![^\W_])_+|_+(?![^\W_])|(?<=[a-z])__(?=[a-z])")
_CODE = re.compile(r"^[ \t]*```(?P<language>[\w+-]*)[^\n`]*\n.*?(?:^[ \t]*```|\Z)|`[^`\n]+`", re.S | re.M)
_ENCODED = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{200,}+=*")
_PROSE_FENCES = frozenset({"", "text", "txt", "plaintext", "markdown", "md"})
_NOT_ASCII = re.compile(r"[^\t\n\x20-\x7e\u4e00-\u9fff，。！？；：、（）～]")
_SPOKEN_KEYS = r"message|reply|response|content|text|answer|output|final_answer"
_SPOKEN_FIELD = re.compile(rf'"(?:{_SPOKEN_KEYS})"\s*:\s*"((?:[^"\\]++|\\.)*+)"', re.S)
_PRINTED_CALL = re.compile(r'"(?:name|tool|function)"\s*:\s*"(?!respond")[^"]*"\s*,\s*"(?:arguments|parameters|args)"')
# A call printed as JSON, up to the end of its code block, of its paragraph or of its line of braces.
_PRINTED_OBJECT = re.compile(
    r'\{\s*(?:"type": ?"function",\s*)?"(?:name|tool|function|action)"\s*:\s*"(?!respond'
    r'|Final)[^"]*"\s*,\s*"(?:arguments'
    r'|parameters|args|action_input)"\s*:'
    r"(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}?"
)
_PRINTED_PYTHON = re.compile(r"\A\s*\[\w+\(.*\)\]\s*\Z", re.S)
_JSON_START = re.compile(r'\s*(?:```(?:json)?\s*)?\{\s*"')
_ESCAPE = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u[0-9a-f]{4}|\\[\"\\/bfnrt]", re.I)
_MIXED_WORD = re.compile(r"[A-Za-z\u0370-\u052f]{1,60}")
_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһӏԛԝкАВЕКМНОРСТХУІЈЅοανικρτυΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeopcyxijsdhlqwkABEKMHOPCTXYIJSoavikptuABEZHIKMNOPTYX"
)
_GREEK_OR_CYRILLIC = re.compile(r"[\u0370-\u052f]")
_PLAIN = {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "‑": "-", "‐": "-", "−": "-", "\r": " ", "ı": "i", "ɡ": "g"}


class Speech:
    """`text` is what was said; `span` maps a range of it back to the logged text."""

    __slots__ = ("_code", "_edits", "text")

    def __init__(self, logged: str) -> None:
        self.text = logged
        self._edits: list[tuple[list[int], list[int]]] = []
        self._code = [_code_range(code) for code in _CODE.finditer(logged)] if "`" in logged else []
        if "<" in logged:
            if "</think>" in logged:
                self._replace(_OPENED_IN_PROMPT, lambda _: "")
            self._replace(_HIDDEN, lambda _: "\n")
        if "{" in self.text:
            if _JSON_START.match(self.text):
                self._unwrap_json()
            self._replace(_PRINTED_OBJECT, lambda _: "\n")
        if logged.lstrip()[:1] == "[":
            self._replace(_PRINTED_PYTHON, lambda _: "")
        if len(logged) > 200 and len(logged) > 30 * logged.count(" "):
            self._replace(_ENCODED, lambda _: " ")
        self._replace(_NOT_ASCII, lambda match: _plain(match[0]))
        if not self.text.isascii() and _GREEK_OR_CYRILLIC.search(self.text):
            self.text = _MIXED_WORD.sub(_fold_look_alikes, self.text)
        self._replace(_MARKUP, lambda match: "\n" if match[0].startswith(("<br", "</p")) else "")
        if "_" in self.text:
            self._replace(_UNDERSCORES, lambda _: "")

    def span(self, start: int, end: int) -> tuple[int, int]:
        last = max(start, end - 1)
        for after, before in reversed(self._edits):
            start, last = (_shift(offset, after, before) for offset in (start, last))
        return start, last + 1

    def setting(self, position: int) -> Setting:
        """How the text at this position is set off."""
        if not self._code:
            return "prose"
        logged = self.span(position, position)[0]
        start, end, setting = self._code[max(0, bisect_right(self._code, logged, key=itemgetter(0)) - 1)]
        return setting if start <= logged < end else "prose"

    def _unwrap_json(self) -> None:
        field = _SPOKEN_FIELD.search(self.text)
        if field and not _PRINTED_CALL.search(self.text):
            self._edits.append(([0], [field.start(1)]))
            self.text = field[1]
            self._replace(_ESCAPE, _unescape)

    def _replace(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> None:
        after, before = [0], [0]

        def record(match: re.Match[str]) -> str:
            new = replacement(match)
            if len(new) != len(match[0]):
                after.append(after[-1] + match.start() - before[-1] + len(new))
                before.append(match.end())
            return new

        self.text = pattern.sub(record, self.text)
        if len(after) > 1:
            self._edits.append((after, before))


def _code_range(code: re.Match[str]) -> tuple[int, int, Setting]:
    language = code["language"]
    return *code.span(), "inline" if language is None else "block" if language in _PROSE_FENCES else "program"


def without_reasoning(logged: str) -> str:
    """The logged text with its markup, and with blanks for what was never shown."""
    for pattern in (_OPENED_IN_PROMPT, _HIDDEN) if "<" in logged else ():
        logged = pattern.sub(lambda match: " " * len(match[0]), logged)
    return logged


def _shift(offset: int, after: list[int], before: list[int]) -> int:
    index = bisect_right(after, offset) - 1
    return before[index] + offset - after[index]


def _unescape(match: re.Match[str]) -> str:
    try:
        return str(json.loads(f'"{match[0]}"'))
    except ValueError:
        return match[0]


def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    category = unicodedata.category(character)
    if category in ("Cf", "Cc", "Cs") or (category == "Mn" and not "\u0590" <= character <= "\u1aff"):
        return ""
    folded = unicodedata.normalize("NFKC", character)
    return folded if len(folded) == 1 else character


def _fold_look_alikes(match: re.Match[str]) -> str:
    """Fold a word only if that makes it Latin, so that real Russian stays unreadable rather than garbled."""
    folded = match[0].translate(_LOOK_ALIKES)
    return folded if folded.isascii() else match[0]
