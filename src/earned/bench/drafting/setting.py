"""A policy's language, currency and dates."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from earned.bench.drafting.passages import plain_text
from earned.language.clauses import HAN, figures_of
from earned.language.dates import spelled_dates
from earned.language.quantities import Figure

#: For a policy that gives no date.
_ANY_DAY = date(2026, 3, 16)
_SIGNS = {"EUR": "€", "GBP": "£", "CNY": "¥", "JPY": "¥", "INR": "₹", "USD": "$"}
_ROLES = {
    "today": (r"(?:today(?:'s date)?|current (?:date|time))(?: is)?|今天是?|当前(?:日期|时间)[是为]?", "(?!)"),
    "end": (r"until|till|through|expires?(?: on)?|ends?(?: on)?|\d{4} (?:to|[-–])|截至|截止|至", "止|失效"),
    "start": (
        r"from|since|as of|effective(?: date)?(?: on)?|(?:effect|force|starts?|starting|begins?)(?: on)?|on or after"
        r"|(?:updated|revised|modified|published|issued)(?: on)?|自|(?:生效|更新|发布|修订)(?:日期|时间|于)?",
        "起|生效|施行",
    ),
}


@dataclass(frozen=True)
class Setting:
    language: Literal["en", "zh"]
    #: As the policy writes it; empty if it names none.
    currency: str
    start: date | None
    end: date | None
    stated_today: date | None
    #: Dates whose part we could not tell, as written.
    unplaced: tuple[str, ...]

    def today(self, days_back: int) -> date:
        """A day on which the policy holds, and if possible has held for `days_back` days."""
        if self.stated_today:
            return self.stated_today
        day = self.start + timedelta(days_back) if self.start else _ANY_DAY
        return min(day, self.end or day)


def setting_of(policy: str) -> Setting:
    text = plain_text(policy)
    found: dict[str, list[date]] = {role: [] for role in _ROLES}
    unplaced = []
    for start, end, day in dated(text):
        before, after = text[max(0, start - 40) : start], text[end : end + 4]
        roles = (
            role
            for role, (lead, tail) in _ROLES.items()
            if re.search(rf"(?i)(?<![a-z])(?:{lead})[:：]? ?(?:the )?$", before) or re.match(tail, after)
        )
        if role := next(roles, None):
            found[role].append(day)
        else:
            unplaced.append(text[start:end])
    today = next(iter(found["today"]), None)
    first = max((day for day in found["start"] if day <= (today or day)), default=None)
    last = min((day for day in found["end"] if day >= (first or day)), default=None)
    signs = Counter(sign for figure in figures_of(text) if (sign := currency_of(figure, text)))
    language: Literal["en", "zh"] = "zh" if len(HAN.findall(text)) > len(text.split()) / 2 else "en"
    return Setting(language, max(signs, key=signs.__getitem__, default=""), first, last, today, tuple(unplaced))


def dated(text: str) -> list[tuple[int, int, date]]:
    """Each date that has a year. One that can be read two ways comes twice."""
    days = ((spelled, spelled.in_year(spelled.year)) for spelled in spelled_dates(text) if spelled.year)
    return [(spelled.start, spelled.end, day) for spelled, day in days if day]


def currency_of(figure: Figure, text: str) -> str:
    if figure.kind != "money":
        return ""
    written = text[figure.start : figure.end]
    if own := re.match(r"[A-Z]{1,2}\$", written) or re.search(r"[美欧日港]?元$", written):
        return own[0]
    if not figure.unit:
        return "£" if re.search(r"p$|pence", written) else ""
    return _SIGNS.get(figure.unit, f"{figure.unit} " if figure.unit.isalpha() else figure.unit)
