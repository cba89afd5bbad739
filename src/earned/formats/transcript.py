"""Gathers what a reader finds into messages, as chat format would hold them."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from earned.conversation import BOUNCE, FEEDBACK, Message, ResultStatus, Role, ToolCall
from earned.errors import InputError
from earned.formats.answers import with_answers
from earned.formats.values import TOO_DEEP, as_text, structure, too_deep

MAX_REPLY = 1_000_000
MAX_MESSAGE = 5_000_000
REDACTED = "__REDACTED__"

_NAMES: dict[Role, str] = {
    "system": "system developer 系统",
    "user": "user human customer client enduser visitor contact requester guest caller inbound incoming 用户 客户 顾客",
    "assistant": "assistant ai model gpt agent bot chatbot aiagent aiassistant virtualagent virtualassistant support "
    "supportagent operator admin outbound outgoing 客服 助手 机器人",
    "tool": "tool function observation toolresult toolresponse functionresponse ipython 工具",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}


def known_role(name: Any) -> Role | None:
    if not isinstance(name, str) or name in _ROLES:
        return _ROLES.get(name) if isinstance(name, str) else None
    words = re.findall(r"[^\W_]+", name[:80].lower())
    # A business names its bot after itself.
    return _ROLES.get("".join(words)) or ("assistant" if words[-1:] in (["bot"], ["assistant"], ["agent"]) else None)


def read_role(name: Any) -> Role:
    if role := known_role(name):
        return role
    raise InputError(
        f"has the role {str(name)[:40]!r}; expected system, user (or customer), assistant (or agent), or tool"
    )


def tool_call(name: Any, arguments: Any, call_id: Any = None) -> ToolCall:
    if not isinstance(name, str):
        raise InputError("has a tool call with no name")
    if not isinstance(arguments, str) and too_deep(arguments):
        raise InputError(TOO_DEEP)
    return ToolCall(name, structure(arguments), as_text(call_id).strip() or None)


class Transcript:
    """Between `begin` and `end`, text and calls make one message. A result ends it early, and is one of its own."""

    def __init__(self) -> None:
        self.messages: list[Message] = []
        #: The first message before which part of the history is missing.
        self.gap: int | None = None
        #: The kind of each part that was not understood.
        self.skipped: list[str] = []
        #: Tools that the messages themselves list.
        self.tools: list[Any] = []
        #: The first message that holds an image, a sound or a file.
        self.unseen: int | None = None
        #: Of the entry that is being read.
        self.line: int | None = None
        self.role: Role = "user"
        self._time: datetime | None = None
        self._texts: list[str] = []
        self._calls: list[ToolCall] = []
        self._begun_at = 0

    def begin(self, role: Role, time: datetime | None = None) -> None:
        self.role, self._time, self._begun_at = role, time, len(self.messages)

    def text(self, text: str) -> None:
        if text:
            self._texts.append(text)

    def call(self, name: Any, arguments: Any, call_id: Any = None) -> None:
        call = tool_call(name, arguments, call_id)
        if self.role == "assistant":
            self._calls.append(call)

    def has_call(self, call_id: Any, name: Any) -> bool:
        """Some formats give one call both as a part and in a list."""
        return any(call.id == (as_text(call_id).strip() or None) and call.name == name for call in self._calls)

    def result(self, body: Any, call_id: Any = None, name: Any = None, status: ResultStatus | None = None) -> None:
        self._flush()
        if not isinstance(body, str) and too_deep(body):
            raise InputError(TOO_DEEP)
        if body == REDACTED:
            body, status = "", status or "hidden"
        call_id, name = as_text(call_id).strip() or None, as_text(name) or None
        self.add(Message("tool", as_text(body), (), call_id, name, status, self._time))

    def end(self) -> None:
        """An empty message is kept, so that the others keep their numbers."""
        self._flush()
        if len(self.messages) == self._begun_at:
            self.add(Message(self.role, time=self._time))

    def add(self, message: Message) -> None:
        limit = MAX_REPLY if message.role == "assistant" else MAX_MESSAGE
        if len(message.text) > limit:
            raise InputError(f"is longer than {limit:,} characters")
        if message.role in ("user", "system") and FEEDBACK in message.text[:200]:
            message = Message("system", name=BOUNCE)
        message = replace(message, line=self.line) if self.line else message
        self.messages.append(with_answers(message) if message.calls else message)

    def note_gap(self) -> None:
        if self.gap is None:
            self.gap = len(self.messages)

    def note_unseen(self) -> None:
        if self.unseen is None and self.role != "assistant":
            self.unseen = len(self.messages)

    def skip(self, kind: Any) -> None:
        """What we do not understand may have been a call or its result."""
        self.skipped.append(str(kind)[:40])
        self.note_gap()

    def _flush(self) -> None:
        if self._texts or self._calls:
            self.add(Message(self.role, "\n".join(self._texts), tuple(self._calls), time=self._time))
            self._texts, self._calls = [], []
