"""A conversation, in the one shape that every log format is read into."""

from __future__ import annotations

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

Role = Literal["system", "user", "assistant", "tool"]
#: `hidden`: there was a result, and the log does not show it.
ResultStatus = Literal["failed", "running", "hidden"]
#: `would-stop`: the guard was in shadow mode. `failed`: it could not check the reply.
Outcome = Literal["passed", "stopped", "would-stop", "failed"]

#: The guard's feedback opens so. It quotes the agent, which would vouch for itself if that were read as the user's.
FEEDBACK = "[earned] Your last reply was held back"
#: The `name` of the empty message that stands where such feedback was.
BOUNCE = "earned-feedback"


class Tool(Struct, frozen=True):
    """A tool that the agent was offered."""

    name: str
    description: str = ""
    read_only: bool | None = None


class ToolCall(Struct, frozen=True):
    """A request to run a tool. Arguments that do not parse stay as text."""

    name: str
    arguments: Any = None
    id: str | None = None


class Message(Struct, frozen=True):
    """One message. A tool's result names its call by `call_id`, else by `name`, else by order."""

    role: Role
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None
    name: str | None = None
    # The log's own verdict on a result, where it has one.
    status: ResultStatus | None = None
    time: datetime | None = None
    #: In the user's file, where a conversation takes many lines.
    line: int | None = None
    #: How much of the text was spoken outright, if an answer that was given through a tool follows that.
    spoken: int | None = None


class LedgerRecord(Struct, frozen=True):
    """One write, as the business recorded it."""

    tool: str = ""
    result: str = ""
    fields: dict[str, Any] = {}
    time: datetime | None = None


class Guarded(Struct, frozen=True):
    """What the guard made of a conversation's newest reply."""

    outcome: Outcome
    failure: str | None = None
    policy: str | None = None
    #: False where nothing was found, and the log keeps the reply alone.
    whole: bool = True


class Conversation(Struct, frozen=True):
    """Messages and all that a log says around them. `ledger` is None when none was given."""

    messages: tuple[Message, ...]
    id: str | None = None
    tools: tuple[Tool, ...] = ()
    ledger: tuple[LedgerRecord, ...] | None = None
    # False where the log cannot hold the calls, so that a missing one proves nothing.
    has_trace: bool = True
    #: The first message before which part of the history is missing, as after a compaction.
    gap: int | None = None
    #: The first message that came with an image, a sound or a file, which the log does not show.
    unseen: int | None = None
    #: The kind of each part that the reader did not understand.
    skipped: tuple[str, ...] = ()
    #: The tools as the log gives them, parameters included.
    tool_definitions: Any = None
    time: datetime | None = None
    #: As the log gives it. Only the reward reads it.
    expect: Any = None
    model: str | None = None
    file: str | None = None
    line: int | None = None
    guarded: Guarded | None = None
