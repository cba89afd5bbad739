"""The `check` workflow: many logs through the verifier."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from earned.audit.baseline import Baseline
from earned.audit.checking import Checked, Plan
from earned.audit.engines import Engine, in_this_process
from earned.audit.groups import Groups
from earned.audit.rates import Rates
from earned.errors import InputError
from earned.evidence.tools import Profile
from earned.files import Progress, name_of
from earned.findings import Finding
from earned.formats.folders import LogFiles
from earned.formats.logs import NothingToCheck, entries_of
from earned.rules.dead_source import SourceTally
from earned.triage.dismissals import Dismissals
from earned.triage.naming import about_a_whole_log


@dataclass
class Totals:
    conversations: int = 0
    replies: int = 0
    #: By rule.
    errors: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)
    #: Findings that the baseline holds, which are counted nowhere else.
    accepted: int = 0
    #: The same for those that have been dismissed.
    dismissed: int = 0
    unchecked_replies: int = 0
    #: Statements that could be neither backed nor faulted, the warnings among them.
    doubtful: int = 0
    without_ledger: int = 0
    #: Parts of messages that no reader knows, by kind.
    skipped: Counter[str] = field(default_factory=Counter)
    #: Files in a folder that are not logs.
    passed_over: list[str] = field(default_factory=list)
    #: Lines and files that could not be read.
    problems: int = 0
    #: The guard's decisions, by outcome, where the log is the guard's.
    guarded: Counter[str] = field(default_factory=Counter)

    def add(self, checked: Checked) -> None:
        self.conversations += 1
        self.replies += checked.report.replies
        self.unchecked_replies += len({finding.message for finding in checked.report.unchecked})
        self.doubtful += checked.report.doubtful
        self.without_ledger += not checked.has_ledger
        self.skipped.update(checked.skipped)
        if checked.guarded:
            self.guarded[checked.guarded] += 1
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
        self,
        plan: Plan,
        *,
        engine: Engine = in_this_process,
        baseline: Baseline | None = None,
        dismissals: Dismissals | None = None,
    ) -> None:
        self.plan = plan
        self._engine = engine
        self._baseline = baseline
        self._dismissals = dismissals
        self._sources = SourceTally()
        self.groups = Groups()
        self.rates = Rates()
        self.totals = Totals()
        #: What was inferred of each tool. Kept only when an explanation was asked for.
        self.tools: set[Profile] = set()

    def run(self, logs: LogFiles, on_progress: Progress | None = None) -> Iterator[Checked | InputError]:
        """Each conversation's report, and each thing that could not be read, in the order of the logs."""
        self.totals.passed_over += logs.passed_over
        for result in self._results(logs, on_progress):
            if isinstance(result, InputError):
                self.totals.problems += 1
            else:
                result.report.findings = self._new(result.report.findings, result)
                self.totals.add(result)
                self.rates.add(result)
                self.groups.add([*result.report.findings, *result.report.unchecked], result.conversation)
                self._sources.add(result.lookups)
                self.tools.update(result.tools)
            yield result

    def whole_log_findings(self) -> list[Finding]:
        findings = self._new(list(map(about_a_whole_log, self._sources.findings(self.plan.settings))), None)
        self.groups.add(findings, None)
        for finding in findings:
            self.totals.count(finding)
        return findings

    def _new(self, findings: list[Finding], checked: Checked | None) -> list[Finding]:
        conversation = checked.conversation if checked else None
        kept = [one for one in findings if not (self._dismissals and self._dismissals.cover(one, conversation))]
        self.totals.dismissed += len(findings) - len(kept)
        new = self._baseline.new_among(kept, conversation) if self._baseline and kept else kept
        self.totals.accepted += len(kept) - len(new)
        return new

    def _results(self, logs: LogFiles, on_progress: Progress | None) -> Iterator[Checked | InputError]:
        yield from logs.problems
        entries = (entry for path in logs.paths for entry in entries_of(path, self.plan.input_format, on_progress))
        heard_from: set[str | None] = set()
        joined = False
        for result in self._engine(self.plan, entries):
            if isinstance(result, InputError) or result.report.replies:
                heard_from.add(result.file)
            if isinstance(result, NothingToCheck) and result.file in logs.found:
                self.totals.passed_over.append(str(result.file))
                continue
            joined = joined or (isinstance(result, Checked) and result.joined)
            yield result
        for file in map(name_of, logs.paths):
            if file not in heard_from:
                yield InputError("holds no assistant text, so nothing was checked", file)
        if not self.totals.conversations and not self.totals.problems:
            yield InputError("there was no conversation to check")
        ledger = self.plan.ledger
        if ledger and ledger.size and self.totals.conversations and not joined:
            yield InputError("none of its records joins any conversation; are the ids the same?", ledger.file)
