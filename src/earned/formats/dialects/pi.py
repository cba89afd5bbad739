"""The sessions of pi and OpenClaw. Entries are taken in the file's order: a branch that was left still happened."""

from __future__ import annotations

from collections.abc import Iterator

from earned.formats.dialects.chatting import Rows, call, context, result, said
from earned.formats.values import Json, inner, objects


def is_header(row: Json) -> bool:
    return row.get("type") == "session" and "cwd" in row


def read(rows: Rows, file: str) -> Json:
    record: Json = {"messages": []}
    for line, row in rows:
        if is_header(row):
            record["id"] = row.get("id")
        elif row.get("type") == "message":
            message = inner(row, "message")
            record["model"] = message.get("model") or record.get("model")
            record["messages"] += _messages(message, line, row.get("timestamp"))
    return record


def _messages(message: Json, line: int, time: object) -> Iterator[Json]:
    role, content = message.get("role"), message.get("content")
    if role == "user":
        yield said("user", content, line=line, time=time)
    elif role == "toolResult":
        yield result(content, message.get("toolCallId"), failed=message.get("isError"), line=line)
    elif role == "bashExecution":
        yield context(message.get("output"), line)
    elif role == "assistant":
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else objects(content, "`content`")
        # The calls of a message that was cut short never ran.
        ran = [] if message.get("stopReason") in ("error", "aborted") else parts
        calls = (
            call(one.get("name"), one.get("arguments"), one.get("id")) for one in ran if one.get("type") == "toolCall"
        )
        yield said("assistant", [part for part in parts if part.get("type") != "toolCall"], calls, line, time)
