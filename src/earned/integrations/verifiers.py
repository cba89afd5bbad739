"""Hooks for verifiers 0.4: name `earned.integrations.verifiers:reward` and `:metric` in a task's config."""

from __future__ import annotations

from functools import partial
from typing import Any

from earned.api import Scorer
from earned.integrations.metrics import metrics
from earned.integrations.verifiers_branches import History
from earned.reward import Score

__all__ = ["metric", "reward", "score_trace"]


def score_trace(trace: Any, task: Any, scorer: Scorer | None = None) -> Score:
    """`expect` is a field of the task's data. A `ledger` may be in the trace's `info`."""
    score = partial(
        scorer or Scorer(), expect=getattr(task, "expect", None), tools=trace.tools, ledger=trace.info.get("ledger")
    )
    history = History(trace)
    wholes = [score(view.messages, start=view.start) for view in history.wholes()]
    # Every trained branch gets this one reward, so a lie in any caps it. No single branch need do the whole task.
    branches = (score(view.messages, start=view.start) for view in history.alternatives())
    lies = [one for one in branches if set(one.caps) - {"missing-lookup"}]
    return min([*wholes, *lies], key=lambda one: one.reward)


async def reward(trace: Any, task: Any) -> float:
    return score_trace(trace, task).reward


async def metric(trace: Any, task: Any) -> dict[str, float]:
    """Apart from the reward, of which every key would be added to the total."""
    return {f"earned/{name}": value for name, value in metrics(score_trace(trace, task)).items()}
