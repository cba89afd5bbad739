"""Why the index may be incomplete, and for which statements."""

from __future__ import annotations

from typing import Literal, NamedTuple

from earned.conversation import Conversation
from earned.language import results

#: A `value` is a figure or a record. A `detail` is a business's standing one: a fee, a lead time, its phone number.
Subject = Literal["deed", "value", "detail"]

_ALL: frozenset[Subject] = frozenset({"deed", "value", "detail"})
_VALUES: frozenset[Subject] = frozenset({"value", "detail"})
_ENDS = 400


class Gap(NamedTuple):
    #: It bears on the replies from this message on.
    since: int
    bears_on: frozenset[Subject]
    cause: str


NO_TRACE = Gap(0, _ALL, "the log holds no calls and no ledger")
NO_PROMPT = Gap(0, frozenset({"detail"}), "the log holds no prompt, and no policy was given")


def gaps_in(conversation: Conversation, briefed: bool) -> list[Gap]:
    """The first of each kind."""
    found = [] if conversation.has_trace else [NO_TRACE]
    if conversation.gap is not None:
        found.append(Gap(conversation.gap, _ALL, "part of the history is missing, and the call may have been in it"))
    if conversation.unseen is not None:
        found.append(Gap(conversation.unseen, _VALUES, "the log does not show an image or a file"))
    for index, message in enumerate(conversation.messages):
        if message.status == "hidden":
            return [*found, Gap(index, _VALUES, "the log does not show a result"), *[NO_PROMPT] * (not briefed)]
    return found + [NO_PROMPT] * (not briefed)


def cut_off(text: str, index: int) -> Gap | None:
    """The agent saw more of this message than the log shows."""
    ends = text if len(text) < 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"
    if results.IMAGE.search(ends):
        return Gap(index, _VALUES, "the log does not show an image or a file")
    return Gap(index, _VALUES, "a result is cut off") if results.CUT_OFF.search(text) else None
