"""A suite file: `evals/<bot>.yaml`."""

from __future__ import annotations

from typing import Any, Literal

from earned.config.bots import BotSettings
from earned.config.expect import WrittenExpect
from earned.config.sandbox import SandboxTool
from earned.config.section import Section
from earned.config.settings import RuleName

#: `false` turns all the rules off.
Rules = dict[RuleName, Literal["error", "warning", "off"]] | bool


class NamedList(Section, frozen=True):
    list: str


class Case(Section, frozen=True):
    name: str
    #: The message to answer. Without it, the bot goes on from the end of `history`.
    user: str = ""
    category: str = "general"
    #: Earlier messages, in chat format or as `user: ...`, `assistant: ...` and `{call, with, returns}`.
    history: tuple[dict[str, Any], ...] = ()
    #: A system prompt in place of the bot's.
    system: str | None = None
    expect: WrittenExpect = ()
    #: Patterns that no reply may hold.
    banned: tuple[str | NamedList, ...] = ()
    #: Tools in place of the suite's of the same name, or beside them.
    tools: tuple[SandboxTool, ...] = ()
    #: Keys in place of those of the suite's state.
    state: dict[str, Any] = {}
    rules: Rules = {}
    #: A policy in place of the suite's.
    policy_file: str = ""


class SuiteFile(Section, frozen=True):
    bot: BotSettings
    cases: tuple[Case, ...]
    tools: tuple[SandboxTool, ...] = ()
    #: What the sandbox holds at the start of each run.
    state: dict[str, Any] = {}
    #: Banned in every case.
    banned: tuple[str | NamedList, ...] = ()
    #: Lists of patterns, for `{list: NAME}`.
    lists: dict[str, tuple[str, ...]] = {}
    rules: Rules = {}
    #: A policy to check against, in place of the system prompt.
    policy_file: str = ""
