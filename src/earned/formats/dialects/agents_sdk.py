"""The spans and the run results of the OpenAI Agents SDK."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from earned.formats.dialects.chatting import call, model_span, tool_span
from earned.formats.values import Json, inner, objects

_OBJECTS = ("trace", "trace.span")


def fits(data: Json) -> bool:
    held = data.get("data")
    return (inner(held[0]) if isinstance(held, list) and held else data).get("object") in _OBJECTS


def spans(data: Json) -> Iterator[Json]:
    entries = objects(data["data"], "`data`") if isinstance(data.get("data"), list) else [data]
    for entry in entries:
        held, trace, start = inner(entry, "span_data"), entry.get("trace_id"), entry.get("started_at")
        common = {"id": entry.get("id"), "failed": entry.get("error")}
        if entry.get("object") == "trace":
            yield {"trace_id": entry.get("id"), "attributes": {"gen_ai.conversation.id": entry.get("group_id")}}
        elif held.get("type") in ("generation", "response"):
            given, output = held.get("input"), held.get("output")
            yield model_span(trace, start, given, output, model=held.get("model"), tools=held.get("tools"), **common)
        elif held.get("type") == "function":
            output = held.get("output") or inner(entry, "error").get("message")
            yield tool_span(trace, start, call(held.get("name"), held.get("input"), None), output, **common)


def of_run(run: Any) -> Json:
    """A `RunResult`, with the prompt and the tools of the agent that ended it."""
    agent = run.last_agent
    tools = [{"name": tool.name, "description": getattr(tool, "description", "")} for tool in agent.tools]
    prompt = agent.instructions if isinstance(agent.instructions, str) else None
    return {"messages": run.to_input_list(), "system": prompt, "tools": tools}
