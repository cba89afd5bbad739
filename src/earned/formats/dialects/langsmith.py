"""LangSmith's runs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from earned.formats.dialects.chatting import call, model_span, tool_span
from earned.formats.values import Json, as_text, first, inner, objects


def is_run(data: Json) -> bool:
    return "run_type" in data and "inputs" in data


def spans(run: Json) -> Iterator[Json]:
    trace, start = as_text(first(run, "trace_id", "id")), run.get("start_time")
    metadata, inputs, outputs = inner(run, "extra", "metadata"), inner(run, "inputs"), inner(run, "outputs")
    thread = first(metadata, "thread_id", "conversation_id", "session_id")
    common = {"id": as_text(run.get("id")), "conversation": thread, "failed": run.get("error")}
    if run["run_type"] == "llm":
        replies = [inner(one).get("message") for one in _first_batch(outputs.get("generations"))[:1]] or [outputs]
        tools = inner(run, "extra", "invocation_params").get("tools") or inputs.get("tools")
        model = metadata.get("ls_model_name")
        given = _first_batch(inputs.get("messages"))
        yield model_span(trace, start, given, list(filter(None, replies)), model=model, tools=tools, **common)
    elif run["run_type"] == "tool":
        output = outputs.get("output", outputs or None)
        yield tool_span(trace, start, call(run.get("name"), inputs, None), run.get("error") or output, **common)
    for child in objects(run.get("child_runs"), "`child_runs`"):
        yield from spans(child) if is_run(child) else ()


def _first_batch(held: Any) -> list[Any]:
    """LangChain's tracer keeps a list of lists, and a wrapped client a plain list."""
    if not isinstance(held, list):
        return []
    return held[0] if held and isinstance(held[0], list) else held
