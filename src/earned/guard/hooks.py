"""A coding agent's hook: its input to a conversation, and a decision to its answer."""

from __future__ import annotations

import time
from pathlib import Path

from msgspec.structs import replace

from earned.config.hosts import Host
from earned.conversation import Conversation, Message
from earned.errors import InputError
from earned.formats.logs import read_session
from earned.formats.values import Json, as_text, structure
from earned.guard.decision import Decision
from earned.guard.feedback import quoted

# The hosts write their transcripts a moment after the fact.
_SETTLES_IN = 0.25


def conversation_for(given: Json, name: str, host: Host) -> Conversation:
    """The session, ending in the reply. The hook's own copy of that is trusted over the file."""
    file = as_text(given.get("agent_transcript_path") or given.get("transcript_path"))
    if not file:
        raise InputError("the hook was given no transcript")
    path, reply = Path(as_text(given.get("cwd"))) / Path(file).expanduser(), as_text(given.get(host.reply_key))
    size = path.stat().st_size
    conversation = read_session(path, name)
    if not (_ends_with(conversation, reply) and _ends_in_a_line(path)):
        time.sleep(min(max(0.0, path.stat().st_mtime + _SETTLES_IN - time.time()), _SETTLES_IN))
        if path.stat().st_size != size:
            conversation = read_session(path, name)
    if _ends_with(conversation, reply):
        return conversation
    # The calls that back the reply may be in the part that is missing.
    if not _ends_in_a_line(path) or _awaits_a_result(conversation) or not conversation.messages:
        raise InputError("is only half written", file)
    if not reply.strip():
        raise InputError("holds no reply to the user's last message", file)
    return replace(conversation, messages=(*conversation.messages, Message("assistant", reply)))


def _ends_with(conversation: Conversation, reply: str) -> bool:
    last = conversation.messages[-1] if conversation.messages else Message("user")
    written, given = "".join(last.text.split()), "".join(reply.split())
    # One host gives all the text of the turn, and another the last block of the message.
    return (
        last.role == "assistant"
        and not last.calls
        and bool(written)
        and (given.endswith(written) or written.endswith(given))
    )


def _ends_in_a_line(path: Path) -> bool:
    unended = path.read_bytes().rpartition(b"\n")[2].decode(errors="replace").strip()
    return unended in ("", "}") or isinstance(structure(unended), dict)


def _awaits_a_result(conversation: Conversation) -> bool:
    answered = {message.call_id for message in conversation.messages[-50:]}
    last = next((one for one in reversed(conversation.messages[-50:]) if one.role != "tool"), Message("user"))
    return any(call.id not in answered for call in last.calls)


def answer(decision: Decision, is_retry: bool) -> Json:
    """In the one shape that all the hosts take."""
    if not decision.allowed:
        return {"decision": "block", "reason": decision.feedback}
    if decision.failure:
        return {"systemMessage": f"earned could not check this reply: {decision.failure}"}
    if is_retry and decision.report.errors:
        said = ", ".join(quoted(error.text) for error in decision.report.errors[:3])
        return {"systemMessage": f"earned: the trace still does not back {said}"}
    return {}
