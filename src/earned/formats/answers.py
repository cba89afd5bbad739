"""An answer that is given through a tool is a reply like any other."""

from __future__ import annotations

import re
from typing import Any

from msgspec.structs import replace

from earned.conversation import Message, ToolCall

# All the text that these are given is the answer.
_STRUCTURED = re.compile(r"final_result(?:_\w+)?|final_?answer", re.I)
_ANSWERING = re.compile(
    r"submit(?:_answer)?|finish|attempt_completion|respond(?:_to_user)?|(?:send_message|reply)(?:_to_user)?|message_user"
)
_ANSWER_KEYS = frozenset("answer message result text response summary content output reply final_answer".split())
# Any other argument makes it a message to someone else, or a form that is handed in.
_BESIDES = frozenset("command status success done request_heartbeat task_completed task_progress outputs".split())


def answer_in(call: ToolCall) -> str:
    name = call.name.rpartition("__")[2]
    if _STRUCTURED.fullmatch(name):
        return "\n".join(_sentences(call.arguments))
    given = call.arguments
    if not (_ANSWERING.fullmatch(name) and isinstance(given, dict)):
        return ""
    others = {key for key, value in given.items() if value != "user"} - _ANSWER_KEYS - _BESIDES
    said = (value for key, value in given.items() if key in _ANSWER_KEYS and isinstance(value, str))
    return "" if others else "\n".join(said)


def _sentences(value: Any, key: str = "") -> list[str]:
    if isinstance(value, dict):
        return [text for name, inner in value.items() for text in _sentences(inner, str(name))]
    if isinstance(value, list):
        return [text for inner in value for text in _sentences(inner, key)]
    if isinstance(value, str) and (" " in value or not value.isascii() or key in _ANSWER_KEYS or not key):
        return [value]
    return [] if value is None else [f"{key}: {value}"]


def with_answers(message: Message) -> Message:
    answers = [answer for call in message.calls if (answer := answer_in(call)) and answer.strip() not in message.text]
    if not answers:
        return message
    return replace(
        message, text="\n\n".join(filter(None, [message.text, *answers])), spoken=len(message.text[: message.spoken])
    )
