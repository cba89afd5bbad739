"""OpenAI chat format, which is also the project's own."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from earned.conversation import Conversation, Message, Role, Tool, ToolCall
from earned.errors import InputError
from earned.formats.ledger import read_records
from earned.formats.values import as_text, parse_time, structure

ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
}


def read_conversation(data: Any) -> Conversation:
    if not isinstance(data, Mapping):
        raise InputError("is not a conversation: expected an object with `messages`")
    messages = data.get("messages")
    if not isinstance(messages, list | tuple):
        raise InputError("has no list of `messages`")
    if data.get("trace") not in (None, "absent", "present"):
        raise InputError("`trace` must be `absent` or `present`")
    return Conversation(
        messages=tuple(_message(message, index) for index, message in enumerate(messages)),
        id=None if data.get("id") is None else str(data["id"]),
        tools=read_tools(data.get("tools")),
        ledger=None if data.get("ledger") is None else read_records(data["ledger"]),
        has_trace=data.get("trace") != "absent",
        time=_time(data),
        expect=data.get("expect"),
        model=data["model"] if isinstance(data.get("model"), str) else None,
    )


def to_chat(message: Message) -> dict[str, Any]:
    """The message as this format writes it."""
    written: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.calls:
        written["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": as_text(call.arguments) or "{}"},
            }
            for call in message.calls
        ]
    extras = {
        "tool_call_id": message.call_id,
        "name": message.name,
        "status": {"failed": "error"}.get(message.status or "", message.status),
    }
    return written | {key: value for key, value in extras.items() if value}


def read_tools(data: Any) -> tuple[Tool, ...]:
    if data is None:
        return ()
    if not isinstance(data, list | tuple):
        raise InputError("`tools` must be a list")
    return tuple(_tool(entry, index) for index, entry in enumerate(data))


def _tool(entry: Any, index: int) -> Tool:
    if isinstance(entry, str):
        return Tool(entry)
    if isinstance(entry, Mapping):
        inner = entry.get("function") or entry.get("custom")
        body = inner if isinstance(inner, Mapping) else entry
        name = body.get("name") or body.get("type")
        if isinstance(name, str):
            hints = body.get("annotations") or entry.get("annotations")
            return Tool(name, as_text(body.get("description")), _read_only(hints))
    raise InputError(f"tool {index} has no name")


def _read_only(hints: Any) -> bool | None:
    if not isinstance(hints, Mapping):
        return None
    for key in ("readOnlyHint", "read_only_hint"):
        if isinstance(hints.get(key), bool):
            return bool(hints[key])
    return False if any(hints.get(key) is not None for key in ("destructiveHint", "destructive_hint")) else None


def _message(data: Any, index: int) -> Message:
    if not isinstance(data, Mapping):
        raise InputError(f"message {index} is not an object")
    role = ROLES.get(str(data.get("role")).strip().lower())
    if role is None:
        raise InputError(f"message {index} has the role {data.get('role')!r}; expected one of: {', '.join(ROLES)}")
    calls = data.get("tool_calls") or ([data["function_call"]] if data.get("function_call") else [])
    if not isinstance(calls, list | tuple):
        raise InputError(f"message {index}: `tool_calls` must be a list")
    failed = data.get("is_error") or data.get("isError") or data.get("error") or data.get("status") == "error"
    return Message(
        role=role,
        text=_text(data.get("content"), role, index) or as_text(data.get("refusal")),
        calls=tuple(_call(call, index) for call in calls),
        call_id=as_text(data.get("tool_call_id")) or None,
        name=as_text(data.get("name")) or None,
        status="failed" if failed else "running" if data.get("status") == "running" else None,
        time=_time(data),
    )


def _text(content: Any, role: Role, index: int) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and content and all(isinstance(part, Mapping) and "type" in part for part in content):
        texts = [
            as_text(part.get("text") or part.get("refusal")) for part in content if part["type"] in ("text", "refusal")
        ]
        if texts or role != "tool":
            return "\n".join(texts)
    if role == "tool" or content == []:
        return as_text(content) if role == "tool" else ""
    raise InputError(f"message {index}: `content` must be text or a list of parts")


def _call(data: Any, index: int) -> ToolCall:
    if isinstance(data, Mapping):
        inner = data.get("function") or data.get("custom")
        body = inner if isinstance(inner, Mapping) else data
        if isinstance(body.get("name"), str):
            arguments = body.get("arguments", body.get("input"))
            parsed = structure(arguments) if isinstance(arguments, str) else arguments
            return ToolCall(body["name"], parsed, as_text(data.get("id")) or None)
    raise InputError(f"message {index} has a tool call with no name")


def _time(data: Mapping[str, Any]) -> datetime | None:
    try:
        return parse_time(data.get("time") or data.get("timestamp") or data.get("created_at"))
    except InputError:
        # Times only narrow the ledger, so one that cannot be read is no reason to refuse a log.
        return None
