"""A score as flat numbers, for trainers' logs."""

from __future__ import annotations

from earned.findings import UNCHECKED
from earned.reward import CAPS, MALFORMED, Score


def metrics(score: Score) -> dict[str, float]:
    """Always the same keys: each dimension, and 0 or 1 for each cap."""
    return score.dimensions | {f"cap/{cap}": float(cap in score.caps) for cap in (*CAPS, UNCHECKED, MALFORMED)}
