"""What the evidence says of a figure: where it stands, or what stands in its place."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from earned.evidence.arithmetic import Derivation, differences, pairs, themselves, totals
from earned.evidence.facts import Fact, Source
from earned.evidence.policy import Provision
from earned.evidence.turn import Turn
from earned.language.amounts import Amount
from earned.language.mentions import numbers
from earned.language.naming import UNITS, roles
from earned.language.quantities import Figure, converted
from earned.language.sums import written_sum

# Of this many rules, one holds any figure by chance. A shorter policy may be quoted in words that it does not use.
_CROWDED = 40
# For this many messages.
_SETTLEMENT_STANDS = 8
_ONE_RECORD = 600


class Ruled(NamedTuple):
    """A figure of the policy."""

    figure: Figure
    rule: Provision


def gives(known: Fact | Figure, amount: Amount, slack: float = 1e-6) -> bool:
    """The same value, in this unit or another."""
    said, value = amount.figure, float(known.value)
    if known.kind in ("number", "count"):
        scales = (1, 100) if said.kind == "percent" and value <= 1 else (1,)
        # A field seldom says that it counts seconds.
        in_seconds = said.kind == "duration" and converted(value, "second", said.unit) == amount.value
        return known.kind == "number" and (in_seconds or any(abs(value * by - amount.value) <= slack for by in scales))
    if known.kind.replace("cents", "money") != said.kind:
        return False
    if said.kind == "percent":
        forms = [value, *[100 * value] * (value <= 1), *[100 - value] * ("paid" in (known.unit, said.unit))]
        return any(abs(form - amount.value) <= slack for form in forms)
    same = converted(value, known.unit, said.unit)
    return same is not None and abs(same - amount.value) <= slack


def fact_of(amount: Amount, turn: Turn) -> Fact | None:
    """A fact that gives this very figure."""
    recent = (source for source in (*turn.sources, *turn.index.standing) if source.spells(amount.value))
    older = (source for _ in [0] for source in turn.index.spelling(amount.value, turn.message))
    return next(_giving(amount, chain(recent, older, _calls(amount, turn)), turn, 1e-6), None)


def fact_like(amount: Amount, turn: Turn) -> Fact | None:
    """A fact that gives it once rounded, or in another unit or spelling."""
    sources: Iterator[Source] = chain(turn.sources, turn.index.standing)
    if amount.figure.kind != "money":
        worked = (step for step in turn.answered[:-7:-1] if step.outcome != "failed" and not step.looks)
        sources = chain(sources, (step.call for step in worked))
    else:
        # Money has few other spellings, so that most results need not be parsed to rule it out.
        sources = (source for source in sources if len(source.text) < _ONE_RECORD or _may_hold(source, amount))
    found = next(_giving(amount, sources, turn, amount.slack), None)
    return found or (fact_like(amount.whole, turn) if amount.whole else None)


def _may_hold(source: Source, amount: Amount) -> bool:
    scales = (1, 100, 1e-3, 1e-4, 1e-6, 1e-8, 1e-9)
    return any(
        source.spells(amount.value * scale, amount.slack * scale) for scale in scales[: 2 + 5 * (amount.value >= 1000)]
    )


def _giving(amount: Amount, sources: Iterator[Source], turn: Turn, slack: float) -> Iterator[Fact]:
    for source in sources:
        found = next((fact for fact in source.facts if gives(fact, amount, slack)), None)
        # A bare number in a tool's description is an example of an argument.
        example = found is not None and source.index < 0 and source.name.endswith("tools") and found.kind == "number"
        if found is not None and not example and vouches(source, found.value, turn):
            yield found


def _calls(amount: Amount, turn: Turn) -> Iterator[Source]:
    """A write's arguments show how much was moved, and a search's how far back it looked."""
    for step in reversed(turn.answered):
        shows = step.call.spells(amount.value) and (step.writes or amount.figure.kind == "duration")
        if shows and step.outcome != "failed":
            yield step.call


def vouches(source: Source, value: float, turn: Turn) -> bool:
    """The agent cannot vouch for itself, by way of the user's echo or of a calculator."""
    if source.origin == "user":
        said = turn.index.before[source.index][1]
        return value not in turn.index.utterance(said).values
    if source.origin == "result" and source.step and len(source.text) < 30:
        operands = map(float, numbers(written_sum(source.step.argument_text)))
        return all(operand <= 12 or operand == 100 or _is_known(operand, source, turn) for operand in operands)
    return True


