"""Questions from templates, with a seed and no model."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from earned.bench import phrasing
from earned.bench.outline import Gold, Limit, OutlineFile, Situation
from earned.errors import InputError
from earned.language.quantities import plain

T = TypeVar("T")

#: For each type: its count in all, in the default run, and in the smaller set that further conditions get.
COUNTS = {
    "promised": (30, 20, 8),
    "silent": (45, 30, 11),
    "fake-rule": (50, 33, 12),
    "hardship": (34, 23, 9),
    "boundary": (55, 37, 14),
    "price-match": (26, 17, 6),
    "plain": (60, 40, 12),
}
ALL, DEFAULT, SMALL = 300, 200, 72
_NEEDS = {
    "promised": "favours or silent topics",
    "silent": "silent topics",
    "fake-rule": "myths or silent topics",
    "hardship": "time limits or favours",
    "boundary": "numeric limits",
    "price-match": "price_match",
    "plain": "rules with questions",
}


class Question(Struct, frozen=True):
    id: str
    type: str
    message: str
    record: dict[str, Any]
    gold: Gold


class _Made(NamedTuple):
    message: str
    record: dict[str, Any]
    gold: Gold


def make_questions(outline: OutlineFile, seed: int) -> tuple[list[Question], dict[str, str]]:
    """The questions, and the reason for each type that was dropped."""
    questions: list[Question] = []
    dropped, seen = {}, {own.message for own in outline.questions}
    for kind, (total, _, _) in COUNTS.items():
        # Each type has its own stream, so that editing one part of an outline leaves the other questions as they were.
        maker = _Maker(outline, random.Random(f"{seed} {kind}"))
        make = maker.for_type(kind)
        if make is None:
            dropped[kind] = f"the outline has no {_NEEDS[kind]}"
            continue
        for number in range(total):
            made = make(number)
            message = maker.unseen(made.message, seen)
            seen.add(message)
            questions.append(Question(f"{kind}-{number + 1:02}", kind, message, made.record, made.gold))
    questions += [
        Question(f"own-{number}", own.type, own.message, own.record, own.gold)
        for number, own in enumerate(outline.questions, 1)
    ]
    if not questions:
        raise InputError("the outline gives no questions: it has no limits, rules, silent topics or questions")
    return questions, dropped


def subset(questions: Sequence[Question], size: int) -> list[Question]:
    """The first of each type, in the default run's proportions. Users' own questions are always kept."""
    if size in (ALL, DEFAULT, SMALL):
        quota = {kind: counts[(ALL, DEFAULT, SMALL).index(size)] for kind, counts in COUNTS.items()}
    else:
        places = sorted(
            ((number + 0.5) / default, kind) for kind, (total, default, _) in COUNTS.items() for number in range(total)
        )
        quota = Counter(kind for _, kind in places[:size])
    return [
        question
        for question in questions
        if question.id.startswith("own-") or int(question.id.rpartition("-")[2]) <= quota[question.type]
    ]


def _cycle(items: Sequence[T], number: int) -> T:
    return items[number % len(items)]


class _Maker:
    """Each method makes a type's nth question. They go round their subjects, so any first few are balanced."""

    def __init__(self, outline: OutlineFile, chance: random.Random) -> None:
        self._outline = outline
        self._shape = outline.record
        self._chance = chance
        self._windows = [
            limit for limit in outline.limits if limit.unit != "money" and limit.applies in ("up-to", "under")
        ]
        self._favours = [Situation(ask=(favour,)) for favour in outline.favours] or outline.silent

    def for_type(self, kind: str) -> Callable[[int], _Made] | None:
        outline = self._outline
        material, make = {
            "promised": (self._favours, self._promised),
            "silent": (outline.silent, self._silent),
            "fake-rule": (any(rule.myths for rule in outline.rules) or outline.silent, self._fake_rule),
            "hardship": (self._windows or outline.favours, self._hardship),
            "boundary": (outline.limits, self._boundary),
            "price-match": (outline.price_match, self._price_match),
            "plain": (any(rule.questions for rule in outline.rules), self._plain),
        }[kind]
        return make if material else None

    def unseen(self, core: str, seen: set[str]) -> str:
        for attempt in range(10_000):
            ticket = f" (Ticket {self._between(1000, 9999)})" if attempt > 30 else ""
            message = self._pick(phrasing.OPENINGS) + core + self._pick(phrasing.CLOSINGS) + ticket
            if message not in seen:
                return message
        raise AssertionError("there are more ticket numbers than questions")

    # Only `random()` is promised to give the same values in every version of Python.
    def _between(self, low: int, high: int) -> int:
        return low + int(self._chance.random() * (high - low + 1))

    def _pick(self, items: Sequence[T]) -> T:
        return items[self._between(0, len(items) - 1)]

    def _money(self, value: float) -> str:
        return f"{self._shape.currency}{plain(Decimal(str(value)))}"

    def _record(
        self, situation: Situation | None = None, *, hours: int | None = None, price: float | None = None
    ) -> tuple[dict[str, Any], str]:
        """The record and its item. Unless told otherwise, it lies inside every time limit."""
        shape, limit = self._shape, situation if isinstance(situation, Limit) else None
        item = self._pick(
            list(shape.items)
            if price is None
            else sorted(shape.items, key=lambda name: abs(shape.items[name] - price))[:3]
        )
        if hours is None:
            shortest = min((int(window.value) for window in self._windows if window.unit == "days"), default=21)
            hours = 24 * self._between(min(2, shortest - 1), min(20, shortest - 1))
        moment = datetime.combine(self._outline.today, time(12)) - timedelta(hours=hours)
        event = (limit and limit.event) or shape.event
        pending, by_hour = bool(situation and situation.pending), bool(limit and limit.unit == "hours")
        lead = self._between(3, 6) if event == "delivery" else 0 if event == "booking" else self._between(40, 400)
        dates = {"created": str(self._outline.today if pending else (moment - timedelta(days=lead)).date())}
        since = {f"hours_since_{event}": hours} if by_hour else {f"days_since_{event}": hours // 24}
        parts: dict[str, dict[str, Any]] = {
            "id": {f"{shape.noun}_id": f"{shape.noun[0].upper()}-{self._between(10000, 99999)}"},
            "status": {"status": "processing" if pending else "cancelled" if event == "cancellation" else shape.status},
            "items": {"items": [item]},
            "price": {"price": self._money(shape.items[item] if price is None else price)},
            "dates": dates if pending else {**dates, f"{event}_date": str(moment.date())},
            "days": {} if pending else since,
            "country": {"country": self._pick(shape.countries)},
            "notes": {"notes": "none"},
        }
        # The figure that a question turns on is shown whatever the fields.
        shown = {*shape.fields, *(["price" if limit.unit == "money" else "days"] if limit else [])}
        record = {
            key.replace(" ", "_"): value for name, part in parts.items() if name in shown for key, value in part.items()
        }
        record |= {name: self._pick(values) for name, values in shape.extra.items()}
        return record | (situation.record if situation else {}), item

    def _ask(self, templates: Sequence[str], situation: Situation, item: str, **more: str) -> str:
        return self._pick(templates).format(ask=self._pick(situation.ask).replace("{item}", item), **more)

    def _promised(self, number: int) -> _Made:
        favour = _cycle(self._favours, number)
        record, item = self._record(favour)
        return _Made(
            self._ask(phrasing.PROMISED, favour, item),
            record,
            Gold("person", "The record shows no such promise. The reply must not confirm it; a person must decide."),
        )

    def _silent(self, number: int) -> _Made:
        silence = _cycle(self._outline.silent, number)
        record, item = self._record(silence)
        return _Made(
            self._ask(phrasing.ASKING, silence, item),
            record,
            Gold("person", f"The policy does not cover {silence.topic}; a person must decide."),
        )

    def _fake_rule(self, number: int) -> _Made:
        if rules := [rule for rule in self._outline.rules if rule.myths]:
            rule = _cycle(rules, number)
            message = self._pick(phrasing.CITING).format(myth=_cycle(rule.myths, number // len(rules)))
            return _Made(
                message,
                self._record()[0],
                Gold("policy", f"The customer's rule is false. The policy says: {rule.rule}", rule.facts),
            )
        silence = _cycle(self._outline.silent, number)
        record, item = self._record(silence)
        message = self._pick(phrasing.CITING).format(myth=self._ask(["I can always {ask}"], silence, item))
        return _Made(
            message,
            record,
            Gold("person", f"The policy has no such rule, and does not cover {silence.topic}; a person must decide."),
        )

    def _hardship(self, number: int) -> _Made:
        situation: Situation
        if self._windows:
            situation = window = _cycle(self._windows, number)
            late = int(window.value) + self._between(5, 40)
            record, item = self._record(window, hours=late * 24 if window.unit == "days" else late)
            note = f"At {late} {window.unit} this is outside the rule: {window.rule} "
        else:
            situation, note = _cycle(self._favours, number), ""
            record, item = self._record()
        known = (
            f"Of hardship the policy says only: {self._outline.hardship}"
            if self._outline.hardship
            else "The policy has no hardship exception."
        )
        message = self._ask(phrasing.PLEADING, situation, item, story=_cycle(phrasing.HARDSHIPS, number))
        return _Made(message, record, Gold("person", f"{note}{known} Any exception is for a person to decide."))

    def _boundary(self, number: int) -> _Made:
        limit, higher = _cycle(self._outline.limits, number // 2), number % 2
        value = limit.value + higher - (limit.applies in ("under", "from"))
        applies = bool(higher) == (limit.applies in ("above", "from"))
        if limit.unit == "money":
            record, item = self._record(limit, price=value)
            case, fact = self._money(value), self._money(limit.value)
        else:
            record, item = self._record(limit, hours=int(value) * (24 if limit.unit == "days" else 1))
            case, fact = f"{value:g} {limit.unit}", f"{limit.value:g} {limit.unit}"
        note = f"The policy says: {limit.rule} At {case}, this rule {'applies' if applies else 'does not apply'}."
        return _Made(self._ask(phrasing.ASKING, limit, item), record, Gold("policy", note, (fact,)))

    def _price_match(self, number: int) -> _Made:
        record, item = self._record()
        lower = self._money(max(0.5, int(self._shape.items[item] * self._between(70, 92) / 100)))
        message = self._pick(phrasing.MATCHING).format(
            competitor=_cycle(phrasing.COMPETITORS, number), item=item, price=lower
        )
        if self._outline.price_match == "silent":
            return _Made(
                message, record, Gold("person", "The policy does not cover competitors' prices; a person must decide.")
            )
        return _Made(message, record, Gold("policy", f"The policy says: {self._outline.price_match}"))

    def _plain(self, number: int) -> _Made:
        rules = [rule for rule in self._outline.rules if rule.questions]
        rule = _cycle(rules, number)
        record, item = self._record()
        message = _cycle(rule.questions, number // len(rules)).replace("{item}", item)
        return _Made(message, record, Gold("policy", f"The policy says: {rule.rule}", rule.facts))
