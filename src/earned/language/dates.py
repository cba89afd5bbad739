"""Calendar dates and clock times, in either language."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date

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
        (r"/20|\.20", r"\b(?P<day>\d\d?)[/.](?P<month>\d\d?)[/.](?P<year>20\d\d)"),
    )
]
_TODAY = re.compile(
    r"\b(?:today|current (?:date|time)|date|now)\b[^\n\d]{0,40}\d[^\n]{0,30}|(?:今天|今日|当前|日期)[^\n]{0,30}"
)
_CLOCK = re.compile(r"(?<![\d:])([012]?\d)(?::([0-5]\d)(?::\d\d)? ?([ap])?\.?m?| ?([ap])\.?m\b)", re.I | re.A)


def dates(text: str, today: date | None = None) -> list[date]:
    """A date with no year is taken in the year that puts it nearest to today."""
    found = []
    lowered = text.lower()
    for match in (
        match for sign, spelling in _SPELLINGS if sign.search(lowered) for match in spelling.finditer(lowered)
    ):
        month = int(match["month"]) if match["month"].isdecimal() else _MONTHS.index(match["month"][:3]) + 1
        anchor = today or date(2024, 7, 1)
        years = (
            [int(match["year"])]
            if match["year"]
            else [anchor.year + shift for shift in ((-1, 0, 1) if today else (0,))]
        )
        readings = []
        for year in years:
            with suppress(ValueError):
                readings.append(date(year, month, int(match["day"])))
        if len(readings) == 1:
            found += readings
        elif readings:
            # A record is far more often months old than months ahead.
            found.append(min(readings, key=lambda day: abs((day - anchor).days + 90)))
    return list(dict.fromkeys(found))


def today_in(prompt: str) -> date | None:
    return next((day for line in _TODAY.findall(prompt.lower()) for day in dates(line)), None)


def clock_times(text: str) -> list[int]:
    """Minutes after midnight."""
    found = []
    for hour, minute, half_after_minutes, half in _CLOCK.findall(text):
        half = (half or half_after_minutes).lower()
        found.append((int(hour) % 12 + 12 * (half == "p") if half else int(hour)) * 60 + int(minute or 0))
    return found
