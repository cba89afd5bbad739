"""One call with its result, or one row of the ledger."""

from __future__ import annotations

from typing import Any

from earned.caching import lazy
from earned.conversation import Message
from earned.evidence.bodies import leaves, opened
from earned.evidence.commands import commands, only_reads
from earned.evidence.events import Event
from earned.evidence.facts import Source
from earned.evidence.operations import Operation, operations
from earned.evidence.outcomes import Outcome, is_empty
from earned.evidence.shell import Command, command_line, line_of, read_line
from earned.evidence.tools import Profile
from earned.formats.tables import column_key
from earned.formats.values import as_text
from earned.language import results
from earned.language.naming import roles

_LOOK_BACK = 50


class Step:
    """`index` is the message that made the call, and `answered` the one that holds its result, if any does."""

    def __init__(self, tool: Profile, arguments: Any, index: int, earlier: list[Step] | None = None) -> None:
        self.tool = tool
        self.arguments = arguments
        self.index = index
        self.answered: int | None = None
        self.result: Message | None = None
        #: It only carries the agent's answer to the user, and is no evidence.
        self.only_answers = False
        self._steps = earlier or []
        self._place = len(self._steps)

    @property
    def result_text(self) -> str:
        return self.result.text if self.result else ""

    @lazy
    def argument_text(self) -> str:
        return as_text(self.arguments)

    @lazy
    def call(self) -> Source:
        """What the call was given. It shows what was done, not that the values in it are true."""
        return Source(self.argument_text, self.index, "call", f"what {self.tool.name} was given", self)

    @lazy
    def events(self) -> list[Event]:
        found = operations(self.tool, self.arguments, lambda line: commands(line, self._source_of))
        return [Event(self, operation) for operation in found or [Operation(self.tool, self.arguments)]]

    @lazy
    def commands(self) -> list[Command]:
        """Those that it asks a shell to run."""
        return read_line((line_of if "shell" in roles(self.tool.name) else command_line)(self.arguments)).commands

    @lazy
    def answers(self) -> dict[int, str]:
        """By a command's place in the line, its own result: known where each of several printed one line of JSON."""
        lines = self.output.splitlines()
        if len(lines) < 2 or self.exit_code or not all(line.startswith(("{", "[")) for line in lines):
            return {}
        places = [place for place, command in enumerate(self.commands) if not only_reads(command.program)]
        fits = len(places) == len(lines) and len(self.commands) == len(self.events)
        return dict(zip(places, lines, strict=True)) if fits else {}

    def _source_of(self, path: str) -> str | None:
        """What earlier calls wrote to a file."""
        earlier = self._steps[max(0, self._place - _LOOK_BACK) : self._place]
        written = [
            str(value)
            for step in earlier
            if path in step.argument_text and any(event.authors for event in step.events)
            for _, value in leaves(step.arguments)
        ]
        return "\n".join(written) or None

    @lazy
    def outcome(self) -> Outcome:
        outcomes = [event.outcome for event in self.events]
        return "failed" if "failed" in outcomes else outcomes[-1]

    @lazy
    def writes(self) -> bool:
        return any(event.writes for event in self.events)

    @property
    def looks(self) -> bool:
        return all(event.effect in ("read", "unknown") and not event.writes for event in self.events)

    @property
    def previews(self) -> bool:
        return not self.writes and any(event.effect == "preview" for event in self.events)

    @lazy
    def found_nothing(self) -> bool:
        return is_empty(self.result_text)

    @lazy
    def output(self) -> str:
        """What a command printed, without the envelope that it came in."""
        body = opened(self.result_text)
        streams = [body[key] for key in ("stdout", "output", "stderr") if key in body] if isinstance(body, dict) else []
        return "\n".join(map(as_text, streams)).strip() if streams else self.result_text

    @lazy
    def exit_code(self) -> int | None:
        body = opened(self.result_text)
        if isinstance(body, dict):
            codes = (value for key, value in body.items() if column_key(key) in results.KEYS["exit"])
            return next((code for code in codes if isinstance(code, int)), None)
        told = results.EXIT_CODE.search(self.result_text[:300]) or results.EXIT_CODE.search(self.result_text[-200:])
        return int(told[1]) if told else None

    @lazy
    def text(self) -> str:
        return f"{self.argument_text}\n{self.result_text}".lower()

    @lazy
    def compact_text(self) -> str:
        return self.text.replace("-", "").replace("_", "")
