"""Findings with their conversations, as the pages of `check` and `test` both list them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from earned.audit.rates import NO_MODEL
from earned.config.settings import Settings
from earned.conversation import Conversation
from earned.evidence.trace import Trace
from earned.findings import UNCHECKED, Evidence, Finding
from earned.formats.values import Json, as_text
from earned.report.parts import Cell, Table

# Of a tool's result. What was said is never cut.
_LONGEST_RESULT = 20_000
_KINDS = {"error": "Errors", "warning": "Warnings", UNCHECKED: "Unchecked"}


class Transcripts:
    def __init__(self) -> None:
        self.findings: list[Json] = []
        self._conversations: list[Json] = []
        # Prompts and results recur, and are kept once.
        self._texts: dict[str, int] = {}

    @property
    def data(self) -> Json:
        return {"findings": self.findings, "conversations": self._conversations, "texts": list(self._texts)}

    def add(
        self,
        conversation: Conversation,
        findings: Iterable[Finding],
        title: str,
        model: str | None,
        case: int | None = None,
    ) -> None:
        trace = Trace(conversation, Settings())
        answers = {step.answered: step.tool.name for step in trace.steps}
        messages = [
            {
                "role": message.role,
                "text": self._kept(_cut(message.text) if message.role == "tool" else message.text),
                "tool": answers.get(index),
                "calls": [self._kept(_cut(f"{call.name} {as_text(call.arguments)}")) for call in message.calls],
            }
            for index, message in enumerate(conversation.messages)
        ]
        for finding in findings:
            evidence = [[item.kind, item.text, _place(item, finding, conversation)] for item in finding.evidence]
            self._add(finding, len(self._conversations), model, evidence, case)
        self._conversations.append(
            {"title": title, "messages": [{k: v for k, v in m.items() if v or k == "text"} for m in messages]}
        )

    def add_about_whole_log(self, finding: Finding) -> None:
        evidence = [[item.kind, item.text, None] for item in finding.evidence]
        self._add(finding, None, None, evidence, None)

    def _add(
        self,
        finding: Finding,
        conversation: int | None,
        model: str | None,
        evidence: Sequence[Sequence[object]],
        case: int | None,
    ) -> None:
        self.findings.append(
            {
                "severity": UNCHECKED if finding.rule == UNCHECKED else finding.severity,
                "rule": finding.rule,
                "model": model or NO_MODEL,
                "tool": finding.tool,
                "fingerprint": finding.fingerprint,
                "group": finding.group,
                "case": case,
                "conversation": conversation,
                "message": finding.message,
                "span": None if finding.start is None else [finding.start, finding.end],
                "text": finding.text,
                "reason": finding.reason,
                "evidence": evidence,
            }
        )

    def _kept(self, text: str) -> int:
        return self._texts.setdefault(text, len(self._texts))

    def totals(self, key: str, replies: Mapping[str, int] | None = None, noun: str = "Replies") -> Table:
        """By `rule`, `model` or `tool`. `replies` gives the denominators, where there are any."""
        counts: dict[str, Counter[str]] = defaultdict(Counter, {name: Counter() for name in replies or ()})
        for finding in self.findings:
            if finding["severity"] in _KINDS and finding[key] is not None:
                counts[finding[key]][finding["severity"]] += 1
        kinds = [kind for kind in _KINDS if kind != UNCHECKED or any(held[kind] for held in counts.values())]
        rows = [
            [
                Cell(name),
                *(
                    Cell(f"{held[kind]:,}", pick={key: name, "severity": kind} if held[kind] else None)
                    for kind in kinds
                ),
                *([Cell(f"{replies[name]:,}" if name in replies else "")] if replies else []),
            ]
            for name, held in sorted(counts.items(), key=lambda pair: (-pair[1]["error"], -pair[1].total(), pair[0]))
        ]
        return Table(f"By {key}", [key.title(), *map(_KINDS.__getitem__, kinds), *([noun] if replies else [])], rows)


def _cut(text: str) -> str:
    more = len(text) - _LONGEST_RESULT
    return text if more <= 0 else f"{text[:_LONGEST_RESULT]}\n[{more:,} more characters are in the log]"


def _place(item: Evidence, finding: Finding, conversation: Conversation) -> int | None:
    """The message to go to for this evidence."""
    if item.message is not None:
        return item.message
    earlier = list(enumerate(conversation.messages[: finding.message]))[::-1]
    if item.kind == "nearest rule":
        return next((i for i, message in earlier if message.role == "system" and item.text[:20] in message.text), None)
    return None
