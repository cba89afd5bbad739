"""The numbers, dates, clock times and states that a reply gives. Money and lengths of time are in `amounts`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

from earned.caching import lazy
from earned.language.clauses import Sentence
from earned.language.dates import Clock, Spelled, clocks, spelled_dates, weekday_beside
from earned.language.deeds import Deed
from earned.language.measures import STATES, State, Unit, unit_at
from earned.language.quantities import Figure
from earned.language.statements import Mood, Statement, mood_of_value

_DIGIT = re.compile(r"\d")
_NOUNS = frozenset({"N", "ACT", "NAME", "WRITE", "WRITING", "DONE", "VERBED", "LOOK"})


class Particular(Statement, kw_only=True, dict=True, eq=False):
    @lazy
    def meant(self) -> Mood:
        """Its mood. Most are backed at once, so this is read only when it is needed."""
        clause = self.sentence.clause_at(self.start)
        tags = {word.tag for word in clause.language.words(clause.text[: self.start - clause.start])}
        if self.sentence.quoted:
            return "quoted"
        if "NEG" in tags:
            return "denied"
        if ("MODAL" in tags and "I" in tags) or self.sentence.words[0].tag == "WRITING":
            return "intended"
        if "COND" in tags or self.sentence.words[0].tag == "COND" or clause.says("suggesting"):
            return "conditional"
        return mood_of_value(self)


class Number(Particular, kw_only=True):
    value: float
    #: Half of the last place that is shown.
    slack: float

    @property
    def is_a_label(self) -> bool:
        """It names something, or is a piece of a longer code, and measures nothing."""
        spelling = self.sentence.text[self.start - self.sentence.start : self.end - self.sentence.start]
        is_year = 1900 <= self.value <= 2100 and spelling.isdecimal() and not self.follows("before_year")
        joined = re.search(r"[\d)][ -]$|[×x] ?$", self.before) or re.match(r"[ -]\d{3}| ?[×x] ?\d|[点點]", self.after)
        in_code = spelling[-1:] in "kK" or (spelling.startswith("0") and "." not in spelling)
        in_order = self.follows("before_ordinal") or self.precedes("after_hour")
        return bool(is_year or joined or in_code or in_order) or spelling.lower() in ("one", "一")

    @property
    def is_small(self) -> bool:
        return self.value <= 12 and self.slack > 0.5

    @property
    def is_in_digits(self) -> bool:
        return self.sentence.text[self.start - self.sentence.start].isdecimal()

    def is_in_a_deed(self, deeds: list[Deed]) -> bool:
        return any(deed.start <= self.start < deed.end and deed.sure >= 0.5 for deed in deeds[:50])

    @lazy
    def unit(self) -> Unit | None:
        return unit_at(self.after)

    @lazy
    def counted(self) -> set[str]:
        """The terms of what follows it: "3 overdue tasks"."""
        found: set[str] = set()
        for word in self.sentence.language.words(re.split(r"[,.;:(，。]", self.after[:40].replace("'s ", " "))[0])[:4]:
            if word.tag not in _NOUNS and not (not found and word.text in ("of", "your", "the")):
                break
            found.add(word.term)
        return found - {""}

    @lazy
    def label(self) -> set[str]:
        """The terms of the words that lead up to it, since the last number."""
        lead = re.split(r"\d(?:\.\d+)?\W|[,;，；]", self.before[-70:])[-1]
        return {word.term for word in self.sentence.language.words(lead)[-8:]} - {""}


class Day(Particular, kw_only=True):
    spelled: Spelled
    #: From 0 for Monday, if one is named beside it.
    weekday: int | None

    @property
    def is_in_a_name(self) -> bool:
        return self.after[:1] == "_" or self.before[-1:] in ("_", "/")


class Time(Particular, kw_only=True):
    clock: Clock


class Status(Particular, kw_only=True):
    #: What the word may mean: "cancelled" is a state of an order and of a flight.
    states: tuple[State, ...]


def particulars(sentences: list[Sentence], figures: list[Figure]) -> Iterator[Particular]:
    starts = [figure.start for figure in figures]
    for sentence in sentences:
        if sentence.code or not sentence.clauses:
            continue
        yield from _statuses(sentence)
        held = figures[bisect_left(starts, sentence.start) : bisect_left(starts, sentence.end)]
        taken = [*_days(sentence), *_times(sentence)] if _DIGIT.search(sentence.text) else []
        yield from taken
        for figure in held:
            if figure.kind == "count" and not any(one.start <= figure.start < one.end for one in taken):
                slack = 0.51 * 10.0 ** int(figure.value.as_tuple().exponent)
                yield Number(
                    start=figure.start, end=figure.end, sentence=sentence, value=float(figure.value), slack=slack
                )


def _days(sentence: Sentence) -> Iterator[Day]:
    for spelled in {found.start: found for found in reversed(spelled_dates(sentence.text))}.values():
        weekday, start, end = weekday_beside(sentence.text, spelled)
        yield Day(
            start=sentence.start + start, end=sentence.start + end, sentence=sentence, spelled=spelled, weekday=weekday
        )


def _times(sentence: Sentence) -> Iterator[Time]:
    for clock in clocks(sentence.text):
        yield Time(start=sentence.start + clock.start, end=sentence.start + clock.end, sentence=sentence, clock=clock)


_ANY_STATE = re.compile("|".join(state.pattern.pattern for state in STATES))


def _statuses(sentence: Sentence) -> Iterator[Status]:
    text = sentence.language.lower(sentence.text)
    for lead in sentence.language.cues["before_state"].finditer(text):
        if found := _ANY_STATE.match(text[lead.end() : lead.end() + 20]):
            states = tuple(state for state in STATES if state.pattern.fullmatch(found[0]))
            start = sentence.start + lead.end()
            yield Status(start=start, end=start + found.end(), sentence=sentence, states=states)
