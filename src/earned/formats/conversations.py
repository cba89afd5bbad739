"""One conversation: its messages, and what a request or a log puts around them."""

from __future__ import annotations

from typing import Any

import msgspec

from earned.conversation import Conversation, Guarded
from earned.errors import InputError
from earned.formats import spans
from earned.formats.dialects import DOCUMENTS, agents_sdk, shape_of
from earned.formats.ledger import read_records
from earned.formats.messages import is_message, read_messages
from earned.formats.times import time_if_any
from earned.formats.tool_lists import read_tools
from earned.formats.transcript import Transcript
from earned.formats.values import TOO_DEEP, Json, as_text, fields, first, inner, listed

#: Where each format keeps its messages.
MESSAGE_KEYS = {
    "openai-chat": ("messages",),
    "anthropic": ("messages",),
    "langchain": ("messages",),
    "openai-responses": ("input", "items", "output"),
    "gemini": ("contents", "history", "steps", "candidates"),
    "sharegpt": ("conversations", "conversation"),
}
_ANY_KEY = ("messages", "conversations", "contents", "conversation", "history", "steps", "items", "input", "prompt")
_PROMPT_KEYS = ("system", "instructions", "systemInstruction", "system_instruction", "system_prompt")
_ID_KEYS = ("id", "conversation_id", "thread_id", "session_id")


def read_conversation(data: Any, keys: tuple[str, ...] | None = None) -> Conversation:
    """From an object that holds messages, or from a bare list of them. `keys` are where to look for them."""
    return read_from(data, 0, keys)[0]


def read_from(data: Any, start: int, keys: tuple[str, ...] | None = None) -> tuple[Conversation, int]:
    """Also gives the place of entry `start` among the messages, of which one entry may make several."""
    try:
        record = _unwrapped(data)
        transcript = Transcript()
        entries = _entries(record, keys, transcript)
        if (prompt := first(record, *_PROMPT_KEYS)) and not (entries and inner(entries[0]).get("role") == "system"):
            _read_prompt(prompt, transcript)
        starts = read_messages(entries, transcript)
        return _conversation(record, transcript), [*starts, len(transcript.messages)][min(start, len(starts))]
    except RecursionError:
        raise InputError(TOO_DEEP) from None


def _unwrapped(data: Any) -> Json:
    if hasattr(data, "to_input_list"):
        return agents_sdk.of_run(data)
    if hasattr(data, "all_messages"):
        return {"messages": data.all_messages()}
    record = fields(data)
    if record is not None and (shape := shape_of(record, DOCUMENTS)):
        return next(iter(shape.read(record)))
    if record is None:
        if data is None or isinstance(data, (str, bytes, int, float)):
            raise InputError("is not a conversation: expected an object with `messages`, or a list of messages")
        return {"messages": listed(data, "a conversation")}
    if "messages" in record:
        return record
    record = {**{str(key).strip().lower(): value for key, value in record.items()}, **record}
    # A gateway's log of one call, or a LangGraph checkpoint.
    wrapped = (
        inner(record, "request", "body"),
        *(inner(record, key) for key in ("request", "values", "channel_values")),
    )
    return {**record, **next(filter(None, wrapped), {}), **inner(record, "config")}


def _entries(record: Json, keys: tuple[str, ...] | None, transcript: Transcript) -> list[Any]:
    key = next((key for key in keys or _ANY_KEY if _holds_messages(key, record.get(key))), None)
    held = record.get(key or "")
    if key in ("output", "candidates") or key is None:
        entries = []
    elif key in ("input", "prompt", "contents") and isinstance(held, str):
        entries = [{"role": "user", "content": held}]
    else:
        entries = list(listed(held, f"`{key}`"))
    reply = _reply(record, key)
    if not reply and (key is None or (isinstance(held, str) and key != "messages" and len(entries) == 1)):
        names = " or ".join(f"`{key}`" for key in keys or ["messages"])
        raise InputError(f"has no list of {names}" + (", and is in no other format that we read" if not keys else ""))
    if (
        not entries
        or first(record, "previous_response_id", "previous_interaction_id")
        or record.get("trace") == "partial"
    ):
        transcript.note_gap()
    return entries + reply


def _holds_messages(key: str, value: Any) -> bool:
    # Responses keeps the id of a conversation on the server under `conversation`.
    return value is not None and (key != "conversation" or isinstance(value, (list, tuple)))


def _reply(record: Json, key: str | None) -> list[Any]:
    """What came back from the request, where the log keeps it apart from the messages."""
    response = inner(record, "response", "body") or inner(record, "response") or record
    if first(response, "choices", "candidates"):
        return [{"choices": first(response, "choices", "candidates")}]
    if response is not record and is_message(response):
        return [response]
    if key in (None, "input", "output") and isinstance(response.get("output"), (list, tuple)):
        return list(response["output"])
    if key == "prompt" and (completion := record.get("completion")):
        return (
            [{"role": "assistant", "content": completion}]
            if isinstance(completion, str)
            else [*listed(completion, "`completion`")]
        )
    return [record] if key is None and is_message(record) else []


def _read_prompt(prompt: Any, transcript: Transcript) -> None:
    message = {**inner(prompt), "role": "system"} if "parts" in inner(prompt) else {"role": "system", "content": prompt}
    try:
        read_messages([message], transcript)
    except InputError as error:
        raise InputError(error.cause.replace("message 0", "the system prompt", 1)) from None


def _conversation(record: Json, transcript: Transcript) -> Conversation:
    if record.get("trace") not in (None, "present", "partial", "absent"):
        raise InputError("`trace` must be `present`, `partial` or `absent`")
    tools = first(record, "tools", "functions") or transcript.tools
    model = first(record, "model", "modelVersion", "model_version")
    return Conversation(
        messages=tuple(transcript.messages),
        id=as_text(first(record, *_ID_KEYS)) or None,
        tools=read_tools(tools),
        tool_definitions=tools,
        ledger=None if record.get("ledger") is None else read_records(record["ledger"]),
        has_trace=record.get("trace") != "absent",
        gap=transcript.gap,
        unseen=transcript.unseen,
        skipped=tuple(transcript.skipped),
        time=time_if_any(first(record, "time", "timestamp", "created_at")),
        expect=record.get("expect"),
        model=model if isinstance(model, str) else None,
        guarded=_guarded(record["earned_guard"]) if "earned_guard" in record else None,
    )


def _guarded(decision: Any) -> Guarded:
    try:
        return msgspec.convert(decision, Guarded)
    except msgspec.ValidationError as error:
        raise InputError(f"`earned_guard` is not a decision of the guard: {error}") from None


def read_given(data: Any) -> Conversation:
    """Whatever a program hands over as one conversation, spans included."""
    if hasattr(data, "to_input_list") or hasattr(data, "all_messages"):
        return read_conversation(data)
    if fields(data) is None and not isinstance(data, (str, bytes, int, float)) and data is not None:
        data = listed(data, "`messages`")
    entries = data if isinstance(data, (list, tuple)) else [data]
    if not entries or not spans.holds_spans(entries[0]):
        return read_conversation(data)
    from earned.formats.span_threads import read_spans

    found = list(read_spans((None, entry) for entry in entries))
    for problem in found:
        if isinstance(problem, InputError):
            raise problem
    if len(found) != 1 or isinstance(found[0], InputError):
        raise InputError(f"the spans hold {len(found)} conversations; pass those of one")
    return found[0]
