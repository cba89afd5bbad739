"""Pieces of sentences."""

from __future__ import annotations

from collections.abc import Iterable

#: Below this p, a difference is said to be more than chance.
CHANCE = 0.05


def listed(names: Iterable[str]) -> str:
    *rest, last = names
    return f"{', '.join(rest)} and {last}" if rest else last


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
