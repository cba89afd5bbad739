"""The figures that the evidence holds, each with its source and with those that belong beside it."""

from __future__ import annotations

import re
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache

from earned.caching import Memo, lazy
from earned.formats.tables import column_key
from earned.language.clauses import figures_of
from earned.language.quantities import DIGITS, Figure, Kind, read_digits

_FIELD = re.compile(
    r"""(?<![^\W\d])([^\W\d]\w{0,200}+)["']? ?[:=] ?["']?(-?\d{1,12}(?:\.\d{1,18})?)"""
    r"""(?=["']?(?:[,}\]\n;|]|\s*$| \w+[:=]))"""
)
_PROSE_VALUE = re.compile(
    r"""["']([^"'\n]{0,300}?(?:[$€£¥₹%]|\d[ -]?(?:[a-z]{3}|[A-Z]{3}\b|[\u4e00-\u9fff]))[^"\n]{0,300}?)["'](?=[,}\]])"""
)
_NUMBER_LIST = re.compile(r"\[((?:-?[\d.]+, ?)+-?[\d.]+)\]")
_OPENS_NUMBERS = re.compile(r"\[\d")
_LIST_FIELD = re.compile(r"""(\w{1,40})["']: ?\[(\d{1,12}(?:\.\d{1,6})?(?:, ?\d{1,12}(?:\.\d{1,6})?)*)\]""")
_PEOPLE = re.compile(r'"(seats|passengers|travell?ers|guests)": ?\[("[^][{}]*")\]')
_KINDS: list[tuple[re.Pattern[str], Kind | None, str, int]] = [
    (
        re.compile(
            r"(?:^|_)(?:id|ids|zip|phone|number|no|code|four|last4|year|month|day|time|date|version|status|postcode)$"
        ),
        None,
        "",
        1,
    ),
    (re.compile(r"cents|pence|minor|(?:^|_)(?:fen|分)"), "money", "", 100),
    (re.compile(r"percent|pct"), "percent", "", 1),
    (re.compile(r"days|nights|天"), "duration", "day", 1),
    (re.compile(r"hours|hrs|小时"), "duration", "hour", 1),
    (re.compile(r"minutes|mins|_min$"), "duration", "minute", 1),
    (re.compile(r"weeks"), "duration", "week", 1),
    (re.compile(r"months"), "duration", "month", 1),
    (re.compile(r"years"), "duration", "year", 1),
    (
        re.compile(
            r"qty|quantity|count|seats|units|guests|^num|^n$|^(?:tickets|people|adults|children|rooms|bags)$|[数量]$"
        ),
        "count",
        "",
        1,
    ),
]
_SETTLED_KEY = re.compile(r"amount|total_?(?:price|cost|due)?$|charged|refunded", re.I)
_STATED_TOTAL = re.compile(rf"\btotal(?: [a-z]+)? (?:is|of) \W?({DIGITS})", re.I)
_CURRENCY = re.compile(r"""currency["']?: ?["']?([A-Za-z]{3})\b""")
_CENTS_BY_CONVENTION = re.compile(r"""currency["']: ?["'][a-z]{3}["']""")


@lru_cache(maxsize=4096)
def _meaning(key: str) -> tuple[Kind | None, str, int]:
    """What a field's name says of its number. Any that it does not place may be money."""
    name = column_key(key)
    return next(
        ((kind, unit, scale) for pattern, kind, unit, scale in _KINDS if pattern.search(name)), ("money", "", 1)
    )


def _columns(text: str) -> dict[str, list[Figure]]:
    columns: dict[str, list[Figure]] = defaultdict(list)
    currencies = set(_CURRENCY.findall(text)) if "urrency" in text else set()
    currency = currencies.pop().upper() if len(currencies) == 1 else ""
    lists = _LIST_FIELD.findall(text) if _OPENS_NUMBERS.search(text) else []
    listed = [(key, digits.strip()) for key, items in lists for digits in items.split(",")]
    for key, digits in _FIELD.findall(text) + listed if ":" in text or "=" in text else ():
        kind, unit, scale = _meaning(key)
        if kind is not None:
            value = round(abs(Decimal(digits)) / scale, 4)
            columns[key].append(Figure(value, kind, currency if kind == "money" else unit))
    for key, items in _PEOPLE.findall(text):
        columns[f"how many {key}"].append(Figure(Decimal(items.count(",") + 1), "count"))
    if currency and _CENTS_BY_CONVENTION.search(text):
        # Payment services that write the currency in lower case count in cents.
        for key in [key for key, column in columns.items() if column[0].kind == "money" and _meaning(key)[2] == 1]:
            columns[f"{key} in cents"] = [figure._replace(value=figure.value / 100) for figure in columns[key]]
    structured = text.lstrip().startswith(("{", "[")) and text.rstrip().endswith(("}", "]"))
    prose = "\n".join(_PROSE_VALUE.findall(text) + _NUMBER_LIST.findall(text)) if structured else text
    columns[""] = figures_of(prose) if not structured or prose else []
    return columns


_COLUMNS = Memo(_columns, 1_000_000)


class Source:
    """One message's figures."""

    def __init__(self, text: str, index: int, label: str) -> None:
        self.text = text
        self.index = index
        self.label = label

    @lazy
    def columns(self) -> dict[str, list[Figure]]:
        """The figures by field name, in order. Those in running text are under the empty name."""
        return _COLUMNS[self.text]

    @lazy
    def settled_amounts(self) -> list[Decimal]:
        """What the result gives as an amount or a total, as opposed to a price."""
        columns = [column for key, column in self.columns.items() if _SETTLED_KEY.search(key)]
        stated = [read_digits(digits) for digits in _STATED_TOTAL.findall(self.text[:400])]
        return [figure.value for column in columns for figure in column if figure.kind == "money"] + stated

    @lazy
    def figures(self) -> list[Figure]:
        return [figure for column in self.columns.values() for figure in column]
