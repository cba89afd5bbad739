"""One small grammar of arithmetic over facts, searched cheapest first.

Sums and differences of enough numbers give any number. So the search keeps count of how many values near its target
it has reached, and a hit that comes late is called lucky.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, combinations, permutations, product
from typing import NamedTuple

#: A value, a template for saying how it came about, and the template's parts.
Term = tuple[float, str, tuple[object, ...]]

# The share of the plausible values that a search may reach before a hit proves little: for a step that the wording
# names, and for one that it does not.
_CHANCE_IF_NAMED, _CHANCE = 0.15, 0.04
# Beyond this, a step that nothing names is no excuse.
_HOPELESS = 0.15
# Nor is any step at all.
_NO_EXCUSE = 0.3
_ANY_SUBSET_UP_TO = 6


class Derivation(NamedTuple):
    value: float
    template: str
    parts: tuple[object, ...]
    lucky: bool = False


@dataclass
class Operands:
    """The values that belong together in one exchange. All but `counts` and `rates` are of the target's kind."""

    #: Those of the reply itself that are backed, in its order.
    shown: list[float]
    #: Those of this case: the record, the user's words, brief results and what earlier replies rightly said.
    case: list[float]
    #: Those of the rules that the exchange is about.
    ruled: list[float]
    counts: list[float]
    rates: list[float]
    #: The columns of recent results, each with its quantities if it has any.
    columns: list[tuple[list[float], list[float]]] = field(default_factory=list)
    #: Prices that one rule or line gives together, with its counts: "$14, plus $0.18 a unit after the first 50".
    tariffs: list[tuple[list[float], list[float]]] = field(default_factory=list)
    #: What holds for this kind alone, such as the days between two dates.
    given: Iterable[Term] = ()
    #: For a percentage, the shares and changes among the figures in hand.
    compared: Iterable[Term] = ()


def derive(target: float, slack: float, operands: Operands, named: Callable[[str], bool]) -> Derivation | None:
    """`named` says whether the wording names a kind of step. Any other is tried last, and while a hit would tell."""
    search, unnamed = _Search(target, slack), []
    for cues, terms in _grammar(operands):
        if cues and not any(map(named, cues)):
            unnamed.append(terms)
        elif hit := search.through(terms):
            return Derivation(*hit, lucky=bool(cues) and search.chance > _CHANCE_IF_NAMED)
    for terms in chain(unnamed, _two_steps(operands)):
        if search.chance > _HOPELESS:
            return None
        if (hit := search.through(terms)) and search.chance <= _HOPELESS:
            return Derivation(*hit, lucky=search.chance > _CHANCE)
    return None


def unlikely_hit(target: float, slack: float, searches: Iterable[Iterable[Term]], rounds: bool) -> Derivation | None:
    """The first hit, unless by then the searches could have reached too many other figures."""
    search = _Search(target, slack, rounds)
    for terms in searches:
        hit = search.through(terms)
        if search.chance > _NO_EXCUSE:
            break
        if hit:
            return Derivation(*hit, lucky=True)
    return None


class _Search:
    """`rounds`: had another figure been said in the place of a round one, it would be round too."""

    def __init__(self, target: float, slack: float, rounds: bool = True) -> None:
        self._target, self._slack = target, slack
        #: How far apart the figures lie that might have been said in its place.
        self._step = max(
            2 * slack, 5 if rounds and target % 5 == 0 and target >= 20 else 1 if target % 1 == 0 else 0.05
        )
        self._reached: set[int] = set()

    @property
    def chance(self) -> float:
        """The share of those figures that the search has reached."""
        return (len(self._reached) + 1) * self._step / self._target

    def through(self, terms: Iterable[Term]) -> Term | None:
        target, slack, step, hit = self._target, self._slack, self._step, None
        near, far = target / 2, target * 1.5
        for term in terms:
            if near <= (value := term[0]) <= far:
                if abs(value - target) <= slack:
                    hit = hit or term
                elif abs(value - (place := round(value / step)) * step) <= slack:
                    self._reached.add(place)
        return hit


