"""What a rule is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from earned.evidence.scene import Moment
from earned.findings import Evidence, Finding, Severity


@dataclass(frozen=True)
class Rule:
    name: str
    documentation: str
    #: Given a reply and whether to explain what passed as well, yields findings. None for a rule about a whole log.
    check: Callable[[Moment, bool], Iterable[Finding]] | None

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]


def finding(
    moment: Moment, rule: str, severity: Severity, span: tuple[int, int], reason: str, *evidence: Evidence
) -> Finding:
    """A finding on a range of the reply's speech."""
    conversation = moment.scene.conversation
    start, end = moment.reply.speech.span(*span)
    return Finding(
        file=conversation.file,
        line=conversation.line,
        conversation=conversation.id,
        message=moment.index,
        rule=rule,
        severity=severity,
        start=start,
        end=end,
        text=moment.reply.logged[start:end],
        reason=reason,
        evidence=evidence,
    )
