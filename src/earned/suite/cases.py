"""A suite once it is loaded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from earned.bots.base import Bot
from earned.config.bots import BotSettings
from earned.config.expect import Expect
from earned.config.sandbox import SandboxTool
from earned.formats.values import Json
from earned.verifier import Verifier


@dataclass(frozen=True)
class Exchange:
    """One turn of a case."""

    line: int
    #: What comes before the bot answers. For the first turn, that includes the system prompt and the history.
    messages: list[Json]
    expect: Expect
    banned: list[str]


@dataclass(frozen=True)
class Test:
    """A case with all that it takes from its suite."""

    name: str
    category: str
    line: int
    turns: list[Exchange]
    tools: list[SandboxTool]
    state: Json
    verifier: Verifier
    has_rules: bool


@dataclass(frozen=True)
class Judges:
    #: All of them, as reports call them.
    names: list[str]
    #: Those that are called on, which the local one is not.
    seated: list[BotSettings]
    #: The local judge's model, if that was asked for.
    local: str
    #: The suite itself describes one, whose files are then looked for beside it.
    in_suite: bool


@dataclass(frozen=True)
class Suite:
    name: str
    file: str
    settings: BotSettings
    bot: Bot
    tests: list[Test]
    judges: Judges
    #: Changes whenever anything changes that could change a result.
    fingerprint: str
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