def _two_steps(of: Operands) -> Iterator[Iterable[Term]]:
    """Any two steps on the values nearest to hand."""
    values = last(
        [*of.ruled[-2:], *(value for column, _ in of.columns[-3:] for value in column[:4]), *of.case, *of.shown], 7
    )
    counts = [count for count in of.counts if count <= 60][-4:]
    scaled = [*multiples(themselves(values), counts), *percentages(themselves(values), of.rates[-2:])]
    joined = list(pairs(themselves(values), values))
    yield chain(scaled, joined)
    yield percentages(multiples(themselves(values), counts), of.rates[-2:])
    yield multiples(joined, [*counts, 12])
    yield pairs(scaled, values)


def _grammar(of: Operands) -> Iterator[tuple[tuple[str, ...], Iterable[Term]]]:
    """Each kind of step, with the cues that name it. One with no cue needs no naming."""
    shown, counts = last(of.shown, 8), of.counts
    near, own = last([*of.ruled, *of.case, *shown], 12), last([*of.case, *shown], 8)
    adds, subtracts, either = ("adds",), ("subtracts",), ("adds", "subtracts")
    yield (), of.given
    yield ("compares",), of.compared
    yield (), chain(totals(of.shown), differences(shown), _wholes(of.columns))
    yield (), multiples(themselves(near), counts)
    yield subtracts, chain(running_balances(of.shown), remainders(shown[-5:]))
    yield adds, chain.from_iterable(_of_column(*column) for column in of.columns)
    yield (), percentages(themselves(near), of.rates)
    yield either, chain(pairs(themselves(own), near), totals(of.case[-4:]))
    yield ("divides",), shares(themselves(own[-5:]), counts)
    small = [count for count in counts if count <= 60][-4:]
    yield either, multiples(chain(differences(shown[-4:]), totals(of.shown[-6:]), _wholes(of.columns)), small)
    yield (), chain.from_iterable(_by_tariff(*tariff, counts) for tariff in of.tariffs)
    yield (
        ("yearly",),
        multiples(multiples(themselves(near[-8:]), small), [count for count in counts if 9 < count <= 12]),
    )
    yield either, pairs(multiples(themselves(shown[-3:]), small), shown[-3:])
    yield ("rates",), percentages(chain(multiples(themselves(own[-4:]), small), totals(own[-3:])), of.rates[-2:])
    yield ("periods",), _over_periods(near, own, of)
    yield either, pairs(_wholes(of.columns), shown)
    yield ("precise",), pairs(percentages(themselves(own[-4:]), of.rates[-2:]), near)
    listed = last([value for column, _ in of.columns for value in column], 150)
    yield ("precise",), pairs(chain(themselves(own[-6:]), differences(shown[-4:])), listed)
    yield ("precise",), pairs(chain(totals(own[-5:]), differences(own[-5:])), own)
    yield ("precise",), (_net(*four) for four in permutations(own[-6:], 4))


def _net(*parts: float) -> Term:
    return parts[0] + parts[1] - parts[2] - parts[3], "{} + {} - {} - {}", parts


def _by_tariff(prices: list[float], allowances: list[float], counts: list[float]) -> Iterator[Term]:
    for (a, b), m in product(permutations(prices[:3], 2), counts):
        yield from ((a * m + b * n, "{} × {} + {} × {}", (a, m, b, n)) for n in (1, *counts[-3:], 30, 365))
        yield from ((a * (m - free) + b, "{} × ({} - {}) + {}", (a, m, free, b)) for free in allowances[:1])
    for price, size, count in product(prices[:2], allowances[:2], counts):
        yield count // size * price, "{} ÷ {} × {}", (count, size, price)


def last(items: list[float], count: int) -> list[float]:
    """The last few distinct values."""
    return list(dict.fromkeys(reversed(items)))[:count][::-1]


def themselves(values: Iterable[float]) -> Iterator[Term]:
    return ((value, "{}", (value,)) for value in values)


def added(parts: tuple[float, ...]) -> Term:
    return sum(parts), " + ".join(["{}"] * len(parts)), parts


def _bracketed(template: str) -> str:
    return f"({template})" if " " in template else template


