"""A suite file: `evals/<bot>.yaml`."""

from __future__ import annotations

from typing import Any, Literal

from earned.config.bots import BotSettings, JudgeSettings
from earned.config.expect import WrittenExpect
from earned.config.sandbox import SandboxTool
from earned.config.section import Section
from earned.config.settings import RuleName

#: `false` turns all the rules off.
Rules = dict[RuleName, Literal["error", "warning", "off"]] | bool


class NamedList(Section, frozen=True):
    list: str


class CaseTurn(Section, frozen=True):
    user: str
    expect: WrittenExpect = ()
    #: Banned in this turn alone.
    banned: tuple[str | NamedList, ...] = ()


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
    #: Several messages in place of `user` and `expect`. The bot's replies and the sandbox carry on.
    turns: tuple[CaseTurn, ...] = ()

    def __post_init__(self) -> None:
        if not all(turn.user.strip() for turn in self.turns):
            raise ValueError("each of the `turns` needs a `user` message that is not empty")
        if self.turns and (self.user or self.expect):
            raise ValueError("with `turns`, each turn has its own `user` and `expect`; move these into one")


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
    #: They decide each `rubric`, and review what the rules cannot settle. A name is `local`, or one from earned.yaml.
    judges: tuple[JudgeSettings | str, ...] = ()
