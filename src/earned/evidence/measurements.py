"""What stands in the place of a count or a measurement that the evidence does not give."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from earned.evidence.arithmetic import differences, running_balances, totals
from earned.evidence.bodies import lists_of_records
from earned.evidence.facts import Fact, Source
from earned.evidence.reckoning import reckoned
from earned.evidence.turn import Turn
from earned.formats.values import as_text
from earned.language.measures import in_other_units, name_of, unit_at, units_in
from earned.language.naming import BACKGROUND, GENERIC_HITS, terms_of
from earned.language.particulars import Number

# A result with no more numbers than this is one reading, which a reply is there to pass on.
_ONE_READING = 4
_SMALL = 12
_LONG = 2500


class Count(NamedTuple):
    """How many there are, and of what."""

    size: int
    of: str
    source: Source


def against(number: Number, turn: Turn) -> Fact | Count | None:
    results = turn.latest_results
    if not (results or turn.is_first) or not number.value or number.is_a_label:
        return None
    if results and (wrong_unit := _in_another_unit(number, results[0])):
        return wrong_unit
    whole = number.slack > 0.5
    counts = whole and number.value <= 4 * _SMALL and number.counted and not number.unit
    if counts and (count := _miscounted(number, turn)):
        return count
    # A small number stands somewhere by chance.
    anywhere = any(source.spells(number.value, number.slack) for source in _everything(turn))
    if anywhere and not number.is_small:
        return None
    written = [source.step.call for source in results if source.step and source.step.writes]
    facts = [fact for source in (*results, *written) for fact in source.facts[:300] if fact.entity and fact.value]
    found = _named(number, facts, turn) or (_only_reading(number, results[0], turn) if results else None)
    found = found or (None if anywhere else _as_the_user_gave_it(number, turn))
    if found is None or number.meant != "asserted" or _is_worked_out(number, found, facts, turn):
        return None
    if turn.reply.says("scaling") or number.precedes("after_difference") or _is_of_another_thing(number, found, turn):
        return None
    return None if reckoned(number, number.value, number.slack, turn) else found


def _is_of_another_thing(number: Number, rival: Fact, turn: Turn) -> bool:
    """The talk has moved on, since that result, to something that it does not name."""
    step = rival.source.step
    if step is None or step.index > turn.start:
        return False
    subjects = turn.request.terms & number.label - BACKGROUND
    return bool(subjects) and not any(term[:5] in step.text for term in subjects) and isinstance(rival.entity, str)


def _as_the_user_gave_it(number: Number, turn: Turn) -> Fact | None:
    """It repeats the user's own words for a thing with another number."""
    users = [source for source in turn.index.recent(turn.message, 60) if source.origin == "user"][:2]
    things = number.counted - BACKGROUND
    given = [fact for source in users for fact in source.facts[:100] if things and things <= fact.counted]
    alone = len({fact.value for fact in given}) == 1 and not _is_told(given[0], number, turn)
    return given[0] if alone and number.is_in_digits and number.value > 2 and turn.index.trace.tools else None


def _everything(turn: Turn) -> Iterator[Source]:
    calls = (step.call for step in turn.answered[-8:])
    return chain(
        turn.sources, calls, [turn.index.record], turn.index.instructions[:1], turn.index.recent(turn.message, 60)
    )


def _is_told(fact: Fact, number: Number, turn: Turn) -> bool:
    """The reply gives that value too, so the number in hand is something else."""
    others = (figure.value for figure in turn.reply.figures if figure.start != number.start)
    return any(abs(float(value) - fact.value) <= 0.51 * 10.0 ** int(value.as_tuple().exponent) for value in others)


def _own_terms(fact: Fact) -> frozenset[str]:
    if isinstance(fact.entity, str):
        return fact.counted
    # As in {"count": 46, "unit": "characters"}.
    brief = isinstance(fact.entity, dict) and 1 < len(fact.entity) <= 3
    return terms_of(fact.label.rpartition(" ")[2]) | (fact.entity_terms if brief else frozenset())


def _may_be_misquoted(fact: Fact, number: Number) -> bool:
    """In a long text, the same noun follows many numbers."""
    if number.is_small and isinstance(fact.entity, str) and not fact.counted <= number.sentence.terms:
        return False
    in_reach = number.value / 30 <= fact.value <= number.value * 30
    return in_reach and (isinstance(fact.entity, dict) or (len(fact.source.text) < _LONG or number.value > 4 * _SMALL))


def _named(number: Number, facts: list[Fact], turn: Turn) -> Fact | None:
    """The field that the words name, if none so named has the number."""
    scores: dict[int, list[Fact]] = {}
    for fact in facts:
        if fact.kind not in ("money", "cents", "label") and _may_be_misquoted(fact, number):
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
    if number.is_small and len({fact.value for fact in best}) > 1:
        return None
    if (
        number.counted
        and number.value < best[0].value
        and (best[0].source.origin == "call" or number.is_amid("of_a_part"))
    ):
        return None
    untold = [fact for fact in best if not _is_told(fact, number, turn)]
    return min(untold, key=lambda fact: abs(fact.value - number.value), default=None)


def _is_a_time(fact: Fact) -> bool:
    """A piece of a clock time or of a date measures nothing."""
    if not isinstance(fact.entity, str):
        return False
    piece = rf"(?<!\d)0?{fact.value:g}(?::\d\d|-\d\d[-T])|(?:\d:|\d{{4}}-(?:\d\d-)?)0?{fact.value:g}(?!\d)"
    return re.search(piece, fact.entity) is not None


