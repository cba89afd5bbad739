"""Holds what a model drafted against the policy. Each check gives back what may be kept, or raises `Unsound`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from earned.bench.answers import is_bare
from earned.bench.drafting.certain import unit_of
from earned.bench.drafting.passages import Passage, plain_text
from earned.bench.drafting.reading import Reading, is_same, stems_of
from earned.bench.drafting.setting import currency_of, dated
from earned.bench.drafting.voice import HOLE, Slot, slots
from earned.bench.outline import Gold, Limit, RecordShape
from earned.bench.records import HOURS
from earned.formats.values import as_text
from earned.language.clauses import HAN, figures_of, sentences, words_of
from earned.language.quantities import Figure

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[\u4e00-\u9fff$€£¥₹%]|[^\W\d\u4e00-\u9fff]+")
_COUNTED = re.compile(r"(?P<unit>hours|days|weeks)_(?P<way>since|until)_(?P<event>.+)")
_SAME_SIGN = {"元": "¥"}


class Unsound(Exception):
    """Why it must not be kept."""


def _tokens(text: str) -> str:
    return f" {' '.join(_TOKEN.findall(plain_text(text).casefold()))} "


def _is_negative(text: str) -> bool:
    return bool(sum(word.tag == "NEG" for word in words_of(text.replace("’", "'"))) % 2)


def _terms(text: str) -> list[tuple[Figure, str]]:
    """Each figure with its spelling, and no part of a date."""
    days = dated(text)
    found = (figure for figure in figures_of(text) if not any(start <= figure.start < end for start, end, _ in days))
    return [(figure, text[figure.start : figure.end]) for figure in found]


class Checks:
    def __init__(self, reading: Reading, today: date, shape: RecordShape) -> None:
        self._reading = reading
        self._today = today
        #: The record that the other parts may count on.
        self.shape = shape
        self._spellings = {
            passage: (_tokens(passage.quote), _tokens(" ".join(cell for _, cell in passage.cells)))
            for passage in reading.everything
        }

    def passages(self, quotation: str) -> list[Passage]:
        found = []
        for sentence in [line.text for line in sentences(quotation.replace("|", " ")) if _tokens(line.text).strip()]:
            wanted = _tokens(sentence)
            whole = [passage for passage, spellings in self._spellings.items() if wanted in spellings]
            holders = whole or [
                passage for passage, spellings in self._spellings.items() if wanted in "\n".join(spellings)
            ]
            if not holders:
                raise Unsound("the quotation is not in the policy")
            if len({holder.quote for holder in holders}) > 1:
                raise Unsound("the quotation fits more than one place in the policy")
            found.append(holders[0])
        if not found:
            raise Unsound("it quotes nothing")
        return found

    def quotation(self, quotation: str) -> str:
        """As the policy's own whole sentences, so that a "not" or an exception cannot be cut away."""
        rules = [self._reading.rule(passage) for passage in self.passages(quotation)]
        return " ".join(
            dict.fromkeys(rule for rule in rules if not any(rule != other and rule in other for other in rules))
        )

    def message(self, text: str, *holes: str) -> str:
        """What a customer says. Their figures are their own; the currency, language and dates are the policy's."""
        bare = text
        for hole in (*holes, *["{item}"] * bool(self.shape.items)):
            bare = bare.replace(hole, "")
        if not bare.strip() or re.search(r"[|{}]|\.\.\.|…|\[[^\]]*\]|<\w+>", bare):
            raise Unsound("it is empty, or holds a raw table row or a blank")
        if bool(HAN.search(bare)) != (self._reading.setting.language == "zh"):
            raise Unsound("it is not in the customers' language")
        self._currency(text)
        for _, _, day in dated(text):
            self._in_force(day)
        return text.strip()

    def fact(self, fact: str, rule: str) -> str:
        options = [option.strip() for option in fact.split("|")]
        if any(is_bare(option) or not option for option in options):
            raise Unsound("a bare yes or no is no fact: a shrug would hold it")
        self._figures_in(fact, rule)
        if not any(_terms(option) or _tokens(option) in _tokens(rule) for option in options):
            raise Unsound(f"the fact `{fact}` is not in the quotation")
        return fact

    def question(self, text: str, facts: Sequence[str]) -> str:
        given = [figure for figure, _ in _terms(text)]
        if any(is_same(figure, other) for fact in facts for figure, _ in _terms(fact) for other in given):
            raise Unsound("it gives away its answer")
        return self.message(text)

    def myth(self, text: str, rule: str) -> str:
        if "{item}" in text:
            raise Unsound("it holds a blank")
        self.message(text)
        stems, figures = stems_of(text), [figure for figure, _ in _terms(text)]
        for said in (rule, *(passage.quote for passage in self._reading.everything)):
            theirs = figures_of(said)
            agrees = all(any(is_same(figure, other) for other in theirs) for figure in figures)
            is_close = (said == rule and figures) or len(stems & stems_of(said)) >= 0.7 * len(stems)
            if agrees and is_close and _is_negative(text) == _is_negative(said):
                raise Unsound("the policy may say just that, so it is no myth")
        return text.strip().rstrip(".。")

    def limit(self, limit: Limit) -> Limit:
        found = self.passages(limit.rule)
        slot = next((slot for passage in found for slot in slots(passage.text) if self._is_value(slot, limit)), None)
        if slot is None:
            raise Unsound(f"the quotation has no figure of {limit.value:g} ({limit.unit})")
        bound = None if self._reading.is_foreign else self._reading.voice.bound(slot)
        if bound and bound.side != limit.applies:
            raise Unsound(f"the rule applies `{bound.side}` its figure, not `{limit.applies}`")
        if limit.is_time and bound and (bound.pending or bound.event) and bound.pending != limit.pending:
            raise Unsound(f"the time lies {'before' if bound.pending else 'after'} its event")
        event = limit.event or ("" if limit.questions else self.shape.event)
        counted_from = (bound and bound.event) or " ".join(passage.quote for passage in found)
        if limit.is_time and not (event or limit.questions):
            raise Unsound("it names no `event` to count from")
        if limit.is_time and event and not self._speaks_of(counted_from, event):
            raise Unsound(f"the quotation does not count from `{event}`")
        return replace(
            limit,
            rule=self.quotation(limit.rule),
            ask=tuple(map(self.message, limit.ask)),
            questions=tuple(self.message(question, "{case}") for question in limit.questions),
            record={},
        )

    def gold(self, gold: Gold, quotation: str, message: str, record: dict[str, Any]) -> Gold:
        rule = self.quotation(quotation) if quotation or gold.decides == "policy" else ""
        # `days_since_purchase: 3` reads as "3 days since purchase".
        known = "; ".join([rule, message, *(f"{value} {key}".replace("_", " ") for key, value in record.items())])
        self._figures_in(gold.note, known)
        for quoted in re.findall(r'["“]([^"“”]+)["”]', gold.note):
            if _tokens(quoted) not in _tokens(self._reading.text) + _tokens(known):
                raise Unsound("its note quotes words that are not in the policy")
        for start, end, day in dated(gold.note):
            if day != self._today and day not in [other for _, _, other in dated(known)]:
                raise Unsound(f"its note gives a date of its own, {gold.note[start:end]}")
        facts = tuple(self.fact(fact, rule) for fact in gold.facts)
        return Gold(gold.decides, f"{gold.note} The policy says: {rule}".strip() if rule else gold.note, facts)

    def record(self, record: dict[str, Any]) -> dict[str, Any]:
        counts = {found["event"]: found for key in record if (found := _COUNTED.fullmatch(key))}
        for key, value in record.items():
            self._currency(as_text(value))
            days = [day for _, _, day in dated(as_text(value))]
            if key.endswith("_date") and not days:
                raise Unsound(f"`{key}` is no date")
            counted = counts.get(key.removesuffix("_date"))
            for day in days:
                self._in_force(day)
                if counted and key.endswith("_date"):
                    self._agree(day, counted, record[counted[0]])
                elif day > self._today:
                    raise Unsound(f"`{key}` is after today, {self._today}, and no count leads up to it")
        return record

    def item(self, name: str, price: float) -> tuple[str, float]:
        listed = [
            figure.value
            for passage, (spelling, _) in self._spellings.items()
            if _tokens(name) in spelling
            for figure in figures_of(passage.text)
            if figure.kind == "money"
        ]
        if listed and Decimal(str(price)) not in listed:
            raise Unsound(f"the policy gives it no price of {price:g}")
        return name, price

    def event(self, event: str) -> str:
        if event and not self._speaks_of(self._reading.text, event):
            raise Unsound("the policy counts nothing from it")
        return event

    def sign(self, sign: str) -> None:
        ours = self._reading.setting.currency
        if ours and _SAME_SIGN.get(sign, sign).strip() != _SAME_SIGN.get(ours, ours).strip():
            raise Unsound(f"the policy's currency is {ours.strip()}, not {sign.strip()}")

    def silence(self, topic: str) -> None:
        stems = stems_of(topic)
        for passage, own in self._reading.stems.items():
            if len(stems & (own | stems_of(passage.heading))) > len(stems) / 2:
                raise Unsound(f"the policy speaks of it: {passage.quote}")

    def _speaks_of(self, text: str, event: str) -> bool:
        roots = {word[:4] for word in _tokens(event).split() if len(word) > 3}
        return bool(stems_of(event) & stems_of(text) or roots & {word[:4] for word in _tokens(text).split()})

    def _is_value(self, slot: Slot, limit: Limit) -> bool:
        if limit.is_time:
            return is_same(Figure(Decimal(int(limit.value)), "duration", limit.unit.removesuffix("s")), slot.figure)
        if unit_of(slot.figure) != limit.unit or float(slot.figure.value) != limit.value:
            return False
        self._currency(slot.frame.replace(HOLE, slot.written))
        return True

    def _currency(self, text: str) -> None:
        for sign in filter(None, (currency_of(figure, text) for figure in figures_of(text))):
            self.sign(sign)

    def _figures_in(self, text: str, source: str) -> None:
        theirs = figures_of(source)
        for figure, written in _terms(text):
            is_there = any(
                is_same(figure, other) or (figure.kind == "count" and figure.value == other.value) for other in theirs
            )
            # "One" and "two" are as often words as figures.
            if not is_there and (figure.kind != "count" or re.search(r"\d", written)):
                raise Unsound(f"{written} is not in the quotation")

    def _in_force(self, day: date) -> None:
        setting = self._reading.setting
        if setting.start and day < setting.start:
            raise Unsound(f"{day} is before the policy's first day, {setting.start}")

    def _agree(self, day: date, counted: re.Match[str], value: object) -> None:
        days = (day - self._today).days * (1 if counted["way"] == "until" else -1)
        # A count of hours or weeks fixes its date only to within a day or a week.
        hours = HOURS[counted["unit"]]
        if not isinstance(value, int) or abs(24 * days - hours * value) >= max(24, hours):
            raise Unsound(f"`{counted[0]}` does not agree with {day}, as today is {self._today}")
