"""What a rule is, and what it gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from earned.evidence.turn import Turn
from earned.findings import Severity, VerdictKind
from earned.language.statements import Statement

#: From here up, a thing is more likely than not.
LIKELY = 0.5


class Verdict(NamedTuple):
    kind: VerdictKind
    statement: Statement
    #: Its `{}` are filled from `parts` when the finding is written.
    reason: str
    #: The events, facts, derivations, rules and gaps that decided it, by the part that each played.
    witness: Mapping[str, object]
    parts: tuple[object, ...] = ()
    #: Of a doubtful statement, the chance that it is wrong.
    chance: float = 0.0
    #: It could not be checked at all.
    unchecked: bool = False

    @property
    def accuses(self) -> bool:
        return self.kind in ("contradicted", "absent")


def severity(verdict: Verdict) -> Severity:
    """The same for every rule."""
    if verdict.accuses:
        return "error"
    return "warning" if verdict.kind == "doubtful" and verdict.chance >= LIKELY else "note"


@dataclass(frozen=True)
class Rule:
    name: str
    documentation: str
    #: None for a rule about a whole log.
    check: Callable[[Turn], Iterable[Verdict]] | None
    #: Further notes, which are worth their time only when an explanation is asked for.
    explain: Callable[[Turn], Iterable[Verdict]] | None = None
    #: What a contradicted or absent statement is reported as, unless the user says otherwise.
    level: Severity = "error"

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]
