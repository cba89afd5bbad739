"""A figure: an exact number with its kind and unit."""

from __future__ import annotations

from decimal import Decimal
from typing import Literal, NamedTuple

Kind = Literal["money", "duration", "percent", "count"]

#: Digits, with separators of thousands and a decimal point or comma.
DIGITS = (
    r"\d{1,3}(?:\.\d{3})+,\d\d(?!\d)|\d{1,3}(?:[,']\d{3})+(?!\d)(?:\.\d{1,6})?|\d{1,6},\d\d(?![\d,])"
    r"|\d{1,15}(?:\.\d{1,6})?"
)

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "business day": 86400, "week": 604800}
_MONTHS = {"month": 1, "year": 12}
_DAYS = {"day": 1, "month": 30, "year": 365}


class Figure(NamedTuple):
    value: Decimal
    kind: Kind
    #: A currency's code or sign, a unit of time, or empty when the text does not say.
    unit: str = ""
    start: int = 0
    end: int = 0


def converted(value: float, unit: str, into: str) -> float | None:
    """The same quantity in another unit, where the two can be compared."""
    if not unit or not into or _SIGNS.get(unit, unit) == _SIGNS.get(into, into):
        return value
    scale = next((scale for scale in (_SECONDS, _MONTHS, _DAYS) if unit in scale and into in scale), None)
    return value * scale[unit] / scale[into] if scale else None


_SIGNS = {"USD": "$", "CAD": "$", "AUD": "$", "NZD": "$", "HKD": "$", "SGD": "$", "CNY": "¥", "JPY": "¥"}


def read_digits(text: str) -> Decimal:
    if text[-3:-2] == "," and text[-2:].isdecimal():
        return Decimal(text.replace(".", "").replace(",", "."))
    return Decimal(text.replace(",", "").replace("'", ""))


def plain(value: Decimal | float) -> str:
    """No exponent and no needless zeros."""
    value = float(value)
    if round(value, 6) == round(value):
        return f"{value:.0f}"
    return f"{value:.2f}" if abs(value) >= 1 or round(value, 2) == round(value, 6) else f"{value:.3g}"
