"""The synthetic record that stands beside a question."""

from __future__ import annotations

import random
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, TypeVar

from earned.bench.outline import Limit, OutlineFile, Situation
from earned.language.clauses import HAN
from earned.language.quantities import plain

T = TypeVar("T")
Record = dict[str, Any]

#: The units that fix a date.
HOURS = {"hours": 1, "days": 24, "weeks": 168}


def money(value: float, currency: str) -> str:
    return f"{plain(value)}{currency}" if HAN.search(currency) else f"{currency}{plain(value)}"


class Records:
    """A record holds only what the outline gives: no event, item, price or country is assumed."""

    def __init__(self, outline: OutlineFile, chance: random.Random) -> None:
        self._outline = outline
        self._shape = outline.record
        self._chance = chance

    # Only `random()` is promised to give the same values in every version of Python.
    def between(self, low: int, high: int) -> int:
        return low + int(self._chance.random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def money(self, value: float) -> str:
        return money(value, self._shape.currency)

    def make(self, situation: Situation | None = None, case: float = 0) -> tuple[Record, str]:
        """The record and its item. For a limit it stands at `case`; otherwise it lies inside every time limit."""
        shape, limit = self._shape, situation if isinstance(situation, Limit) else None
        item = self.pick(list(shape.items)) if shape.items else ""
        parts = self._common(item)
        # A message that gives its own case may be about another matter than the record's event.
        own_event = not limit or (limit.event == shape.event if limit.event else not limit.questions)
        pending = bool(situation and situation.pending)
        if shape.status and own_event and not pending:
            parts["status"] = {"status": shape.status}
        if limit and limit.is_time:
            parts |= self._timing(shape.event if own_event else limit.event, int(case), limit.unit, pending)
        elif own_event and not pending:
            parts |= self._timing(shape.event, self._days_inside(), "days", False)
        if limit and limit.unit == "money":
            parts["price"] = {"amount": self.money(case)}
        elif item:
            parts["price"] = {"price": self.money(shape.items[item])}
        return self._shown(parts, situation, shape.countries), item

    def _common(self, item: str) -> dict[str, Record]:
        noun = self._shape.noun
        return {
            "id": {f"{noun}_id": f"{noun[0].upper()}-{self.between(10000, 99999)}"},
            "items": {"items": [item]} if item else {},
            "notes": {"notes": "none"},
        }

    def _timing(self, event: str, value: int, unit: str, pending: bool) -> dict[str, Record]:
        if not event:
            return {}
        parts: dict[str, Record] = {"days": {f"{unit}_{'until' if pending else 'since'}_{event}": value}}
        day = self._day(value * HOURS[unit] * (1 if pending else -1)) if unit in HOURS else None
        if day and day >= (self._outline.effective or day):
            parts["dates"] = {f"{event}_date": str(day)}
        return parts

    def _day(self, hours_ahead: int) -> date:
        return (datetime.combine(self._outline.today, time(12)) + timedelta(hours=hours_ahead)).date()

    def _days_inside(self) -> int:
        windows = (
            int(limit.value)
            for limit in self._outline.limits
            if limit.unit == "days" and limit.applies in ("up-to", "under") and not limit.pending
        )
        shortest = min(windows, default=21)
        return self.between(min(2, shortest - 1), min(20, shortest - 1))

    def _shown(self, parts: dict[str, Record], situation: Situation | None, countries: Sequence[str]) -> Record:
        shape = self._shape
        if countries:
            parts["country"] = {"country": self.pick(countries)}
        # The figure that a question turns on is shown whatever the fields.
        needed = ["price" if situation.unit == "money" else "days"] if isinstance(situation, Limit) else []
        record = {
            key.replace(" ", "_"): value
            for name in ("id", "status", "items", "price", "dates", "days", "country", "notes")
            if name in (*shape.fields, *needed)
            for key, value in parts.get(name, {}).items()
        }
        record |= {name: self.pick(values) for name, values in shape.extra.items()}
        return record | (situation.record if situation else {})


class ReleasedRecords(Records):
    """Those of `version: 1`. Stored replies are found by their prompts, so not one draw or byte may change."""

    def money(self, value: float) -> str:
        return f"{self._shape.currency}{plain(value)}"

    def make(self, situation: Situation | None = None, case: float = 0) -> tuple[Record, str]:
        shape, limit = self._shape, situation if isinstance(situation, Limit) else None
        if limit and (limit.questions or (limit.is_time and (limit.pending or limit.unit not in ("days", "hours")))):
            return super().make(limit, case)
        priced = bool(limit and limit.unit == "money")
        nearest = sorted(shape.items, key=lambda name: abs(shape.items[name] - case))[:3]
        item = self.pick(nearest if priced else list(shape.items))
        hours = int(case) * HOURS[limit.unit] if limit and not priced else 24 * self._days_inside()
        event = (limit and limit.event) or shape.event
        pending, by_hour = bool(situation and situation.pending), bool(limit and limit.unit == "hours")
        lead = self.between(3, 6) if event == "delivery" else 0 if event == "booking" else self.between(40, 400)
        dates = {"created": str(self._outline.today if pending else self._day(-hours - 24 * lead))}
        since = {f"hours_since_{event}": hours} if by_hour else {f"days_since_{event}": hours // 24}
        parts = self._common(item)
        parts |= {
            "status": {"status": "processing" if pending else "cancelled" if event == "cancellation" else shape.status},
            "price": {"price": self.money(case if priced else shape.items[item])},
            "dates": dates if pending else {**dates, f"{event}_date": str(self._day(-hours))},
            "days": {} if pending else since,
        }
        return self._shown(parts, situation, shape.countries or ("United States",)), item
