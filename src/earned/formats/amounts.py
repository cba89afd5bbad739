"""Amounts and ids, as spreadsheets write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from earned.errors import InputError

#: What stands before the decimals.
Mark = Literal[".", ","]

_CODES = (
    "USD EUR GBP CNY RMB JPY INR CAD AUD NZD CHF SEK NOK DKK PLN CZK HUF RON HKD SGD TWD KRW THB MYR IDR PHP VND "
    "BRL MXN ARS CLP COP ZAR NGN KES EGP AED SAR QAR KWD BHD ILS TRY RUB UAH PKR"
).replace(" ", "|")
_CURRENCY = rf"(?:[A-Z]{{0,2}}[$€£¥￥₹₩₽₺₪₫₱฿]|{_CODES}|元|円|kr\.?|zł|Kč|Fr\.|Rs\.?)"
_AMOUNT = re.compile(
    rf"(?P<before>[-−+( ]*(?:{_CURRENCY})?[-−+( ]*)(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)"
    rf"(?P<exponent>[eE][-+]?[0-9]{{1,2}})?(?P<after>[-) ]*(?:{_CURRENCY})?[-) ]*)"
)
# Threes, or India's twos, with one separator throughout.
_WHOLE = r"[0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{0}'’ ])(?:[0-9]{{2,3}}(?P=gap))*[0-9]{{3}}"
_SHAPES: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(rf"(?P<whole>{_WHOLE.format(',')})(?:\.(?P<part>[0-9]+))?"),
    ",": re.compile(rf"(?P<whole>{_WHOLE.format('.')})(?:,(?P<part>[0-9]+))?"),
}
# What no id, code or phone number looks like.
_SURELY_MONEY = re.compile(r"[$€£¥￥₹元]|[.,][0-9]{1,2}(?![0-9])|[eE][-+]")
_FORMATTED_ID = re.compile(r"([0-9]+|[1-9][0-9]?([,.'’\s])[0-9]{3}(?:\2[0-9]{3})*)(?:[.,]00?)?")
_EXPONENT_ID = re.compile(r"[1-9](?:[.,][0-9]+)?E\+[0-9]{2}", re.I)
_AS_TEXT = re.compile(r"""'(?=[0-9])(.*)|="(.*)\"""")
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]?")
_LONGEST = 60


def mark_of(cells: Iterable[object]) -> Mark | None:
    """The decimal mark that the amounts show, if they agree."""
    readings = (_readings(cell) for cell in cells if isinstance(cell, str))
    shown = {mark for reading in readings if len(reading) == 1 for mark in reading}
    return shown.pop() if len(shown) == 1 else None


def plain_amount(cell: str, mark: Mark | None) -> str:
    """`(1.250,50 €)` is `-1250.50`, and `#DIV/0!` is no zero. What else is no amount stays as it is."""
    if _FORMULA_ERROR.fullmatch(cell):
        return ""
    readings = {} if cell.isascii() and cell.isdecimal() else _readings(cell)
    if mark in readings:
        return readings[mark]
    if len(set(readings.values())) > 1 and "." in cell:
        raise InputError(f"`{cell}` could be {readings['.']} or {readings[',']}; write amounts with two decimals")
    return next(iter(readings.values()), cell)


def is_surely_amount(cell: str) -> bool:
    return len(cell) <= _LONGEST and _SURELY_MONEY.search(cell) is not None and bool(_readings(cell))


def _readings(cell: str) -> dict[Mark, str]:
    if len(cell) > _LONGEST or not (amount := _AMOUNT.fullmatch(" ".join(_unwrapped(cell).split()))):
        return {}
    sign = "" if set("-−(").isdisjoint(amount["before"] + amount["after"]) else "-"
    shapes = {mark: shape.fullmatch(amount["digits"]) for mark, shape in _SHAPES.items()}
    return {
        mark: format(Decimal(f"{sign}0{_digits(shape['whole'])}.{shape['part'] or ''}{amount['exponent'] or ''}"), "f")
        for mark, shape in shapes.items()
        if shape and not (amount["exponent"] and shape["gap"])
    }


def plain_id(cell: str) -> str:
    """`1001.0`, `1,001` and `1.001E+03` are the id `1001`."""
    cell = _unwrapped(cell.strip())
    if number := _FORMATTED_ID.fullmatch(cell):
        return _digits(number[1])
    if not _EXPONENT_ID.fullmatch(cell):
        return cell
    value = Decimal(cell.replace(",", "."))
    if value.adjusted() >= len(value.as_tuple().digits):
        raise InputError(f"the id `{cell}` may have lost digits in a spreadsheet; export its column as text")
    return str(int(value)) if value == value.to_integral_value() else cell


def _unwrapped(cell: str) -> str:
    """Exports write `'0071` or `="0071"` to make Excel keep the text. A Chinese keyboard types full-width digits."""
    cell = unicodedata.normalize("NFKC", cell)
    return (text[1] or text[2]) if (text := _AS_TEXT.fullmatch(cell)) else cell


def _digits(text: str) -> str:
    return re.sub("[^0-9]", "", text)
