"""What the guard answers."""

from __future__ import annotations

from dataclasses import dataclass, field

from earned.conversation import Outcome
from earned.errors import EarnedError
from earned.findings import Report


@dataclass(frozen=True, slots=True)
class Decision:
    """Whether a reply may be delivered."""

    allowed: bool
    #: For the agent. Empty if there is nothing to put right; in shadow mode, what it would have been told.
    feedback: str = ""
    report: Report = field(default_factory=Report)
    #: Why the guard could not check the reply, if it could not.
    failure: str | None = None
    #: How often the conversation shows the agent to have had our feedback since the user last spoke.
    bounces: int = 0

    @property
    def outcome(self) -> Outcome:
        if self.failure:
            return "failed"
        return "stopped" if not self.allowed else "would-stop" if self.report.errors else "passed"


class ReplyStopped(EarnedError):
    """The agent used up its retries, and no fallback reply was given."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        reasons = dict.fromkeys(f"{found.rule}: {found.reason}" for found in self.decision.report.errors)
        return f"the reply was held back ({self.decision.failure or '; '.join(reasons)})"


def last_resort(decision: Decision, fallback: str | None) -> str:
    """What is said in place of a reply that was not put right."""
    if fallback is None:
        raise ReplyStopped(decision)
    return fallback
