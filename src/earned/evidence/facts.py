"""The values that the evidence holds, each with its label, its record and its source."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from earned.caching import Memo, lazy
from earned.evidence.bodies import as_table, opened
from earned.language.clauses import figures_of, language_of
from earned.language.dates import Clock, Spelled, clocks, spelled_dates
from earned.language.measures import Unit, unit_at
from earned.language.naming import quantity, terms_of

if TYPE_CHECKING:
    from earned.evidence.steps import Step

#: `call` is what a call was given; `brief` is the prompt's record, a tool's description or the ledger.
Origin = Literal["result", "call", "user", "brief"]

_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_TOKEN = re.compile(r"\d{4}-\d\d-\d\d[T\d:.]*|\d\d?:\d\d(?::\d\d)?|(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)")
_FIELD_VALUE = re.compile(r"""[:=] ?["']?(-?\d{1,12}(?:\.\d+)?)(?=["']?(?:[,})\]\n;|]|\s*$| \w+[:=]))""")
_KEY_BACKWARDS = re.compile(r""" ?["']?([\w ]{0,40}[^\W\d])""")
_MEASURE = re.compile(r"(-?\d{1,12}(?:\.\d+)?)( ?[^\d\s]{1,12})")
_IS_INDEX = re.compile(r"\d{3}|^\d+$")
_HAS_QUANTITY = re.compile(r"[$€£¥₹%]|\d[ -]?[a-zA-Z]{3}|[^\x00-\x7f]|[a-z] \w+ [a-z]|[\s:]\d+(?:\s|$)")
_COUNTED = re.compile(r" (?!and|or|for|to|on|in|from|per|at|is|of)[a-zA-Z]{2}")
_CURRENCY = re.compile(r"""currency\\?["']?: ?\\?["']?([A-Za-z]{3})\b""")
_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})")
_SEPARATORS = str.maketrans("", "", " -_.()#+/\\")
# The record of a value that sits in none.
_ALONE = {"": ""}
_LONGEST_PROSE = 20_000
_DEEPEST = 30


class Fact(NamedTuple):
    value: float
    #: money, duration, percent or count; `number` may be any of them, and `label` is an id or a code.
    kind: str
    unit: str
    #: Its key or column, or the words around it.
    label: str
    #: The record or the line that it sits in.
    entity: Any
    source: Source
    #: In running text, the words that follow it.
    after: str = ""

    @property
    def counted(self) -> frozenset[str]:
        return terms_of(" ".join(re.split(r"[,.;:(\d]", self.after)[0].split()[:2]))

    @property
    def label_stems(self) -> set[str]:
        return {term[:6] for term in terms_of(self.label)}

    @property
    def key_stems(self) -> set[str]:
        """Those of its own key, without the keys above it."""
        return {term[:6] for term in terms_of(self.label.rpartition(" ")[2])}

    @property
    def entity_terms(self) -> frozenset[str]:
        held = self.entity.values() if isinstance(self.entity, dict) else [self.entity]
        return terms_of(" ".join(value[:200] for value in held if isinstance(value, str)))


