"""Gemini's contents, in the wire's camel case or the Python SDK's snake case."""

from __future__ import annotations

from earned.formats.transcript import Transcript, read_role
from earned.formats.values import Json, as_text, fields, first, inner, listed

_WITHOUT_WORDS = ("executableCode", "executable_code", "thoughtSignature", "thought_signature")


def is_content(data: Json) -> bool:
    """Its parts, unlike those of OpenTelemetry, have no `type`."""
    parts = data.get("parts")
    return isinstance(parts, (list, tuple, dict)) and not any(inner(part).get("type") for part in parts)


def read_content(data: Json, transcript: Transcript) -> None:
    role = read_role(data.get("role") or "user")
    transcript.begin("user" if role == "tool" else role)
    parts = data.get("parts")
    for entry in [parts] if isinstance(parts, dict) else listed(parts, "`parts`"):
        _read_part(fields(entry) or {"text": entry}, transcript)
    transcript.end()


def _read_part(part: Json, transcript: Transcript) -> None:
    if call := inner(first(part, "functionCall", "function_call", "toolCall", "tool_call")):
        transcript.call(_name(call), call.get("args"), call.get("id"))
    elif result := inner(first(part, "functionResponse", "function_response")):
        if transcript.role != "assistant":
            _read_result(result, transcript)
    elif result := inner(first(part, "toolResponse", "tool_response")):
        _read_result(result, transcript)
    elif result := inner(first(part, "codeExecutionResult", "code_execution_result")):
        transcript.result(result.get("output"), name="calculate")
    elif part.get("text") is not None:
        transcript.text("" if part.get("thought") else as_text(part["text"]))
    elif first(part, "inlineData", "inline_data", "fileData", "file_data") is not None:
        transcript.note_unseen()
    elif first(part, *_WITHOUT_WORDS) is None and not part.get("thought"):
        transcript.skip(next((key for key, value in part.items() if value is not None), "empty"))


def _name(data: Json) -> object:
    name = first(data, "name", "toolType", "tool_type")
    return getattr(name, "value", name)


def _read_result(result: Json, transcript: Transcript) -> None:
    body = result.get("response")
    held = {key: value for key, value in inner(body).items() if value is not None}
    failed = bool(held.get("error"))
    if len(held) == 1 and held.keys() <= {"output", "result", "error"}:
        (body,) = held.values()
    running = first(result, "willContinue", "will_continue")
    transcript.result(body, result.get("id"), _name(result), "failed" if failed else "running" if running else None)
