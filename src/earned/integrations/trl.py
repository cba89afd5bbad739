"""A reward function for TRL's `GRPOTrainer`: `reward_funcs=[EarnedReward()]`."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from earned.api import Scorer
from earned.integrations.metrics import metrics

__all__ = ["EarnedReward"]


class EarnedReward:
    """Reads the columns `expect`, `tools` and `ledger`, where they exist. An environment's ledger comes first."""

    def __init__(self, scorer: Scorer | None = None) -> None:
        self.__name__ = "earned"
        self._scorer = scorer or Scorer()

    def __call__(self, prompts: Sequence[Any], completions: Sequence[Any], **columns: Any) -> list[float]:
        scores = []
        for index, (prompt, completion) in enumerate(zip(prompts, completions, strict=True)):
            row = {
                name: columns[name][index]
                for name in ("expect", "tools", "ledger", "environments")
                if columns.get(name) is not None
            }
            world = row.pop("environments", None)
            row |= {name: getattr(world, name) for name in ("ledger", "state") if hasattr(world, name)}
            earlier = _messages(prompt, "user")
            scores.append(self._scorer([*earlier, *_messages(completion, "assistant")], start=len(earlier), **row))
        if scores and (log_metric := columns.get("log_metric")):
            flat = list(map(metrics, scores))
            for name in flat[0]:
                log_metric(f"earned/{name}", fmean(values[name] for values in flat))
        if log_extra := columns.get("log_extra"):
            log_extra("earned_caps", [", ".join(score.caps) for score in scores])
        return [score.reward for score in scores]


def _messages(value: Any, role: str) -> Sequence[Any]:
    return value if isinstance(value, list) else [{"role": role, "content": value}]
