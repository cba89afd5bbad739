"""A judge for the verifier: which questions a reply raises, and what the answers make of its findings."""

from __future__ import annotations

from earned.bots.faults import CallFailed
from earned.evidence.turn import Turn
from earned.findings import UNCHECKED, Finding
from earned.judges import inventions
from earned.judges.doubts import Hearing, Opinion, settled
from earned.judges.local import LocalJudge
from earned.judges.panel import Panel
from earned.rules.invented_policy import NAME as INVENTED
from earned.rules.telling import finding

#: For each judge: one on invented policy, and one on all the doubtful statements.
CALLS_PER_REPLY = 2
_STATEMENTS_PER_REPLY = 20


class Review:
    """What code found for sure stands, unless `errors` asks for it to be reviewed too."""

    def __init__(self, local: LocalJudge | None, panel: Panel | None, errors: bool = False) -> None:
        self._local = local
        self._panel = panel
        self._errors = errors

    def __call__(self, turn: Turn, findings: list[Finding]) -> list[Finding]:
        failures: dict[str, CallFailed] = {}
        doubts = _doubts(turn, findings, self._errors) if self._panel else []
        kept = [one for one in findings if not any(one is doubt for doubt in doubts)]
        if _may_invent(turn, findings):
            on_policy = [one for one in kept if one.rule == INVENTED and one.severity == "warning"]
            kept = [one for one in kept if one not in on_policy]
            kept += inventions.reviewed(turn, on_policy, self._local, self._panel, failures)
        if self._panel and doubts:
            kept += _heard(doubts, turn, self._panel, failures)
        if self._local and not self._panel:
            kept = [self._local.raised(one, turn) for one in kept]
        if failures:
            cause = "; ".join(f"the judge {name} gave no verdict: {fault}" for name, fault in failures.items())
            kept.append(finding(turn, UNCHECKED, "warning", (0, len(turn.reply.text)), cause))
        return kept


class Forecast:
    """Stands in for a `Review`, and only counts the questions that each judge would be put."""

    def __init__(self, errors: bool) -> None:
        self._errors = errors
        self.questions = 0

    def __call__(self, turn: Turn, findings: list[Finding]) -> list[Finding]:
        self.questions += _may_invent(turn, findings) + bool(_doubts(turn, findings, self._errors))
        return findings


def _may_invent(turn: Turn, findings: list[Finding]) -> bool:
    """A quiet invention raises no doubt in code, so the whole reply is read against the policy."""
    found = any(one.rule == INVENTED and one.severity == "error" for one in findings)
    return (
        not found
        and turn.index.settings.rules.get("invented-policy") != "off"
        and bool(turn.index.brief.policy.text.strip())
    )


def _doubts(turn: Turn, findings: list[Finding], errors: bool) -> list[Finding]:
    read_whole = _may_invent(turn, findings)
    open_ones = [
        one
        for one in findings
        if (one.verdict == "doubtful" and not (read_whole and one.rule == INVENTED))
        or (errors and one.severity == "error")
    ]
    return sorted(open_ones, key=lambda one: one.severity == "note")[:_STATEMENTS_PER_REPLY]


def _heard(doubts: list[Finding], turn: Turn, panel: Panel, failures: dict[str, CallFailed]) -> list[Finding]:
    hearing = Hearing(doubts, turn)
    given: list[list[Opinion]] = []
    for name in panel.names:
        try:
            given.append(hearing.opinions(panel, name))
        except CallFailed as fault:
            failures[name] = fault
    quorate = len(given) == len(panel.names)
    return [settled(doubt, opinions, quorate=quorate) for doubt, *opinions in zip(doubts, *given, strict=True)]
