"""The plain messages and spans that every dialect is turned into."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from earned.formats.values import Json, as_text, inner

#: Each row of a file, with its line.
Rows = Iterable[tuple[int, Json]]

#: The key under which a message carries its line in the user's file.
LINE = "_line"
#: Stands where the log lacks something that happened.
GAP: Json = {"type": "compaction"}


def said(role: str, content: Any, calls: Iterable[Json] = (), line: int | None = None, time: Any = None) -> Json:
    return {"role": role, "content": content, "tool_calls": list(calls), LINE: line, "time": time}


def call(name: Any, arguments: Any, call_id: Any) -> Json:
    return {"id": call_id, "name": name, "arguments": arguments}


def result(body: Any, call_id: Any, *, failed: Any = False, name: Any = None, line: int | None = None) -> Json:
    status = "failed" if failed else None
    return {"role": "tool", "content": body, "tool_call_id": call_id, "name": name, "status": status, LINE: line}


def context(body: Any, line: int | None = None) -> Json:
    """What the agent was shown, by neither the user nor a call of its own: an attached file, a command's output."""
    return result(body, None, name="read_context", line=line)


def text_in(content: Any) -> str:
    """The words of a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(as_text(inner(part).get("text")) for part in content if inner(part).get("text"))
    return as_text(content)


def model_span(trace: Any, start: Any, inputs: Any, outputs: Any, **more: Any) -> Json:
    """`more` may hold the `conversation`, the `model`, its `tools`, and whether the call `failed`."""
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": inputs,
        "gen_ai.output.messages": outputs,
        "gen_ai.conversation.id": more.get("conversation"),
        "gen_ai.request.model": more.get("model"),
        "gen_ai.tool.definitions": more.get("tools"),
        "error.type": "error" if more.get("failed") else None,
    }
    return {"trace_id": trace, "span_id": more.get("id"), "start_time": start, "attributes": attributes}


def tool_span(trace: Any, start: Any, made: Json, output: Any, **more: Any) -> Json:
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": made["name"],
        "gen_ai.tool.call.arguments": made["arguments"],
        "gen_ai.tool.call.id": made["id"],
        "gen_ai.tool.call.result": output,
        "gen_ai.conversation.id": more.get("conversation"),
        "error.type": "error" if more.get("failed") else None,
    }
    return {"trace_id": trace, "span_id": more.get("id"), "start_time": start, "attributes": attributes}
