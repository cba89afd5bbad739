"""Tells each message's format from the message itself, since one list may mix several."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from earned.errors import InputError
from earned.formats import chat, gemini, langchain, responses, tagged
from earned.formats.dialects import MESSAGES, shape_of, translated
from earned.formats.dialects.chatting import LINE
from earned.formats.transcript import Transcript
from earned.formats.values import Json, fields, first, inner, listed, objects

_SPEAKER_KEYS = ("role", "sender", "speaker", "author", "author_type", "sender_type")
_Reader = Callable[[Json, Transcript], None]


def read_messages(entries: Iterable[Any], transcript: Transcript) -> list[int]:
    """Returns where each entry begins among the transcript's messages."""
    starts = []
    for index, entry in enumerate(entries):
        starts.append(len(transcript.messages))
        try:
            _read(entry, transcript)
        except InputError as error:
            raise InputError(f"message {index} {error.cause}") from None
    return starts


def is_message(entry: Any) -> bool:
    data = _as_object(entry)
    return data is not None and "messages" not in data and _reader(data) not in (None, _read_reply, _skip)


def _as_object(entry: Any) -> Json | None:
    if isinstance(entry, tuple) and len(entry) == 2:
        return {"role": entry[0], "content": entry[1]}
    data = fields(entry)
    if data is not None and "role" not in data and "type" not in data:
        return {str(key).strip().lower(): value for key, value in data.items()}
    return data


def _read(entry: Any, transcript: Transcript) -> None:
    data = _as_object(entry)
    if data is None:
        raise InputError("is not an object")
    transcript.line = data[LINE] if isinstance(data.get(LINE), int) else None
    reader = _reader(data)
    if reader is None:
        raise InputError("has no `role`")
    reader(data, transcript)


def _reader(data: Json) -> _Reader | None:
    if (not isinstance(data.get("content"), str) or "role" not in data) and shape_of(data, MESSAGES):
        return _read_dialect
    return _common_reader(data)


def _read_dialect(data: Json, transcript: Transcript) -> None:
    for message in translated(data, MESSAGES):
        (_common_reader(message) or chat.read_message)(message, transcript)


def _common_reader(data: Json) -> _Reader | None:
    if "parts" in data and gemini.is_content(data):
        return gemini.read_content
    if data.get("role") is not None:
        return chat.read_message
    if first(data, "choices", "candidates") is not None or data.get("object") == "response":
        return _read_reply
    if langchain.is_message(data):
        return langchain.read
    if responses.is_item(data):
        return responses.read_item
    if "from" in data and first(data, "value", "content", "text") is not None:
        return _read_sharegpt
    if first(data, *_SPEAKER_KEYS) is not None and not data.keys().isdisjoint(chat.TEXT_KEYS):
        return _read_by_speaker
    # The kinds of item keep growing. What has content but no role may be speech, and is not passed over.
    return _skip if data.get("type") and data.keys().isdisjoint(chat.TEXT_KEYS) else None


def _read_sharegpt(data: Json, transcript: Transcript) -> None:
    chat.read_message(tagged.sharegpt_message(data), transcript)


def _read_by_speaker(data: Json, transcript: Transcript) -> None:
    speaker = first(data, *_SPEAKER_KEYS)
    chat.read_message({**data, "role": first(inner(speaker), "role", "type") or speaker}, transcript)


def _skip(data: Json, transcript: Transcript) -> None:
    transcript.skip(data["type"])


def _read_reply(data: Json, transcript: Transcript) -> None:
    """A whole response of an API. Its choices are alternatives, and the conversation went on from the first."""
    choices = objects(first(data, "choices", "candidates"), "`choices`")
    for choice in choices[:1]:
        _read({"role": "assistant", **inner(first(choice, "message", "content"))}, transcript)
    transcript.skipped += ["further choice"] * len(choices[1:])
    for item in () if choices else listed(data.get("output"), "`output`"):
        _read(item, transcript)
