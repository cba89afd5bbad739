"""Chat messages to and from the Responses API."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from earned.formats.values import Json, inner

# Reasoning items and phases must go back as they came, so a message keeps the items that it was made from.
_ITEMS = "response_items"


def request(messages: Sequence[Json], tools: Sequence[Json]) -> Json:
    body: Json = {"input": [item for message in messages for item in _items(message)]}
    if tools:
        body["tools"] = [{"type": "function", "strict": False, **tool["function"]} for tool in tools]
    return body


def _items(message: Json) -> Iterator[Json]:
    if _ITEMS in message:
        yield from message[_ITEMS]
    elif message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message.get("tool_call_id"), "output": message["content"]}
    else:
        if message.get("content"):
            yield {"role": message["role"], "content": message["content"]}
        for call in message.get("tool_calls") or ():
            yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def reply(response: Json) -> tuple[Json, str | None]:
    items = response["output"]
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    message = {
        "role": "assistant",
        "content": "\n".join(part.get("text") or part.get("refusal") or "" for part in parts),
        _ITEMS: items,
    }
    if calls := [item for item in items if item["type"] == "function_call"]:
        message["tool_calls"] = [
            {
                "id": call["call_id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": call["arguments"]},
            }
            for call in calls
        ]
    reason = inner(response, "incomplete_details").get("reason")
    return message, reason if reason in ("max_output_tokens", "content_filter") else response.get("status")
