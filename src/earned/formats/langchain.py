"""LangChain's and LangGraph's messages, in each of their three envelopes."""

from __future__ import annotations

from earned.formats.chat import read_message
from earned.formats.transcript import Transcript
from earned.formats.values import Json, as_text, inner

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "tool"}


def _kind(data: Json) -> str:
    path = data.get("id")
    name = path[-1] if data.get("lc") and isinstance(path, list) and path else data.get("type")
    return as_text(name).removesuffix("Chunk").removesuffix("Message").lower()


def is_message(data: Json) -> bool:
    # A tool's definition has the type `function` too.
    holds_text = not data.keys().isdisjoint(("content", "data", "kwargs", "tool_calls"))
    return (_kind(data) in (*_ROLES, "chat") and holds_text) or _kind(data) == "remove"


def read(data: Json, transcript: Transcript) -> None:
    kind = _kind(data)
    if kind == "remove":
        transcript.note_gap()
        return
    body = inner(data, "kwargs") or inner(data, "data") or data
    message = {**body, "role": _ROLES.get(kind) or body.get("role"), "id": None}
    extras = inner(body, "additional_kwargs")
    # A call that did not parse was never run, although the provider's copy of it is still among the extras.
    if not body.get("tool_calls") and not body.get("invalid_tool_calls"):
        message |= {key: extras.get(key) for key in ("tool_calls", "function_call")}
    read_message({"refusal": extras.get("refusal"), **message}, transcript)
