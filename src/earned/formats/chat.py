"""A message with a role: OpenAI Chat, which is also the project's own format, and its many near relatives."""

from __future__ import annotations

from typing import Any

from earned.conversation import Message
from earned.errors import InputError
from earned.formats import tagged
from earned.formats.parts import TOOL_RESULTS, read_content, result_text, status_of
from earned.formats.times import time_if_any
from earned.formats.transcript import Transcript, read_role
from earned.formats.values import Json, as_text, fields, first, inner, listed, objects

#: Where a message may hold its text.
TEXT_KEYS = ("content", "parts", "text", "message", "value", "body")


def read_message(data: Json, transcript: Transcript) -> None:
    role = read_role(data.get("role"))
    if len(data) == 2 and role != "tool" and type(text := data.get("content")) is str and "<" not in text:
        # Most messages are no more than this.
        transcript.begin(role)
        transcript.add(Message(role, text))
        return
    content = data["content"] if "content" in data else first(data, *TEXT_KEYS)
    if data.get("requestor") == "user" and role == "tool":
        return
    if role == "tool" and data.get("tool_messages"):
        for result in objects(data["tool_messages"], "`tool_messages`"):
            read_message({**result, "role": "tool"}, transcript)
        return
    if data.get("once") and any(known.role == role and known.text == content for known in transcript.messages[:20]):
        return
    if role in ("user", "tool") and tagged.read_results(role, content, data, transcript):
        return
    transcript.begin(role, time_if_any(first(data, "time", "timestamp", "created_at")))
    if role == "tool" and not _holds_results(content):
        _read_result(data, content, transcript)
        return
    if role == "system" and isinstance(content, str):
        content = tagged.without_tool_list(content, transcript)
    read_content(content, transcript)
    if role == "assistant":
        _read_reply(data, content, transcript)
    transcript.end()


def _holds_results(content: Any) -> bool:
    return isinstance(content, list) and any(inner(part).get("type") in TOOL_RESULTS for part in content[:1])


def _read_result(data: Json, content: Any, transcript: Transcript) -> None:
    name = first(data, "name", "function", "tool_name") or inner(data, "tool_call").get("function")
    error = data.get("error")
    body = result_text(content)
    if body == "" and not isinstance(error, bool):
        body = inner(error).get("message") or error
    transcript.result(body, first(data, "tool_call_id", "call_id", "id"), name, status_of(data))


def _read_reply(data: Json, content: Any, transcript: Transcript) -> None:
    if not content:
        transcript.text(as_text(data.get("refusal") or inner(data, "audio").get("transcript")))
    calls = data.get("tool_calls") or data.get("toolCalls") or data.get("function_call")
    if not calls:
        return
    for entry in [calls] if fields(calls) is not None else listed(calls, "`tool_calls`"):
        call = fields(entry)
        if call is None:
            raise InputError("has a tool call that is not an object")
        body = fields(call.get("function")) or fields(call.get("custom")) or call
        name = first(body, "name", "function")
        if isinstance(content, str) or not content or not transcript.has_call(call.get("id"), name):
            transcript.call(name, first(body, "arguments", "args", "input"), call.get("id"))


def to_chat(message: Message) -> Json:
    """The message as OpenAI Chat writes it."""
    written: Json = {"role": message.role, "content": message.text}
    if message.calls:
        written["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": as_text(call.arguments) or "{}"},
            }
            for call in message.calls
        ]
    status = "error" if message.status == "failed" else message.status
    extras = {"tool_call_id": message.call_id, "name": message.name, "status": status}
    return written | {key: value for key, value in extras.items() if value}
