"""Content as a list of typed parts, as OpenAI, Anthropic, LangChain, OpenTelemetry and Inspect all write it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from earned.conversation import ResultStatus
from earned.errors import InputError
from earned.formats.transcript import Transcript
from earned.formats.values import Json, as_text, fields, first, inner

_TEXT = frozenset({"text", "input_text", "output_text", "refusal", "text-plain"})
_REASONING = frozenset({"thinking", "redacted_thinking", "reasoning", "reasoning_content", "thought"})
_MEDIA = frozenset(
    "image image_url input_image audio input_audio output_audio video file input_file blob uri data container_upload "
    "invalid_tool_call tool_reference step-start".split()
)
_WITHOUT_CONTENT = frozenset({"invalid_tool_call", "tool_reference", "step-start"})
_DOCUMENTS = frozenset({"document", "search_result"})
_CALLS = frozenset(
    {"tool_use", "server_tool_use", "mcp_tool_use", "tool_call", "tool-call", "server_tool_call", "function_call"}
)
TOOL_RESULTS = ("tool_result", "tool-result", "tool_call_response")
_RESULT_KINDS = _TEXT | _MEDIA | _DOCUMENTS


def read_content(content: Any, transcript: Transcript) -> None:
    if content is None or isinstance(content, str):
        transcript.text(content or "")
    elif (single := fields(content)) is not None:
        if "type" in single:
            _read_part(single, transcript)
        elif "parts" in single:
            read_content(single["parts"], transcript)
        else:
            # A reply wrapped in JSON, which is read for its text later.
            transcript.text(as_text(single))
    elif not isinstance(content, Iterable):
        raise InputError("has `content` that is neither text nor a list of parts")
    else:
        for entry in content:
            if isinstance(entry, str):
                transcript.text(entry)
            elif (part := fields(entry)) is not None:
                _read_part(part, transcript)
            else:
                raise InputError("has a part that is neither text nor an object")


def _read_part(part: Json, transcript: Transcript) -> None:
    kind = as_text(part.get("type")) or ("text" if "text" in part else "untyped")
    if kind in _TEXT or kind in _DOCUMENTS:
        transcript.text(_text_of(part))
    elif kind in _CALLS:
        _read_call(part, transcript)
    elif kind.endswith(TOOL_RESULTS):
        # Only a provider's own tools answer inside the assistant's message.
        if transcript.role != "assistant" or kind not in TOOL_RESULTS:
            _read_result(part, transcript)
    elif kind == "compaction":
        transcript.note_gap()
    elif kind in _MEDIA:
        if kind not in _WITHOUT_CONTENT:
            transcript.note_unseen()
    elif kind not in _REASONING:
        transcript.skip(kind)


def _text_of(part: Json) -> str:
    if part.get("type") == "document":
        source = inner(part, "source")
        return as_text(source.get("data")) if source.get("type") == "text" else result_text(source.get("content"))
    if part.get("type") == "search_result":
        return "\n".join([as_text(part.get("title")), as_text(part.get("source")), result_text(part.get("content"))])
    text = first(part, "text", "content", "refusal")
    return as_text(text.get("value") if isinstance(text, dict) else text)


def _read_call(part: Json, transcript: Transcript) -> None:
    call_id, name = first(part, "call_id", "toolCallId", "id"), first(part, "name", "toolName")
    transcript.call(name, first(part, "input", "arguments", "args", "server_tool_call"), call_id)
    if part.get("result") is not None or part.get("error"):
        transcript.result(part.get("result") or part.get("error"), call_id, name, status_of(part))


def _read_result(part: Json, transcript: Transcript) -> None:
    body = first(part, "content", "response", "result", "output", "server_tool_call_response")
    failed = as_text(inner(body).get("type")).endswith("_tool_result_error")
    call_id = first(part, "tool_use_id", "tool_call_id", "toolCallId", "id")
    transcript.result(
        result_text(body), call_id, first(part, "name", "toolName"), "failed" if failed else status_of(part)
    )


def result_text(body: Any) -> Any:
    """The text of a result that is a list of parts. Any other result is data, and stays as it is."""
    if isinstance(body, (list, tuple)) and body:
        parts = [fields(part) or {} for part in body]
        if all(as_text(part.get("type")) in _RESULT_KINDS for part in parts):
            shown = ("[image]" if "image" in part["type"] else _text_of(part) for part in parts)
            return "\n".join(filter(None, shown)) or as_text(parts)[:200]
    return "" if body is None else body if isinstance(body, str) else fields(body) or body


def status_of(result: Json) -> ResultStatus | None:
    """The log's own verdict on a result."""
    status = result.get("status")
    if result.get("is_error") or result.get("isError") or result.get("error") or status in ("error", "failed"):
        return "failed"
    return status if status in ("running", "hidden") else None
