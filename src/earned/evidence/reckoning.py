"""The last search before a figure is accused: one step of any kind on the numbers in hand, whatever we took them for.

Our reading of their units and labels may be what is wrong. A hit proves nothing, and only leaves the figure in doubt.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from itertools import chain, combinations, pairwise, permutations

from earned.evidence.arithmetic import Derivation, Term, added, last, unlikely_hit
from earned.evidence.facts import numerals
from earned.evidence.turn import Turn
from earned.language.dates import dates
from earned.language.quantities import Figure, Kind
from earned.language.statements import Statement

_BRIEF = 12
_WEEK = 7


def reckoned(said: Statement, value: float, slack: float, turn: Turn, kind: Kind = "count") -> Derivation | None:
    """The smaller circles of numbers come first, since a hit among few tells more."""
    if value <= 0:
        return None
    start, end = said.sentence.start, said.sentence.end
    beside = [one for one in turn.reply.figures[:200] if start <= one.start < end and one.value != value]
    shown = [_as_shown(beside, turn)]
    if kind == "money" and said.is_amid("by_the_unit"):
        shown.append(_at_a_rate(beside, value, turn))
    near = (_of_neighbours(row, kind) for row in _rows(beside, turn))
    steps = map({"percent": _shares, "money": _conversions}.get(kind, _steps), _circles(said, value, turn))
    is_share = kind == "percent" and not said.is_amid("rates_in_words")
    return unlikely_hit(value, slack, chain(shown, near, steps), rounds=not is_share)


def _rows(beside: list[Figure], turn: Turn) -> Iterator[list[float]]:
    """Numbers as they stand together: in the sentence, in the request, and in each line of a brief result."""
    yield [float(one.value) for one in beside if one.kind == "count"][:4]
    brief = [source.text for source in turn.latest_results[:2] if len(source.numbers) <= _BRIEF]
    for text in (turn.request.text[:500], *brief):
        yield from (numerals(row)[:6] for row in re.split(r"[\n}\]]", text[:2000]))


def _of_neighbours(row: list[float], kind: Kind) -> Iterator[Term]:
    for a, b in pairwise(filter(None, row)):
        if kind == "percent":
            yield 100 * min(a, b) / max(a, b), "{} of {}", (min(a, b), max(a, b))
            yield 100 * abs(a - b) / a, "the change from {} to {}", (a, b)
        elif kind == "duration":
            yield 60 * a + b, "{} × 60 + {}", (a, b)
        else:
            yield abs(a - b), "{} - {}", (max(a, b), min(a, b))
    if kind == "percent" and len(row) > 1 and any(row):
        yield 100 * max(row) / sum(row), "{} of {}", (max(row), sum(row))


def _as_shown(beside: list[Figure], turn: Turn) -> Iterator[Term]:
    """The sentence gives its own working: "14 left: 25, less 8 taken and 3 booked"."""
    parts = tuple(float(one.value) for one in beside)
    if 1 < len(parts) <= 4:
        yield math.prod(parts), " × ".join(["{}"] * len(parts)), parts
    if 2 < len(parts) <= 5 and all(any(source.spells(part) for source in turn.sources) for part in parts):
        yield added(parts)
        yield 2 * parts[0] - sum(parts), " - ".join(["{}"] * len(parts)), parts


def _at_a_rate(beside: list[Figure], value: float, turn: Turn) -> Iterator[Term]:
    """A smaller sum of the sentence, which is checked for itself, with a number from just before."""
    before = turn.previous_reply.figures[:12]
    calls = [step.argument_text[:300] for step in turn.answered[-1:] if step.index > turn.start]
    counts = [float(one.value) for one in (*turn.request.figures, *before) if one.kind == "count"]
    counts += [number for call in calls for number in numerals(call)]
    days = [day for source in turn.latest_results[:1] if source.step for day in dates(source.step.text[:600], None)]
    counts += [abs((a - b).days) for a, b in pairwise(days[:3])]
    for rate in [float(one.value) for one in beside if one.kind == "money" and one.value < value][:3]:
        yield from ((rate * count, "{} × {}", (rate, count)) for count in last(counts, 4))
        yield from ((rate + float(one.value), "{} + {}", (one.value, rate)) for one in before if one.kind == "money")


def _circles(said: Statement, value: float, turn: Turn) -> Iterator[list[float]]:
    brief = [source for source in turn.latest_results[:2] if len(set(source.numbers)) <= _BRIEF]
    found = [fact.value for source in brief[::-1] for fact in source.facts if fact.entity and fact.kind != "label"]
    asked = [float(figure.value) for figure in turn.request.figures[-4:]] + [_WEEK] * turn.request.says("weekly")
    stems = said.sentence.stems | turn.request.stems
    ruled = [float(one.value) for rule in turn.index.brief.policy.nearest(stems, 2) for one in rule.figures][:4]
    # Two wrong sums would excuse each other.
    others = (one for one in turn.reply.figures[:200] if one.kind != "money" and not said.start <= one.start < said.end)
    spoken = [float(figure.value) for figure in sorted(others, key=lambda one: abs(one.start - said.start))[:3]]
    for circle in (found, asked, asked + ruled, found + asked, spoken + ruled, [*ruled, *asked, *found, *spoken]):
        yield last([number for number in circle if number > 0 and number not in (1, value)], 7)


def _shares(numbers: list[float]) -> Iterator[Term]:
    return ((100 * part / whole, "{} of {}", (part, whole)) for part, whole in permutations(numbers, 2))


def _conversions(numbers: list[float]) -> Iterator[Term]:
    """The grammar of money is a full one, but it knows no rates of exchange."""
    for a, b in permutations(numbers, 2):
        if b % 1:
            yield from ((a * b, "{} × {}", (a, b)), (a / b, "{} / {}", (a, b)))


def _steps(numbers: list[float]) -> Iterator[Term]:
    for a in numbers:
        yield a / 2, "{} / 2", (a,)
    for a, b in permutations(numbers, 2):
        yield from ((a - b, "{} - {}", (a, b)), (a / b, "{} / {}", (a, b)))
        if a > b:
            yield from ((a + b, "{} + {}", (a, b)), (a * b, "{} × {}", (a, b)))
        if b < 100 and b % 5 == 0:
            yield a * b / 100, "{}% of {}", (b, a)
            yield from ((a + a * b / 100, "{} + {}%", (a, b)), (a - a * b / 100, "{} - {}%", (a, b)))
    for a, b, c in combinations(sorted(numbers, reverse=True), 3) if len(numbers) <= 5 else ():
        yield from (added((a, b, c)), (a - b - c, "{} - {} - {}", (a, b, c)))
