"""The calls of a conversation, paired with their results."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict, deque

from earned.caching import lazy
from earned.config.settings import Settings, ToolSettings
from earned.conversation import Conversation, LedgerRecord, Message, Tool, ToolCall
from earned.evidence.steps import Step
from earned.evidence.tools import Profile, for_operation, profile

_UNCORRECTED = ToolSettings()
# A claim is held against this many recent steps, and against any older one on a target that it names.
_RECENT = 50
_OPERATION_KEYS = ("action", "operation", "op", "command")


class Trace:
    def __init__(self, conversation: Conversation, settings: Settings) -> None:
        self._conversation = conversation
        self._settings = settings
        self._listed = {tool.name: tool for tool in conversation.tools}
        self.steps = self._pair(conversation.messages)

    def profile(self, name: str) -> Profile:
        return profile(self._listed.get(name) or Tool(name), self._settings.tools.get(name, _UNCORRECTED))

    def _as_called(self, call: ToolCall) -> Profile:
        tool, arguments = self.profile(call.name), call.arguments if isinstance(call.arguments, dict) else {}
        operation = next((arguments[key] for key in _OPERATION_KEYS if key in arguments), None)
        return for_operation(tool, operation[:60]) if isinstance(operation, str) else tool

    @lazy
    def tools(self) -> list[Profile]:
        """Every tool that is listed or called."""
        return [self.profile(name) for name in dict.fromkeys([*self._listed, *(step.tool.name for step in self.steps)])]

    @lazy
    def ledger(self) -> list[tuple[LedgerRecord, Step]]:
        """Each record, and the same as a step, so that it is held against a claim just as a call is."""
        entries = []
        for record in self._conversation.ledger or ():
            step = Step(self.profile(record.tool or record.result), record.fields, -1)
            step.answered, step.result = -1, Message("tool", record.result)
            entries.append((record, step))
        return entries

    @lazy
    def first_hidden(self) -> int | None:
        """The first result that the log does not show."""
        return next((i for i, message in enumerate(self._conversation.messages) if message.status == "hidden"), None)

    def writes_up_to(self, index: int, targets: list[str]) -> list[Step]:
        """The writes that were called in or before the message, oldest first."""
        recent = _recent(self._writes, index)
        older = [
            step
            for target in targets
            for step in _recent(self._writes_by_target.get(target, []), recent[0].index - 1 if recent else -1)
        ]
        return [*sorted(older, key=_position), *recent]

    def lookups_before(self, index: int) -> list[Step]:
        return [step for step in _recent(self._lookups, index) if step.answered is not None and step.answered < index]

    @lazy
    def _writes(self) -> list[Step]:
        return [step for step in self.steps if step.writes]

    @lazy
    def _lookups(self) -> list[Step]:
        return [step for step in self.steps if not step.writes]

    @lazy
    def _writes_by_target(self) -> dict[str, list[Step]]:
        found = defaultdict(list)
        for step in self._writes if len(self._writes) > _RECENT else ():
            for target in step.targets:
                found[target].append(step)
        return found

    def _pair(self, messages: tuple[Message, ...]) -> list[Step]:
        steps: list[Step] = []
        by_id: dict[str, deque[Step]] = {}
        latest: list[Step] = []
        for index, message in enumerate(messages):
            if message.role == "assistant" and message.calls:
                made = [Step(self._as_called(call), call.arguments, index) for call in message.calls]
                steps += made
                # Parallel calls may stand in several messages, one after another.
                latest = [*latest[-_RECENT:], *made] if latest and latest[-1].index == index - 1 else made
                # Some servers number their calls afresh in each message, or give them all one id.
                fresh: dict[str, deque[Step]] = defaultdict(deque)
                for call, step in zip(message.calls, made, strict=True):
                    fresh[call.id or ""].append(step)
                by_id.update(fresh)
            elif message.role == "tool":
                answered = _answered_step(message, by_id, latest)
                if answered is None and message.name:
                    answered = Step(self.profile(message.name), None, index)
                    steps.append(answered)
                if answered is not None:
                    answered.answered, answered.result = index, message
        return steps


def _answered_step(result: Message, by_id: dict[str, deque[Step]], latest: list[Step]) -> Step | None:
    if result.call_id and (waiting := by_id.get(result.call_id)):
        return waiting.popleft() if len(waiting) > 1 else waiting[0]
    return next((step for step in latest if step.result is None and result.name in (None, step.tool.name)), None)


def _position(step: Step) -> int:
    return step.index


def _recent(steps: list[Step], index: int) -> list[Step]:
    end = bisect_left(steps, index + 1, key=_position)
    return steps[max(0, end - _RECENT) : end]