class Source:
    """A text that the agent could see, known from message `index` on."""

    def __init__(self, text: str, index: int, origin: Origin, name: str, step: Step | None = None) -> None:
        self.text = text
        self.index = index
        self.origin = origin
        self.name = name
        self.step = step

    @lazy
    def plain(self) -> str:
        return fold(self.text)

    @lazy
    def compact(self) -> str:
        """For a search that ignores spaces, dashes and brackets."""
        return compact(self.plain)

    @lazy
    def numbers(self) -> list[float]:
        """Every number in the plain text, whatever we make of it, in order of size."""
        return _NUMBERS[self.text]

    def spells(self, value: float, slack: float = 1e-9) -> bool:
        place = bisect_left(self.numbers, value - slack)
        return place < len(self.numbers) and self.numbers[place] <= value + slack

    @lazy
    def facts(self) -> list[Fact]:
        found: list[Fact] = []
        self._walk(self.text, "", "", "", found, 0)
        return found

    @lazy
    def columns(self) -> dict[str, list[Fact]]:
        """The facts by label, in order. Those in running text are under the empty label."""
        found: dict[str, list[Fact]] = {}
        for fact in self.facts:
            found.setdefault("" if isinstance(fact.entity, str) else fact.label, []).append(fact)
        return found

    @lazy
    def days(self) -> list[Spelled]:
        return spelled_dates(self.text[:_LONGEST_PROSE])

    @lazy
    def clocks(self) -> list[Clock]:
        return clocks(self.text[:_LONGEST_PROSE])

    @lazy
    def units(self) -> set[Unit]:
        """Those that follow a number."""
        return {unit for number in _TOKEN.finditer(self.plain) if (unit := unit_at(self.plain[number.end() :][:20]))}

    @lazy
    def _currency(self) -> str:
        codes = set(_CURRENCY.findall(self.text)) if "urrency" in self.text else set()
        return codes.pop() if len(codes) == 1 else ""

    def _walk(self, value: Any, key: str, above: str, entity: Any, found: list[Fact], depth: int) -> None:
        if isinstance(value, str):
            if _PLAIN_NUMBER.fullmatch(value.strip()):
                value = float(value)
            elif (measure := _MEASURE.fullmatch(value)) and unit_at(measure[2]):
                value = float(measure[1])
            elif depth < _DEEPEST:
                value = opened(value)
            if isinstance(value, str) and "\n" in value:
                value = as_table(value) or value
            if isinstance(value, str) and (not depth or _HAS_QUANTITY.search(value)):
                found += self._in_prose(value[:_LONGEST_PROSE], key)
        if isinstance(value, dict) and depth < _DEEPEST:
            for inner_key, inner in value.items():
                self._walk(inner, str(inner_key), key, value, found, depth + 1)
        elif isinstance(value, list | tuple) and depth < _DEEPEST:
            found.append(Fact(len(value), "count", "", f"{key} #", None, self))
            for inner in value:
                self._walk(inner, key, above, entity or _ALONE, found, depth + 1)
        elif isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e16:
            found += self._of_field(abs(value), key, above, entity or _ALONE)

    def _of_field(self, value: float, key: str, above: str, entity: Any) -> Iterator[Fact]:
        kind, unit, scale = quantity(key)
        if kind == "number" and quantity(above)[0] not in ("number", "label"):
            kind, unit, scale = quantity(above)
        # Keys that are dates or ids make a series of their values.
        label = " ".join(part for part in (above, key) if part and not _IS_INDEX.search(part))
        yield Fact(value / scale, kind, self._currency.upper() if kind == "money" else unit, label, entity, self)
        if kind == "money" and scale == 1 and (self._currency.islower() or (key == "amount" and value >= 1000)):
            # Payment services count in cents, above all those that write the currency in lower case.
            yield Fact(value / 100, "cents", self._currency.upper(), f"{label} cents", entity, self)

    def _in_prose(self, text: str, key: str) -> Iterator[Fact]:
        fields = set()
        for field in _FIELD_VALUE.finditer(text):
            if name := _KEY_BACKWARDS.match(text[max(0, field.start() - 43) : field.start()][::-1]):
                fields.add(field.start(1))
                record = {"line": _line_at(text, field.start())}
                yield from self._of_field(abs(float(field[1])), name[1][::-1], "", record)
        for figure in figures_of(text):
            if figure.start not in fields:
                before = text[max(0, figure.start - 40) : figure.start].rpartition("\n")[2]
                after = text[figure.end : figure.end + 20].partition("\n")[0]
                # A bare number may be a sum of money, unless it is small or counts what follows it.
                counts = figure.value.as_tuple().exponent == 0 and (figure.value <= 12 or _COUNTED.match(after))
                kind = "number" if figure.kind == "count" and not counts else figure.kind
                line = _line_at(text, figure.start)
                yield Fact(float(figure.value), kind, figure.unit, f"{key} {before} {after}", line, self, after)


def _line_at(text: str, position: int) -> str:
    before, after = text[max(0, position - 150) : position], text[position : position + 150]
    return before.rpartition("\n")[2] + after.partition("\n")[0]


def numerals(text: str) -> list[float]:
    """Its numbers in the order written, whatever they are joined to."""
    return [float(number.replace(",", "")) for number in _TOKEN.findall(text) if 0 < len(number) < 30]


def _numbers(text: str) -> list[float]:
    spelled = set(_TOKEN.findall(text)) - {""}
    # "1,250" may be one number or two.
    spelled |= {part for number in spelled if "," in number for part in number.split(",")}
    return sorted({float(number.replace(",", "")) for number in spelled if len(number) < 30})


_NUMBERS = Memo(_numbers, 1_000_000)


def fold(text: str) -> str:
    """In lower case, with JSON's escapes read and accents dropped."""
    if "\\u" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    if text.isascii():
        return text.lower()
    return language_of(text).fold(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower())))


def compact(text: str) -> str:
    return text.translate(_SEPARATORS)