def totals(values: list[float]) -> Iterator[Term]:
    """The whole of a list, and each run of neighbours in it. Of a short list, any selection."""
    if len(values) <= _ANY_SUBSET_UP_TO:
        for size in range(len(values), 1, -1):
            yield from map(added, combinations(values, size))
        return
    yield added(tuple(values))
    for size in range(2, 8 if len(values) <= 16 else 3):
        yield from (added(tuple(values[start : start + size])) for start in range(min(len(values), 100) - size + 1))


def _of_column(values: list[float], quantities: list[float]) -> Iterator[Term]:
    if len(values) > 1:
        yield from totals(values) if len(values) <= 12 else [added(tuple(values))]
        yield sum(values) / len(values), "{} ÷ {}", (sum(values), len(values))
    if len(quantities) == len(values):
        yield from totals(lines := [value * quantity for value, quantity in zip(values, quantities, strict=True)])
        yield from themselves(lines)


def _wholes(columns: list[tuple[list[float], list[float]]]) -> Iterator[Term]:
    return (added(tuple(values)) for values, _ in columns if 1 < len(values) <= 6)


def differences(values: list[float]) -> Iterator[Term]:
    return ((abs(a - b), "{} - {}", (max(a, b), min(a, b))) for a, b in combinations(values, 2))


def pairs(terms: Iterable[Term], values: list[float]) -> Iterator[Term]:
    for value, template, parts in terms:
        plus, less, short = f"{template} + {{}}", f"{template} - {{}}", f"{{}} - {_bracketed(template)}"
        for other in (other for other in values if other not in parts):
            yield value + other, plus, (*parts, other)
            yield (value - other, less, (*parts, other)) if value > other else (other - value, short, (other, *parts))


def remainders(values: list[float]) -> Iterator[Term]:
    for a, b, c in permutations(values, 3):
        if b <= c:
            yield a - b - c, "{} - {} - {}", (a, b, c)
            yield b + c - a, "{} + {} - {}", (b, c, a)


def running_balances(values: list[float]) -> Iterator[Term]:
    """A figure less the few that follow it, as in a bill with its credits listed below."""
    for start, size in product(range(1, len(values) - 1), (2, 3, 4)):
        rest = values[start : start + size]
        for first in last(values[:start], 4):
            yield first - sum(rest), " - ".join(["{}"] * (len(rest) + 1)), (first, *rest)


def multiples(terms: Iterable[Term], counts: list[float]) -> Iterator[Term]:
    for value, template, parts in terms:
        times = f"{_bracketed(template)} × {{}}"
        yield from ((value * count, times, (*parts, count)) for count in counts)


def shares(terms: Iterable[Term], counts: list[float]) -> Iterator[Term]:
    for value, template, parts in terms:
        yield from ((value / count, f"{template} ÷ {{}}", (*parts, count)) for count in counts if count)


def percentages(terms: Iterable[Term], rates: list[float]) -> Iterator[Term]:
    for (value, template, parts), rate in product(terms, rates):
        part, whole = value * rate / 100, _bracketed(template)
        yield part, f"{{}}% of {whole}", (rate, *parts)
        yield value - part, f"{whole} less {{}}%", (*parts, rate)
        yield value + part, f"{whole} plus {{}}%", (*parts, rate)


def _over_periods(near: list[float], own: list[float], of: Operands) -> Iterator[Term]:
    """A part of a month or a year, and the instalments of a loan."""
    yield from shares(multiples(chain(themselves(near), differences(near[-6:])), of.counts[-3:]), [30])
    yield from shares(multiples(percentages(themselves(own[-3:]), of.rates[-2:]), [1, *of.counts[-2:]]), [12])
    for principal, rate, count, scale in product(own[-3:], of.rates[-2:], of.counts[-4:], (1, 12)):
        if 0 < rate < 100 and 1 < (months := count * scale) <= 600:
            payment = principal * rate / 1200 / (1 - (1 + rate / 1200) ** -months)
            yield payment, "{} at {}% in {} instalments", (principal, rate, months)


def ratios(values: list[float]) -> Iterator[Term]:
    for part, whole in permutations(values, 2):
        if whole and part + whole:
            yield 100 * part / whole, "{} of {}", (part, whole)
            yield 100 * part / (part + whole), "{} of {}", (part, part + whole)
            yield 100 * abs(part - whole) / whole, "the change from {} to {}", (whole, part)
