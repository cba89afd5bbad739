"""All the evidence of one conversation, read once."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, TypeVar, cast

from earned.caching import lazy
from earned.config.settings import Settings
from earned.conversation import Conversation
from earned.evidence.facts import Source
from earned.evidence.gaps import Gap, gaps_in
from earned.evidence.policy import Brief
from earned.evidence.steps import Step
from earned.evidence.trace import Trace
from earned.formats.values import as_text
from earned.language.utterance import Utterance

T = TypeVar("T")

_SILENCE = Utterance("")
_WHEN = attrgetter("index")
_SETTING = attrgetter("tools", "tool_definitions", "ledger")


class Index:
    def __init__(self, conversation: Conversation, settings: Settings, policy: str | None = None) -> None:
        self.conversation = conversation
        self.settings = settings
        self.trace = Trace(conversation, settings)
        self._policy = policy
        self._utterances: dict[int, Utterance] = {}
        self._shared: dict[object, Any] = {}
        #: For each message, the user's and the assistant's latest words before it, or -1.
        self.before: list[tuple[int, int]] = []
        #: The user's messages and the results, in order.
        self.sources: list[Source] = []
        self._by_number: dict[float, list[Source]] = {}
        self._sources_numbered = 0
        self._take(0, self.trace.steps)

    def leads_to(self, conversation: Conversation) -> bool:
        """It is this conversation, gone on. The last reply may have been withdrawn."""
        own, kept = self.conversation, self._settled
        return (
            conversation.messages[:kept] == own.messages[:kept]
            and _SETTING(conversation) == _SETTING(own)
            and not any(message.role == "system" and message.text for message in conversation.messages[kept:])
        )

    def go_on(self, conversation: Conversation) -> Index:
        """The index of a conversation that this one `leads_to`. This one is used up."""
        kept, steps = self._settled, len(self.trace.steps)
        if not self.trace.take(conversation.messages, kept):
            return Index(conversation, self.settings, self._policy)
        self.conversation = conversation
        self._utterances.pop(kept, None)
        self.__dict__.pop("gaps", None)
        self._take(kept, self.trace.steps[steps:])
        return self

    @property
    def _settled(self) -> int:
        messages = self.conversation.messages
        return len(messages) - any(last.role == "assistant" and not last.calls for last in messages[-1:])

    def _take(self, start: int, steps: list[Step]) -> None:
        messages = self.conversation.messages
        by_result = {step.answered: step for step in steps}
        del self.before[start:]
        for place, message in enumerate(messages[start:], start):
            asked, answered = self.before[-1] if place else (-1, -1)
            if place and messages[place - 1].role == "user":
                asked = place - 1
            elif place and messages[place - 1].role == "assistant" and messages[place - 1].text:
                answered = place - 1
            self.before.append((asked, answered))
            if message.role == "user":
                self.sources.append(Source(message.text, place, "user", "the customer"))
            elif message.role == "tool" and not ((step := by_result.get(place)) and step.only_answers):
                self.sources.append(Source(message.text, place, "result", step.tool.name if step else "a tool", step))

    def utterance(self, place: int) -> Utterance:
        if place < 0:
            return _SILENCE
        if place not in self._utterances:
            self._utterances[place] = Utterance(self.conversation.messages[place].text)
        return self._utterances[place]

    def shared(self, work_out: Callable[[Index], T]) -> T:
        """What is worked out from the whole conversation, kept for its next use, also when that goes on."""
        if work_out not in self._shared:
            self._shared[work_out] = work_out(self)
        return cast(T, self._shared[work_out])

    @lazy
    def prompt(self) -> str:
        return "\n\n".join(one.text for one in self.conversation.messages if one.role == "system" and one.text)

    @lazy
    def brief(self) -> Brief:
        return Brief(self.prompt, self._policy)

    @lazy
    def gaps(self) -> list[Gap]:
        return gaps_in(self.conversation, briefed=bool(self.prompt.strip() or self._policy))

    @lazy
    def record(self) -> Source:
        return Source("\n".join(line.text for line in self.brief.record), 0, "brief", "the record")

    @lazy
    def standing(self) -> list[Source]:
        """What the agent had from the start, apart from the rules."""
        tools = "\n".join(f"{tool.name}: {tool.description}" for tool in self.conversation.tools)
        rows = as_text([record.fields for record in self.conversation.ledger or ()])
        return [self.record, Source(tools, -1, "brief", "the list of tools"), Source(rows, -1, "brief", "the ledger")]

    @lazy
    def instructions(self) -> list[Source]:
        """The rest of it, which is searched as plain text alone."""
        definitions = as_text(self.conversation.tool_definitions)
        texts = {"the prompt": self.prompt, "the policy": self._policy or "", "the list of tools": definitions}
        return [Source(text, -1, "brief", name) for name, text in texts.items() if text]

    def recent(self, before: int, most: int) -> list[Source]:
        """The latest first."""
        end = bisect_left(self.sources, before, key=_WHEN)
        return self.sources[max(0, end - most) : end][::-1]

    def spelling(self, value: float, before: int) -> Iterator[Source]:
        """The latest sources that hold this very number."""
        holders = self._holders.get(value, [])
        end = bisect_left(holders, before, key=_WHEN)
        return reversed(holders[max(0, end - 8) : end])

    @property
    def _holders(self) -> dict[float, list[Source]]:
        for source in self.sources[self._sources_numbered :]:
            for number in source.numbers:
                self._by_number.setdefault(number, []).append(source)
        self._sources_numbered = len(self.sources)
        return self._by_number
