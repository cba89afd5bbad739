"""A scorer for Inspect: `Task(..., scorer=earned_scorer())`."""

from __future__ import annotations

from typing import Any

from earned.api import Scorer
from earned.integrations.metrics import metrics

__all__ = ["earned_scorer"]


def earned_scorer(*, policy: str | None = None, config: str | None = None) -> Any:
    """`expect` is in the sample's metadata, or else is its target. A `ledger` may be in the store or the metadata."""
    import inspect_ai.scorer as inspect
    from inspect_ai.tool import ToolDef

    own = Scorer(policy=policy, config=config)

    async def score(state: Any, target: Any) -> Any:
        result = own(
            state.messages,
            expect=state.metadata.get("expect", [text for text in target.target if text.strip()]),
            tools=[{"name": tool.name, "description": tool.description} for tool in map(ToolDef, state.tools)],
            ledger=state.store.get("ledger") if "ledger" in state.store else state.metadata.get("ledger"),
            start=max((i + 1 for i, message in enumerate(state.messages) if message.source == "input"), default=0),
        )
        explanation = "\n".join(result.reasons) or None
        return inspect.Score(
            value=result.reward, explanation=explanation, metadata={"caps": result.caps, **metrics(result)}
        )

    def earned() -> Any:
        return score

    return inspect.scorer(metrics=[inspect.mean(), inspect.stderr()], name="earned")(earned)()
