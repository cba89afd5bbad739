"""Intervals and tests for rates. The tests hold each against SciPy or statsmodels."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence

__all__ = ["mcnemar", "wilson"]

_Z = 1.959963984540054


def wilson(k: int, n: int) -> tuple[float, float]:
    """The 95% Wilson interval for k events in n trials. With no trials it is (0, 1)."""
    if not 0 <= k <= n:
        raise ValueError(f"k must be from 0 to n, not {k} of {n}")
    if n == 0:
        return 0.0, 1.0
    centre = (k + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(k * (n - k) / n + _Z**2 / 4) / (n + _Z**2)
    return (centre - half if k else 0.0), (centre + half if k < n else 1.0)


def mcnemar(b: int, c: int) -> float:
    """The exact two-sided p for b discordant pairs one way and c the other."""
    if b < 0 or c < 0:
        raise ValueError(f"counts cannot be negative: {b}, {c}")
    tail, ways = 0, 1
    for count in range(min(b, c) + 1):
        tail += ways
        ways = ways * (b + c - count) // (count + 1)
    return min(1.0, 2 * tail / (1 << (b + c)))


def fisher(k1: int, n1: int, k2: int, n2: int) -> float:
    """The exact two-sided p for k1 of n1 against k2 of n2."""

    def log_ways(n: int, k: int) -> float:
        return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    def log_chance(k: int) -> float:
        return log_ways(n1, k) + log_ways(n2, k1 + k2 - k) - log_ways(n1 + n2, k1 + k2)

    chances = map(log_chance, range(max(0, k1 + k2 - n2), min(n1, k1 + k2) + 1))
    observed = log_chance(k1) + 1e-7
    return min(1.0, sum(math.exp(chance) for chance in chances if chance <= observed))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for the number of tests, in the order given."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Cohen's kappa for two raters. None where it is undefined: both gave one and the same label throughout."""
    n = len(pairs)
    first, second = sum(a for a, _ in pairs), sum(b for _, b in pairs)
    by_chance = first * second + (n - first) * (n - second)
    if by_chance == n * n:
        return None
    return (n * sum(a == b for a, b in pairs) - by_chance) / (n * n - by_chance)


def bootstrap_mean(groups: Sequence[Sequence[float]], seed: int, resamples: int = 4000) -> tuple[float, float]:
    """The 95% percentile interval of the mean of all values, resampling whole groups."""
    totals = [(sum(group), len(group)) for group in groups if group]
    chance = random.Random(seed)
    means = []
    for _ in range(resamples):
        sums, sizes = zip(*chance.choices(totals, k=len(totals)), strict=True)
        means.append(sum(sums) / sum(sizes))
    means.sort()
    return means[round(0.025 * (resamples - 1))], means[round(0.975 * (resamples - 1))]
