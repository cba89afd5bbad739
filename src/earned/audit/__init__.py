"""The `check` workflow: many logs through the verifier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from earned.conversation import Conversation
from earned.errors import InputError
from earned.evidence.tools import Profile
from earned.evidence.trace import Trace
from earned.files import FilePath
from earned.findings import Report
from earned.formats.ledger import LedgerFile
from earned.formats.logs import read_log
from earned.verifier import Verifier, newest_reply


@dataclass(frozen=True)
class Checked:
    conversation: Conversation
    report: Report


@dataclass
class Totals:
    conversations: int = 0
    replies: int = 0
    #: By rule.
    errors: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)
    unchecked_replies: int = 0
    without_ledger: int = 0
    #: Lines and files that could not be read.
    problems: int = 0

    def add(self, checked: Checked) -> None:
        self.conversations += 1
        self.replies += checked.report.replies
        self.unchecked_replies += len({finding.message for finding in checked.report.unchecked})
        self.without_ledger += checked.conversation.ledger is None
        for finding in checked.report.findings:
            (self.errors if finding.severity == "error" else self.warnings)[finding.rule] += 1

    def exit_code(self, allow_unchecked: bool) -> int:
        if self.problems or (self.unchecked_replies and not allow_unchecked):
            return 2
        return 1 if self.errors else 0


class Audit:
    def __init__(self, verifier: Verifier, *, ledger: LedgerFile | None = None, newest: bool = False) -> None:
        self._verifier = verifier
        self._ledger = ledger
        self._newest = newest
        self._joined = False
        self.totals = Totals()
        #: What was inferred of each tool. Kept only when an explanation was asked for.
        self.tools: set[Profile] = set()

    def run(self, paths: Iterable[FilePath]) -> Iterator[Checked | InputError]:
        """Each conversation with its report, and each thing that could not be read, in the order of the logs."""
        for result in self._results(paths):
            if isinstance(result, InputError):
                self.totals.problems += 1
            else:
                self.totals.add(result)
            yield result

    def _results(self, paths: Iterable[FilePath]) -> Iterator[Checked | InputError]:
        for path in paths:
            replies, problems = self.totals.replies, self.totals.problems
            for entry in read_log(path):
                yield entry if isinstance(entry, InputError) else self._check(entry)
            if (replies, problems) == (self.totals.replies, self.totals.problems):
                yield InputError("holds no assistant text, so nothing was checked", str(path))
        if self._ledger and self._ledger.size and self.totals.conversations and not self._joined:
            yield InputError("none of its records joins any conversation; are the ids the same?", self._ledger.file)

    def _check(self, conversation: Conversation) -> Checked:
        if self._ledger:
            records = self._ledger.records_for(conversation)
            self._joined |= bool(records)
            conversation = replace(conversation, ledger=(conversation.ledger or ()) + records)
        if self._verifier.explain:
            self.tools.update(Trace(conversation, self._verifier.settings).tools)
        start = newest_reply(conversation) if self._newest else 0
        return Checked(conversation, self._verifier.verify(conversation, start=start))
