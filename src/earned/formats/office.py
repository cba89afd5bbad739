"""What holds a workbook or a Word document: a ZIP file or, if it is old or has a password, an OLE file."""

from __future__ import annotations

import io
from pathlib import Path
from typing import IO

from earned.errors import InputError
from earned.files import STANDARD_INPUT, FilePath, check_expansion, open_binary, read_bytes

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def is_office_file(stream: io.BufferedReader) -> bool:
    """It may be one. Other things come as ZIP files too."""
    return stream.peek(4).startswith((_ZIP, _OLE))


def seekable(stream: io.BufferedReader, path: FilePath) -> IO[bytes]:
    """A ZIP file is read from its end, so one that was piped in or gzipped is held in memory."""
    if path != STANDARD_INPUT and Path(path).is_file():
        file = open_binary(path)
        if is_office_file(file):
            return file
        file.close()
    return io.BytesIO(read_bytes(stream))


def is_workbook(file: IO[bytes], name: str) -> bool:
    """One that cannot be opened counts too, so that reading it names the cause."""
    import zipfile

    try:
        if file.read(4) == _OLE:
            return True
        with zipfile.ZipFile(file) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except Exception:
        return name.lower().endswith((".xlsx", ".xlsm"))
    finally:
        file.seek(0)


def check_package(file: IO[bytes], kind: str, folder: str, suffix: str) -> None:
    """Refuses all but a sound file of this kind, which keeps its parts in `folder`."""
    import zipfile

    if file.read(4) == _OLE:
        if _ENCRYPTED in read_bytes(file):
            raise InputError("is protected by a password; save a copy without one")
        raise InputError(f"is in an old Office format (.xls or .doc); save it as a {kind} ({suffix})")
    try:
        with zipfile.ZipFile(file) as archive:
            parts = archive.infolist()
            if not any(part.filename.startswith(folder) for part in parts):
                raise InputError(f"is a ZIP file but no {kind}; save it as {suffix}")
            check_expansion(sum(part.compress_size for part in parts), sum(part.file_size for part in parts))
            if broken := archive.testzip():
                raise zipfile.BadZipFile(f"its part {broken} is corrupt")
    except InputError:
        raise
    except Exception as error:
        raise damaged(kind, error) from error
    file.seek(0)


def damaged(kind: str, error: BaseException) -> InputError:
    """The libraries raise errors of every type on a broken file."""
    return InputError(f"is a damaged {kind} ({str(error)[:200] or type(error).__name__}); save or export it again")
