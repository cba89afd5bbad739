"""Counts a log's findings by group."""

from __future__ import annotations

from dataclasses import dataclass

from earned.conversation import Conversation
from earned.findings import Finding


@dataclass
class Group:
    example: Finding
    #: The text of the example's message.
    said: str
    findings: int = 0
    conversations: int = 0


class Groups(dict[str | None, Group]):
    def add(self, findings: list[Finding], conversation: Conversation | None) -> None:
        for finding in findings:
            known = self.get(finding.group)
            said = conversation.messages[finding.message or 0].text if conversation else ""
            group = self[finding.group] = known or Group(finding, said)
            if finding.severity == "error" != group.example.severity:
                group.example, group.said = finding, said
            group.findings += 1
        for name in {finding.group for finding in findings if conversation}:
            self[name].conversations += 1

    def ranked(self) -> list[Group]:
        """Errors first, and then by the conversations that each touches."""
        return sorted(
            self.values(), key=lambda one: (one.example.severity != "error", -one.conversations, -one.findings)
        )
