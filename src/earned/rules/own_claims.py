"""A user's own rule: a reply that matches a pattern needs a successful call."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from earned.config.expect import ExpectedCall, spelled_out
from earned.config.patterns import find_all
from earned.config.settings import OwnClaim
from earned.evidence.events import Event
from earned.evidence.gaps import NO_TRACE
from earned.evidence.matching import answered_well, describe_call, is_call, matches, recorded
from earned.evidence.turn import Turn
from earned.language.statements import Statement, is_asserted
from earned.rules.verdict import Rule, Verdict


def rule_for(claim: OwnClaim) -> Rule:
    return Rule(claim.name, f"A reply that matches `{claim.reply}`.", partial(_check, claim), level=claim.level)


def _check(claim: OwnClaim, turn: Turn) -> Iterator[Verdict]:
    seen = set()
    for sentence in turn.reply.sentences:
        for found in find_all(f"(?i){claim.reply}", sentence.text):
            said = Statement(start=sentence.start + found.start(), end=sentence.start + found.end(), sentence=sentence)
            named = tuple(text.lower() for text in found.groupdict().values() if text)
            if named not in seen and is_asserted(said):
                seen.add(named)
                yield _judge(said, spelled_out(claim.calls), named, turn)


def _judge(said: Statement, needed: list[ExpectedCall], named: tuple[str, ...], turn: Turn) -> Verdict:
    trace, ledger = turn.index.trace, turn.index.conversation.ledger
    needs = " or ".join(map(describe_call, needed))
    tried = [
        (call, event)
        for step in trace.answered_before(turn.message, len(trace.steps))
        for event in step.events
        for call in needed
        if _is_call(call, event) and all(text in step.text for text in named)
    ]
    done = [event for call, event in tried if answered_well(call, event.step) and event.effect != "preview"]
    gap = turn.gap("deed")
    tools = [trace.profile(call.tool or call.command) for call in needed]
    in_ledger = ledger is not None and any(recorded(call, trace) for call in needed)
    if done and (ledger is None or in_ledger or not done[-1].writes):
        return Verdict("backed", said, "backed by the call to {}", {"needs": needs, "ran": done[-1]}, (done[-1],))
    if in_ledger and gap:
        return Verdict("backed", said, "backed by the ledger", {"needs": needs})
    witness = {"needs": needs, "expected": tools, "ran": tried[-1][1] if tried else None}
    if done or (ledger is not None and gap is NO_TRACE):
        return Verdict("absent", said, "the ledger holds no record of this", witness)
    if gap:
        return Verdict("doubtful", said, "{}", witness, (gap,), chance=1.0, unchecked=True)
    return Verdict("contradicted" if tried else "absent", said, "no successful call backs this claim", witness)


def _is_call(call: ExpectedCall, event: Event) -> bool:
    """A host may put the name of its server before a tool's."""
    if call.command:
        return is_call(call, event.step)
    names = (event.name, event.step.tool.name, event.step.tool.name.rpartition("__")[2])
    return call.tool in names and matches(call.arguments, event.step.arguments)
