"""JSON that is not one value to a line: an indented object, a long array, or several values in a row."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, Any

from earned.errors import InputError
from earned.files import check_decoded
from earned.formats.dialects.chatting import LINE
from earned.formats.values import TOO_DEEP

#: Of one value, such as a harness's whole result file or one entry of an array.
MAX_VALUE = 512 * 2**20
_MOST_KEPT = 32 * 2**20
_CHUNK = 2**18
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()


def with_line(line: int, message: Any) -> Any:
    return {**message, LINE: line} if isinstance(message, dict) else message


class JsonStream:
    """Holds no more of the text than the value at hand needs. `head` has been read from `source` already."""

    def __init__(self, head: str, source: IO[str], line: int) -> None:
        self._text = head
        self._source = source
        self._position = 0
        self._line = line
        #: The text of the value that was given last, if it takes several lines.
        self.source: str | None = None

    def values(self, belongs_together: Callable[[Any], bool]) -> Iterator[tuple[int, Any]]:
        """Each with its line. An array gives its entries one by one, unless its first says that it is one whole."""
        while self._peek():
            if self._peek() != "[":
                yield self._line, self._value()
                continue
            line, entries = self._line, self._entries()
            for number, entry in entries:
                if belongs_together(entry):
                    whole = [with_line(*pair) for pair in chain([(number, entry)], entries)]
                    self.source = None
                    yield line, whole
                else:
                    yield number, entry
                    yield from entries

    def _entries(self) -> Iterator[tuple[int, Any]]:
        self._advance(self._position + 1)
        while self._peek() != "]":
            yield self._line, self._value()
            if self._peek() == ",":
                self._advance(self._position + 1)
            elif self._peek() != "]":
                raise InputError("is not valid JSON: expected `,` or `]`; was the file cut short?", line=self._line)
        self._advance(self._position + 1)

    def _peek(self) -> str:
        while True:
            space = _SPACE.match(self._text, self._position)
            self._advance(space.end() if space else self._position)
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def _advance(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        held = len(self._text) - self._position
        if held > MAX_VALUE:
            raise InputError(f"holds a value larger than {MAX_VALUE >> 20} MiB", line=self._line)
        more = self._source.read(max(_CHUNK, min(3 * held, MAX_VALUE + 1 - held)))
        self._text, self._position = self._text[self._position :] + more, 0
        return bool(more)

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                line = self._line + self._text.count("\n", self._position, error.pos)
                at_the_end = error.pos > len(self._text) - 16 or error.msg.startswith("Unterminated")
                if not (at_the_end and self._read_more()):
                    raise InputError(f"is not valid JSON: {error.msg}", line=line) from None
            except RecursionError:
                raise InputError(TOO_DEEP, line=self._line) from None
            except ValueError as error:
                raise InputError(f"is not valid JSON: {error}", line=self._line) from None
            else:
                text = check_decoded(self._text[self._position : end], self._line)
                self.source = text if "\n" in text and len(text) < _MOST_KEPT else None
                self._advance(end)
                return value
