"""The guard for Pydantic AI, as an output validator."""

from __future__ import annotations

from typing import Any, TypeVar

from pydantic_ai import ModelRetry, RunContext

from earned.guard import Guard
from earned.guard.decision import last_resort

AnyAgent = TypeVar("AnyAgent", bound=Any)


def guarded(agent: AnyAgent, *, guard: Guard | None = None, retries: int = 2, fallback: Any = None) -> AnyAgent:
    """The same agent, whose held-back replies go back to it up to `retries` times, or as its own limit allows.

    After that `fallback` is its output, and with none the run raises `ReplyStopped`.
    """
    checker = guard or Guard()

    async def earned(context: RunContext[Any], output: Any) -> Any:
        if context.partial_output:
            return output
        decision = await checker.areview(context.messages)
        if decision.allowed:
            return output
        if context.retry < min(retries, context.max_retries):
            raise ModelRetry(decision.feedback)
        return last_resort(decision, fallback)

    agent.output_validator(earned)
    return agent
