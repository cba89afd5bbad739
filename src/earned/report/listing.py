"""What the terminal shows of a log's findings: each one, or of a large log the groups."""

from __future__ import annotations

from earned.audit import Audit
from earned.conversation import Conversation
from earned.errors import InputError
from earned.findings import Finding
from earned.report.diagnostics import diagnostic
from earned.report.jsonl import json_line
from earned.report.text import printable
from earned.report.triage import grouped, headline

_FEW = 20


class Listing:
    def __init__(self, *, as_json: bool = False, every: bool = False, group: str | None = None) -> None:
        self.as_json = as_json
        self._group = group
        self._streams = as_json or every or bool(group)
        self._held: list[str] = []
        self._count = 0

    def take(self, findings: list[Finding], conversation: Conversation | None) -> str:
        """What to print now. Until the log proves small, findings are held back."""
        chosen = [finding for finding in findings if self._group in (None, finding.group)]
        self._count += len(chosen)
        texts = (self._text(finding, conversation) for finding in chosen)
        if self._streams:
            return "\n".join(texts)
        if self._count <= _FEW:
            self._held += texts
        return ""

    def close(self, audit: Audit) -> str:
        if self._group and not self._count:
            raise InputError(f"no finding of these logs is in the group `{self._group}`")
        if self._streams or self._count <= _FEW:
            return "\n".join(self._held)
        return f"{printable(headline(audit.totals, audit.rates))}\n\n{grouped(audit.groups)}"

    def _text(self, finding: Finding, conversation: Conversation | None) -> str:
        if self.as_json:
            return json_line(finding)
        return diagnostic(finding, conversation.messages[finding.message or 0].text if conversation else "")
