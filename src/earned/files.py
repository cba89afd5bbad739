"""Opens users' text files as people really save them: with a BOM, in UTF-16, with any line ending."""

from __future__ import annotations

import codecs
import io
import os
from collections.abc import Iterator
from pathlib import Path

from earned.errors import InputError

FilePath = str | os.PathLike[str]


def open_binary(path: FilePath) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", str(path)) from error


def encoding_of(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(head) >= 4 and (head[0] == 0) != (head[1] == 0) and (head[2] == 0) == (head[0] == 0):
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def read_lines(path: FilePath) -> Iterator[tuple[int, str | InputError]]:
    """Numbered lines. A line that cannot be decoded comes as an error, so that the others can still be used."""
    with open_binary(path) as binary:
        encoding = encoding_of(binary.peek(4)[:4])
        with io.TextIOWrapper(binary, encoding, errors="surrogateescape") as text:
            number = 0
            try:
                for number, line in enumerate(text, 1):
                    yield number, line if _decoded(line) else _not_unicode(path, number)
            except UnicodeError:
                yield number + 1, _not_unicode(path, number + 1)


def read_text(path: FilePath) -> str:
    lines = []
    for _, line in read_lines(path):
        if isinstance(line, InputError):
            raise line
        lines.append(line)
    return "".join(lines)


def _decoded(line: str) -> bool:
    try:
        return line.isascii() or bool(line.encode())
    except UnicodeEncodeError:
        return False


def _not_unicode(path: FilePath, line: int) -> InputError:
    return InputError("is not UTF-8 or UTF-16 text; save the file as UTF-8", str(path), line)
