"""The Vercel AI SDK's model messages, whose results are typed, and its UI messages, which span many steps."""

from __future__ import annotations

from collections.abc import Iterator

from earned.formats.dialects.chatting import call, result, said
from earned.formats.values import Json, as_text, first, inner, objects

_OUTPUTS = frozenset({"text", "json", "content", "error-text", "error-json", "execution-denied"})
_FAILED = frozenset({"error-text", "error-json", "execution-denied", "output-error", "output-denied"})
_NOT_SPEECH = ("source-", "data-", "tool-approval-")


def is_message(data: Json) -> bool:
    parts = data.get("parts") or data.get("content")
    return "role" in data and isinstance(parts, list) and any(_is_own(part) for part in parts if isinstance(part, dict))


def _is_own(part: Json) -> bool:
    kind = as_text(part.get("type"))
    return kind == "step-start" or kind.startswith(_NOT_SPEECH) or _is_ui_call(part) or _is_typed_result(part)


def _is_ui_call(part: Json) -> bool:
    return "toolCallId" in part and "state" in part


def _is_typed_result(part: Json) -> bool:
    return part.get("type") == "tool-result" and as_text(inner(part, "output").get("type")) in _OUTPUTS


def read(message: Json) -> Iterator[Json]:
    role = as_text(message["role"])
    step: list[Json] = []
    for part in objects(message.get("parts") or message.get("content"), "`parts`"):
        kind = as_text(part.get("type"))
        if kind == "step-start" or _is_typed_result(part) or (step and _is_ui_call(step[-1]) and kind == "text"):
            yield from _step(role, step)
            step = []
        if _is_typed_result(part):
            output = inner(part, "output")
            failed = output["type"] in _FAILED
            yield result(
                first(output, "value", "reason"), part.get("toolCallId"), failed=failed, name=part.get("toolName")
            )
        elif kind != "step-start" and not kind.startswith(_NOT_SPEECH):
            step.append(part)
    yield from _step(role, step)


def _step(role: str, parts: list[Json]) -> Iterator[Json]:
    used = list(filter(_is_ui_call, parts))
    names = (part.get("toolName") or as_text(part.get("type")).removeprefix("tool-") for part in used)
    calls = [call(name, part.get("input"), part["toolCallId"]) for name, part in zip(names, used, strict=True)]
    if parts:
        yield said(role, [part for part in parts if not _is_ui_call(part)], calls)
    for part in used:
        state = as_text(part["state"])
        answer = result(first(part, "output", "errorText"), part["toolCallId"], failed=state in _FAILED)
        is_pending = not state.startswith("output-") or part.get("preliminary")
        yield {**answer, "status": "running"} if is_pending else answer
