"""Opens users' files as people really save them: with a BOM, in UTF-16, with any line ending, gzipped or piped in."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from earned.errors import InputError

FilePath = str | os.PathLike[str]
Progress = Callable[[int], None]

STANDARD_INPUT = "-"
#: Of a policy, a ledger or a YAML file, which are read whole.
MAX_FILE = 2**30
# Real logs shrink 10 to 200 times, and gzip can reach 1,030.
_MAX_RATIO = 500
_RATIO_FROM = 32 * 2**20
_CHUNK = 2**16


class _Counted(io.RawIOBase):
    """Tells how much has been read."""

    def __init__(self, source: Any, on_read: Progress) -> None:
        self._source = source
        self._on_read = on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._source.readinto(buffer)
        self._on_read(size)
        return size


def open_binary(path: FilePath) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", str(path)) from error


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > _RATIO_FROM and unpacked > _MAX_RATIO * packed:
        raise InputError(f"unpacks to more than {_MAX_RATIO} times its size; if it is real, unpack it first")


@contextmanager
def open_unpacked(path: FilePath, on_progress: Progress | None = None) -> Iterator[io.BufferedReader]:
    """`on_progress` is told of the bytes of the file itself. Errors raised inside are given the file's name."""
    sizes = [0, 0]

    def packed(size: int) -> None:
        sizes[0] += size
        if on_progress:
            on_progress(size)

    def unpacked(size: int) -> None:
        sizes[1] += size
        check_expansion(*sizes)

    source = sys.stdin.buffer if path == STANDARD_INPUT else open_binary(path)
    try:
        stream: io.BufferedReader[Any] = io.BufferedReader(_Counted(source, packed), _CHUNK)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(_Counted(gzip.GzipFile(fileobj=stream), unpacked), _CHUNK)
        yield stream
    except InputError as error:
        raise error.at(name_of(path)) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"is a damaged gzip file: {error}", name_of(path)) from error
    except UnicodeError as error:
        raise not_unicode().at(name_of(path)) from error
    finally:
        if path != STANDARD_INPUT:
            source.close()


def name_of(path: FilePath) -> str:
    return "<stdin>" if path == STANDARD_INPUT else str(path)


def decoded(stream: io.BufferedReader) -> IO[str]:
    """Bytes that are not UTF-8 stay as lone surrogates, for `check_decoded`, so that other lines can still be used."""
    return io.TextIOWrapper(stream, _encoding_of(stream.peek(4)[:4]), errors="surrogateescape")


def _encoding_of(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(head) >= 4 and (head[0] == 0) != (head[1] == 0) and (head[2] == 0) == (head[0] == 0):
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def check_decoded(text: str, first_line: int = 1) -> str:
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError as error:
        raise not_unicode(first_line + text.count("\n", 0, error.start)) from None
    return text


def not_unicode(line: int | None = None) -> InputError:
    return InputError("is not UTF-8 or UTF-16 text; save the file as UTF-8", line=line)


def read_rest(stream: io.BufferedReader) -> str:
    text, pieces = decoded(stream), []
    while piece := text.read(2**24):
        pieces.append(piece)
        if len(pieces) * 2**24 > MAX_FILE:
            raise InputError(f"is larger than {MAX_FILE >> 20:,} MiB")
    return check_decoded("".join(pieces))


def read_text(path: FilePath) -> str:
    with open_unpacked(path) as stream:
        return read_rest(stream)
