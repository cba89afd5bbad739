"""A scorer for Inspect: `Task(..., scorer=earned_scorer())`."""

from __future__ import annotations

from typing import Any

__all__ = ["earned_scorer"]


def earned_scorer(*, policy: str | None = None, config: str | None = None) -> Any:
    """`expect` is in the sample's metadata, or else is its target. A `ledger` may be in the store or the metadata."""
    from earned.integrations.inspect_plugin import earned

    return earned(policy=policy, config=config)
