"""Which findings one fix would settle: those of one rule, with one cause, on one subject and tool."""

from __future__ import annotations

import re

from earned.evidence.arithmetic import Derivation
from earned.evidence.calendar import Moment
from earned.evidence.events import VAGUE, Event
from earned.evidence.facts import Fact, Source
from earned.evidence.measurements import Count
from earned.evidence.runs import Run
from earned.evidence.steps import Step
from earned.evidence.tools import Profile
from earned.findings import digest
from earned.language.amounts import Amount
from earned.language.checks import Check
from earned.language.deeds import Deed
from earned.language.entitlements import Entitlement
from earned.language.records import Record
from earned.rules.verdict import Verdict

# An id, a figure, an address, or a name in the middle of a clause.
_PARTICULAR = re.compile(r"(?a:[\w.@#$/-]{0,60}[\d@][\w.@/-]*)|(?<=[ \u4e00-\u9fff])[A-Z][a-zA-Z'-]+|\"[^\"]*\"")


def group_of(verdict: Verdict, rule: str, tool: str | None) -> str:
    """Users' files of dismissals hold these, so a change of recipe or of a reason's wording brings findings back."""
    return f"g-{rule}-{digest([verdict.reason, tool, _subject(verdict, tool)])}"


def _subject(verdict: Verdict, tool: str | None) -> object:
    match said := verdict.statement:
        case Deed() if said.action not in ("any", *VAGUE) or (tool and said.action != "any"):
            return said.action
        case Record():
            return said.kind
        case Check() if said.kind == "passed":
            return said.kind
        case Entitlement():
            return said.name
        case Amount() if isinstance(instead := verdict.witness.get("instead"), Fact) and isinstance(
            instead.entity, dict
        ):
            return instead.label
        case _ if "needs" in verdict.witness:
            return None
    clause = said.sentence.clause_at(said.start)
    terms = {word.term for word in clause.language.words(_PARTICULAR.sub(" ", clause.text[:400]))}
    return [type(said).__name__, *sorted(term for term in terms if term.replace("-", "").isalpha())]


def tool_of(verdict: Verdict) -> str | None:
    """The tool whose call or result decided it, else the one that should have run."""
    witness = verdict.witness
    # A list of what else ran says nothing of the cause.
    parts = (
        held for part, held in witness.items() if part != "expected" and not (part == "ran" and isinstance(held, list))
    )
    return next(filter(None, map(_tool, (*parts, witness.get("expected")))), None)


def _tool(witness: object) -> str | None:
    match witness:
        case Profile():
            return witness.name
        case Event() | Step():
            return witness.tool.name
        case Source():
            return _tool(witness.step)
        case Fact() | Moment() | Count():
            return _tool(witness.source)
        case Run():
            return _tool(witness.event)
        case Derivation():
            return next(filter(None, map(_tool, witness.parts)), None)
        case [Profile() as best, *_] | [*_, Step() as best]:
            return _tool(best)
    return None
