"""Scripted tools with a state and a ledger. Knows nothing of the workflows."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any

from msgspec import UNSET

from earned.config.sandbox import Behaviour, SandboxTool
from earned.config.settings import ToolSettings
from earned.conversation import Tool
from earned.evidence.matching import matches
from earned.evidence.outcomes import read_outcome
from earned.evidence.steps import Step
from earned.evidence.tools import Profile, profile
from earned.formats.values import Json, as_text
from earned.functions import finish
from earned.sandbox.state import ToolFailed, change, look_up


class Sandbox:
    """One run's world. `functions` holds the code of the tools that name a Python function."""

    def __init__(
        self,
        tools: Iterable[SandboxTool],
        state: Json | None = None,
        functions: Mapping[str, Callable[..., Any]] | None = None,
    ) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.state: Json = deepcopy(state or {})
        self.ledger: list[Json] = []
        #: Tools whose every answer so far was written into the script for that very call.
        self.scripted = set(self.tools)
        self._functions = functions or {}
        self._calls: Counter[str] = Counter()

    @property
    def was_used(self) -> bool:
        return bool(self._calls)

    @property
    def keeps_ledger(self) -> bool:
        return any(behaviour.ledger is not None for tool in self.tools.values() for behaviour in (tool, *tool.when))

    def definitions(self) -> list[Json]:
        """The tools, as a model is told of them."""
        return [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": _schema(tool.parameters or {}),
                },
            }
            for tool in self.tools.values()
        ]

    def call(self, name: str, arguments: Any) -> str:
        """The result, as text. A failure is a result too: the bot has to deal with it."""
        try:
            return self._run(name, arguments)
        except ToolFailed as failure:
            return as_text({"error": str(failure)})

    def _run(self, name: str, arguments: Any) -> str:
        tool = self.tools.get(name)
        if tool is None:
            raise ToolFailed(f"there is no tool named {name}")
        if not isinstance(arguments, dict):
            raise ToolFailed("the arguments are not a JSON object")
        self._calls[name] += 1
        if self._calls[name] <= tool.fail_first:
            raise ToolFailed("the service is unavailable; try again")
        behaviour: Behaviour = next((branch for branch in tool.when if matches(branch.arguments, arguments)), tool)
        if behaviour.error:
            raise ToolFailed(behaviour.error)
        if behaviour.reads or (behaviour is tool and (tool.when or tool.python)):
            self.scripted.discard(name)
        recorded = len(self.ledger)
        result = self._result(tool, behaviour, arguments)
        text = "null" if result is None else as_text(result)
        if behaviour.ledger is not False and read_outcome(text, inferred(tool)) != "failed":
            change(self.state, behaviour, arguments)
            if _writes(tool, behaviour, arguments) and len(self.ledger) == recorded:
                outcome = behaviour.ledger or tool.ledger
                self.ledger.append({**arguments, "tool": name, "result": outcome if isinstance(outcome, str) else "ok"})
        return text

    def _result(self, tool: SandboxTool, behaviour: Behaviour, arguments: Json) -> Any:
        if behaviour.returns is not UNSET:
            return behaviour.returns
        if behaviour.reads:
            return look_up(self.state, behaviour.reads, arguments)
        if tool.python:
            function = self._functions[tool.python]
            asked = inspect.signature(function).parameters
            own = {key: value for key, value in (("state", self.state), ("ledger", self.ledger)) if key in asked}
            try:
                return finish(function(**(arguments | own)))
            except Exception as error:
                raise ToolFailed(f"{type(error).__name__}: {error}") from error
        if behaviour is tool and tool.when and not tool.writes:
            raise ToolFailed("not found")
        return {"ok": True}


def _writes(tool: SandboxTool, behaviour: Behaviour, arguments: Json) -> bool:
    """A tool that does many things, such as a shell, writes only when this very call does."""
    if tool.effect or behaviour.writes:
        return tool.effect != "read"
    return any(event.effect == "write" for event in Step(inferred(tool), arguments, 0).events)


def inferred(tool: SandboxTool) -> Profile:
    writes = any(behaviour.writes for behaviour in (tool, *tool.when))
    return profile(Tool(tool.name, tool.description), ToolSettings(effect=tool.effect or ("write" if writes else None)))


def _schema(parameters: Json) -> Json:
    if parameters.get("type") == "object":
        return parameters
    properties = {name: {"type": kind} if isinstance(kind, str) else kind for name, kind in parameters.items()}
    return {"type": "object", "properties": properties}
