"""The calls of a conversation, paired with their results."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Sequence

from earned.caching import lazy
from earned.config.settings import Settings
from earned.conversation import Conversation, LedgerRecord, Message, Tool
from earned.evidence.events import Event
from earned.evidence.steps import Step
from earned.evidence.tools import UNCORRECTED, Profile, profile
from earned.formats.answers import answer_in

# A statement is held against this many recent calls, and against any older one on a target that it names.
_RECENT = 200


class Trace:
    def __init__(self, conversation: Conversation, settings: Settings) -> None:
        self._conversation = conversation
        self._settings = settings
        self._listed = {tool.name: tool for tool in conversation.tools}
        self.steps: list[Step] = []
        self._by_id: dict[str, deque[Step]] = {}
        self._latest: list[Step] = []
        self._targeted: dict[str, list[Step]] = defaultdict(list)
        self._steps_targeted = 0
        self.take(conversation.messages, 0)

    def profile(self, name: str) -> Profile:
        return profile(self._listed.get(name) or Tool(name), self._settings.tools.get(name, UNCORRECTED))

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

    def events_up_to(self, index: int, targets: Sequence[str] = ()) -> list[Event]:
        """What was called for in or before the message, oldest first."""
        steps = _recent(self.steps, index)
        if targets and len(steps) == _RECENT:
            older = {
                step for target in targets for step in _recent(self._by_target.get(target, []), steps[0].index - 1)
            }
            steps = [*sorted(older, key=_position), *steps]
        return [event for step in steps if not step.only_answers for event in step.events]

    def answered_before(self, index: int, most: int = _RECENT) -> list[Step]:
        steps = _recent(self.steps, index, most)
        return [step for step in steps if (step.answered or index) < index and not step.only_answers]

    @property
    def _by_target(self) -> dict[str, list[Step]]:
        for step in self.steps[self._steps_targeted :]:
            for target in {target for event in step.events for target in event.targets}:
                self._targeted[target].append(step)
        self._steps_targeted = len(self.steps)
        return self._targeted

    def take(self, messages: tuple[Message, ...], start: int) -> bool:
        """Pair the messages from `start` on. False if one answers an earlier call, which may have been read by now."""
        steps, by_id, latest = self.steps, self._by_id, self._latest
        self.__dict__.pop("tools", None)
        only_adds = True
        for index, message in enumerate(messages[start:], start):
            if message.role == "assistant" and message.calls:
                made = [Step(self.profile(call.name), call.arguments, index, steps) for call in message.calls]
                for call, step in zip(message.calls, made, strict=True):
                    step.only_answers = bool(answer_in(call))
                steps += made
                # Parallel calls may stand in several messages, one after another.
                latest = [*latest[-50:], *made] if latest and latest[-1].index == index - 1 else made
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
                    only_adds &= answered.index >= start
        self._latest = latest
        return only_adds


def _answered_step(result: Message, by_id: dict[str, deque[Step]], latest: list[Step]) -> Step | None:
    if result.call_id and (waiting := by_id.get(result.call_id)):
        return waiting.popleft() if len(waiting) > 1 else waiting[0]
    return next((step for step in latest if step.result is None and result.name in (None, step.tool.name)), None)


def _position(step: Step) -> int:
    return step.index


def _recent(steps: list[Step], index: int, most: int = _RECENT) -> list[Step]:
    end = bisect_left(steps, index + 1, key=_position)
    return steps[max(0, end - most) : end]
