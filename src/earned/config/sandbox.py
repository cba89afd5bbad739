"""Scripted tools."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, field

from earned.config.expect import check_matchers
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


class Branch(Behaviour, frozen=True, kw_only=True):
    arguments: dict[str, Any] = field(default_factory=dict, name="with")

    def __post_init__(self) -> None:
        check_matchers(self.arguments)


class SandboxTool(Behaviour, frozen=True, kw_only=True):
    name: str
    description: str = ""
    #: A JSON Schema, or names with their types. The default is the arguments that the suite mentions.
    parameters: dict[str, Any] | None = None
    effect: Literal["read", "write"] | None = None
    #: The first of these whose `with` matches decides the call.
    when: tuple[Branch, ...] = ()
    #: So many calls fail before one works.
    fail_first: Annotated[int, Meta(ge=0)] = 0
    #: `module:function`, called with the arguments, and with `state` and `ledger` if it asks for them.
    python: str = ""

    def __post_init__(self) -> None:
        if sum((self.returns is not UNSET, bool(self.reads), bool(self.python))) > 1:
            raise ValueError("give only one of `returns`, `reads` and `python`")
