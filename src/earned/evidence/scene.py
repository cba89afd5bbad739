"""A conversation as the rules see it, and one reply's place in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self, TypeVar, cast

from earned.caching import lazy
from earned.config.settings import Settings
from earned.conversation import Conversation
from earned.evidence.policy import Brief
from earned.evidence.trace import Trace
from earned.language.utterance import Utterance

T = TypeVar("T")

_SILENCE = Utterance("")


class _Memo:
    @lazy
    def _shared(self) -> dict[object, Any]:
        return {}

    def shared(self, work_out: Callable[[Self], T]) -> T:
        """What a rule works out from this, kept for its next use."""
        if work_out not in self._shared:
            self._shared[work_out] = work_out(self)
        return cast(T, self._shared[work_out])


class Scene(_Memo):
    """All that is worked out once for a whole conversation."""

    def __init__(self, conversation: Conversation, settings: Settings, policy: str | None = None) -> None:
        self.conversation = conversation
        self.settings = settings
        self.trace = Trace(conversation, settings)
        self._policy = policy
        self._utterances: dict[int, Utterance] = {}
        #: For each message, the customer's and the assistant's latest words before it, or -1.
        self.before: list[tuple[int, int]] = []
        asked = answered = -1
        for index, message in enumerate(conversation.messages):
            self.before.append((asked, answered))
            if message.role == "user":
                asked = index
            elif message.role == "assistant" and message.text:
                answered = index

    def utterance(self, index: int) -> Utterance:
        if index < 0:
            return _SILENCE
        if index not in self._utterances:
            self._utterances[index] = Utterance(self.conversation.messages[index].text)
        return self._utterances[index]

    @lazy
    def brief(self) -> Brief:
        return Brief(self.prompt, self._policy)

    @lazy
    def prompt(self) -> str:
        return "\n\n".join(message.text for message in self.conversation.messages if message.role == "system")


class Moment(_Memo):
    """One reply, and what led up to it."""

    def __init__(self, scene: Scene, index: int) -> None:
        self.scene = scene
        self.index = index
        self.reply = scene.utterance(index)
        #: The customer's message that began this turn, or -1.
        self.turn_start = scene.before[index][0]

    @property
    def request(self) -> Utterance:
        return self.scene.utterance(self.turn_start)

    @property
    def previous_reply(self) -> Utterance:
        """What the assistant said last before this turn."""
        return self.scene.utterance(self.scene.before[self.turn_start][1] if self.turn_start >= 0 else -1)

    @property
    def follows_gap(self) -> bool:
        """Calls may have been made that the log has lost."""
        gap = self.scene.conversation.gap
        return gap is not None and gap <= self.index

    @property
    def knew_more(self) -> bool:
        """The agent may have read something that the log does not show."""
        hidden = self.scene.trace.first_hidden
        return not self.scene.conversation.has_trace or self.follows_gap or (hidden is not None and hidden < self.index)

    @lazy
    def got_go_ahead(self) -> bool:
        """The assistant proposed something, and the customer has just agreed."""
        request, proposal = self.request, self.previous_reply
        return bool(request.language.go_ahead.search(request.text) and proposal.language.proposal.search(proposal.text))

    @lazy
    def only_enquired(self) -> bool:
        request = self.request
        return not self.got_go_ahead and bool(request.language.enquiry.search(request.text)) and not request.commands

    @lazy
    def admits_setback(self) -> bool:
        return bool(self.reply.language.setback.search(self.reply.text))

    @lazy
    def terms(self) -> set[str]:
        """What this exchange is about."""
        return self.reply.terms | self.request.terms | self.previous_reply.terms
