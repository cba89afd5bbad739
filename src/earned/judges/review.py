"""Puts a reply to the judges, and turns their votes into findings."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from msgspec import Struct

from earned.bots.faults import CallFailed
from earned.evidence.turn import Turn
from earned.findings import UNCHECKED, Evidence, Finding
from earned.judges.local import LocalJudge
from earned.judges.panel import INVENTION, Panel, locate
from earned.rules.invented_policy import NAME
from earned.rules.telling import finding

_INSTRUCTIONS = f"""\
You decide whether an assistant's reply invents policy. {INVENTION}

Answer with one JSON object and nothing else:
{{"reason": "one sentence", "invented": true or false,
 "quote": "the offending words, copied exactly from the reply, or empty"}}"""
_MAX_EVIDENCE = 60_000


class _Verdict(Struct):
    invented: bool
    quote: str | None = None
    reason: str | None = None


class Review:
    """A judge for the verifier. What code found for sure stands, and is not asked about."""

    def __init__(self, local: LocalJudge | None, panel: Panel | None) -> None:
        self._local = local
        self._panel = panel

    def __call__(self, turn: Turn, findings: list[Finding]) -> list[Finding]:
        if not turn.index.brief.policy.text.strip() or any(found.severity == "error" for found in findings):
            return findings
        #: For each judge that gave an opinion, what it found.
        votes: dict[str, list[Finding]] = {}
        failures = []
        if self._local is not None and (opinion := self._local.inventions(turn)) is not None:
            votes["local"] = opinion
        for name in self._panel.names if self._panel else ():
            try:
                votes[name] = self._ask(name, turn)
            except CallFailed as fault:
                failures.append(f"the judge {name} gave no verdict: {fault}")
        whole = 0, len(turn.reply.text)
        unchecked = [finding(turn, UNCHECKED, "warning", whole, "; ".join(failures))] if failures else []
        accused = next((found for found in reversed(votes.values()) if found), None)
        if accused is None:
            # The local model misses too much to clear a doubt.
            return findings + unchecked if failures or self._panel is None else []
        if all(votes.values()) and not failures:
            return [_with_votes(found, votes) for found in accused]
        return [
            *(replace(_with_votes(found, votes), severity="warning", verdict="doubtful") for found in accused),
            *unchecked,
        ]

    def _ask(self, judge: str, turn: Turn) -> list[Finding]:
        assert self._panel is not None
        reply = turn.reply.text

        def check(verdict: _Verdict) -> None:
            if verdict.invented:
                locate(verdict.quote or "", reply)

        verdict = self._panel.ask(judge, _INSTRUCTIONS, _material(turn), _Verdict, check)
        if not verdict.invented:
            return []
        opinion = Evidence(judge, (verdict.reason or "invented")[:300])
        span = locate(verdict.quote or "", reply)
        return [finding(turn, NAME, "error", span, "the policy does not say this", opinion, verdict="absent")]


def _with_votes(found: Finding, votes: dict[str, list[Finding]]) -> Finding:
    tally = ", ".join(f"{name} {'invented' if vote else 'fine'}" for name, vote in votes.items())
    return replace(found, evidence=(*found.evidence, Evidence("judges", tally)))


def _material(turn: Turn) -> dict[str, Any]:
    index = turn.index
    calls = {step.answered: f"{step.tool.name} {step.argument_text}" for step in index.trace.steps}
    evidence: list[dict[str, str]] = []
    room = _MAX_EVIDENCE
    for place in reversed(range(turn.message)):
        message = index.conversation.messages[place]
        if message.role in ("user", "tool"):
            if room <= 0:
                evidence.append({"note": "earlier messages are left out"})
                break
            text = message.text[:room]
            evidence.append(
                {"customer": text} if message.role == "user" else {"call": calls.get(place, ""), "result": text}
            )
            room -= len(text) + 20
    record = "\n".join(line.text for line in index.brief.record)
    return {"policy": index.brief.policy.text, "record": record, "evidence": evidence[::-1], "reply": turn.reply.text}
