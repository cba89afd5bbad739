"""The limit of the policy that a statement applies, and the figures of the case that it is applied to."""

from __future__ import annotations

from typing import NamedTuple

from earned.evidence.figures import Ruled
from earned.evidence.turn import Turn
from earned.language.dates import dates
from earned.language.limits import Placing
from earned.language.naming import roles


class Limit(NamedTuple):
    ruled: Ruled
    #: Every figure of the case that could be meant.
    cases: list[float]


def limit_of(placing: Placing, turn: Turn) -> Limit | None:
    figures = [Ruled(*pair) for pair in turn.index.brief.policy.figures]
    if placing.unit == "money":
        lines = [held for held in figures if held.figure.kind == "money" and held.rule.says("needs_approval")]
        if len({held.rule for held in lines}) != 1:
            return None
        sums = [fact.value for fact in turn.index.record.facts if fact.kind == "money"]
        asked = [float(figure.value) for figure in turn.request.figures if figure.kind == "money"]
        return Limit(max(lines, key=lambda held: held.figure.value), sums or asked)
    # The limit is the one that the clause names, or else the only one that the reply does.
    said = placing.named or {figure.value for figure in turn.reply.figures if figure.unit == "day"}
    windows = [held for held in figures if held.figure[:3:2] in {(value, "day") for value in said}]
    windows = [held for held in windows if held.rule.says("upper_limit")]
    if len({held.figure.value for held in windows}) != 1:
        return None
    return Limit(max(windows, key=lambda held: len(held.rule.terms & turn.reply.stems)), _ages(turn))


def _ages(turn: Turn) -> list[float]:
    sources = [turn.index.record, *[source for source in turn.sources if source.origin == "result"][:2]]
    stated = [fact.value for source in sources for fact in source.facts if "elapsed" in roles(fact.label)]
    today = turn.index.brief.today
    if stated or today is None:
        return stated
    return [abs((today - day).days) for source in sources for day in dates(source.text[:1500], today) if day != today]
