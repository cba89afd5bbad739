"""Opens users' files as people really save them: with a BOM, in UTF-16, with any line ending, gzipped or piped in."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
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
# What --encoding says, by real path; under None, of all other files.
_named_encodings: ContextVar[Mapping[str | None, str]] = ContextVar("encodings")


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


@contextmanager
def saved_in(encodings: Mapping[str | None, str]) -> Iterator[None]:
    """Inside, each file is decoded as named here. The key None stands for all the user's other files but YAML."""
    token = _named_encodings.set({path and os.path.realpath(path): name for path, name in encodings.items()})
    try:
        yield
    finally:
        _named_encodings.reset(token)


def _named_encoding(path: FilePath) -> str | None:
    if not (named := _named_encodings.get(None)):
        return None
    real = Path(os.path.realpath(path))
    ours = str(path).endswith((".yaml", ".yml")) or real.is_relative_to(Path(__file__).resolve().parent)
    return named.get(str(real)) or (None if ours else named.get(None))


def decoded(stream: io.BufferedReader, path: FilePath) -> IO[str]:
    """Bytes that do not decode stay as lone surrogates, for `check_decoded`, so that other lines can still be used."""
    encoding = _named_encoding(path) or _unicode_form(stream.peek(4)[:4])
    return io.TextIOWrapper(stream, encoding, errors="surrogateescape")


def _unicode_form(head: bytes) -> str:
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
    return InputError(
        "is not UTF-8 or UTF-16 text, nor in an encoding that was named; save it as UTF-8, or name its encoding, "
        "as in --encoding cp1252, or --encoding FILE=gbk for one file",
        line=line,
    )


def read_bytes(stream: IO[bytes]) -> bytes:
    pieces = []
    while piece := stream.read(2**24):
        pieces.append(piece)
        if len(pieces) * 2**24 > MAX_FILE:
            raise InputError(f"is larger than {MAX_FILE >> 20:,} MiB")
    return b"".join(pieces)


def read_rest(stream: io.BufferedReader, path: FilePath) -> str:
    text, pieces = decoded(stream, path), []
    while piece := text.read(2**24):
        pieces.append(piece)
        if len(pieces) * 2**24 > MAX_FILE:
            raise InputError(f"is larger than {MAX_FILE >> 20:,} MiB")
    return check_decoded("".join(pieces))


def read_text(path: FilePath) -> str:
    with open_unpacked(path) as stream:
        return read_rest(stream, path)