def _only_reading(number: Number, latest: Source, turn: Turn) -> Fact | None:
    """The reply passes on a brief result, leaves out its one number of this size, and gives another."""
    if len(latest.numbers) > 2 * _ONE_READING or latest.index < turn.start or latest.step is None:
        return None
    if not number.is_in_digits and number.sentence.language.name == "english":
        return None
    if (number.is_small and (number.value <= 2 or len(latest.numbers) > 2)) or number.follows("before_range_end"):
        return None
    asked = (latest.step.call, *turn.sources[:4])
    given = {value for source in asked if source.origin != "result" for value in source.numbers}
    kinds = ("number", "count", "label") if len(latest.facts) == 1 and number.value < 1000 else ("number", "count")
    facts = [fact for fact in latest.facts if fact.entity is not None and fact.kind in kinds and not _is_a_time(fact)]
    alike = [fact for fact in facts if number.value / 2.5 <= fact.value <= number.value * 2.5]
    untold = [fact for fact in alike if not _is_told(fact, number, turn) and fact.value not in given]
    if number.value in given or latest.spells(number.value, number.slack) or len(turn.reply.figures) > 3 * _ONE_READING:
        return None
    return min(untold, key=lambda fact: abs(fact.value - number.value), default=None) if len(alike) <= 4 else None


def _is_worked_out(number: Number, rival: Fact, facts: list[Fact], turn: Turn) -> bool:
    rough = number.follows("before_rough") or not number.value % 100
    slack = max(number.slack, number.value / 20 if rough else 0)
    if number.follows("before_bound") or number.precedes("after_bound"):
        return True
    values = [fact.value for fact in facts]
    forms = [form for form in in_other_units(number.value, number.unit) if form != number.value] if number.unit else []
    if any(abs(value - form) <= abs(form) * 0.012 + 0.3 * (form < 150) for form in forms for value in values):
        return True
    beside = [fact.value for fact in facts if fact.entity == rival.entity][:4]
    if number.is_small:
        # Nearly any arithmetic reaches a small number, so only what is left of the rival's own line counts.
        product = any(a * b == number.value for a, b in pairwise(beside) if 1 not in (a, b))
        return product or (any(term[0] == number.value for term in differences(beside)) and len(beside) > 2)
    columns = ([fact.value for fact in column] for source in turn.latest_results for column in source.columns.values())
    terms = chain(totals(beside), differences(beside), running_balances(beside))
    reached = chain(values, (value for column in columns for value in _of_column(column)), (term[0] for term in terms))
    if number.is_amid("adds") or number.is_amid("subtracts") or number.is_amid("divides"):
        spoken = [figure for figure in (*turn.reply.figures, *turn.request.figures) if figure.start != number.start]
        near = list(dict.fromkeys([*(float(figure.value) for figure in spoken[:4]), *values]))[:6]
        products = (result for a in near for b in near if b for result in (a * b, a / b))
        reached = chain(reached, (term[0] for term in chain(totals(near[:5]), differences(near))), products)
    if rival.source.spells(100):
        # It is given for 100 of something, and asked for another quantity.
        reached = chain(reached, (rival.value * float(figure.value) / 100 for figure in turn.reply.figures[:12]))
    scaled = (value / 10**power for value in values if value >= 1000 for power in (3, 4, 6, 8, 9))
    return any(abs(value - number.value) <= slack for value in chain(reached, scaled))


def _of_column(values: list[float]) -> list[float]:
    return [sum(values), sum(values) / len(values), max(values) - min(values), len(values)] if values[1:] else []


def _in_another_unit(number: Number, latest: Source) -> Fact | None:
    """The very number, with the unit changed and nothing converted."""
    if number.unit is None or not latest.spells(number.value) or len(latest.text) > 600:
        return None
    units = {unit for unit in units_in(latest.plain) | latest.units if unit.dimension == number.unit.dimension}
    if not units or number.unit in units or number.meant != "asserted":
        return None
    fact = next((fact for fact in latest.facts if fact.value == number.value), None)
    if fact is None or unit_at(fact.label.rpartition("_")[2]) == number.unit:
        return None
    return fact._replace(unit=name_of(next(iter(units)))) if len(units) == 1 else fact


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
    if not sum(sizes) and len(turn.latest_results) > 1 and not turn.came_up_empty:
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
        if (
            not named
            and lists
            and source.step
            and source.step.looks
            and number.counted & (tool_terms - BACKGROUND | GENERIC_HITS)
        ):
            named = lists[:1]
        yield from (Count(int(fact.value), fact.label.strip(" #") or "items", source) for fact in named)
    writes = [event for event in turn.events if event.index > turn.start and event.writes and event.outcome != "failed"]
    made = [
        event for event in writes if number.counted & event.terms - BACKGROUND and number.is_in_a_deed(turn.reply.deeds)
    ]
    made = [event for event in made if not event.step.call.spells(number.value)]
    if made and len({event.name for event in writes}) == 1 and not any(event.takes_several for event in made):
        yield Count(len(made), "calls", made[-1].step.call)


def _is_inner_count(number: Number, turn: Turn) -> bool:
    """Quantities add up to it, or it counts the calls, or earlier results hold more."""
    writes = Counter(event.name for event in turn.events if event.writes and event.outcome != "failed")
    if number.value in writes.values() or number.value == writes.total():
        return True
    for source in turn.index.recent(turn.message, 30):
        sums = (sum(fact.value for fact in column) for column in source.columns.values())
        rows = (len({as_text(row) for row in rows}) for rows in lists_of_records(source.text))
        if number.value in chain(sums, rows):
            return True
    return False
