"""Moments, as logs, ledgers and spreadsheets write them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from earned.errors import InputError

#: Which comes first in a date such as 03/04/2026.
Order = Literal["day", "month"]

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_EPOCH = re.compile(r"\d{9,10}(?:\d{3}){0,3}(?:\.\d+)?", re.A)
_SPREADSHEET_DAY = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?", re.A)
_DATE_AND_CLOCK = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>.+?)"
    r"(?:(?:,? |t| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?P<zone>[-+]\d\d:?\d\d)?)?",
    re.A,
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)日?", re.A)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)", re.A)
_NAMED = re.compile(r"(?:(\d\d?)\w*[ -])?([a-z]{3})[a-z]*\.?(?: (\d\d?)[a-z]*)?,?[ -](\d{4}|\d\d)", re.A)
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?m\.?)?", re.I)


def parse_time(value: Any, order: Order | None = None) -> datetime | None:
    """A moment, taken as UTC when it names no zone. None for an empty value."""
    text = "" if value is None else str(value).strip()
    if not text:
        return None
    try:
        moment = _read(text[:80], order)
    except InputError:
        raise
    except (ValueError, OverflowError, OSError):
        raise InputError(f"`{text[:60]}` is not a time that we can read; write it like 2026-03-31T14:05:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def time_if_any(value: Any, order: Order | None = None) -> datetime | None:
    """A log's times only narrow the ledger, so one that cannot be read is no reason to refuse the log."""
    try:
        return None if value is None else parse_time(value, order)
    except InputError:
        return None


def dated(time: Any, day: Any) -> Any:
    """A table may keep the day and the time of day in two columns."""
    if day and isinstance(time, str) and _CLOCK.fullmatch(time.strip()):
        return f"{str(day).strip()} {time.strip()}"
    return time


def last_within(moment: datetime, written: str) -> datetime:
    """A time written to the day or to the minute may have been at any point of it."""
    if moment.second or moment.microsecond or _EPOCH.fullmatch(written.strip()) or re.search(r":\d\d:00", written):
        return moment
    whole_day = not (moment.hour or moment.minute or ":" in written)
    return moment + (timedelta(hours=23, minutes=59, seconds=59) if whole_day else timedelta(seconds=59))


def order_of(column: Iterable[Any]) -> Order | None:
    """What the dates with a day above 12 show, if they agree."""
    dates = filter(None, (_YEAR_LAST.match(str(value).strip()) for value in column))
    shown = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[3])) > 12}
    return None if len(shown) != 1 else "day" if shown.pop() else "month"


def _read(text: str, order: Order | None) -> datetime:
    if _EPOCH.fullmatch(text):
        digits = len(text.partition(".")[0])
        return datetime.fromtimestamp(float(text) / 1000 ** ((digits - 8) // 3), UTC)
    if _SPREADSHEET_DAY.fullmatch(text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    parts = _DATE_AND_CLOCK.fullmatch(" ".join(text.lower().split()))
    if parts is None:
        raise ValueError(text)
    year, month, day = _date(parts["date"], order)
    hour = int(parts["hour"] or 0)
    hour = hour % 12 + 12 * (parts["half"] == "p") if parts["half"] else hour
    clock = f"{hour:02}:{parts['minute'] or '00'}:{parts['second'] or '00'}{parts['zone'] or ''}"
    return datetime.fromisoformat(f"{year + 2000 * (year < 100):04}-{month:02}-{day:02}T{clock}")


def _date(text: str, order: Order | None) -> tuple[int, int, int]:
    if date := _YEAR_FIRST.fullmatch(text):
        return int(date[1]), int(date[2]), int(date[3])
    if date := _NAMED.fullmatch(text):
        return int(date[4]), _MONTHS.index(date[2]) + 1, int(date[1] or date[3] or 0)
    if not (date := _YEAR_LAST.fullmatch(text)):
        raise ValueError(text)
    one, other = int(date[1]), int(date[3])
    order = order_of([text]) or order or ("day" if date[2] == "." or one == other else None)
    if order is None:
        raise InputError(f"`{text}` could be day/month or month/day; write it like 2026-03-31T14:05:00Z")
    return (int(date[4]), other, one) if order == "day" else (int(date[4]), one, other)
