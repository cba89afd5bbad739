"""Harbor's agent trajectories (ATIF)."""

from __future__ import annotations

import re
from collections.abc import Iterator

from earned.formats.dialects.chatting import GAP, call, context, result, said, text_in
from earned.formats.values import Json, as_text, inner, objects, structure

# OpenHands puts its own caption for a step where the agent's words would be.
_CAPTION = re.compile(
    r"I (?:edited|read|wrote to) the file \S+$|Command `.*` executed with exit code|All done! What's next"
)
_ROLES = {"system": "system", "user": "user", "agent": "assistant"}


def is_trajectory(data: Json) -> bool:
    return as_text(data.get("schema_version")).startswith("ATIF")


def read(data: Json) -> Iterator[Json]:
    agent = inner(data, "agent")
    yield {
        "id": data.get("session_id"),
        "model": agent.get("model_name"),
        "tools": agent.get("tool_definitions"),
        "messages": list(_steps(data)),
    }


def _steps(trajectory: Json, spoken: bool = True) -> Iterator[Json]:
    """A sub-agent's words are not `spoken` to the user."""
    helpers = objects(trajectory.get("subagent_trajectories"), "`subagent_trajectories`")
    steps = objects(trajectory.get("steps"), "`steps`")
    for place, step in enumerate(steps):
        # In a trajectory that goes on from another, the copies at its start are all that is left of that one.
        copied = step.get("is_copied_context")
        if copied and not all(earlier.get("is_copied_context") for earlier in steps[:place]):
            continue
        role, results = (
            _ROLES.get(as_text(step.get("source"))),
            objects(inner(step, "observation").get("results"), "`results`"),
        )
        calls = [
            call(one.get("function_name"), one.get("arguments"), one.get("tool_call_id"))
            for one in objects(step.get("tool_calls"), "`tool_calls`")
        ]
        message = step.get("message") if spoken and not (copied and role == "assistant") else None
        if role == "assistant" and calls and _CAPTION.match(text_in(message)):
            message = None
        elif role == "assistant" and "commands" in (turn := inner(structure(text_in(step.get("message"))))):
            # Terminus writes its account and the keys that it presses as JSON, in place of a message.
            yield from [said(role, turn.get("analysis"))] if message else ()
            message, calls = None, calls or _typed(turn["commands"])
        if message or calls:
            yield said(role or as_text(step.get("source")), message, calls, time=step.get("timestamp"))
        for one in results:
            yield from _observed(one, calls, helpers)


def _typed(commands: object) -> list[Json]:
    keys = "".join(as_text(inner(one).get("keystrokes")) for one in commands) if isinstance(commands, list) else ""
    return [call("bash", {"command": keys}, None)] if keys else []


def _observed(observed: Json, calls: list[Json], helpers: list[Json]) -> Iterator[Json]:
    for reference in objects(observed.get("subagent_trajectory_ref"), "`subagent_trajectory_ref`"):
        ids = {as_text(reference.get(key)) for key in ("trajectory_id", "session_id")} - {""}
        named = [one for one in helpers if ids & {as_text(one.get("trajectory_id")), as_text(one.get("session_id"))}]
        yield from _steps(named[0], spoken=False) if named else [GAP]
    extra = inner(observed, "extra")
    failed = extra.get("is_error") or extra.get("tool_result_is_error")
    if calls:
        yield result(observed.get("content"), observed.get("source_call_id"), failed=failed)
    elif observed.get("content"):
        yield context(observed["content"])
