"""Holds what a case expects against its bot and tools, before any call is made."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from earned.config.bots import BotSettings
from earned.config.expect import Expect, ExpectedCall, spelled_out
from earned.config.loading import Place
from earned.config.sandbox import SandboxTool
from earned.errors import suggest
from earned.evidence.invocations import named_command
from earned.formats.values import Json
from earned.sandbox.state import ARGUMENT
from earned.suite.schema import SuiteFile

_ALIKE = 0.9


def faults_in(expect: Expect, bot: BotSettings, tools: dict[str, SandboxTool]) -> Iterator[tuple[Place, str]]:
    """What could never be met, or could never fail, and its place under `expect`."""
    for key in ("calls", "actions", "forbid"):
        for index, call in enumerate(spelled_out(getattr(expect, key))):
            if bot.reply_path:
                yield (key,), "a bot with `reply_path` gives no trace, so its calls cannot be checked"
            if cause := _fault_of(call, key == "forbid", bot, tools):
                yield (key, index), cause
    if expect.state and (bot.command or bot.url):
        yield ("state",), "this bot does not use the sandbox; expect `actions` from its ledger"


def _fault_of(call: ExpectedCall, forbidden: bool, bot: BotSettings, tools: dict[str, SandboxTool]) -> str:
    scripted = [named_command(one.command).words for tool in tools.values() for one in tool.when if one.command]
    if call.tool and call.tool not in tools:
        if any(call.tool.split()[:1] == words[:1] for words in scripted):
            return f"this names a tool; for the command, write {{command: {call.tool}}}"
        # A bot may have tools that the suite does not list, but a misspelt `forbid` could never fail.
        if get_close_matches(call.tool, tools, 1, _ALIKE) if forbidden else bot.model:
            return f"the bot has no tool `{call.tool}`; {suggest(call.tool, tools)}"
    if call.command and bot.model and not tools:
        return "the bot has no tool to run a command with; add one under `tools`"
    words = named_command(call.command).words if call.command and forbidden else []
    if not any(_agree(words, known, 1) for known in scripted):
        for known in (known for known in scripted if _agree(words, known, _ALIKE)):
            return f"`{call.command}` is not scripted; did you mean `{' '.join(known)}`? If not, script it under `when`"
    return ""


def _agree(words: list[str], others: list[str], closeness: float) -> bool:
    return all(get_close_matches(word, [other], 1, closeness) for word, other in zip(words, others, strict=False))


def mentioned_arguments(suite: SuiteFile) -> dict[str, Json]:
    """For tools with no `parameters`: a model cannot pass an argument that it was never told of."""

    def mentions() -> Iterator[tuple[str, Json]]:
        for tool in (*suite.tools, *(tool for case in suite.cases for tool in case.tools)):
            if tool.scripts_commands:
                yield tool.name, {"command": ""}
            for behaviour in (tool, *(branch for branch in tool.when if not branch.command)):
                yield tool.name, dict.fromkeys(ARGUMENT.findall(behaviour.paths), "")
            yield from ((tool.name, branch.arguments) for branch in tool.when)
        for expect in (turn.expect for case in suite.cases for turn in case.turns or (case,)):
            if isinstance(expect, Expect):
                for call in spelled_out(expect.calls + expect.actions + expect.forbid):
                    yield call.tool, ({"command": ""} if call.command else {}) | call.arguments

    kinds: dict[type, Any] = {bool: "boolean", int: "number", float: "number", list: {"type": "array", "items": {}}}
    found: dict[str, Json] = {}
    for tool, arguments in mentions():
        found.setdefault(tool, {}).update((name, kinds.get(type(value), "string")) for name, value in arguments.items())
    return found
