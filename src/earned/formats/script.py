"""The short way to write messages in YAML, for suites and fixtures."""

from __future__ import annotations

from collections.abc import Iterable

from earned.errors import InputError
from earned.formats.values import Json, as_text


def expand(script: Iterable[Json]) -> list[Json]:
    """`user: ...`, `assistant: ...` and `{call, with, returns}` as chat messages. Chat messages stay as they are."""
    messages: list[Json] = []
    for entry in script:
        if "role" in entry:
            messages.append(entry)
        elif "call" in entry and set(entry) <= {"call", "with", "returns"}:
            call_id, function = (
                f"call_{len(messages)}",
                {"name": entry["call"], "arguments": as_text(entry.get("with", {}))},
            )
            messages.append(
                {
                    "role": "assistant",
                    "content": None,
                    "tool_calls": [{"id": call_id, "type": "function", "function": function}],
                }
            )
            messages.append({"role": "tool", "tool_call_id": call_id, "content": as_text(entry.get("returns"))})
        elif len(entry) == 1 and set(entry) <= {"system", "user", "assistant"}:
            messages += [{"role": role, "content": as_text(text)} for role, text in entry.items()]
        else:
            raise InputError(
                "each entry needs a `role`, or must be `user: ...`, `assistant: ...` or `{call, with, returns}`"
            )
    return messages
