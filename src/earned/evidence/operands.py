"""Gathers the facts that belong together in one exchange, from which a reply's figure may be worked out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from heapq import nsmallest
from itertools import chain, combinations, groupby, permutations

from earned.caching import lazy
from earned.evidence.arithmetic import Operands, Term, last, ratios, themselves
from earned.evidence.facts import Fact, Source
from earned.evidence.figures import vouches
from earned.evidence.policy import Provision
from earned.evidence.turn import Turn
from earned.language.amounts import Amount
from earned.language.clauses import language_of
from earned.language.dates import clocks, dates
from earned.language.quantities import Figure, converted

_BRIEF = 700
_MOMENTS = ("second", "minute")
_IMPLIED_COUNTS = {"twice": 2, "thirds": 3, "quarters": 4, "yearly": 12}
_DAYS_IN = {"week": 7, "month": 30.4, "year": 365.25}


def values(figures: Iterable[Figure | Fact], kind: str, unit: str = "") -> list[float]:
    """Those of one kind, in one unit. Where none is marked as money, a bare number may be."""
    figures = list(figures)
    held = [one for one in figures if one.kind == kind]
    if kind == "money":
        held = [one for one in figures if one.kind == kind or (one.kind == "number" and (not held or one.value % 1))]
    if kind == "percent":
        return [100 - float(one.value) if one.unit == "paid" else float(one.value) for one in held]
    return [value for one in held if (value := converted(float(one.value), one.unit, unit))]


def _age(source: Source) -> int:
    return -source.index


class Gatherer:
    """`earlier` holds what earlier replies rightly said."""

    def __init__(self, turn: Turn, earlier: list[Figure]) -> None:
        self._turn = turn
        self._earlier = earlier

    def for_amount(self, amount: Amount, backed: list[Amount]) -> Operands:
        kind, unit = amount.figure.kind, amount.figure.unit if amount.figure.kind == "duration" else ""
        nearest = sorted(backed, key=lambda other: abs(other.start - amount.start))[:16]
        said = [other.figure for other in sorted(nearest, key=lambda other: other.start)]
        policy = self._turn.index.brief.policy
        ruled = [*(figure for rule in policy.nearest(amount.label, 3) for figure in rule.figures), *self._ruled][::-1]
        operands = Operands(
            shown=values(said, kind, unit),
            case=last(values([*self._case, *self._earlier[-8:]], kind, unit), 10),
            ruled=last(values(ruled, kind, unit), 6 if kind == "money" else 2),
            counts=[],
            rates=[],
            columns=[column for source in self._recent[::-1] for column in _columns(source, kind, unit)],
        )
        rates = values(said, "percent")[-3:]
        if kind == "money":
            unsaid = last(values([*ruled, *self._case, *self._earlier[-8:]], "percent"), 3)
            spoken = self._turn.reply.says("rates") or self._turn.request.says("rates")
            operands.rates = rates or (unsaid if spoken else values(self._case, "percent")[-1:])
            operands.counts = [count for count in self._counts if count != amount.value]
            operands.tariffs = self._tariffs
            operands.case = last([*operands.case, *self._bare_sums], 10)
        elif kind == "percent":
            operands.given = themselves([100])
            if not (values(self._ruled[:6], "percent") and amount.is_amid("rates_in_words")):
                known = rates or values([*ruled, *self._case], "percent")[-3:]
                rest = ((100 - rate, "100 - {}", (rate,)) for rate in known if amount.is_amid("subtracts"))
                beside = [other.figure for other in backed if other.sentence is amount.sentence]
                beside = beside if len(values(beside, "money")) > 1 else []
                operands.given = chain(operands.given, rest, ratios(values(beside or said, "money")[-4:]))
                operands.compared = self._shares(amount, said)
        else:
            operands.given = elapsed = [] if amount.is_limit else list(self._elapsed(unit))
            operands.case += [value for value, _, _ in elapsed[:3] if unit not in ("hour", "minute")]
        return operands

    @lazy
    def _bare_sums(self) -> list[float]:
        """Users leave the currency out: "my 1100 rent"."""
        bare = (float(figure.value) for figure in self._turn.request.figures if figure.kind == "count")
        sums = [value for value in bare if value > 31 and not 1900 < value < 2100]
        return [value for value in sums if not value % 10 or not self._turn.answered][-2:]

    @lazy
    def _tariffs(self) -> list[tuple[list[float], list[float]]]:
        lines: dict[object, list[Figure | Fact]] = {
            rule: list(rule.figures) for rule in self._rules[:6] if rule.says("by_the_unit")
        }
        for fact in self._case:
            if isinstance(fact.entity, str) and language_of(fact.entity).finds("by_the_unit", fact.entity):
                lines.setdefault(fact.entity, []).append(fact)
        priced = ([one for one in line if one.kind == "money"] for line in lines.values())
        return [
            (values(prices, "money"), values(line, "count"))
            for prices, line in zip(priced, lines.values(), strict=True)
        ]

    @lazy
    def _recent(self) -> list[Source]:
        turn = self._turn
        # A calculator's answer to made-up numbers is no operand.
        results = [
            source for source in turn.index.recent(turn.message, 40) if not source.step or vouches(source, 0, turn)
        ]
        own = [source for source in results if source.origin == "user"][:3]
        return [*sorted({*own, *[one for one in results if one.origin != "user"][:8]}, key=_age), turn.index.record]

    @lazy
    def _case(self) -> list[Fact]:
        """Oldest first."""
        turn = self._turn
        brief = [source for source in self._recent[::-1] if len(source.text) < _BRIEF or source.origin != "result"]
        named = {*turn.reply.targets, *turn.request.targets}
        # In a long result, only the records that the exchange names belong to it.
        picked = [
            fact
            for source in self._recent[::-1]
            if len(source.text) >= _BRIEF and any(name in source.plain for name in named)
            for fact in source.facts
            if isinstance(fact.entity, dict) and any(str(value).lower() in named for value in fact.entity.values())
        ]
        return [*picked[-12:], *(fact for source in brief for fact in source.facts[:60])]

    @lazy
    def _rules(self) -> list[Provision]:
        """The nearest first."""
        turn = self._turn
        policy = turn.index.brief.policy
        nearest = policy.nearest(turn.reply.stems | turn.request.stems | turn.index.brief.record_terms, 12)
        return list(dict.fromkeys([*nearest, *policy.rules])) if len(policy.rules) <= 6 else nearest

    @lazy
    def _ruled(self) -> list[Figure]:
        return [figure for rule in self._rules for figure in rule.figures]

    @lazy
    def _counts(self) -> list[float]:
        turn = self._turn
        listed = [fact for source in self._recent[::-1] for fact in source.facts if fact.entity is None][-2:]
        figures: list[Figure | Fact] = [*listed, *self._case, *turn.request.figures, *turn.reply.figures]
        counted = (one for one in figures if one.kind in ("count", "duration", "number") and one.unit not in _MOMENTS)
        counts = [float(one.value) for one in counted if one.value > 1 and not 1990 < one.value < 2100]
        counts += [count for cue, count in _IMPLIED_COUNTS.items() if turn.reply.says(cue) or turn.request.says(cue)]
        if 12 in counts:
            counts += [count for count in values(self._ruled[:12], "count") if 9 < count < 12]
        return last(counts, 8)

    def _shares(self, amount: Amount, said: list[Figure]) -> Iterator[Term]:
        counts = [
            figure for figure in self._turn.reply.figures if figure.kind != "money" and figure is not amount.figure
        ]
        spoken = [float(figure.value) for figure in nsmallest(8, counts, key=lambda one: abs(one.start - amount.start))]
        numbers = [fact.value for fact in self._case if fact.kind in ("money", "number", "count") and fact.entity]
        yield from chain(ratios(spoken[:4]), ratios(last([*numbers, *values(said, "money")], 5)))
        yield from ratios(spoken) if amount.precision < 1 else ()
        for source in self._recent:
            rows: dict[int, list[float]] = {}
            for fact in source.facts[:60]:
                rows.setdefault(id(fact.entity), []).append(fact.value)
            yield from chain.from_iterable(ratios(row) for row in rows.values() if len(row) <= 3)
            for column, _ in (*_columns(source, "money", ""), *_columns(source, "count", "")):
                whole = sum(column)
                if 1 < len(column) <= 40 and whole:
                    yield from ((100 * part / whole, "{} of {}", (part, whole)) for part in column)
                    yield from ratios([column[0], column[-1]])

    def _elapsed(self, unit: str) -> Iterator[Term]:
        """The time between the dates and the clock times of this case, and from each date to today."""
        turn = self._turn
        today = turn.index.brief.today
        texts = [
            source.text[:3000] for source in (*self._recent[::-1], *(step.call for step in turn.answered[-2:]))
        ] + [turn.reply.text[:3000]]
        days = list(dict.fromkeys(day for text in texts for day in dates(text, today)))
        spans: Iterable[tuple[date, date]] = chain(
            [(today, day) for day in days[-16:] if today], combinations(days[-8:], 2)
        )
        apart = [(abs((a - b).days), (min(a, b), max(a, b))) for a, b in spans]
        for count, ends in apart:
            if unit in _DAYS_IN:
                # "Three months ago" is said of anything from two and a half to just under four.
                yield from (
                    (rounded(count / _DAYS_IN[unit]), "the time from {} to {}", ends) for rounded in (int, round)
                )
            elif (value := converted(count, "day", unit)) is not None:
                yield value, "the days from {} to {}", ends
        if unit in ("hour", "minute"):
            times = [clock.minutes for text in (turn.index.prompt[:400], *texts[-6:]) for clock in clocks(text)][-40:]
            nights = {0, 1, *(count - shift for count, _ in apart[:3] for shift in (0, 1))}
            for place in range(len(times)):
                for start, end in permutations(times[place : place + 3], 2):
                    yield from _between(start, end, nights, unit)
        if unit == "year" and today:
            years = (fact.value for fact in self._case if 1900 < fact.value < 2100)
            yield from ((abs(today.year - year), "{} - {}", (today.year, year)) for year in years)
        if unit == "day":
            yield from themselves(
                fact.value for source in self._recent[:2] for fact in source.facts if fact.entity is None
            )
        # How long a stock lasts at a rate.
        for kind in ("count", "money") if turn.reply.says("by_the_unit") else ():
            spoken = values(turn.reply.figures, kind)[:3]
            yield from ((whole / rate, "{} ÷ {}", (whole, rate)) for whole, rate in permutations(spoken, 2))


def _between(start: int, end: int, nights: set[int], unit: str) -> Iterator[Term]:
    ends = tuple(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in (start, end))
    minutes = (end - start) % 1440
    for days in nights if unit == "hour" else ():
        yield minutes / 60 + 24 * days, "the time from {} to {}", ends
    # As in "2 hours 30 minutes".
    parts = [minutes // 60] if unit == "hour" else [minutes, minutes % 60]
    yield from ((part, "the time from {} to {}", ends) for part in parts)


def _kind_of_record(fact: Fact) -> str:
    fields = fact.entity.values() if isinstance(fact.entity, dict) else ()
    return next((value for value in fields if isinstance(value, str) and not any(map(str.isdecimal, value))), "")


def _columns(source: Source, kind: str, unit: str) -> Iterator[tuple[list[float], list[float]]]:
    counted = (column for column in source.columns.values() if column[0].kind == "count" and column[0].entity)
    weights = (column for column in source.columns.values() if all(0 < fact.value < 1 for fact in column))
    quantities = [fact.value for fact in next(chain(counted, weights), [])]
    for column in source.columns.values():
        if held := values(column, kind, unit):
            yield held, quantities
            # Records of one kind belong together: gift cards, and not certificates.
            kinds = groupby(sorted(column, key=_kind_of_record), _kind_of_record) if 2 < len(column) <= 20 else ()
            yield from ((part, []) for _, facts in kinds if 1 < len(part := values(facts, kind, unit)) < len(held))
    if 1 < len(held := values(source.facts, kind, unit)) <= 5:
        yield held, []
