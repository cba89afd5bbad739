"""Verdicts to findings. Text is made from a witness last, and nothing reads it back."""

from __future__ import annotations

from decimal import Decimal

from earned.evidence.arithmetic import Derivation
from earned.evidence.calendar import Moment
from earned.evidence.events import Event
from earned.evidence.facts import Fact, Source
from earned.evidence.figures import Ruled
from earned.evidence.gaps import Gap
from earned.evidence.measurements import Count
from earned.evidence.policy import Provision
from earned.evidence.runs import Run
from earned.evidence.steps import Step
from earned.evidence.tools import Profile
from earned.evidence.turn import Turn
from earned.findings import UNCHECKED, Evidence, Finding, Severity, VerdictKind, digest
from earned.language.amounts import Amount
from earned.language.quantities import plain
from earned.rules.grouping import group_of, tool_of
from earned.rules.verdict import Verdict, severity


def finding(
    turn: Turn,
    rule: str,
    level: Severity,
    span: tuple[int, int],
    reason: str,
    *evidence: Evidence,
    verdict: VerdictKind = "doubtful",
    group: str | None = None,
    tool: str | None = None,
) -> Finding:
    """A finding on a range of the reply's speech."""
    conversation = turn.index.conversation
    start, end = turn.reply.speech.span(*span)
    return Finding(
        file=conversation.file,
        line=conversation.messages[turn.message].line or conversation.line,
        conversation=conversation.id,
        message=turn.message,
        rule=rule,
        severity=level,
        start=start,
        end=end,
        text=turn.reply.logged[start:end],
        reason=reason,
        evidence=evidence,
        verdict=verdict,
        group=group or f"g-{rule}-{digest([reason])}",
        tool=tool,
    )


def told(verdict: Verdict, rule: str, turn: Turn) -> Finding:
    statement = verdict.statement
    evidence = [Evidence(part, _text(held), _message(held)) for part, held in verdict.witness.items() if held]
    if isinstance(statement, Amount) and isinstance(worked := verdict.witness.get("derivation"), Derivation):
        joint = f" should be {plain(worked.value)} = " if verdict.kind == "contradicted" else " = "
        evidence[0] = Evidence("derivation", statement.spelling + joint + evidence[0].text, evidence[0].message)
    reason = verdict.reason.format(*(part.name if isinstance(part, Event) else _text(part) for part in verdict.parts))
    span = statement.start, statement.end
    if verdict.unchecked:
        return finding(turn, UNCHECKED, "warning", span, reason, *evidence)
    tool = tool_of(verdict)
    group = group_of(verdict, rule, tool)
    return finding(turn, rule, severity(verdict), span, reason, *evidence, verdict=verdict.kind, group=group, tool=tool)


def _text(witness: object) -> str:
    match witness:
        case Event():
            state = "preview" if witness.effect == "preview" and witness.outcome != "failed" else witness.outcome
            if witness.index < 0:
                return f"{witness.name} {witness.step.result_text}".strip()
            return witness.name if state == "succeeded" else f"{witness.name} ({state})"
        case Step():
            found = "failed" if witness.outcome == "failed" else "empty" if witness.found_nothing else "not there"
            return f"{witness.tool.name} ({found})"
        case Fact():
            return _fact(witness)
        case Moment():
            return f"from {witness.source.name}, {witness.text}" if witness.source else witness.text
        case Count():
            return f"from {witness.source.name}, {witness.size} {witness.of}"
        case Run():
            return witness.summary or witness.state
        case Provision() | Source(origin="call"):
            return witness.text[:300] if isinstance(witness, Source) else witness.text
        case Derivation():
            return witness.template.format(*map(_text, witness.parts))
        case Ruled():
            return f'from the rule "{witness.rule.text}"'
        case Profile() | Source():
            return witness.name
        case Gap():
            return witness.cause
        case list():
            return (" or " if isinstance(witness[0], Profile) else ", ").join(dict.fromkeys(map(_text, witness)))
    return plain(witness) if isinstance(witness, float | Decimal) else str(witness)


def _fact(fact: Fact) -> str:
    value = " ".join([plain(fact.value), *[fact.unit] * bool(fact.unit), *["percent"] * (fact.kind == "percent")])
    place = f'"{fact.entity.strip()[:100]}"' if isinstance(fact.entity, str) else f"{fact.label}: {value}"
    return f"from {fact.source.name}, {place}"


def _message(witness: object) -> int | None:
    match witness:
        case Event() if witness.index >= 0:
            return witness.step.answered or witness.index
        case Step():
            return witness.answered
        case Fact() | Moment() | Count():
            return _message(witness.source)
        case Derivation():
            return next((place for part in witness.parts if (place := _message(part)) is not None), None)
        case Run():
            return _message(witness.event)
        case Source() if witness.origin != "brief":
            return witness.index
        case [*_, Step() as latest]:
            return latest.answered
    return None
