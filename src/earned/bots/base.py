"""What every kind of bot takes and gives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from earned.bots.client import Completion, Usage
from earned.formats.values import Json
from earned.sandbox import Sandbox

#: Given a step's number and the way to make its call, returns its completion: a stored one, if a run is resumed.
Journal = Callable[[int, Callable[[], Completion]], Completion]


CHARACTERS_PER_TOKEN = 4


def estimated_tokens(messages: list[Json]) -> int:
    return sum(len(str(message.get("content") or "")) for message in messages) // CHARACTERS_PER_TOKEN


class Answer(Struct, frozen=True):
    """One turn: the bot's new messages, in chat format."""

    messages: list[Json]
    has_trace: bool = True
    ledger: list[Json] | None = None
    usage: Usage = Usage()
    #: The size of the first request as the server counted it, or 0 if it did not say.
    prompt_tokens: int = 0


class Bot(Protocol):
    def answer(self, messages: list[Json], sandbox: Sandbox, journal: Journal | None = None) -> Answer:
        """Raises `CallFailed` if this turn gave no answer, and `Refused` if none will."""

    def close(self) -> None: ...