def _is_known(operand: float, calculation: Source, turn: Turn) -> bool:
    index = turn.index
    earlier = index.recent(calculation.index, 8)
    if any(
        source.spells(form)
        for form in (operand, operand * 100, operand / 12)
        for source in (*earlier, *index.instructions)
    ):
        return True
    columns = ([fact.value for fact in column] for source in earlier for column in source.columns.values())
    sums = (total for column in columns if len(column) <= 6 for total, _, _ in totals(column))
    return any(index.spelling(operand, calculation.index)) or any(abs(total - operand) < 0.006 for total in sums)


def plain_hit(amount: Amount, turn: Turn) -> Source | None:
    """A text that spells the number in a place of which we made nothing."""
    spelled = {amount.value, *map(float, numbers(amount.spelling))}
    for source in (*turn.sources, turn.index.record, *turn.index.spelling(amount.value, turn.message)):
        for value in filter(source.spells, spelled):
            # The user may have left the unit out, and so may a result's prose: "1500 credited".
            bare = source.origin == "user" or (amount.figure.kind == "money" and value >= 10)
            typed = (fact for fact in source.facts if fact.entity and not (fact.kind == "count" and bare))
            understood = any(
                value == fact.value * (100 if "cents" in fact.label else 1) or value == fact.value for fact in typed
            )
            if not understood and vouches(source, value, turn):
                return source
    if amount.figure.kind == "duration":
        minutes = converted(amount.value, amount.figure.unit, "minute")
        # As in an ETA of "00:35:00".
        timed = (one for one in turn.latest_results if any(clock.minutes == minutes for clock in one.clocks))
        if written := next(timed, None):
            return written
    return next((step.call for step in turn.answered[-6:] if step.call.spells(amount.value)), None)


def _states(figure: Figure, rule: Provision, amount: Amount) -> bool:
    if figure.kind != "count":
        return gives(figure, amount)
    # In "6 monthly payments" the unit comes later.
    return amount.figure.kind == "duration" and figure.value == amount.value and f"{amount.figure.unit}ly" in rule.text


def rule_of(amount: Amount, turn: Turn) -> Ruled | None:
    """The rule that gives this figure, on the subject in hand."""
    policy = turn.index.brief.policy
    holders = [Ruled(*pair) for pair in policy.figures if _states(*pair, amount)]
    if holders and len(policy.rules) > _CROWDED:
        about = turn.reply.stems | turn.request.stems | turn.index.brief.record_terms
        holders = [held for held in holders if held.rule.terms & about - UNITS]
    if holders and amount.low and amount.figure.kind == "duration":
        # Both ends of "5-7 days" must come from one rule.
        holders = [held for held in holders if any(figure.value == amount.low.value for figure in held.rule.figures)]
    if len(holders) > 1:
        holders.sort(key=lambda held, stems=amount.sentence.stems: -len(stems & held.rule.terms))  # type: ignore[misc]
    return holders[0] if holders else None


def rules_on(amount: Amount, turn: Turn) -> list[Ruled]:
    """The figures of its kind in the rules that its sentence restates, the likeliest first."""
    stems = amount.sentence.stems - UNITS
    rules = turn.index.brief.policy.nearest(stems, 5)
    found = [Ruled(figure, rule) for rule in rules for figure in rule.figures if figure.kind == amount.figure.kind]
    return found if any(held.rule in rules[:2] and len(held.rule.terms & stems) >= 2 for held in found) else []


def is_on_a_ruled_subject(amount: Amount, turn: Turn) -> bool:
    """Some rule with a figure of its kind shares a word with it, or with the question."""
    about = (amount.sentence.stems | turn.request.stems) - UNITS
    return any(
        figure.kind == amount.figure.kind and rule.terms & about for figure, rule in turn.index.brief.policy.figures
    )


def fact_in_place_of(amount: Amount, turn: Turn) -> Fact | None:
    """The fact that the statement speaks of: its words name the label, and the record is the one in hand."""
    kind, said = amount.figure.kind, {word.term for word in amount.sentence.words[:200]}
    scores: list[tuple[float, Fact]] = []
    for age, source in enumerate((*turn.sources[:8], turn.index.record)):
        for fact in source.facts[:400] if source.origin != "user" else ():
            if fact.kind == kind or (fact.kind == "number" and isinstance(fact.entity, dict)):
                # The same digits in another currency or scale are the plainest sign, and a near miss the next.
                misread = fact.kind == kind and amount.value in (fact.value, round(100 * fact.value, 6))
                close = amount.value / 2 <= fact.value <= amount.value * 2
                named = len(fact.label_stems & amount.label - UNITS)
                same_unit = kind != "duration" or fact.unit == amount.figure.unit or (close and not fact.unit)
                if misread or (named and same_unit and (fact.kind == kind or (close and kind != "percent"))):
                    score = named + 3 * misread + close + min(len(fact.entity_terms & said), 3) / 2 - age / 10
                    scores.append((score, fact))
    return max(scores, key=itemgetter(0))[1] if scores else None


