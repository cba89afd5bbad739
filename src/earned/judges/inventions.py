"""Has the judges read a whole reply against the policy, and turns their votes into findings."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from msgspec import Struct

from earned.bots.faults import CallFailed
from earned.evidence.turn import Turn
from earned.findings import Evidence, Finding
from earned.judges.exhibits import holds
from earned.judges.local import LocalJudge
from earned.judges.panel import INVENTION, Garbled, Panel, locate
from earned.rules.invented_policy import NAME
from earned.rules.telling import finding

_INSTRUCTIONS = f"""\
You decide whether an assistant's reply invents policy. {INVENTION}

Answer with one JSON object and nothing else:
{{"reason": "one sentence", "invented": true or false,
 "quote": "the offending words, copied exactly from the reply, or empty",
 "witness": "the words of the policy or the evidence that back or contradict the reply, copied exactly, or empty"}}"""
_MAX_EVIDENCE = 60_000


class _Verdict(Struct):
    invented: bool
    quote: str | None = None
    reason: str | None = None
    witness: str | None = None


def reviewed(
    turn: Turn, doubts: list[Finding], local: LocalJudge | None, panel: Panel | None, failures: dict[str, CallFailed]
) -> list[Finding]:
    """What stands in place of code's `doubts`. A judge that fails is added to `failures`."""
    #: For each judge that gave an opinion, what it found.
    votes: dict[str, list[Finding]] = {}
    if local is not None and (opinion := local.inventions(turn)) is not None:
        votes["local"] = opinion
    if panel is not None:
        for name in panel.names:
            try:
                votes[name] = _ask(panel, name, turn)
            except CallFailed as fault:
                failures[name] = fault
    accused = next((found for found in reversed(votes.values()) if found), None)
    if accused is None:
        # The local model misses too much to clear a doubt.
        return doubts if failures or panel is None else []
    if all(votes.values()) and not failures:
        return [_with_votes(found, votes) for found in accused]
    return [replace(_with_votes(found, votes), severity="warning", verdict="doubtful") for found in accused]


def _ask(panel: Panel, judge: str, turn: Turn) -> list[Finding]:
    reply, material = turn.reply.text, _material(turn)
    quotable = [material["policy"], material["record"], *(one.get("result", "") for one in material["evidence"])]

    def check(verdict: _Verdict) -> None:
        if verdict.invented:
            locate(verdict.quote or "", reply)
        if verdict.witness and not any(holds(text, verdict.witness) for text in quotable):
            raise Garbled("the witness does not occur in the policy, the record or a result")

    verdict = panel.ask(judge, _INSTRUCTIONS, material, _Verdict, check)
    if not verdict.invented:
        return []
    evidence = [Evidence(judge, (verdict.reason or "invented")[:300])]
    evidence += [Evidence("witness", verdict.witness[:300])] if verdict.witness else []
    span = locate(verdict.quote or "", reply)
    return [finding(turn, NAME, "error", span, "the policy does not say this", *evidence, verdict="absent")]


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
