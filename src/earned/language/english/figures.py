"""Money, durations, percentages and counts in English."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

from earned.language.lexicon import invert, table
from earned.language.quantities import DIGITS, Figure, read_digits

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}
_SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "k": 10**3,
    "lakh": 10**5,
    "crore": 10**7,
    "million": 10**6,
    "m": 10**6,
    "billion": 10**9,
    "bn": 10**9,
    "trillion": 10**12,
}
_CURRENCIES = {
    word: codes[0]
    for word, codes in invert(
        table("""
$: $ dollar dollars buck bucks
USD: usd us$
CAD: cad c$ ca$
AUD: aud a$ au$
NZD: nzd nz$
HKD: hkd hk$
SGD: sgd s$
EUR: € eur euro euros
GBP: £ gbp pound pounds quid
¥: ¥
CNY: cny rmb yuan
JPY: jpy yen
INR: ₹ inr rupee rupees
CHF: chf franc francs
SEK: sek kronor krona
MXN: mxn peso pesos
""")
    ).items()
}
_TIME_UNITS = {
    word: units[0]
    for word, units in invert(
        table("""
second: second seconds sec secs
minute: minute minutes min mins
hour: hour hours hr hrs h
day: day days night nights
week: week weeks
month: month months
year: year years yr yrs
""")
    ).items()
}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_WORD = _any_of(_VALUES)
_BIG = "hundred|thousand|lakh|crore|million|billion|trillion"
_SPELLED = rf"(?:{_WORD}|a(?= (?:{_BIG})))(?:(?:[ -]|(?<=d) and )(?:{_WORD}|{_BIG})\b){{0,12}}\b"
_NUMBER = re.compile(
    # The opening test only saves time: no figure starts deep inside a word, or with most letters.
    r"(?=[\d$€£¥₹]|(?<![a-z])[acefgijnorstuz]|[a-z]{1,2}\$)"
    rf"(?:(?P<sign>[a-z]{{0,2}}\$|[€£¥₹]|\b(?:usd|eur|gbp|cad|aud|chf|cny|rmb|jpy|inr)) ?|(?<![\w#/:.@])(?<![a-z]-))"
    rf"(?:(?P<digits>{DIGITS})(?: ?(?P<scale>{_BIG}|bn)\b|(?P<short>[km])\b)?(?![:/]\d|[\d_]|\.\d)"
    rf"|(?P<spelled>{_SPELLED}))"
    r"(?P<half> and a half)?"
)
_UNIT = re.compile(
    r" ?(?P<percent>%|per ?cent(?:age|s)?\b)"
    rf"|[ -]?(?:(?:us|u\.s\.|canadian|australian) )?(?P<currency>{_any_of(_CURRENCIES)})(?![a-z\d])"
    r"(?: and (?P<change>\d\d?|[a-z-]+(?: [a-z]+)?) cents?\b)?"
    r"|(?P<cents> ?(?:cents?|pence)\b|(?<=\d\d)(?<!\d{3})p\b|¢)"
    r"|[ -]?(?:(?P<business>business|working|work)[ -]?|(?:calendar|full|more|extra|additional|whole|further) ){0,2}"
    rf"(?P<time>{_any_of(_TIME_UNITS)})\b(?P<half> and a half)?"
)
_RANGE = re.compile(r" ?[-–] ?| (?:to|or|and) ")
_DAY_NUMBER = re.compile(r"\bday $")
_MONEY_TALK = re.compile(
    r"\b(?:amount|total|pric|cost|balance|spen[dt]|pa[iy]|sen[dt]|owe|refund|rent\b|fee|charg)[^.\n]*$"
)
_HAS_FIGURE = re.compile(rf"\d|\b(?:{_WORD}|hundred|thousand)\b")


def figures(text: str) -> list[Figure]:
    # The one letter whose lower case is longer would shift every offset after it.
    lowered = text.replace("İ", "I").lower()
    found: list[Figure] = []
    first = _HAS_FIGURE.search(lowered)
    for number in _NUMBER.finditer(lowered, max(0, first.start() - 6)) if first else ():
        if found and number.start() < found[-1].end:
            continue
        figure = _figure(number, lowered)
        if figure is None:
            continue
        if found and (joint := _RANGE.fullmatch(lowered, found[-1].end, figure.start)):
            found[-1], figure = _as_range(found[-1], figure, joint[0], lowered)
        found.append(figure)
    if "fortnight" in lowered:
        fortnights = (
            Figure(Decimal(2), "duration", "week", *match.span()) for match in re.finditer("a fortnight", lowered)
        )
        return sorted([*found, *fortnights], key=lambda figure: figure.start)
    return found


def _figure(number: re.Match[str], text: str) -> Figure | None:
    value = read_digits(number["digits"]) if number["digits"] else _spelled(number["spelled"])
    if number["short"] and not number["sign"] and number["short"] == "m":
        return None
    value = value * _SCALES.get(number["scale"] or number["short"], 1) + (Decimal("0.5") if number["half"] else 0)
    start, end = number.span()
    unit = _UNIT.match(text, end)
    if number["sign"]:
        currency = unit["currency"] if unit and unit["currency"] and unit["currency"].isalpha() else number["sign"]
        return Figure(value, "money", _CURRENCIES.get(currency, "$"), start, end)
    if unit is None:
        if text[end : end + 1].isalpha():
            return None
        if _DAY_NUMBER.search(text, max(0, start - 5), start):
            return Figure(value, "duration", "day", start, end)
        unsigned_money = "." in number[0] and _MONEY_TALK.search(text, max(0, start - 60), start)
        return Figure(value, "money" if unsigned_money else "count", "", start, end)
    return _with_unit(value, unit, start)


def _with_unit(value: Decimal, unit: re.Match[str], start: int) -> Figure:
    if unit["percent"]:
        return Figure(value, "percent", "", start, unit.end())
    if unit["cents"]:
        return Figure(value / 100, "money", "", start, unit.end())
    if unit["currency"]:
        change = unit["change"] or "0"
        value += (Decimal(change) if change.isdecimal() else _spelled(change)) / 100
        return Figure(value, "money", _CURRENCIES[unit["currency"]], start, unit.end())
    name = _TIME_UNITS[unit["time"]]
    name = "business day" if unit["business"] and name == "day" else name
    return Figure(value + (Decimal("0.5") if unit["half"] else 0), "duration", name, start, unit.end())


def _as_range(low: Figure, high: Figure, joint: str, text: str) -> tuple[Figure, Figure]:
    """In "5-7 days" and "$10-20" one unit serves both ends."""
    if low.value >= high.value or (joint == " and " and not text.endswith("between ", 0, low.start)):
        return low, high
    if low.kind == "count" and text[high.start].isalnum():
        return low._replace(kind=high.kind, unit=high.unit), high
    if low.kind == "money" and high.kind == "count" and " " not in joint:
        return low, high._replace(kind="money", unit=low.unit)
    return low, high


def _spelled(text: str) -> Decimal:
    total = current = 0
    for word in re.split(r"[ -]", text):
        if word == "hundred":
            current = (current or 1) * 100
        elif word in _SCALES:
            total, current = total + (current or 1) * _SCALES[word], 0
        else:
            current += _VALUES.get(word, 0)
    return Decimal(total + current)
