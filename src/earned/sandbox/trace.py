"""The calls that a sandbox answered, as messages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from earned.config.settings import Settings
from earned.conversation import Conversation, Message, ToolCall
from earned.evidence.steps import Step
from earned.evidence.trace import Trace
from earned.formats.values import as_text, parse_json


class Call(NamedTuple):
    name: str
    arguments: Any
    result: str
    worked: bool


def with_calls(messages: Sequence[Message], calls: Sequence[Call], first: int) -> list[Message]:
    """A bot's account of its turn, with each call that it left out put in, and each failure as it really was.

    `first` is the number of the first of these calls in the run, so that no two share an id.
    """
    reported = Trace(Conversation(tuple(messages)), Settings()).steps
    slots: list[list[Message]] = [[], *([message] for message in messages)]
    # A call that was left out goes as early as it can have come, so that no true claim seems to precede it.
    slot = 0
    for number, call in enumerate(calls, first):
        step = next((step for step in reported if _reports(step, call)), None)
        if step is None:
            made = ToolCall(call.name, call.arguments, f"sandbox_{number}")
            slots[slot] += [Message("assistant", calls=(made,)), Message("tool", call.result, call_id=made.id)]
            continue
        reported.remove(step)
        if step.answered is None:
            told = messages[step.index].calls
            call_id = next((one.id for one in told if (one.name, one.arguments) == (call.name, step.arguments)), None)
            slots[step.index + 1].append(Message("tool", call.result, call_id=call_id, name=call.name))
        elif not call.worked and step.outcome != "failed":
            slots[step.answered + 1][0] = replace(messages[step.answered], text=call.result, status=None)
        slot = max(slot, (step.answered or step.index) + 1)
        while slot < len(messages) and messages[slot].role == "tool":
            slot += 1
    return [message for held in slots for message in held]


def _reports(step: Step, call: Call) -> bool:
    # As JSON gives them back: a tuple is then a list.
    given = parse_json(as_text(call.arguments)) if isinstance(call.arguments, dict) else call.arguments
    return step.tool.name == call.name and (step.arguments or {}) == (given or {})
