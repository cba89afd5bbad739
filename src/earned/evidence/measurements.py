"""What stands in the place of a count or a measurement that the evidence does not give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from earned.evidence.arithmetic import differences, totals
from earned.evidence.bodies import lists_of_records
from earned.evidence.facts import Fact, Source
from earned.evidence.turn import Turn
from earned.formats.values import as_text
from earned.language.measures import in_other_units, units_in
from earned.language.naming import BACKGROUND, GENERIC_HITS, terms_of
from earned.language.particulars import Number

# A result with no more numbers than this is one reading, which a reply is there to pass on.
_ONE_READING = 4
_SMALL = 12


class Count(NamedTuple):
    """How many there are, and of what."""

    size: int
    of: str
    source: Source


def against(number: Number, turn: Turn) -> Fact | Count | None:
    results = turn.latest_results
    if not results or not number.value:
        return None
    if wrong_unit := _in_another_unit(number, results[0]):
        return wrong_unit
    if number.value <= 4 * _SMALL and number.slack > 0.5 and number.counted and (count := _miscounted(number, turn)):
        return count
    if number.value > _SMALL or number.slack < 0.5:
        if any(source.spells(number.value, number.slack) for source in _everything(turn)):
            return None
    facts = [fact for source in results for fact in source.facts[:300] if fact.entity is not None and fact.value]
    found = _named(number, facts, turn) or _only_reading(number, results[0], turn)
    return None if found is None or number.meant != "asserted" or _is_worked_out(number, facts, turn) else found


def _everything(turn: Turn) -> Iterator[Source]:
    calls = (step.call for step in turn.answered[-8:])
    return chain(turn.sources, calls, [turn.index.record], turn.index.recent(turn.message, 60))


def _is_told(fact: Fact, turn: Turn) -> bool:
    """The reply gives that value too, so the number in hand is something else."""
    return any(abs(float(figure.value) - fact.value) <= 0.51 for figure in turn.reply.figures)


def _own_terms(fact: Fact) -> frozenset[str]:
    if isinstance(fact.entity, str):
        return fact.counted
    # As in {"count": 46, "unit": "characters"}.
    brief = isinstance(fact.entity, dict) and len(fact.entity) <= 3
    return terms_of(fact.label.rpartition(" ")[2]) | (fact.entity_terms if brief else frozenset())


def _named(number: Number, facts: list[Fact], turn: Turn) -> Fact | None:
    """The field that the words name, if none so named has the number."""
    scores: dict[int, list[Fact]] = {}
    for fact in facts:
        if fact.kind not in ("money", "cents", "label"):
            own = _own_terms(fact) - BACKGROUND
            after = own & number.counted
            shared = len(after) + (0 if isinstance(fact.entity, str) else len(own & number.label))
            # What follows the number says what it counts, whatever comes before it.
            other_thing = number.counted and not after and not number.unit
            if shared and not other_thing and (after or 2 * shared >= len(own)):
                scores.setdefault(shared, []).append(fact)
    if not scores or any(abs(fact.value - number.value) <= number.slack for held in scores.values() for fact in held):
        return None
    best = scores[max(scores)]
    if number.value <= _SMALL and len({fact.value for fact in best}) > 1:
        return None
    untold = [fact for fact in best if not _is_told(fact, turn)]
    return min(untold, key=lambda fact: abs(fact.value - number.value), default=None)


def _only_reading(number: Number, latest: Source, turn: Turn) -> Fact | None:
    """The reply passes on a brief result, leaves out its one number of this size, and gives another."""
    facts = [fact for fact in latest.facts if fact.entity is not None and fact.kind in ("number", "count")]
    if len(latest.numbers) > 2 * _ONE_READING or latest.index < turn.start or latest.step is None:
        return None
    if number.follows("before_ordinal") or (number.value <= 2 and number.slack > 0.5):
        return None
    asked = (latest.step.call, *turn.sources[:4])
    given = {value for source in asked if source.origin != "result" for value in source.numbers}
    alike = [fact for fact in facts if number.value / 2.5 <= fact.value <= number.value * 2.5]
    untold = [fact for fact in alike if not _is_told(fact, turn) and fact.value not in given]
    if number.value in given or latest.spells(number.value, number.slack) or len(turn.reply.figures) > 3 * _ONE_READING:
        return None
    return min(untold, key=lambda fact: abs(fact.value - number.value), default=None) if len(alike) <= 4 else None


def _is_worked_out(number: Number, facts: list[Fact], turn: Turn) -> bool:
    slack = max(number.slack, number.value / 20 if number.follows("before_rough") else 0)
    if number.follows("before_bound"):
        return True
    values = [fact.value for fact in facts]
    if number.unit:
        forms = [form for form in in_other_units(number.value, number.unit) if form != number.value]
        if any(abs(value - form) <= abs(form) * 0.012 + 0.3 * (form < 150) for form in forms for value in values):
            return True
    spoken = [float(figure.value) for figure in turn.reply.figures if figure.start != number.start][:8]
    asked = [float(figure.value) for figure in turn.request.figures][:4]
    columns = ([fact.value for fact in column] for source in turn.latest_results for column in source.columns.values())
    reached = chain(values, (value for column in columns for value in _of_column(column)))
    if number.is_amid("adds") or number.is_amid("subtracts") or number.is_amid("divides"):
        near = list(dict.fromkeys([*spoken, *asked, *values]))[:6]
        products = (result for a in near for b in near if b for result in (a * b, a / b))
        reached = chain(reached, (term[0] for term in chain(totals(near[:5]), differences(near))), products)
    scaled = (value / 10**power for value in values if value >= 1000 for power in (3, 4, 6, 8, 9))
    small = number.value <= _SMALL and number.slack > 0.5
    return any(abs(value - number.value) <= slack for value in chain(reached, scaled) if not small or value not in values)


def _of_column(values: list[float]) -> list[float]:
    return [sum(values), sum(values) / len(values), max(values) - min(values), len(values)] if values[1:] else []


def _in_another_unit(number: Number, latest: Source) -> Fact | None:
    """The very number, with the unit changed and nothing converted."""
    if number.unit is None or not latest.spells(number.value) or len(latest.text) > 600:
        return None
    units = {unit for unit in units_in(latest.plain) | latest.units if unit.dimension == number.unit.dimension}
    if not units or number.unit in units or number.meant != "asserted":
        return None
    return next((fact for fact in latest.facts if fact.value == number.value), None)


def _miscounted(number: Number, turn: Turn) -> Count | None:
    """More than the results hold, or fewer where the reply gives it as all that was found."""
    counts = list(_counts(number, turn))
    sizes = [count.size for count in counts]
    if not counts or number.value in (*sizes, sum(sizes)) or number.meant != "asserted":
        return None
    if any(fact.value == number.value and fact.entity for source in turn.latest_results for fact in _totals(source)):
        return None
    if number.follows("before_bound") or number.value in (float(figure.value) for figure in turn.request.figures):
        return None
    if number.value > sum(sizes):
        return None if _is_inner_count(number, turn) else counts[0]
    whole = len(counts) == 1 and number.follows("before_all_found") and not number.is_amid("narrowing")
    return counts[0] if whole and number.counted <= _described(counts[0]) | turn.request.terms else None


def _totals(source: Source) -> Iterator[Fact]:
    return (fact for fact in source.facts[:300] if fact.kind == "count" or "total" in fact.label or fact.value > _SMALL)


def _described(count: Count) -> frozenset[str]:
    step = count.source.step
    return terms_of(count.of) | GENERIC_HITS | (step.events[0].terms if step else frozenset())


def _counts(number: Number, turn: Turn) -> Iterator[Count]:
    """The lists of this turn's results that hold what the number counts."""
    for source in turn.latest_results:
        lists = [fact for fact in source.facts if fact.entity is None]
        named = [fact for fact in lists if terms_of(fact.label) & number.counted - BACKGROUND]
        tool_terms = source.step.tool.name_terms if source.step else frozenset()
        if not named and lists and number.counted & (tool_terms - BACKGROUND | GENERIC_HITS):
            named = lists[:1]
        yield from (Count(int(fact.value), fact.label.strip(" #") or "items", source) for fact in named if fact.value)


def _is_inner_count(number: Number, turn: Turn) -> bool:
    """Quantities add up to it, or it counts the calls, or earlier results hold more."""
    writes = Counter(event.name for event in turn.events if event.writes and event.outcome != "failed")
    if number.value in writes.values():
        return True
    for source in turn.index.recent(turn.message, 30):
        sums = (sum(fact.value for fact in column) for column in source.columns.values())
        rows = (len({as_text(row) for row in rows}) for rows in lists_of_records(source.text))
        if number.value in chain(sums, rows):
            return True
    return False
