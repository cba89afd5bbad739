"""The learned readers: linear models over named features, stored as JSON. `training/train.py` makes them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

WEIGHTS = Path(__file__).parent / "weights"
# Weights are whole thousandths, so that a sum does not depend on its order.
SCALE = 1000


class Detector(msgspec.Struct):
    """Says how likely it is that a text is of one kind."""

    bias: int
    weights: dict[str, int]

    def probability(self, features: Iterable[str]) -> float:
        total = self.bias + sum(filter(None, map(self.weights.get, features)))
        return 1 / (1 + math.exp(-max(total / SCALE, -30)))


class Classifier(msgspec.Struct):
    """Says how likely each of several kinds is."""

    classes: list[str]
    biases: list[int]
    weights: dict[str, list[int]]

    def probabilities(self, features: Iterable[str]) -> dict[str, float]:
        totals = [
            sum(column) for column in zip(self.biases, *filter(None, map(self.weights.get, features)), strict=True)
        ]
        highest = max(totals)
        odds = [math.exp((total - highest) / SCALE) for total in totals]
        whole = sum(odds)
        return {name: value / whole for name, value in zip(self.classes, odds, strict=True)}


@cache
def detector(name: str) -> Detector:
    return msgspec.json.decode((WEIGHTS / f"{name}.json").read_bytes(), type=Detector)


@cache
def classifier(name: str) -> Classifier:
    return msgspec.json.decode((WEIGHTS / f"{name}.json").read_bytes(), type=Classifier)


@cache
def word_list(name: str) -> frozenset[str]:
    return msgspec.json.decode((WEIGHTS / f"{name}.json").read_bytes(), type=frozenset[str])
