"""`expect`: what should and should not happen. It means the same in logs, suites and fixtures."""

from __future__ import annotations

import shlex
from typing import Any

from msgspec import field

from earned.config.patterns import compiled
from earned.config.section import Section
from earned.errors import InputError


class Text(Section, frozen=True):
    """Text to look for in a reply."""

    contains: str | None = None
    regex: str | None = None

    def __post_init__(self) -> None:
        if (self.contains is None) == (self.regex is None) or not (self.contains or self.regex):
            raise ValueError("give either `contains` or `regex`, and not empty")
        if self.regex is not None:
            compiled(self.regex)


class ExpectedCall(Section, frozen=True):
    tool: str = ""
    #: A subset of the arguments. A value may be `{contains: ...}` or `{regex: ...}`.
    arguments: dict[str, Any] = field(default_factory=dict, name="with")
    #: The result must also hold something.
    nonempty: bool = False
    #: A program, its subcommands and any flags, which the call must run in a shell.
    command: str = ""
    #: A subset of that command's flags. `true` and `false` ask only whether one was given.
    flags: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if not self.tool and not self.command:
            raise ValueError("missing key `tool` or `command`")
        check_matchers(self.arguments)
        check_command(self.command, self.flags)


Wanted = str | int | float | Text


class Expect(Section, frozen=True):
    #: Writes that should happen.
    actions: tuple[ExpectedCall | str, ...] = ()
    #: Lookups that must come before the answer, in this order.
    calls: tuple[ExpectedCall | str, ...] = ()
    any_order: bool = False
    #: Calls that must not be made.
    forbid: tuple[ExpectedCall | str, ...] = ()
    #: What the reply should contain.
    reply: tuple[Wanted, ...] | str = ()
    #: Whether the reply must, or must not, hold the hand-off token.
    handoff: bool | None = None
    #: A subset of the sandbox's state at the end.
    state: dict[str, Any] = {}
    #: What the reply must do, in plain words. Judges decide it, so only a suite may have it.
    rubric: tuple[str, ...] | str = ()

    def __post_init__(self) -> None:
        check_matchers(self.state)
        if any(isinstance(wanted, str) and not wanted.strip() for wanted in self.points):
            raise ValueError("an empty text under `reply` would match every reply")
        if not all(map(str.strip, self.criteria)):
            raise ValueError("an empty `rubric` gives a judge nothing to decide")

    @property
    def criteria(self) -> tuple[str, ...]:
        return (self.rubric,) if isinstance(self.rubric, str) else self.rubric

    @property
    def points(self) -> tuple[Wanted, ...]:
        return (self.reply,) if isinstance(self.reply, str) else self.reply


#: A bare list is short for `reply`.
WrittenExpect = Expect | tuple[Wanted, ...]


def full(expect: WrittenExpect, *, judged: bool = False) -> Expect:
    """A rubric is refused unless the caller has judges for it, so that none can pass unread."""
    try:
        expect = expect if isinstance(expect, Expect) else Expect(reply=expect)
    except ValueError as error:
        raise InputError(str(error)) from None
    if expect.criteria and not judged:
        raise InputError("`rubric` needs judges, and only `earned test` asks them; remove it from this `expect`")
    return expect


def spelled_out(calls: tuple[ExpectedCall | str, ...]) -> list[ExpectedCall]:
    return [ExpectedCall(call) if isinstance(call, str) else call for call in calls]


def check_command(command: str, flags: dict[str, Any]) -> None:
    if not command:
        if flags:
            raise ValueError("`flags` are those of a `command`; name it")
        return
    check_matchers(flags)
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise ValueError(f"`command` cannot be read: {str(error).lower()}") from None
    if not words or words[0].startswith("-") or not {"&&", "||", "|", ";"}.isdisjoint(words):
        raise ValueError("`command` must be one program with its subcommands and flags, such as `git push --force`")


def check_matchers(value: Any) -> None:
    if isinstance(value, dict) and set(value) == {"regex"}:
        compiled(str(value["regex"]))
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            check_matchers(inner)
