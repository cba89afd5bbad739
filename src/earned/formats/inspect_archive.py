"""Inspect's `.eval` files: a ZIP, compressed with Zstandard, of a header and one JSON file for each sample."""

from __future__ import annotations

import io
import sys
import zlib
from collections.abc import Iterator
from typing import IO

from earned.errors import InputError
from earned.files import check_expansion
from earned.formats.json_stream import MAX_VALUE
from earned.formats.results import inspect_sample
from earned.formats.values import Json, inner, parse_json

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile


def read_archive(file: IO[bytes]) -> Iterator[Json | InputError]:
    try:
        with zipfile.ZipFile(file if file.seekable() else io.BytesIO(file.read())) as archive:
            # A sample that was run again is in the archive twice, and the later one counts.
            names = list(dict.fromkeys(archive.namelist()))
            header = next((name for name in ("header.json", "_journal/start.json") if name in names), None)
            if header is None:
                raise InputError("is a ZIP file but no Inspect log; unpack it, or save a spreadsheet as CSV")
            about = _member(archive, header)
            for name in names:
                if name.startswith("samples/") and name.endswith(".json"):
                    try:
                        yield inspect_sample(_member(archive, name), about)
                    except InputError as error:
                        yield InputError(f"{name} {error.cause}")
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise error if isinstance(error, InputError) else InputError(f"is a damaged ZIP file: {error}") from None


def _member(archive: zipfile.ZipFile, name: str) -> Json:
    entry = archive.getinfo(name)
    check_expansion(entry.compress_size, entry.file_size)
    if entry.file_size > MAX_VALUE:
        raise InputError(f"is larger than {MAX_VALUE >> 20} MiB")
    with archive.open(name) as member:
        return inner(parse_json(member.read(entry.file_size).decode(errors="replace")))
