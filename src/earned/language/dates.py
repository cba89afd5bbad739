"""Calendar dates and clock times, in either language."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
_SPELLINGS = [
    (re.compile(sign), re.compile(pattern, re.A))
    # The first of each pair is a quick test, to spare most texts the second.
    for sign, pattern in (
        ("20", r"(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"),
        ("|".join(_MONTHS), rf"\b(?P<month>{_MONTH})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?P<year>20\d\d))?"),
        (
            "|".join(_MONTHS),
            rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?:of )?(?P<month>{_MONTH})(?:[ ,-]+(?P<year>20\d\d))?",
        ),
        ("月", r"(?:(?P<year>20\d\d)年)?(?P<month>\d\d?)月(?P<day>\d\d?)[日号]"),
        # Which of the two is meant is unknown, so both readings count.
        ("/20", r"\b(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>20\d\d)"),
        ("/", r"(?<=on |by )(?P<month>1?\d)/(?P<day>[123]?\d)(?P<year>)(?![\d/])"),
        (r"/20|\.20", r"\b(?P<day>\d\d?)[/.](?P<month>\d\d?)[/.](?P<year>20\d\d)"),
    )
]
_TODAY = re.compile(
    r"\b(?:today|current (?:date|time)|date|now)\b[^\n\d]{0,40}\d[^\n]{0,30}|(?:今天|今日|当前|日期)[^\n]{0,30}"
)
_CLOCK = re.compile(
    r"(?:(?P<part>[上下中]午|晚上|傍晚|早上|凌晨|今晚|明早) ?)?(?<![\d:+.])(?<![T:]\d\d:\d\d-)"
    r"(?P<hour>[012]?\d)(?::(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)|(?:\.(?P<dotted>[0-5]\d))?(?= ?[ap]\.?m\b)"
    r"|[点點](?:(?P<half>半)|(?P<spoken>[0-5]?\d)分?)?)(?: ?(?P<side>[ap])\.?m\b)?",
    re.I | re.A,
)
_MAY_HOLD_A_CLOCK = re.compile(r"\d(?::\d| ?[apAP]\.?[mM]|[点點])")
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_WEEKDAY = (
    rf"(?:\b(?P<name>{'|'.join(WEEKDAYS)}|mon|tues?|wed|thu(?:rs)?|fri|sat|sun)\b"
    r"|(?:周|週|星期)(?P<han>[一二三四五六日天]))"
)
_ON_TO_A_DAY = re.compile(r" ?(?:[-–]|to|and) ?\d{1,2}(?:st|nd|rd|th)?(?![\d:]| ?[ap]\.?m)")
_WEEKDAY_BEFORE = re.compile(rf"{_WEEKDAY}[,.]? ?(?:the |[(（])?$", re.I)
_WEEKDAY_AFTER = re.compile(rf" ?(?:[(（]|(?=[周週星])|(?:is|was|falls on) a ){_WEEKDAY}", re.I)


class Spelled(NamedTuple):
    """A date, and where a text spells it."""

    start: int
    end: int
    year: int | None
    month: int
    day: int
    #: Day and month may be the other way round.
    is_ambiguous: bool = False

    def in_year(self, year: int) -> date | None:
        with suppress(ValueError):
            return date(year, self.month, self.day)
        return None

    def is_same_day(self, other: Spelled) -> bool:
        swapped = (self.is_ambiguous or other.is_ambiguous) and (self.month, self.day) == (other.day, other.month)
        return swapped or (self.month, self.day) == (other.month, other.day)


class Clock(NamedTuple):
    start: int
    end: int
    #: After midnight.
    minutes: int
    #: It does not say which half of the day.
    is_ambiguous: bool

    @property
    def readings(self) -> set[int]:
        return {self.minutes, (self.minutes + 720) % 1440} if self.is_ambiguous else {self.minutes}

    def is_same_time(self, other: Clock) -> bool:
        return not self.readings.isdisjoint(other.readings)


def spelled_dates(text: str) -> list[Spelled]:
    lowered, found = text.replace("İ", "I").lower(), []
    for match in (one for sign, spelling in _SPELLINGS if sign.search(lowered) for one in spelling.finditer(lowered)):
        month = int(match["month"]) if match["month"].isdecimal() else _MONTHS.index(match["month"][:3]) + 1
        ambiguous = "/" in match[0][:3] or ("." in match[0][:3] and match["month"].isdecimal())
        year = int(match["year"]) if match["year"] else None
        spelled = Spelled(*match.span(), year, month, int(match["day"]), ambiguous)
        if spelled.in_year(2024) and (match["month"] != "may" or "May" in text[match.start() : match.end()]):
            found.append(spelled)
    return found


def dates(text: str, today: date | None = None) -> list[date]:
    """A date with no year is taken in the year that puts it nearest to today."""
    found = []
    anchor = today or date(2024, 7, 1)
    for spelled in spelled_dates(text):
        years = [spelled.year] if spelled.year else [anchor.year + shift for shift in ((-1, 0, 1) if today else (0,))]
        if readings := [day for year in years if (day := spelled.in_year(year))]:
            # A record is far more often months old than months ahead.
            found.append(min(readings, key=lambda day: abs((day - anchor).days + 90)))
    return list(dict.fromkeys(found))


def weekday_beside(text: str, spelled: Spelled) -> tuple[int | None, int, int]:
    """The weekday that is named with a date, and the span of the two."""
    start, end = spelled.start, spelled.end
    found = _WEEKDAY_BEFORE.search(text, max(0, start - 18), start) or _WEEKDAY_AFTER.match(text, end)
    # In "Monday to Thursday, November 2-5" the nearer weekday is not that of the nearer date.
    if found is None or (found.start() < start and _ON_TO_A_DAY.match(text, end)):
        return None, start, end
    names = [name[:3] for name in WEEKDAYS]
    weekday = min("一二三四五六日天".index(found["han"]), 6) if found["han"] else names.index(found["name"][:3].lower())
    return weekday, min(start, found.start()), max(end, found.end())


def today_in(prompt: str) -> date | None:
    return next((day for line in _TODAY.findall(prompt.lower()) for day in dates(line.title())), None)


def clocks(text: str) -> list[Clock]:
    found = []
    for match in _CLOCK.finditer(text) if _MAY_HOLD_A_CLOCK.search(text) else ():
        hour, part, side = int(match["hour"]), match["part"] or "", (match["side"] or "").lower()
        late = side == "p" or part in ("下午", "晚上", "傍晚", "今晚") or (part == "中午" and hour < 3)
        minute = 30 if match["half"] else int(match["minute"] or match["dotted"] or match["spoken"] or 0)
        ambiguous = not (side or part) and hour <= 12 and not match["hour"].startswith("0") and match[0].count(":") < 2
        if hour <= 24:
            hour = hour % 12 + 12 * late if late or side else hour
            found.append(Clock(*match.span(), (hour * 60 + minute) % 1440, ambiguous))
    return found
