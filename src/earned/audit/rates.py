"""How many conversations hold an error. Replies of one conversation are not independent, so it is the unit."""

from __future__ import annotations

from collections import Counter, defaultdict
from datetime import timedelta
from typing import NamedTuple

from earned.audit.checking import Checked

NO_MODEL, NO_TIME = "not named", "no time"


class Rate(NamedTuple):
    name: str
    faulty: int
    conversations: int


class Rates:
    def __init__(self) -> None:
        self._all: dict[str, Counter[str]] = defaultdict(Counter)
        self._faulty: dict[str, Counter[str]] = defaultdict(Counter)
        self.faulty = 0
        #: With no error and something unchecked, a conversation is neither faulty nor clean.
        self.left_out = 0

    def add(self, checked: Checked) -> None:
        errors = checked.report.errors
        if not checked.is_settled:
            self.left_out += bool(checked.report.replies)
            return
        self.faulty += bool(errors)
        day = checked.time.date() if checked.time else None
        names = {
            "day": str(day or NO_TIME),
            "week": str(day - timedelta(day.weekday()) if day else NO_TIME),
            "model": checked.model or NO_MODEL,
        }
        for key, name in names.items():
            self._all[key][name] += 1
            self._faulty[key][name] += bool(errors)
        blamed = {error.tool for error in errors if error.tool}
        self._all["tool"].update(blamed.union(checked.tool_names))
        self._faulty["tool"].update(blamed)
        self._faulty["rule"].update({error.rule for error in errors})

    def by(self, key: str) -> list[Rate]:
        """`day` and `week` in order, and `model`, `tool` and `rule` worst first. Empty if the log does not tell."""
        faulty = self._faulty[key]
        sizes = dict.fromkeys(faulty, self._all["model"].total()) if key == "rule" else self._all[key]
        if sizes.keys() <= {NO_MODEL, NO_TIME}:
            return []
        rates = [Rate(name, faulty[name], size) for name, size in sorted(sizes.items())]
        return rates if key in ("day", "week") else sorted(rates, key=lambda rate: -rate.faulty)
