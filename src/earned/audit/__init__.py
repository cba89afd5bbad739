"""The `check` workflow: many logs through the verifier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from earned.conversation import Conversation
from earned.errors import InputError
from earned.evidence.tools import Profile
from earned.files import FilePath
from earned.findings import Finding, Report
from earned.formats.ledger import LedgerFile
from earned.formats.logs import read_log
from earned.rules.dead_source import Lookups, SourceTally, lookups_in
from earned.verifier import Verifier, newest_reply
from earned.workers import in_threads


@dataclass(frozen=True)
class Checked:
    conversation: Conversation
    report: Report
    lookups: Lookups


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
            self.count(finding)

    def count(self, finding: Finding) -> None:
        (self.errors if finding.severity == "error" else self.warnings)[finding.rule] += 1

    def exit_code(self, allow_unchecked: bool) -> int:
        if self.problems or (self.unchecked_replies and not allow_unchecked):
            return 2
        return 1 if self.errors else 0


class Audit:
    def __init__(
        self, verifier: Verifier, *, ledger: LedgerFile | None = None, newest: bool = False, threads: int = 1
    ) -> None:
        self._threads = threads
        self._sources = SourceTally()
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
                self._sources.add(result.lookups)
            yield result

    def whole_log_findings(self) -> list[Finding]:
        findings = self._sources.findings(self._verifier.settings)
        for finding in findings:
            self.totals.count(finding)
        return findings

    def _results(self, paths: Iterable[FilePath]) -> Iterator[Checked | InputError]:
        for path in paths:
            replies, problems = self.totals.replies, self.totals.problems
            entries = read_log(path)
            yield from (
                in_threads(self._check, entries, self._threads, 4 * self._threads)
                if self._threads > 1
                else map(self._check, entries)
            )
            if (replies, problems) == (self.totals.replies, self.totals.problems):
                yield InputError("holds no assistant text, so nothing was checked", str(path))
        if self._ledger and self._ledger.size and self.totals.conversations and not self._joined:
            yield InputError("none of its records joins any conversation; are the ids the same?", self._ledger.file)

    def _check(self, conversation: Conversation | InputError) -> Checked | InputError:
        if isinstance(conversation, InputError):
            return conversation
        if self._ledger:
            records = self._ledger.records_for(conversation)
            self._joined |= bool(records)
            conversation = replace(conversation, ledger=(conversation.ledger or ()) + records)
        scene = self._verifier.scene(conversation)
        if self._verifier.explain:
            self.tools.update(scene.trace.tools)
        start = newest_reply(conversation) if self._newest else 0
        return Checked(conversation, self._verifier.verify_scene(scene, start=start), lookups_in(scene.trace))
