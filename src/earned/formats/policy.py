"""A policy file: Markdown or plain text."""

from __future__ import annotations

from earned.errors import InputError
from earned.files import FilePath, open_binary, read_text


def read_policy(path: FilePath) -> str:
    with open_binary(path) as binary:
        if binary.read(4) in (b"%PDF", b"PK\x03\x04", b"{\\rt"):
            raise InputError(
                "is a PDF or a word processor's file; save the policy as Markdown or plain text", str(path)
            )
    text = read_text(path).strip()
    if not text:
        raise InputError("is empty, so there is no policy to check against", str(path))
    return text
