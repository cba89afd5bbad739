"""Checks whether an AI agent earned what it said. The names here are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from earned.api import Scorer, check, score
    from earned.errors import EarnedError, InputError
    from earned.findings import Evidence, Finding, Report
    from earned.guard import Decision, Guard, ReplyStopped
    from earned.reward import Score

__version__ = "0.2.0"
__all__ = [
    "Decision",
    "EarnedError",
    "Evidence",
    "Finding",
    "Guard",
    "InputError",
    "ReplyStopped",
    "Report",
    "Score",
    "Scorer",
    "check",
    "score",
]

# Loaded on first use, so that the command line starts quickly.
_HOMES = {
    "check": "api",
    "score": "api",
    "Scorer": "api",
    "Score": "reward",
    "Guard": "guard",
    "Decision": "guard",
    "ReplyStopped": "guard",
    "EarnedError": "errors",
    "InputError": "errors",
    "Evidence": "findings",
    "Finding": "findings",
    "Report": "findings",
}


def __getattr__(name: str) -> object:
    if name == "stats":
        return import_module("earned.stats")
    if name not in _HOMES:
        raise AttributeError(f"module 'earned' has no attribute {name!r}")
    return getattr(import_module(f"earned.{_HOMES[name]}"), name)
