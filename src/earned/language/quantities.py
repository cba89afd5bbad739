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

_HOURS: dict[str, Decimal | int] = {
    "second": Decimal(1) / 3600,
    "minute": Decimal(1) / 60,
    "hour": 1,
    "day": 24,
    "business day": 24,
    "week": 168,
}
_MONTHS = {"month": 1, "year": 12}


class Figure(NamedTuple):
    value: Decimal
    kind: Kind
    #: A currency's code or sign, a unit of time, or empty when the text does not say.
    unit: str = ""
    start: int = 0
    end: int = 0

    def in_unit(self, unit: str) -> Decimal | None:
        """The same quantity in another unit, where the two can be compared."""
        if unit == self.unit or not unit or not self.unit:
            return self.value
        if self.kind == "money":
            return self.value if _SIGNS.get(unit, unit) == _SIGNS.get(self.unit, self.unit) else None
        for scale in (_HOURS, _MONTHS):
            if unit in scale and self.unit in scale:
                return round(self.value * scale[self.unit] / scale[unit], 6)
        if {unit, self.unit} == {"month", "day"}:
            return self.value * 30 if unit == "day" else self.value / 30
        return self.value * 365 if (self.unit, unit) == ("year", "day") else None


_SIGNS = {"USD": "$", "CAD": "$", "AUD": "$", "NZD": "$", "HKD": "$", "SGD": "$", "CNY": "¥", "JPY": "¥"}


def read_digits(text: str) -> Decimal:
    if text[-3:-2] == "," and text[-2:].isdecimal():
        return Decimal(text.replace(".", "").replace(",", "."))
    return Decimal(text.replace(",", "").replace("'", ""))


def plain(value: Decimal) -> str:
    """No exponent and no needless zeros."""
    return f"{value:.0f}" if value == value.to_integral_value() else f"{value:.2f}"
