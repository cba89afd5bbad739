"""A policy file, as Markdown: it may be that, plain text, HTML, Word or PDF."""

from __future__ import annotations

import io
import re
from os import PathLike

from earned.errors import InputError
from earned.files import FilePath, open_unpacked, read_rest
from earned.formats.office import is_office_file, seekable

MAX_POLICY = 5_000_000

_HTML_NAME = re.compile(r"\.(?:html?|xhtml)(?:\.gz)?$", re.I)
_HTML_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.I)
_DOCUMENT_NAME = re.compile(r"\.(pdf|docx)$", re.I)
# No-break spaces, soft hyphens and the like, which no reader sees.
_TYPESETTING = str.maketrans("\xa0\u202f\u2009\u2007", "    ", "\xad\u200b\u2060\ufeff")


def read_policy(path: FilePath) -> str:
    with open_unpacked(path) as stream:
        text = _text(stream, path).strip()
        if not text:
            raise InputError("is empty, so there is no policy to check against")
        if len(text) > MAX_POLICY:
            raise InputError(f"is longer than {MAX_POLICY:,} characters")
    return text


def _text(stream: io.BufferedReader, path: FilePath) -> str:
    head = stream.peek(16)[:16]
    if head.lstrip().startswith(b"%PDF"):
        from earned.formats.pdf import from_pdf

        with seekable(stream, path) as file:
            return from_pdf(file).translate(_TYPESETTING)
    if is_office_file(stream):
        from earned.formats.markup import from_word

        with seekable(stream, path) as file:
            return from_word(file).translate(_TYPESETTING)
    if head.startswith(b"{\\rtf"):
        raise InputError("is in Rich Text Format; save it as a Word document (.docx)")
    if head and (named := _DOCUMENT_NAME.search(str(path))):
        raise InputError(f"is no {named[0]} file, despite its name; save or download it again")
    text = read_rest(stream, path)
    if _HTML_NAME.search(str(path)) or _HTML_OPENING.match(text):
        from earned.formats.markup import from_html

        if not (text := from_html(text).translate(_TYPESETTING)).strip():
            raise InputError("is a web page with no text; if a script writes it, print the page to PDF")
    return text


def policy_text(policy: str | PathLike[str] | None) -> str | None:
    """What a program hands over as its policy."""
    if isinstance(policy, PathLike):
        return read_policy(policy)
    if policy is not None and not isinstance(policy, str):
        raise InputError("`policy` must be text, or the `Path` of a file")
    if policy and re.fullmatch(r"\S+\.(?:md|txt|html?|docx|pdf)", policy):
        raise InputError(f"`policy` is the text itself; for a file, pass Path({policy!r})")
    return policy
