"""The guard's decisions as a log in the project's own format, which `earned check` reads."""

from __future__ import annotations

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from msgspec import to_builtins

from earned.conversation import Conversation, Guarded, Message
from earned.formats.values import Json
from earned.guard.decision import Decision
from earned.verifier import newest_reply


def append(path: Path, conversation: Conversation | None, decision: Decision, policy: str | None) -> None:
    """The whole conversation where something was found, so that it can be checked again; else the reply alone."""
    conversation = conversation or Conversation(())
    whole = bool(decision.report.findings or decision.report.unchecked)
    reply = "".join(message.text for message in conversation.messages[newest_reply(conversation) :][:1])
    record = {
        "id": conversation.id,
        "time": (conversation.time or datetime.now(UTC)).isoformat(),
        "model": conversation.model,
        "earned_guard": to_builtins(Guarded(decision.outcome, decision.failure, policy if whole else None, whole)),
        **(_whole(conversation) if whole else {"messages": [{"role": "assistant", "content": reply}]}),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    # One write to a file in append mode, so that threads and processes do not mix their lines.
    with open(path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as log:
        log.write(json.dumps(record, default=str).encode() + b"\n")


def _whole(conversation: Conversation) -> Json:
    messages = list(map(_message, conversation.messages))
    if conversation.unseen is not None:
        messages.insert(0, {"role": "user", "content": [{"type": "file"}]})
    ledger = conversation.ledger and [
        {**one.fields, "tool": one.tool, "result": one.result, "time": one.time} for one in conversation.ledger
    ]
    return {
        "trace": "absent" if not conversation.has_trace else "present" if conversation.gap is None else "partial",
        "tools": conversation.tool_definitions,
        "ledger": ledger,
        "messages": messages,
    }


def _message(message: Message) -> Json:
    given = {
        "tool_calls": to_builtins(message.calls, enc_hook=str),
        "tool_call_id": message.call_id,
        "name": message.name,
        "status": message.status,
        "time": message.time,
    }
    # An answer that was given through a tool is added again when the log is read.
    return {"role": message.role, "content": message.text[: message.spoken], **{k: v for k, v in given.items() if v}}
