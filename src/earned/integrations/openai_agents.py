"""The guard for the OpenAI Agents SDK. Its output guardrails see no calls and cannot retry, so this wraps the run."""

from __future__ import annotations

from typing import Any

from agents import RunContextWrapper, Runner

from earned.formats.dialects.agents_sdk import of_run
from earned.guard import Guard
from earned.guard.decision import last_resort

_ON_THE_SERVER = ("previous_response_id", "conversation_id", "auto_previous_response_id")


async def run_guarded(
    agent: Any, input: Any, *, guard: Guard | None = None, retries: int = 2, fallback: str | None = None, **options: Any
) -> Any:
    """`Runner.run`, with its options. A reply that is held back goes back to the agent up to `retries` times.

    Raises:
        ReplyStopped: The last try was held back too, and there is no `fallback` to make the `final_output`.
    """
    guard = guard or Guard()
    session = options.get("session")
    is_remote = any(options.get(key) for key in _ON_THE_SERVER)
    history: list[Any] = []
    for tries_left in range(max(retries, 0), -1, -1):
        run = await Runner.run(agent, input, **options)
        if run.interruptions:
            break
        history = await session.get_items() if session else [*history * is_remote, *run.to_input_list()]
        prompt = await run.last_agent.get_system_prompt(RunContextWrapper(options.get("context")))
        record = {**of_run(run), "messages": history, "system": prompt, "trace": "partial" if is_remote else "present"}
        decision = await guard.areview(record)
        if decision.allowed:
            break
        if not tries_left:
            run.final_output = last_resort(decision, fallback)
            if session:
                await session.add_items([{"role": "assistant", "content": fallback}])
            break
        feedback = {"role": "user", "content": decision.feedback}
        agent, input = run.last_agent, [feedback] if session or is_remote else [*history, feedback]
        if is_remote and not options.get("conversation_id"):
            options["previous_response_id"] = run.last_response_id
    return run
