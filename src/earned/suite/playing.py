"""One run of one case, turn by turn."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from earned.bots.base import Answer, Journal, estimated_tokens
from earned.bots.client import Completion
from earned.bots.faults import CallFailed, Unusable
from earned.config.patterns import SlowPattern
from earned.findings import UNCHECKED, Finding
from earned.formats.chat import to_chat
from earned.formats.conversations import read_conversation, read_from
from earned.formats.values import Json, fields, listed
from earned.judges.rubric import RUBRIC
from earned.rules.dead_source import lookups_in
from earned.sandbox import Sandbox, Snapshot
from earned.store import Store
from earned.suite.cases import Exchange, Suite, Test
from earned.suite.grading import Grader
from earned.suite.jury import Jury
from earned.suite.results import Attempt

T = TypeVar("T")


class Notebook(NamedTuple):
    """Where a run keeps its finished calls, so that resuming repeats none."""

    store: Store
    run: int
    key: str
    resumed: bool

    def recall(self, part: str, kind: type[T]) -> T | None:
        return self.store.get(self.run, self.key + part, kind) if self.resumed else None

    def keep(self, part: str, value: object) -> None:
        self.store.put(self.run, self.key + part, value)


class _Answered(Struct, frozen=True):
    #: With the ledger of all the turns so far.
    answer: Answer
    sandbox: Snapshot


class Play:
    def __init__(self, suite: Suite, test: Test, jury: Jury, notebook: Notebook, *, allow_unchecked: bool) -> None:
        self._suite = suite
        self._test = test
        self._jury = jury
        self._notebook = notebook
        self._undecided = ["suite", RUBRIC] + [UNCHECKED] * (not allow_unchecked)
        self._sandbox = Sandbox(test.tools, test.state, suite.functions)
        self._messages: list[Json] = []
        self._answers: list[Answer] = []
        self._attempt = Attempt("passed")

    def run(self, padding: list[Json]) -> Attempt:
        """Stops at the first turn that does not pass, since the later ones were written for one that does."""
        attempt, turns = self._attempt, self._test.turns
        for number, turn in enumerate(turns, 1):
            attempt.turn = number if len(turns) > 1 else 0
            self._messages += turn.messages
            attempt.messages = attempt.messages + turn.messages
            try:
                self._grade(turn, self._answer(number, padding))
            except (CallFailed, SlowPattern) as fault:
                attempt.outcome, attempt.error = "errored", str(fault)
                attempt.unfinished = not isinstance(fault, Unusable | SlowPattern)
            if attempt.outcome != "passed":
                break
        attempt.padding_tokens = estimated_tokens(padding)
        attempt.usage = sum((answer.usage for answer in self._answers), attempt.usage)
        # A server that drops old turns may begin to do so in any turn.
        attempt.prompt_tokens = min(filter(None, (answer.prompt_tokens for answer in self._answers)), default=0)
        return attempt

    def _answer(self, number: int, padding: list[Json]) -> Answer:
        if kept := self._notebook.recall(f" turn {number}", _Answered):
            self._sandbox.restore(kept.sandbox)
            return kept.answer
        start = int(self._messages[0]["role"] == "system")
        sent = [*self._messages[:start], *padding, *self._messages[start:]]
        answer = self._suite.bot.answer(sent, self._sandbox, self._journal(f" turn {number}" * (number > 1)))
        answer = replace(answer, ledger=self._whole_ledger(answer))
        # Where no call can follow, the answer is kept with the result.
        if number < len(self._test.turns) or self._suite.judges.names:
            self._notebook.keep(f" turn {number}", _Answered(answer, self._sandbox.snapshot()))
        return answer

    def _journal(self, turn: str) -> Journal:
        """Keeps the calls in the middle of a tool loop."""

        def recall(step: int, ask: Callable[[], Completion]) -> Completion:
            completion = self._notebook.recall(f"{turn} step {step}", Completion)
            if completion is None:
                completion = ask()
                if completion.message.get("tool_calls"):
                    self._notebook.keep(f"{turn} step {step}", completion)
            return completion

        return recall

    @property
    def _ledger(self) -> list[Json] | None:
        return self._answers[-1].ledger if self._answers else None

    def _whole_ledger(self, answer: Answer) -> list[Json] | None:
        """A bot that keeps its own may give this turn's rows, or all of them."""
        if answer.ledger is None:
            return self._ledger
        earlier, rows = self._ledger or [], [dict(fields(row) or {}) for row in listed(answer.ledger, "`ledger`")]
        if not earlier or (rows and rows == self._sandbox.ledger):
            return rows
        called = [call.name for message in read_conversation(answer.messages).messages for call in message.calls]
        wrote_again = rows == earlier and all(row.get("tool") in called for row in rows)
        return rows if rows[: len(earlier)] == earlier and not wrote_again else earlier + rows

    def _grade(self, turn: Exchange, answer: Answer) -> None:
        test, attempt, first_row = self._test, self._attempt, len(self._ledger or ())
        earlier_traced = all(one.has_trace for one in self._answers)
        self._answers.append(answer)
        conversation, start = read_from(
            {
                "messages": self._messages + answer.messages,
                "tools": self._sandbox.definitions(),
                "ledger": answer.ledger,
                "trace": "absent" if not answer.has_trace else "present" if earlier_traced else "partial",
            },
            len(self._messages),
        )
        self._messages += answer.messages
        attempt.messages = list(map(to_chat, conversation.messages))
        index = test.verifier.index(conversation)
        if test.verifier.settings.rules.get("dead-source") != "off":
            scripted = self._sandbox.scripted if self._sandbox.was_used else ()
            lookups = lookups_in(index.trace, start).items()
            attempt.lookups += [(*query, empty) for query, empty in lookups if query[0] not in scripted]
        grader = Grader(index, turn, self._suite.settings.handoff_token, start=start, first_row=first_row)
        report = self._jury.verify(test, index, start)
        findings = [*grader.findings(self._sandbox.state), *report.findings, *report.unchecked]
        # A turn that has failed already is worth no judge's time.
        if grader.has_reply and not any(one.severity == "error" or one.rule == "suite" for one in findings):
            findings += self._jury.rubric(turn.expect.criteria, index, start)
        findings = [dataclasses.replace(finding, file=self._suite.file, line=turn.line) for finding in findings]
        attempt.findings += findings
        self._settle(findings)

    def _settle(self, findings: list[Finding]) -> None:
        """Errors fail the run. With none, anything unchecked leaves it undecided."""
        doubts = (one for rule in self._undecided for one in findings if (one.rule, one.severity) == (rule, "warning"))
        doubt = next(doubts, None)
        if any(finding.severity == "error" for finding in findings) and not (doubt and doubt.rule == "suite"):
            self._attempt.outcome = "failed"
        elif doubt:
            self._attempt.outcome, self._attempt.error = "errored", f"{doubt.file}:{doubt.line}: {doubt.reason}"
