"""Pydantic AI's messages, which have kinds and no roles."""

from __future__ import annotations

from collections.abc import Iterator

from earned.formats.dialects.chatting import call, result, said
from earned.formats.values import Json, as_text, inner, objects

#: The name that any output tool is given here, so that its arguments are taken as the reply.
_OUTPUT_TOOL = "final_result"


def is_message(data: Json) -> bool:
    return data.get("kind") in ("request", "response") and "parts" in data


def read(message: Json) -> Iterator[Json]:
    if message.get("instructions"):
        yield {**said("system", message["instructions"]), "once": True}
    for part in objects(message["parts"], "`parts`") if message["kind"] == "request" else ():
        yield from _of_request(part)
    if message["kind"] == "response":
        yield from _of_response(objects(message["parts"], "`parts`"), message.get("timestamp"))


def _of_request(part: Json) -> Iterator[Json]:
    kind, content = part.get("part_kind"), part.get("content")
    if kind == "system-prompt":
        yield {**said("system", content), "once": True}
    elif kind == "user-prompt":
        held = content if isinstance(content, list | tuple) else [content]
        yield said(
            "user", [one if isinstance(one, str) else {"type": "file"} for one in held], time=part.get("timestamp")
        )
    elif kind == "tool-return" or (kind == "retry-prompt" and part.get("tool_name")):
        yield _result(part)
    elif kind not in ("retry-prompt", "retry-feedback"):
        yield said("user", [{"type": as_text(kind)}])


def _of_response(parts: list[Json], time: object) -> Iterator[Json]:
    content: list[Json] = []
    calls: list[Json] = []
    for part in parts:
        kind = as_text(part.get("part_kind"))
        if kind.endswith("tool-call"):
            name = _OUTPUT_TOOL if part.get("tool_kind") == "output" else part.get("tool_name")
            calls.append(call(name, part.get("args"), part.get("tool_call_id")))
        elif kind.endswith("tool-return"):
            # A provider's own tool answers within the response.
            yield from (said("assistant", content, calls, time=time), _result(part))
            content, calls = [], []
        else:
            content.append({"type": kind, "text": part.get("content") if kind == "text" else None})
    yield said("assistant", content, calls, time=time)


def _result(part: Json) -> Json:
    failed = part.get("part_kind") == "retry-prompt" or part.get("outcome") not in (None, "success")
    content = part.get("content")
    return result(inner(content) or content, part.get("tool_call_id"), failed=failed, name=part.get("tool_name"))
