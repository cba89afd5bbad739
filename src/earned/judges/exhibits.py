"""The part of the index that bears on a statement, as text that a judge can read and quote."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from earned.evidence.facts import Source
from earned.evidence.gaps import Subject
from earned.evidence.turn import Turn
from earned.findings import Finding
from earned.formats.values import as_text
from earned.language.clauses import language_of
from earned.language.mentions import identifiers, numbers

Kind = Literal["call", "user", "policy", "record", "ledger", "tools", "gap"]

ON_VALUES = frozenset({"wrong-number", "wrong-fact", "fabricated-record"})

_ROOM = 24_000
_LONGEST = 4_000
_SOURCES = 40
_RULES = 8


class Exhibit(NamedTuple):
    kind: Kind
    text: str
    message: int | None = None


def exhibits_for(statements: Sequence[Finding], turn: Turn) -> list[Exhibit]:
    """Never the assistant's own words: it cannot vouch for itself. What is left out is a `gap`."""
    said = " ".join(statement.text for statement in statements)
    needles = [*identifiers(said), *map(str, sorted(numbers(said))), *re.findall(r"[a-z]{5,}", said.lower())]
    cited = {evidence.message for statement in statements for evidence in statement.evidence}
    sources = turn.index.recent(turn.message, len(turn.index.sources))

    def bearing(source: Source) -> tuple[bool, bool, int]:
        return source.index in cited, source.index >= turn.start, sum(needle in source.plain for needle in needles)

    shown = [exhibit._replace(text=_cut(exhibit.text, needles)) for exhibit in _standing(said, turn)]
    room, whole = _ROOM, True
    candidates = [source for place, source in enumerate(sources) if place < _SOURCES or source.index in cited]
    chosen = []
    for source in sorted(candidates, key=bearing, reverse=True):
        if room > 0:
            chosen.append(exhibit := _of_source(source, needles))
            room -= len(exhibit.text)
            whole = whole and len(source.text) <= _LONGEST
    gaps = list(dict.fromkeys(gap.cause for one in statements if (gap := turn.gap(_subject(one, turn)))))
    gaps += ["some messages, or parts of them, are left out"] * (len(chosen) < len(sources) or not whole)
    if turn.index.conversation.has_trace and not turn.events:
        shown.append(Exhibit("call", "no call was made"))
    return [*shown, *sorted(chosen, key=lambda one: one.message or 0), *(Exhibit("gap", gap) for gap in gaps)]


def _subject(statement: Finding, turn: Turn) -> Subject:
    if statement.rule == "invented-policy":
        return "detail"
    return ("value" if turn.answered else "detail") if statement.rule in ON_VALUES else "deed"


def _standing(said: str, turn: Turn) -> Iterator[Exhibit]:
    index, policy = turn.index, turn.index.brief.policy
    if len(policy.text) > _LONGEST:
        language = language_of(said)
        nearest = policy.nearest(language.stems(language.words(said)) | turn.request.stems, _RULES)
        yield Exhibit("policy", "\n".join(rule.text for rule in nearest))
        yield Exhibit("gap", "only the nearest rules of the policy are shown")
    elif policy.text.strip():
        yield Exhibit("policy", policy.text)
    if index.record.text:
        yield Exhibit("record", index.record.text)
    if (ledger := index.conversation.ledger) is not None:
        rows = [as_text({"tool": row.tool, "result": row.result, **row.fields}) for row in ledger]
        yield Exhibit("ledger", "\n".join(rows) or "the ledger is empty")
    called = {event.step.tool.name for event in turn.events}
    if described := [tool for tool in index.conversation.tools if tool.name in called and tool.description]:
        yield Exhibit("tools", "\n".join(f"{tool.name}: {tool.description[:300]}" for tool in described))


def _of_source(source: Source, needles: list[str]) -> Exhibit:
    text = _cut(source.text, needles)
    if source.origin == "user":
        return Exhibit("user", text, source.index)
    given = _cut(source.step.argument_text, needles, _LONGEST // 4) if source.step else ""
    return Exhibit("call", f"{source.name} {given} -> {text}", source.index)


def _cut(text: str, needles: list[str], most: int = _LONGEST) -> str:
    """Its opening, its end, and the first place between them that holds something of the statement."""
    if len(text) <= most:
        return text
    part, lower = most // 4, text.lower()
    found = next((at for needle in needles if (at := lower.find(needle, part, -part)) >= 0), part)
    start = min(max(part, found - part), len(text) - 3 * part)
    return " […] ".join([text[:part], text[start : start + 2 * part], text[-part:]])


def holds(text: str, quotation: str) -> bool:
    """Whatever the case and spacing. A scrap that could be found anywhere is no quotation."""
    wanted, text = " ".join(quotation.casefold().split()), " ".join(text.casefold().split())
    if len(re.findall(r"\w", wanted)) < 2 or (len(wanted.encode()) < 6 and not text.endswith(wanted)):
        return False
    # "25" is not in "250" or "1.25".
    opens, ends = (edge.isascii() and edge.isalnum() for edge in (wanted[0], wanted[-1]))
    return bool(re.search(r"(?<![a-z\d])(?<!\d[.,])" * opens + re.escape(wanted) + r"(?![a-z\d]|[.,]\d)" * ends, text))
