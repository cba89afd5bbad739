"""Tools under names that every server takes. The suite, the sandbox and the reports know only the user's own."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

from earned.formats.values import Json, inner

_LONGEST = 64
_SAFE = re.compile(rf"[A-Za-z_][A-Za-z0-9_-]{{0,{_LONGEST - 1}}}")


class ToolNames:
    def __init__(self, tools: Sequence[Json], messages: Sequence[Json]) -> None:
        self._sent: dict[str, str] = {}
        self._own: dict[str, str] = {}
        # Safe names first, so that they stay; those of the history last, so that a tool's is the same at every step.
        offered = sorted((tool["function"]["name"] for tool in tools), key=lambda name: not _SAFE.fullmatch(name))
        called = [inner(call, "function").get("name") for message in messages for call in _calls(message)]
        for name in offered + called:
            if isinstance(name, str) and name not in self._sent:
                self._sent[name] = safe = self._unused(name)
                self._own[safe] = name

    def _unused(self, name: str) -> str:
        safe = re.sub(r"[^A-Za-z0-9_-]|^(?![A-Za-z_])(?=[0-9-]|$)", "_", name)
        while safe in self._own or len(safe) > _LONGEST:
            digest = hashlib.sha256(ascii((name, safe)).encode()).hexdigest()[:6]
            safe = f"{safe[: _LONGEST - 7]}_{digest}"
        return safe

    def sent_tool(self, tool: Json) -> Json:
        sent: Json = _renamed(tool, self._sent)
        name = tool["function"]["name"]
        if not name.isascii() or len(name) > _LONGEST:
            # Too little of the name is left to tell the model what the tool is.
            sent["function"]["description"] = f"{name}: {tool['function'].get('description', '')}".rstrip(": ")
        return sent

    def sent_message(self, message: Json) -> Json:
        return _renamed(message, self._sent) if message["role"] == "tool" else _with_calls(message, self._sent)

    def sent_choice(self, parameters: Json) -> Json:
        if "tool_choice" not in parameters:
            return parameters
        return parameters | {"tool_choice": _renamed(parameters["tool_choice"], self._sent)}

    def received(self, message: Json) -> Json:
        return _with_calls(message, self._own)


def _calls(message: Json) -> list[Any]:
    return calls if isinstance(calls := message.get("tool_calls"), list) else []


def _with_calls(message: Json, names: Mapping[str, str]) -> Json:
    calls = _calls(message)
    return message | {"tool_calls": [_renamed(call, names) for call in calls]} if calls else message


def _renamed(holder: Any, names: Mapping[str, str]) -> Any:
    """A copy of a tool, call, result or choice, which has its `name` in itself or in its `function`."""
    if not isinstance(holder, dict):
        return holder
    if "function" in holder:
        return holder | {"function": _renamed(holder["function"], names)}
    name = holder.get("name")
    return holder | {"name": names.get(name, name)} if isinstance(name, str) else holder
