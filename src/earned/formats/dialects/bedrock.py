"""Bedrock Converse and Strands, whose blocks are told by their one key."""

from __future__ import annotations

from collections.abc import Iterator

from earned.formats.dialects.chatting import call, result, said
from earned.formats.values import Json, as_text, inner, listed, objects

_BLOCKS = frozenset(
    "toolUse toolResult reasoningContent cachePoint guardContent citationsContent image document video".split()
)
_SILENT = frozenset({"reasoningContent", "cachePoint"})


def is_message(data: Json) -> bool:
    content = data.get("content")
    if isinstance(content, list):
        return any(
            isinstance(block, dict) and "type" not in block and not _BLOCKS.isdisjoint(block) for block in content
        )
    return "message_id" in data and "role" in inner(data, "message")


def read(message: Json) -> Iterator[Json]:
    # Strands saves each message in a wrapper.
    message = message if "role" in message else inner(message, "message")
    content: list[Json] = []
    calls: list[Json] = []
    for block in objects(message.get("content"), "`content`"):
        if use := inner(block, "toolUse"):
            calls.append(call(use.get("name"), use.get("input"), use.get("toolUseId")))
        elif answer := inner(block, "toolResult"):
            parts = objects(answer.get("content"), "`toolResult.content`")
            body = "\n".join(as_text(part.get("text", part.get("json", "[image]"))) for part in parts)
            yield result(body, answer.get("toolUseId"), failed=answer.get("status") == "error")
        elif _SILENT.isdisjoint(block):
            content += _words(block)
    if content or calls:
        yield said(as_text(message.get("role")), content, calls)


def _words(block: Json) -> list[Json]:
    if cited := inner(block, "citationsContent"):
        return objects(cited.get("content"), "`citationsContent.content`")
    kind = next(iter(block), "empty")
    held = inner(block, "guardContent", "text") or block
    return [held if "text" in held else {"type": "file" if kind in ("image", "document", "video") else kind}]


def is_envelope(data: Json) -> bool:
    request = "messages" in data and ("toolConfig" in data or "message" in inner(data, "output"))
    return request or "message" in inner(data, "response", "output") or "messages" in inner(data, "data")


def read_envelope(data: Json) -> Iterator[Json]:
    """A request, with its response if that is kept beside it, or a snapshot of Strands."""
    request = inner(data, "request") or inner(data, "data") or data
    reply = inner(data, "response", "output", "message") or inner(data, "output", "message")
    specs = (
        inner(tool, "toolSpec") for tool in listed(inner(request, "toolConfig").get("tools"), "`toolConfig.tools`")
    )
    yield {
        **{key: value for key, value in request.items() if key not in ("output", "response")},
        "model": request.get("modelId") or request.get("model"),
        "tools": [{**spec, "inputSchema": inner(spec, "inputSchema", "json")} for spec in specs if spec]
        or request.get("tools"),
        "messages": [*listed(request.get("messages"), "`messages`"), *[reply] * bool(reply)],
    }
