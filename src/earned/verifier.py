"""One conversation in, one report out. Every workflow calls this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from earned.config.settings import Settings
from earned.conversation import Conversation
from earned.evidence.index import Index
from earned.evidence.turn import Turn
from earned.findings import UNCHECKED, Finding, Report
from earned.language.readability import unreadable
from earned.rules import RULES, own_claims
from earned.rules.telling import finding, told
from earned.rules.verdict import Rule, Verdict, severity

#: Given a reply and what code found in it, with the doubts that are only notes, returns the findings that stand.
Judge = Callable[[Turn, list[Finding]], list[Finding]]


_ON_DEEDS = ("false-promise", "false-verification")
_OVERLAPPING = ("false-verification", "wrong-fact")


def _repeats(found: Finding, accused: list[Finding]) -> bool:
    start = found.start or 0
    return found.rule in _OVERLAPPING and any((one.start or 0) <= start < (one.end or 0) for one in accused[:50])


def _settles(own: Verdict, ours: Verdict) -> bool:
    """The user's rule knows best which call backs these words, but not whether it was for the right amount."""
    overlaps = own.statement.start < ours.statement.end and ours.statement.start < own.statement.end
    return overlaps and (own.kind != "backed" or ours.kind != "contradicted")


class Verifier:
    """Holds no state between conversations, so it can be pickled and shared between threads."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        policy: str | None = None,
        explain: bool = False,
        judge: Judge | None = None,
    ) -> None:
        self._judge = judge
        self.policy = policy
        self.settings = settings or Settings()
        self.explain = explain
        self._levels: dict[str, str] = dict(self.settings.rules.items())
        self._rules = [rule for rule in RULES.values() if rule.check and self._levels.get(rule.name) != "off"]
        self._own_rules = list(map(own_claims.rule_for, self.settings.claims))
        rules = *self._rules, *self._own_rules
        self._lowered = {rule.name for rule in rules if self._levels.get(rule.name, rule.level) == "warning"}

    def verify(self, conversation: Conversation, *, start: int = 0) -> Report:
        """Check the replies from message `start` on. Earlier messages still count as evidence."""
        return self.verify_index(self.index(conversation), start=start)

    def index(self, conversation: Conversation) -> Index:
        guards_policy = conversation.guarded.policy if conversation.guarded else None
        return Index(conversation, self.settings, self.policy or guards_policy)

    def verify_index(self, index: Index, *, start: int = 0) -> Report:
        """The same, for a caller that goes on to use the trace."""
        report = Report()
        for place, message in enumerate(index.conversation.messages[start:], start):
            if message.role != "assistant" or not message.text.strip():
                continue
            report.replies += 1
            for found in sorted(self._check(Turn(index, place, self.explain), report), key=lambda one: one.start or 0):
                if found.rule == UNCHECKED:
                    report.unchecked.append(found)
                else:
                    (report.notes if found.severity == "note" else report.findings).append(found)
        return report

    def _check(self, turn: Turn, report: Report) -> Iterator[Finding]:
        if (self._rules or self._own_rules) and (foreign := unreadable(turn.reply.sentences)):
            span = foreign[0].start, foreign[-1].end
            yield finding(turn, UNCHECKED, "warning", span, "this is in a language that we cannot read")
            turn.reply.leave_out(foreign)
        findings = list(self._by_rules(turn, report))
        if self._judge is not None:
            before = _doubtful(findings)
            unchecked = [found for found in findings if found.rule == UNCHECKED]
            findings = unchecked + self._judge(turn, [found for found in findings if found.rule != UNCHECKED])
            report.doubtful += _doubtful(findings) - before
        for found in findings:
            if found.severity == "error" and found.rule in self._lowered:
                yield replace(found, severity="warning")
            elif self.explain or found.severity != "note":
                yield found

    def _by_rules(self, turn: Turn, report: Report) -> Iterator[Finding]:
        own = [(rule, verdict) for rule in self._own_rules for verdict in self._verdicts(rule, turn)]
        for rule, verdict in own:
            yield from self._findings(rule, [verdict], turn, report)
        accused: list[Finding] = []
        for rule in self._rules:
            verdicts = self._verdicts(rule, turn)
            if own and rule.name in _ON_DEEDS:
                verdicts = (verdict for verdict in verdicts if not any(_settles(one, verdict) for _, one in own))
            # A statement that one rule has proved false needs no second finding.
            findings = [found for found in self._findings(rule, verdicts, turn, report) if not _repeats(found, accused)]
            accused += [found for found in findings if found.severity == "error" and rule.name in _ON_DEEDS]
            yield from findings

    def _verdicts(self, rule: Rule, turn: Turn) -> Iterator[Verdict]:
        for check in filter(None, (rule.check, rule.explain if self.explain else None)):
            yield from check(turn)

    def _findings(self, rule: Rule, verdicts: Iterable[Verdict], turn: Turn, report: Report) -> Iterator[Finding]:
        for verdict in verdicts:
            doubtful = verdict.kind == "doubtful" and not verdict.unchecked
            report.doubtful += doubtful
            if self.explain or severity(verdict) != "note" or (doubtful and self._judge is not None):
                yield told(verdict, rule.name, turn)


def _doubtful(findings: list[Finding]) -> int:
    return sum(found.verdict == "doubtful" and found.rule != UNCHECKED for found in findings)


def newest_reply(conversation: Conversation) -> int:
    """The index of the last assistant message with text, or the end if there is none."""
    messages = conversation.messages
    spoken = (i for i in reversed(range(len(messages))) if messages[i].role == "assistant" and messages[i].text.strip())
    return next(spoken, len(messages))
