"""What a check returns."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["error", "warning", "note"]
VerdictKind = Literal["backed", "contradicted", "absent", "doubtful"]

UNCHECKED = "unchecked"


def digest(parts: list[object], length: int = 12) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:length]


@dataclass(frozen=True, slots=True)
class Evidence:
    """One thing that was looked at: its kind, what it showed, and the message that holds it, if one does."""

    kind: str
    text: str
    message: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A statement and the verdict on it. `start` and `end` are character offsets into the message's text."""

    file: str | None = None
    line: int | None = None
    conversation: str | None = None
    message: int | None = None
    rule: str
    severity: Severity
    start: int | None = None
    end: int | None = None
    text: str = ""
    reason: str
    evidence: tuple[Evidence, ...] = ()
    verdict: VerdictKind = "doubtful"
    #: Names this one finding, however the log is moved or added to.
    fingerprint: str | None = None
    #: Shared by the findings that one fix would settle.
    group: str | None = None
    #: The tool whose call or result decided it, else the one that should have run.
    tool: str | None = None
    #: In ISO 8601, where the log has it.
    time: str | None = None
    model: str | None = None


@dataclass(slots=True)
class Report:
    """The verdict on one conversation."""

    #: Statements that the evidence does not back: errors and warnings.
    findings: list[Finding] = field(default_factory=list)
    #: Replies or statements of which we could not tell.
    unchecked: list[Finding] = field(default_factory=list)
    #: Statements that passed, and why. Filled only when an explanation was asked for.
    notes: list[Finding] = field(default_factory=list)
    #: How many assistant messages had text.
    replies: int = 0
    #: How many statements could be neither backed nor faulted. The likelier faults among them are warnings.
    doubtful: int = 0

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def ok(self) -> bool:
        """True only with no error and nothing unchecked."""
        return not self.errors and not self.unchecked

    def in_order(self) -> list[Finding]:
        """Findings, unchecked statements and notes together, as they come in the conversation."""
        everything = [*self.findings, *self.unchecked, *self.notes]
        return sorted(everything, key=lambda finding: (finding.message or 0, finding.start or 0))
