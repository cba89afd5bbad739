"""The learned readers: linear models over named features, stored as JSON. `training/train.py` makes them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sized
from functools import cache
from pathlib import Path

import msgspec

WEIGHTS = Path(__file__).parent / "weights"
# Weights are whole thousandths, so that a sum does not depend on its order.
SCALE = 1000
_USUAL_FEATURES = 120
_HALF = 2**31


class Detector(msgspec.Struct):
    """Says how likely it is that a text is of one kind."""

    bias: int
    weights: dict[str, int]

    def probability(self, features: Iterable[str], factor: float = 1) -> float:
        return _chance(self.bias + factor * sum(filter(None, map(self.weights.get, features))))


def emphasis(features: Sized) -> float:
    """A factor for the sum of the weights, so that three words can be as telling as twenty."""
    return math.sqrt(_USUAL_FEATURES / len(features))


def _chance(total: float) -> float:
    return 1 / (1 + math.exp(-total / SCALE if total > -30 * SCALE else 30))


class DetectorPair:
    """Two detectors over the same features. A weight holds both of theirs, so that one sum serves the two."""

    def __init__(self, first: Detector, second: Detector) -> None:
        self._first, self._second = first.weights.get, second.weights.get
        self._bias = first.bias + _HALF + (second.bias << 32)

    def weight(self, feature: str) -> int:
        return self._first(feature, 0) + (self._second(feature, 0) << 32)

    def probabilities(self, weight: int) -> tuple[float, float]:
        second, first = divmod(weight + self._bias, 2 * _HALF)
        return _chance(first - _HALF), _chance(second)


class Classifier(msgspec.Struct):
    """Says how likely each of several kinds is."""

    classes: list[str]
    biases: list[int]
    weights: dict[str, list[int]]

    def probabilities(self, features: Iterable[str]) -> dict[str, float]:
        totals = list(map(sum, zip(self.biases, *filter(None, map(self.weights.get, features)), strict=True)))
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
