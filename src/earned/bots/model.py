"""A model, with our tool loop around it."""

from __future__ import annotations

from functools import partial

from earned.bots.base import Answer, Journal
from earned.bots.client import ModelClient, Usage
from earned.bots.faults import CallFailed, Unusable
from earned.errors import InputError
from earned.formats.conversations import read_conversation
from earned.formats.values import Json
from earned.sandbox import Sandbox


class ModelBot:
    def __init__(self, client: ModelClient, max_steps: int) -> None:
        self.client = client
        self._max_steps = max_steps

    def close(self) -> None:
        self.client.close()

    def answer(self, messages: list[Json], sandbox: Sandbox, journal: Journal | None = None) -> Answer:
        new: list[Json] = []
        usages: list[Usage] = []
        tools = sandbox.definitions()
        for step in range(self._max_steps):
            ask = partial(self.client.complete, messages + new, tools)
            completion = journal(step, ask) if journal else ask()
            usages.append(completion.usage)
            new.append(completion.message)
            try:
                calls = read_conversation({"messages": new[-1:]}).messages[0].calls
            except InputError as error:
                raise CallFailed(f"the server's answer is not a message: {error}") from None
            if not calls:
                ledger = sandbox.ledger if sandbox.keeps_ledger else None
                return Answer(new, ledger=ledger, usage=sum(usages, Usage()), prompt_tokens=usages[0].prompt_tokens)
            for call in calls:
                result = sandbox.call(call.name, call.arguments or {})
                new.append({"role": "tool", "tool_call_id": call.id or call.name, "content": result})
        raise Unusable(f"the bot was still calling tools after {self._max_steps} steps (`max_steps`)")
