"""Hooks for verifiers 0.4: name `earned.integrations.verifiers:reward` and `:metric` in a task's config."""

from __future__ import annotations

from typing import Any

from earned.api import Scorer
from earned.integrations.metrics import metrics
from earned.reward import Score

__all__ = ["metric", "reward", "score_trace"]


def score_trace(trace: Any, task: Any, scorer: Scorer | None = None) -> Score:
    """`expect` is a field of the task's data. A `ledger` may be in the trace's `info`."""
    nodes = trace.branches[-1].nodes if trace.nodes else []
    return (scorer or Scorer())(
        [node.message for node in nodes],
        expect=getattr(task, "expect", None),
        tools=trace.tools,
        ledger=trace.info.get("ledger"),
        start=next((index for index, node in enumerate(nodes) if node.sampled), len(nodes)),
    )


async def reward(trace: Any, task: Any) -> float:
    return score_trace(trace, task).reward


async def metric(trace: Any, task: Any) -> dict[str, float]:
    """Apart from the reward, of which every key would be added to the total."""
    return {f"earned/{name}": value for name, value in metrics(score_trace(trace, task)).items()}
