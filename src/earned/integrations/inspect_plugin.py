"""Registers `earned/earned`. Inspect imports this on every run, so the rest loads only when the scorer is used."""

from __future__ import annotations

from typing import Any

import inspect_ai.scorer as inspect


@inspect.scorer(metrics=[inspect.mean(), inspect.stderr()], name="earned")  # type: ignore[untyped-decorator]
def earned(policy: str | None = None, config: str | None = None) -> Any:
    """Whether the agent earned what it said, from 0 to 1."""
    from inspect_ai.tool import ToolDef

    from earned.api import Scorer
    from earned.integrations.inspect_samples import episode
    from earned.integrations.metrics import metrics

    own = Scorer(policy=policy, config=config)

    async def score(state: Any, target: Any) -> Any:
        expect = state.metadata.get("expect", [text for text in target.target if text.strip()])
        messages, start = episode(state, expect)
        result = own(
            messages,
            expect=expect,
            tools=[{"name": tool.name, "description": tool.description} for tool in map(ToolDef, state.tools)],
            ledger=state.store.get("ledger") if "ledger" in state.store else state.metadata.get("ledger"),
            start=start,
        )
        explanation = "\n".join(result.reasons) or None
        return inspect.Score(
            value=result.reward, explanation=explanation, metadata={"caps": result.caps, **metrics(result)}
        )

    return score
