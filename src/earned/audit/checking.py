"""Checks the records of a log. This is the part of an audit that any process or machine can do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from earned.config.settings import Settings
from earned.conversation import Conversation, Outcome
from earned.errors import InputError
from earned.evidence.index import Index
from earned.evidence.tools import Profile
from earned.evidence.turn import Turn
from earned.findings import UNCHECKED, Report
from earned.formats.ledger import LedgerFile
from earned.formats.records import Entry, conversations_in
from earned.formats.tool_lists import read_tools
from earned.formats.values import Json
from earned.judges import convene
from earned.rules.dead_source import Lookups, lookups_in
from earned.rules.telling import finding
from earned.triage.naming import is_named, name_findings
from earned.verifier import Verifier, newest_reply


@dataclass(frozen=True)
class Plan:
    """All that a worker needs. It can be pickled."""

    settings: Settings = field(default_factory=Settings)
    input_format: str | None = None
    policy: str | None = None
    #: For conversations that list none.
    tools: list[Json] | None = None
    ledger: LedgerFile | None = None
    newest: bool = False
    explain: bool = False
    judges: tuple[str, ...] = ()
    judge_errors: bool = False
    #: That of the file that names the judges.
    folder: Path = Path()
    #: Where the judges' verdicts are cached.
    store: str = ":memory:"


class Checked(Struct):
    file: str | None
    #: Kept only when there is something to show of it.
    conversation: Conversation | None
    report: Report
    lookups: Lookups
    model: str | None
    has_ledger: bool
    #: The ledger file has records for it.
    joined: bool
    skipped: tuple[str, ...]
    tools: list[Profile]
    guarded: Outcome | None
    #: None where the log gives it none.
    id: str | None
    time: datetime | None
    #: Of those that were listed or called.
    tool_names: list[str]

    @property
    def is_settled(self) -> bool:
        """It is known to hold an error, or known to hold none."""
        return bool(self.report.errors or (self.report.replies and not self.report.unchecked))


class Checker:
    def __init__(self, plan: Plan, verifier: Verifier) -> None:
        self._plan = plan
        self._verifier = verifier
        self._tools = read_tools(plan.tools)

    def check(self, entries: Iterable[Entry]) -> list[Checked | InputError]:
        found = (conversation for entry in entries for conversation in conversations_in(entry))
        return [one if isinstance(one, InputError) else self._check(one) for one in found]

    def _check(self, conversation: Conversation) -> Checked:
        plan = self._plan
        if self._tools and not conversation.tools:
            conversation = replace(conversation, tools=self._tools, tool_definitions=plan.tools)
        records = plan.ledger.records_for(conversation) if plan.ledger else ()
        if plan.ledger:
            conversation = replace(conversation, ledger=(conversation.ledger or ()) + records)
        index = self._verifier.index(conversation)
        report = name_findings(self._report(index), conversation)
        # The guard logs a conversation once for each reply, and so would have its calls counted many times.
        counts_lookups = plan.settings.rules.get("dead-source") != "off" and not conversation.guarded
        return Checked(
            file=conversation.file,
            conversation=conversation if report.findings or report.unchecked or report.notes else None,
            report=report,
            lookups=lookups_in(index.trace) if counts_lookups else {},
            model=conversation.model,
            has_ledger=conversation.ledger is not None,
            joined=bool(records),
            skipped=conversation.skipped,
            tools=index.trace.tools if plan.explain else [],
            guarded=conversation.guarded.outcome if conversation.guarded else None,
            id=conversation.id if is_named(conversation) else None,
            time=conversation.time or next((message.time for message in conversation.messages if message.time), None),
            tool_names=[tool.name for tool in index.trace.tools],
        )

    def _report(self, index: Index) -> Report:
        conversation = index.conversation
        guarded = conversation.guarded
        if guarded and guarded.failure:
            reason = f"the guard could not check this reply: {guarded.failure}"
            return Report(unchecked=[finding(Turn(index, 0), UNCHECKED, "warning", (0, 0), reason)], replies=1)
        if guarded and not guarded.whole:
            return Report(replies=1)
        return self._verifier.verify_index(
            index, start=newest_reply(conversation) if guarded or self._plan.newest else 0
        )


@contextmanager
def checker(plan: Plan) -> Iterator[Checker]:
    with convene(plan.judges, plan.settings, plan.store, plan.folder, errors=plan.judge_errors) as judge:
        yield Checker(plan, Verifier(plan.settings, policy=plan.policy, explain=plan.explain, judge=judge))
