"""Langfuse's traces and observations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from earned.formats.dialects.chatting import call, model_span, tool_span
from earned.formats.values import Json, as_text, first, inner, objects, structure


def fits(data: Json) -> bool:
    held = data.get("data")
    sample = inner(held[0]) if isinstance(held, list) and held else data
    return isinstance(data.get("observations"), list) or _is_observation(sample) or "observations" in sample


def _is_observation(data: Json) -> bool:
    return "traceId" in data and "startTime" in data and "type" in data


def spans(data: Json) -> Iterator[Json]:
    if isinstance(data.get("data"), list):
        for entry in objects(data["data"], "`data`"):
            yield from spans(entry)
        return
    session = data.get("sessionId") or inner(data, "trace").get("sessionId")
    for observation in objects(data["observations"], "`observations`") if "observations" in data else [data]:
        yield from _span(observation, session)


def _span(observation: Json, session: Any) -> Iterator[Json]:
    given, output = structure(observation.get("input")), structure(observation.get("output"))
    trace, start, failed = observation.get("traceId"), observation.get("startTime"), observation.get("level") == "ERROR"
    common = {"id": observation.get("id"), "conversation": session, "failed": failed}
    if observation.get("type") == "GENERATION":
        listed = inner(given).get("messages") or given
        messages = [{"role": "user", "content": listed}] if isinstance(listed, str) else listed
        # LangChain's handler lists each tool as a message.
        tools = [one["content"] for one in messages if _is_a_tool(one)] if isinstance(messages, list) else []
        messages = [one for one in messages if not _is_a_tool(one)] if tools else messages
        replies = [{"role": "assistant", "content": output}] if isinstance(output, str) else output
        replies = [replies] if isinstance(replies, dict) else replies
        yield model_span(
            trace,
            start,
            messages,
            replies,
            model=observation.get("model"),
            tools=tools or inner(given).get("tools"),
            **common,
        )
    elif observation.get("type") in ("TOOL", "SPAN"):
        body = first(observation, "output", "statusMessage")
        span = tool_span(trace, start, call(as_text(observation.get("name")), given, None), body, **common)
        # A plain span is a tool's only if a model asked for a tool of its name.
        yield {**span, "only_if_called": observation["type"] == "SPAN"}


def _is_a_tool(message: Any) -> bool:
    return inner(message).get("role") == "tool" and "function" in inner(message, "content")
