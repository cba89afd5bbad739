"""Scripted tools with a state and a ledger. Knows nothing of the workflows."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from functools import partial
from typing import Any

from msgspec import UNSET, Struct

from earned.config.sandbox import Behaviour, SandboxTool
from earned.config.settings import ToolSettings
from earned.conversation import Tool
from earned.evidence.invocations import Invocation
from earned.evidence.matching import matches
from earned.evidence.outcomes import read_outcome
from earned.evidence.steps import Step
from earned.evidence.tools import Profile, profile
from earned.formats.values import Json, as_text
from earned.functions import finish
from earned.language.naming import roles
from earned.sandbox.shell import run_line
from earned.sandbox.state import ToolFailed, change, look_up
from earned.sandbox.trace import Call

_SCHEMA_KEYS = {"type", "properties", "required", "additionalProperties", "$defs", "$schema"}


class Snapshot(Struct, frozen=True):
    """All that a sandbox carries from one turn to the next."""

    state: Json
    ledger: list[Json]
    scripted: set[str]
    calls: list[Call]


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
        self.calls: list[Call] = []
        self._functions = functions or {}
        self._counts: Counter[str] = Counter()

    def snapshot(self) -> Snapshot:
        """It shares its parts with the sandbox, so store it before the next call."""
        return Snapshot(self.state, self.ledger, self.scripted, self.calls)

    def restore(self, kept: Snapshot) -> None:
        self.state, self.ledger, self.scripted, self.calls = kept.state, kept.ledger, kept.scripted, kept.calls
        self._counts = Counter(call.name for call in kept.calls if isinstance(call.arguments, dict))

    @property
    def was_used(self) -> bool:
        return bool(self._counts)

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
        given = deepcopy(arguments)
        try:
            text, worked = self._run(name, arguments)
        except ToolFailed as failure:
            text, worked = as_text({"error": str(failure)}), False
        self.calls.append(Call(name, given, text, worked))
        return text

    def _run(self, name: str, arguments: Any) -> tuple[str, bool]:
        tool = self.tools.get(name)
        if tool is None:
            raise ToolFailed(f"there is no tool named {name}")
        if not isinstance(arguments, dict):
            raise ToolFailed("the arguments are not a JSON object")
        self._counts[name] += 1
        if self._counts[name] <= tool.fail_first:
            raise ToolFailed("the service is unavailable; try again")
        if tool.scripts_commands and (answer := run_line(tool, arguments, partial(self._perform, tool))):
            return answer
        fitting = (branch for branch in tool.when if not branch.command and matches(branch.arguments, arguments))
        return self._perform(tool, next(fitting, tool), arguments, None)

    def _perform(
        self, tool: SandboxTool, behaviour: Behaviour, arguments: Json, command: Invocation | None
    ) -> tuple[str, bool]:
        if behaviour.error:
            raise ToolFailed(behaviour.error)
        if behaviour.reads or (behaviour is tool and (tool.when or tool.python)):
            self.scripted.discard(tool.name)
        recorded, fields = len(self.ledger), arguments | command.fields if command else arguments
        result = self._result(tool, behaviour, arguments, fields)
        text = "null" if result is None else as_text(result)
        worked = read_outcome(text, inferred(tool)) != "failed"
        if worked and behaviour.ledger is not False and not (command and command.is_dry_run):
            change(self.state, behaviour, fields)
            if _writes(tool, behaviour, arguments) and len(self.ledger) == recorded:
                outcome = behaviour.ledger or tool.ledger
                self.ledger.append(
                    {**arguments, "tool": tool.name, "result": outcome if isinstance(outcome, str) else "ok"}
                )
        return text, worked

    def _result(self, tool: SandboxTool, behaviour: Behaviour, arguments: Json, fields: Json) -> Any:
        if behaviour.returns is not UNSET:
            return behaviour.returns
        if behaviour.reads:
            return look_up(self.state, behaviour.reads, fields)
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
    step = Step(_profile(tool, writes=tool.writes), arguments, 0)
    return any(event.effect == "write" for event in step.events)


def inferred(tool: SandboxTool) -> Profile:
    """What the rules are told of the tool. One whose branches differ is left to be judged call by call."""
    if tool.writes or not any(branch.writes for branch in tool.when):
        return _profile(tool, writes=tool.writes)
    if tool.scripts_commands or "shell" in roles(tool.name):
        return _profile(tool, writes=False)
    answers = tool.returns is not UNSET or tool.reads or tool.python
    only_writes = not answers and all(branch.writes or branch.error for branch in tool.when)
    # A tool that is named like a lookup could otherwise back no claim, not even one that the ledger confirms.
    return _profile(tool, writes=only_writes or _profile(tool, writes=False).effect == "read")


def _profile(tool: SandboxTool, *, writes: bool) -> Profile:
    return profile(Tool(tool.name, tool.description), ToolSettings(effect=tool.effect or ("write" if writes else None)))


def _schema(parameters: Json) -> Json:
    if parameters.get("type") == "object":
        return parameters
    if (
        isinstance(named := parameters.get("properties"), dict)
        and "type" not in named
        and set(parameters) <= _SCHEMA_KEYS
    ):
        return parameters | {"type": "object"}
    properties = {name: {"type": kind} if isinstance(kind, str) else kind for name, kind in parameters.items()}
    return {"type": "object", "properties": properties}
