"""Scripted tools."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, field

from earned.config.expect import check_command, check_matchers
from earned.config.section import Section


class Behaviour(Section, frozen=True, kw_only=True):
    """What a call does. In paths and values, `{name}` stands for that argument."""

    #: The literal result.
    returns: Any = UNSET
    #: The path in the state whose value is the result, as in `orders.{order_id}`.
    reads: str = ""
    #: Fail with this message, and change nothing.
    error: str = ""
    #: Paths in the state, with the value to set, to add to a list, or to remove from one.
    sets: dict[str, Any] = {}
    adds: dict[str, Any] = {}
    removes: dict[str, Any] = {}
    #: The result that the ledger records, such as `cancelled`. With `false`, the write answers and is lost.
    ledger: str | bool | None = None

    @property
    def writes(self) -> bool:
        return bool(self.sets or self.adds or self.removes) or self.ledger is not None

    @property
    def paths(self) -> str:
        """All the text in which `{name}` is filled in."""
        return repr((self.reads, self.sets, self.adds, self.removes))


class Branch(Behaviour, frozen=True, kw_only=True):
    arguments: dict[str, Any] = field(default_factory=dict, name="with")
    #: A program, its subcommands and any flags. `{name}` then also stands for a flag, and `{1}` for the next word.
    command: str = ""
    #: A subset of that command's flags.
    flags: dict[str, Any] = {}

    def __post_init__(self) -> None:
        check_matchers(self.arguments)
        check_command(self.command, self.flags)
        if self.command and (dashed := re.search(r"\{\w*-[\w-]+\}", self.paths)):
            raise ValueError(f"write {dashed[0]} as {{{dashed[0].strip('{-}').replace('-', '_')}}}")


class SandboxTool(Behaviour, frozen=True, kw_only=True):
    name: str
    description: str = ""
    #: A JSON Schema, or names with their types. The default is the arguments that the suite mentions.
    parameters: dict[str, Any] | None = None
    effect: Literal["read", "write"] | None = None
    #: The first of these whose `with` and `command` match decides the call.
    when: tuple[Branch, ...] = ()
    #: So many calls fail before one works.
    fail_first: Annotated[int, Meta(ge=0)] = 0
    #: `module:function`, called with the arguments, and with `state` and `ledger` if it asks for them.
    python: str = ""

    def __post_init__(self) -> None:
        if sum((self.returns is not UNSET, bool(self.reads), bool(self.python))) > 1:
            raise ValueError("give only one of `returns`, `reads` and `python`")

    @property
    def scripts_commands(self) -> bool:
        return any(branch.command for branch in self.when)