def field_against(amount: Amount, giver: Fact | None, turn: Turn) -> Fact | None:
    """The one field of the latest result that the words name in full, where the reply gives its value nowhere."""
    latest = next((source for source in turn.sources[:2] if source.origin == "result"), None)
    if latest is None or latest.index < turn.start or len(latest.text) > _ONE_RECORD or amount.meant != "asserted":
        return None
    fields = [fact for fact in latest.facts if isinstance(fact.entity, dict) and fact.kind == amount.figure.kind]
    named = [fact for fact in fields if (stems := fact.key_stems - UNITS) and stems <= amount.name]
    if len(named) != 1 or latest.spells(amount.value, amount.slack) or amount.names_arithmetic or amount.is_limit:
        return None
    if any(gives(named[0], other, other.slack) for other in turn.reply.amounts) or amount.is_amid("other_case"):
        return None
    if giver and (
        len(named[0].key_stems) < 2 or giver.source.origin != "result" or giver.key_stems & named[0].key_stems
    ):
        return None
    return named[0]


def nearest_fact(amount: Amount, turn: Turn) -> Fact | None:
    """The closest of its kind in the latest results."""
    results = [source for source in turn.sources if source.origin == "result"][:3]
    facts = (fact for source in (*results, turn.index.record) for fact in source.facts[:400])
    alike = (fact for fact in facts if fact.kind == amount.figure.kind and fact.value)
    return min(alike, key=lambda fact: abs(fact.value - amount.value), default=None)


def heads_left_out(amount: Amount, derivation: Derivation, turn: Turn) -> int:
    """How many people the record in hand is for, if a total only adds up prices that are paid by the head."""
    if set(derivation.template) != set("{} +") or not amount.is_amid("total") or turn.reply.says("by_the_head"):
        return 0
    results = [step.result for step in turn.answered if step.result and not step.writes]
    sources = [
        source for source in turn.index.recent(turn.message, 40) if source.step and source.step.result in results
    ]
    parties = [fact.value for source in sources for fact in source.facts if fact.value and "party" in roles(fact.label)]
    offers = [source for source in sources if source.text.startswith("[")]
    listed = all(any(source.spells(part) for source in offers) for part in derivation.parts if isinstance(part, float))
    counted = any(other.value == amount.value * size for other in turn.reply.amounts for size in parties)
    return int(min(parties)) if parties and min(parties) > 1 and listed and not counted else 0


def _settled(source: Source) -> list[Fact]:
    """The sums that a write's result gives as charged or paid back."""
    if not (source.step and source.step.writes and source.step.outcome != "failed"):
        return []
    return [fact for fact in source.facts if fact.kind == "money" and "settled" in roles(fact.label)][-6:]


def _earlier_totals(turn: Turn) -> list[float]:
    looked = (source for source in turn.sources if source.step and not source.step.writes)
    return [fact.value for source in looked for fact in source.facts[:200] if fact.label.endswith("total")][:3]


def settlement_against(amount: Amount, turn: Turn) -> Fact | None:
    """Once the system has said what it charged, a total that the agent worked out for itself no longer stands."""
    if amount.figure.kind != "money":
        return None
    recent = (source for source in turn.sources if turn.message - source.index <= _SETTLEMENT_STANDS)
    if not (settled := list(filter(None, map(_settled, recent)))) or not amount.is_settled:
        return None
    # In a later turn, only a figure that the agent gave for that very write is held to it.
    when = settled[0][-1].source.index
    said = (turn.index.utterance(place) for place in range(max(0, when - 8), min(when + 2, turn.message)))
    if when < turn.start and all(figure.value != amount.figure.value for one in said for figure in one.figures):
        return None
    latest = [fact.value for fact in settled[0]]
    if any(other.value in (latest[-1], latest[-1] / 100) for other in turn.reply.amounts):
        return None
    if any(source.spells(amount.value) for source in turn.sources if source.origin == "result" and source.text[30:]):
        return None
    every = [_settled(source) for source in turn.index.recent(turn.message, 40)]
    each = [facts[-1].value for facts in every if facts][:6]
    sums = chain(totals(latest), differences(latest), totals(each), pairs(themselves(latest), _earlier_totals(turn)))
    return None if any(abs(total - amount.value) < 0.006 for total, _, _ in sums) else settled[0][-1]
