"""Chat Completions, where only content that comes as a list of parts needs translating."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from earned.formats.values import Json

# Thinking must go back as it came, so a message keeps the parts that its text was taken from.
_PARTS = "content_parts"


def request(messages: Sequence[Json], tools: Sequence[Json]) -> Json:
    sent = [_as_it_came(message) if _PARTS in message else message for message in messages]
    return {"messages": sent, "tools": tools} if tools else {"messages": sent}


def _as_it_came(message: Json) -> Json:
    return {key: value for key, value in message.items() if key != _PARTS} | {"content": message[_PARTS]}


def reply(answer: Json) -> tuple[Json, str | None]:
    choice = answer["choices"][0]
    message = choice["message"] | {"role": "assistant"}
    if isinstance(parts := message.get("content"), list):
        message |= {"content": "".join(map(_spoken, parts)), _PARTS: parts}
    return message, choice.get("finish_reason")


def _spoken(part: Any) -> str:
    if isinstance(part, str):
        return part
    is_speech = part.get("type", "text") in ("text", "output_text", "refusal") and not part.get("thought")
    return (part.get("text") or part.get("refusal") or "") if is_speech else ""
