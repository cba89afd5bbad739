"""A policy file: Markdown or plain text."""

from __future__ import annotations

from earned.errors import InputError
from earned.files import FilePath, open_unpacked, read_rest

MAX_POLICY = 5_000_000


def read_policy(path: FilePath) -> str:
    with open_unpacked(path) as stream:
        if stream.peek(4).startswith((b"%PDF", b"PK\x03\x04", b"{\\rt")):
            raise InputError("is a PDF or a word processor's file; save the policy as Markdown or plain text")
        text = read_rest(stream, path).strip()
        if not text:
            raise InputError("is empty, so there is no policy to check against")
        if len(text) > MAX_POLICY:
            raise InputError(f"is longer than {MAX_POLICY:,} characters")
    return text
