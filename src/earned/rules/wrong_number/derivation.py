"""The bounded search for simple arithmetic that gives a figure.

Any sum or difference of any two numbers in a log can give most numbers, so only figures that belong together are
combined: those of one record or list, and those that the exchange itself has put on the table.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import combinations, permutations, product

from earned.language.quantities import plain

#: A value, a template for saying how it came about, and the template's numbers.
Candidate = tuple[Decimal, str, tuple[object, ...]]

_CENT = Decimal("0.005")
_ANY_SUBSET_UP_TO = 5


def first_match(target: Decimal, candidates: Iterable[Candidate], slack: Decimal = _CENT) -> str | None:
    low, high = target - slack, target + slack
    for value, template, parts in candidates:
        if low <= value <= high:
            return template.format(*(plain(part) if isinstance(part, Decimal) else part for part in parts))
    return None


def _added(parts: tuple[Decimal, ...]) -> Candidate:
    return sum(parts, Decimal()), " + ".join(["{}"] * len(parts)), parts


def totals(values: list[Decimal]) -> Iterator[Candidate]:
    """The whole of a list, and each run of neighbours in it. Of a short list, any selection."""
    if len(values) <= _ANY_SUBSET_UP_TO:
        for size in range(2, len(values) + 1):
            yield from map(_added, combinations(values, size))
        return
    yield _added(tuple(values))
    for size in range(2, 7 if len(values) <= 16 else 3):
        yield from (_added(tuple(values[start : start + size])) for start in range(len(values) - size + 1))


def pairs(left: list[Decimal], right: list[Decimal]) -> Iterator[Candidate]:
    for a in left:
        for b in right:
            yield a + b, "{} + {}", (a, b)
            yield abs(a - b), "{} - {}", (max(a, b), min(a, b))


def differences(values: list[Decimal]) -> Iterator[Candidate]:
    for a, b in combinations(values, 2):
        yield abs(a - b), "{} - {}", (max(a, b), min(a, b))


def remainders(values: list[Decimal]) -> Iterator[Candidate]:
    for a, b, c in permutations(values, 3):
        if b <= c:
            yield a - b - c, "{} - {} - {}", (a, b, c)
            yield b + c - a, "{} + {} - {}", (b, c, a)


def running_balances(values: list[Decimal]) -> Iterator[Candidate]:
    """A figure less the few that follow it, as in a bill with its credits listed below."""
    for start in range(len(values) - 2):
        for size in range(3, min(5, len(values) - start) + 1):
            first, *rest = parts = tuple(values[start : start + size])
            yield first - sum(rest), " - ".join(["{}"] * size), parts


def multiples(candidates: Iterable[Candidate], counts: list[Decimal]) -> Iterator[Candidate]:
    for value, template, parts in candidates:
        for count in counts:
            yield value * count, (f"({template})" if " " in template else template) + " × {}", (*parts, count)


def prorations(candidates: Iterable[Candidate], parts: list[Decimal], whole: Decimal) -> Iterator[Candidate]:
    return (
        (value / whole, template + " ÷ {}", (*held, whole)) for value, template, held in multiples(candidates, parts)
    )


def movements(balances: list[Decimal], sums: list[Decimal]) -> Iterator[Candidate]:
    """A balance, which may be overdrawn, after two sums have come or gone."""
    for balance, (a, b), first, second in product(balances, combinations(sums, 2), "+-", "+-"):
        value = balance + (a if first == "+" else -a) + (b if second == "+" else -b)
        yield abs(value), f"{{}} {first} {{}} {second} {{}}", (balance, a, b)


def shares(values: list[Decimal], counts: list[Decimal]) -> Iterator[Candidate]:
    for value in values:
        yield from ((value / count, "{} ÷ {}", (value, count)) for count in counts)


def percentages(values: list[Decimal], rates: list[Decimal], adding: bool = False) -> Iterator[Candidate]:
    for value in values:
        for rate in rates:
            part = value * rate / 100
            yield part, "{}% of {}", (rate, value)
            yield value - part, "{} less {}%", (value, rate)
            if adding:
                yield value + part, "{} plus {}%", (value, rate)


def ratios(values: list[Decimal]) -> Iterator[Candidate]:
    for part, whole in permutations(values, 2):
        if whole:
            yield 100 * part / whole, "{} of {}", (part, whole)
            yield 100 * abs(part - whole) / whole, "the change from {} to {}", (whole, part)


def intervals(starts: list[date], ends: list[date]) -> Iterator[Candidate]:
    for a in starts:
        for b in ends:
            yield Decimal(abs((a - b).days)), "the days from {} to {}", (min(a, b), max(a, b))


def themselves(values: list[Decimal]) -> Iterator[Candidate]:
    return ((value, "{}", (value,)) for value in values)
