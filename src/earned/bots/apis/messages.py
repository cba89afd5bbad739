"""Chat messages to and from Anthropic's Messages API."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from earned.formats.values import Json, as_text, fields, inner, structure

# Thinking must go back as it came, signed and in its place, so a message keeps the blocks that it was made from.
_BLOCKS = "content_blocks"
_REPLY_TOKENS = 4096
_INLINE_IMAGE = re.compile(r"data:([^;,]+);base64,(.*)", re.S)


def required(parameters: Json) -> Json:
    budget = inner(parameters, "thinking").get("budget_tokens")
    return {"max_tokens": _REPLY_TOKENS + (budget if isinstance(budget, int) else 0)}


def request(messages: Sequence[Json], tools: Sequence[Json]) -> Json:
    system: list[str] = []
    turns: list[Json] = []
    ids = _CallIds()
    for message in messages:
        if message["role"] in ("system", "developer"):
            system += [block["text"] for block in _content(message.get("content")) if "text" in block]
            continue
        role = "assistant" if message["role"] == "assistant" else "user"
        # The results of parallel calls must share one turn, and no turn may be empty.
        blocks = list(_blocks(message, ids))
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        elif blocks:
            turns.append({"role": role, "content": blocks})
    optional = {"system": "\n\n".join(system), "tools": [_tool(tool["function"]) for tool in tools]}
    return {"messages": turns} | {key: value for key, value in optional.items() if value}


class _CallIds:
    """The API wants each id once, and in plain characters. A history from a log may have neither, or no ids."""

    def __init__(self) -> None:
        self._used: set[str] = set()
        self._unanswered: list[tuple[object, str]] = []

    def of_call(self, given: object) -> str:
        sent = re.sub(r"[^\w-]", "_", str(given or "call"), flags=re.A)
        while sent in self._used:
            sent += f"_{len(self._used)}"
        self._used.add(sent)
        self._unanswered.append((given, sent))
        return sent

    def of_result(self, given: object) -> str:
        if not self._unanswered:
            return str(given)
        place = next((place for place, (known, _) in enumerate(self._unanswered) if known == given), 0)
        return self._unanswered.pop(place)[1]


def _blocks(message: Json, ids: _CallIds) -> Iterator[Json]:
    if _BLOCKS in message:
        for block in message[_BLOCKS]:
            if block["type"] == "tool_use":
                yield block | {"id": ids.of_call(block["id"])}
            elif block["type"] != "text" or block["text"].strip():
                yield block
    elif message["role"] == "tool":
        content = message.get("content")
        yield {
            "type": "tool_result",
            "tool_use_id": ids.of_result(message.get("tool_call_id")),
            "content": content if isinstance(content, str) else _content(content),
        } | ({"is_error": True} if message.get("status") == "error" else {})
    else:
        yield from _content(message.get("content"))
        for call in message.get("tool_calls") or ():
            name, arguments = call["function"]["name"], fields(structure(call["function"].get("arguments")))
            yield {"type": "tool_use", "id": ids.of_call(call.get("id")), "name": name, "input": arguments or {}}


def _content(content: Any) -> list[Json]:
    blocks = map(_block, content if isinstance(content, list) else [content])
    return [block for block in blocks if block["type"] != "text" or block["text"].strip()]


def _block(part: Any) -> Json:
    if not isinstance(part, dict) or "type" not in part:
        return {"type": "text", "text": as_text(part)}
    if part["type"] != "image_url":
        return part
    url = inner(part, "image_url").get("url") or part["image_url"]
    if inline := _INLINE_IMAGE.fullmatch(url):
        return {"type": "image", "source": {"type": "base64", "media_type": inline[1], "data": inline[2]}}
    return {"type": "image", "source": {"type": "url", "url": url}}


def _tool(function: Json) -> Json:
    described = {"description": function["description"]} if function.get("description") else {}
    return {"name": function["name"], **described, "input_schema": function["parameters"]}


def reply(answer: Json) -> tuple[Json, str | None]:
    blocks = answer["content"]
    text = "".join(block["text"] for block in blocks if block["type"] == "text")
    message = {"role": "assistant", "content": text, _BLOCKS: blocks}
    if calls := [block for block in blocks if block["type"] == "tool_use"]:
        message["tool_calls"] = [
            {
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": as_text(call["input"])},
            }
            for call in calls
        ]
    return message, answer.get("stop_reason")
