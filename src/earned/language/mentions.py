"""The particular things that a text names: ids, addresses and numbers."""

from __future__ import annotations

import re
from decimal import Decimal

from earned.caching import Memo
from earned.language.clauses import figures_of

_CODE = re.compile(
    r"[A-Za-z0-9](?<![\w$€£¥.,:/-].)(?:(?:(?<=\d)|(?=[\w-]{0,39}\d))[\w-]{1,62}[A-Za-z0-9]|(?<=[A-Z])[A-Z]{5})"
    r"(?![\w@]|[.,:/]\d)",
    re.A,
)
_CODE_OR_ADDRESS = re.compile(rf"[A-Za-z0-9][\w.+-]{{0,63}}@[A-Za-z0-9.-]+[A-Za-z]|{_CODE.pattern}", re.A)
_NOT_AN_IDENTIFIER = re.compile(
    r"\d{1,2}|\d+(?:am|pm|st|nd|rd|th|[kmgt]b|kg|ml|cm|mm|min|h|hr|k|x|s|d|w|p)|\d+(?:-\d{1,2})?(?:-[a-z]+)+"
    r"|\d{1,2}-\d{1,2}(?:[ap]m)?|\d{4}-\d\d(?:-\d\d.*)?|20\d\d",
    re.I,
)
_WITH_UNIT = re.compile(r"[\d,]+ ?(?:元|块|塊|dollars|euros|pounds|USD|EUR|GBP)")
_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,6})?")


def identifier_spans(text: str) -> list[tuple[int, int]]:
    return [
        match.span()
        for match in (_CODE_OR_ADDRESS if "@" in text else _CODE).finditer(text)
        if not _NOT_AN_IDENTIFIER.fullmatch(match[0]) and not _WITH_UNIT.match(text, match.start())
    ]


def identifiers(text: str) -> list[str]:
    """Ids and email addresses, in lower case."""
    return list(_IDENTIFIERS[text])


_IDENTIFIERS: Memo[str, list[str]] = Memo(lambda text: [text[a:b].lower() for a, b in identifier_spans(text)], 100_000)


def shape(identifier: str) -> str:
    """What ids of one kind have in common, so that an order is only ever compared with an order."""
    if "@" in identifier:
        return "@"
    if "." in identifier:
        return "file"
    prefix = re.fullmatch(r"([a-z]{1,8}(?:[-_][a-z]+)*)?[-_]?(\d[\d-]*)", identifier)
    if prefix:
        return prefix[1] or f"{len(prefix[2])} digits"
    return re.sub(r"[a-z0-9]", "x", identifier) if len(identifier) < 12 else "long"


def amounts(text: str) -> set[Decimal]:
    return {figure.value for figure in figures_of(text) if figure.kind == "money"}


def numbers(text: str) -> set[Decimal]:
    return set(map(Decimal, _NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text))))
