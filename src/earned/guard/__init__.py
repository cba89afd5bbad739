"""The `guard` workflow: one reply through the verifier, before it is delivered."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from earned.config.settings import Settings, load_settings
from earned.conversation import BOUNCE, Conversation
from earned.errors import EarnedError, InputError
from earned.files import FilePath
from earned.formats.conversations import read_given
from earned.formats.ledger import read_records
from earned.formats.policy import policy_text
from earned.formats.tool_lists import read_tools
from earned.guard import journal
from earned.guard.decision import Decision, ReplyStopped
from earned.guard.feedback import UNCHECKABLE, feedback_on
from earned.guard.indexes import Indexes
from earned.judges import Named, convene, listed
from earned.triage.dismissals import DEFAULT_FILE, Dismissals
from earned.triage.naming import name_findings
from earned.verifier import Verifier, newest_reply

__all__ = ["Decision", "Guard", "ReplyStopped"]

_Reviewed = tuple[Conversation | None, Decision]


class Guard:
    """Checks each reply before it is delivered. One guard serves any number of conversations and threads.

    Args:
        policy: As for `earned.check`, like `tools`, `config`, `judge` and `judge_errors`.
        shadow: Hold nothing back, and only note what would have been.
        log: A file to which each decision is appended, for `earned check` to read.
        dismissed: The file of dismissals, which is read again when it changes.
        fail_closed: Hold back a reply that the guard failed to check.
        timeout: Seconds after which a review counts as failed.
    """

    def __init__(
        self,
        policy: str | PathLike[str] | None = None,
        tools: Sequence[Any] | None = None,
        config: FilePath | None = None,
        judge: Named | Sequence[Named] | None = None,
        *,
        shadow: bool = False,
        log: FilePath | None = None,
        dismissed: FilePath = DEFAULT_FILE,
        fail_closed: bool = False,
        timeout: float | None = None,
        judge_errors: bool = False,
    ) -> None:
        settings = load_settings(config) if config else Settings()
        self._policy = policy_text(policy)
        self._tools = {} if tools is None else {"tools": read_tools(tools), "tool_definitions": tools}
        self._judges = ExitStack()
        convened = self._judges.enter_context(
            convene(listed(judge), settings, ":memory:", Path(config or "").parent, errors=judge_errors)
        )
        self._verifier = Verifier(settings, policy=self._policy, judge=convened)
        self._indexes = Indexes(self._verifier)
        self._shadow = shadow
        self._log = Path(log).absolute() if log else None
        self._dismissed = Path(dismissed).absolute()
        self._fail_closed = fail_closed
        self._timeout = timeout

    def review(self, messages: Any, *, ledger: Sequence[Mapping[str, Any]] | None = None) -> Decision:
        """Check the newest reply of a conversation, given as for `earned.check`. It raises nothing."""

        def read() -> Conversation:
            conversation = read_given(messages)
            return conversation if ledger is None else replace(conversation, ledger=read_records(ledger))

        return self.review_from(read)

    async def areview(self, messages: Any, *, ledger: Sequence[Mapping[str, Any]] | None = None) -> Decision:
        """The same, without holding up the event loop."""
        import asyncio

        return await asyncio.to_thread(self.review, messages, ledger=ledger)

    def review_from(self, read: Callable[[], Conversation]) -> Decision:
        """For the hooks, where fetching the conversation may itself fail or hang."""
        conversation, decision = self._in_time(read) if self._timeout else self._review(read)
        if decision.failure:
            _say(f"a reply was {'let through' if decision.allowed else 'held back'} unchecked: {decision.failure}")
        try:
            if self._log:
                journal.append(self._log, conversation, decision, self._policy)
        except Exception as error:
            _say(f"a decision could not be written to {self._log}: {error}")
        return decision

    def close(self) -> None:
        """Let go of the judges' connections."""
        self._judges.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _in_time(self, read: Callable[[], Conversation]) -> _Reviewed:
        done: list[_Reviewed] = []
        # An executor's thread would keep a process that has timed out from ending.
        worker = threading.Thread(target=lambda: done.append(self._review(read)), daemon=True)
        worker.start()
        worker.join(self._timeout)
        return done[0] if done else (None, self._failed(f"it took longer than {self._timeout:g} seconds"))

    def _review(self, read: Callable[[], Conversation]) -> _Reviewed:
        conversation = None
        try:
            conversation = replace(read(), **self._tools)
            return conversation, self._decide(conversation)
        except Exception as error:
            return conversation, self._failed(_cause_of(error), _bounces(conversation) if conversation else 0)

    def _decide(self, conversation: Conversation) -> Decision:
        start = newest_reply(conversation)
        last = next((message for message in reversed(conversation.messages) if message.role == "assistant"), None)
        if last and last.calls and not last.text.strip():
            # Calls alone say nothing, and the reply before them has been delivered.
            return Decision(True)
        if start == len(conversation.messages):
            raise InputError("the conversation holds no assistant text to check")
        with self._indexes.of(conversation) as index:
            report = self._verifier.verify_index(index, start=start)
        if name_findings(report, conversation).findings and self._dismissed.exists():
            dismissals = _dismissals(self._dismissed, self._dismissed.read_bytes())
            report.findings = [one for one in report.findings if not dismissals.cover(one, conversation)]
        feedback = feedback_on(report.errors) if report.errors else ""
        return Decision(self._shadow or not feedback, feedback, report, bounces=_bounces(conversation))

    def _failed(self, cause: str, bounces: int = 0) -> Decision:
        allowed = self._shadow or not self._fail_closed
        return Decision(allowed, "" if allowed else UNCHECKABLE, failure=cause, bounces=bounces)


@lru_cache(maxsize=8)
def _dismissals(path: Path, content: bytes) -> Dismissals:
    """`content` only keys the cache."""
    return Dismissals(path)


def _cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, EarnedError | OSError) else f"a fault in earned itself: {error!r}"


def _bounces(conversation: Conversation) -> int:
    this_turn = takewhile(lambda message: message.role != "user", reversed(conversation.messages))
    return sum(message.name == BOUNCE for message in this_turn)


def _say(text: str) -> None:
    import logging

    logging.getLogger("earned").warning("earned: %s", text)
