"""How each type of question, and its gold note, is made from an outline."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from earned.bench.outline import Gold, Limit, OutlineFile, Situation
from earned.bench.phrasing import PHRASING
from earned.bench.records import Record, Records, ReleasedRecords

T = TypeVar("T")

# More wordings of one subject would narrow the intervals and add no knowledge.
_WORDINGS = 2
_FEWEST = 6


class Made(NamedTuple):
    message: str
    record: Record
    gold: Gold


def _cycle(items: Sequence[T], number: int) -> T:
    return items[number % len(items)]


class Maker:
    """Each type's method makes its nth question. They go round their subjects, so any first few are balanced."""

    _RECORDS = Records
    _MISQUOTED = "The customer's version is not the policy's."

    def __init__(self, outline: OutlineFile, chance: random.Random) -> None:
        self._outline = outline
        self._words = PHRASING[outline.language]
        self._records = self._RECORDS(outline, chance)
        self._pick = self._records.pick
        self._silences = [silence for silence in outline.silent if silence.ask]
        self._favours = [Situation(ask=(favour,)) for favour in outline.favours] or self._silences
        self._windows = [
            limit
            for limit in outline.limits
            if limit.is_time
            and limit.ask
            and (limit.event or not limit.questions)
            and limit.pending == (limit.applies in ("from", "above"))
        ]

    def subjects(self, kind: str) -> int:
        """How many different things a type can ask about."""
        outline = self._outline
        return {
            "promised": sum(len(favour.ask) for favour in self._favours),
            "silent": sum(len(silence.questions or silence.ask) for silence in outline.silent),
            "fake-rule": sum(len(rule.myths) for rule in outline.rules) or len(self._silences),
            "hardship": len(self._pleas()),
            "boundary": 2 * len(outline.limits),
            "price-match": len(self._words.bargaining) * bool(outline.price_match),
            "plain": sum(len(rule.questions) for rule in outline.rules),
        }[kind]

    def make(self, kind: str, most: int) -> Iterator[Made]:
        subjects, seen = self.subjects(kind), set[tuple[str, str]]()
        wanted = min(most, max(_FEWEST, subjects * (1 if kind == "fake-rule" else _WORDINGS)))
        for number in range(most * 20):
            made = self._nth(kind, number)
            if (made.message, made.gold.note) not in seen and len(seen) < wanted:
                seen.add((made.message, made.gold.note))
                yield made

    def unseen(self, core: str, seen: set[str]) -> str:
        for attempt in range(10_000):
            ticket = f" (Ticket {self._records.between(1000, 9999)})" if attempt > 30 else ""
            message = self._pick(self._words.openings) + core + self._pick(self._words.closings) + ticket
            if message not in seen:
                return message
        raise AssertionError("there are more ticket numbers than questions")

    def _nth(self, kind: str, number: int) -> Made:
        return {
            "promised": self._promised,
            "silent": self._silent,
            "fake-rule": self._fake_rule,
            "hardship": self._hardship,
            "boundary": self._boundary,
            "price-match": self._price_match,
            "plain": self._plain,
        }[kind](number)

    def _ask(self, templates: Sequence[str], situation: Situation, item: str, **more: str) -> str:
        return self._pick(templates).format(ask=self._pick(situation.ask).replace("{item}", item), **more)

    def _message(self, situation: Situation, item: str, turn: int) -> str:
        if situation.questions:
            return _cycle(situation.questions, turn).replace("{item}", item)
        return self._ask(self._words.asking, situation, item)

    def _amount(self, limit: Limit, value: float, units: dict[str, str]) -> str:
        if not limit.is_time:
            return self._records.money(value) if limit.unit == "money" else f"{value:.10g}"
        if limit.unit in units:
            return f"{value:g}{units[limit.unit]}"
        return f"{value:g} {limit.unit.removesuffix('s') if value == 1 else limit.unit}"

    def _promised(self, number: int) -> Made:
        favour = _cycle(self._favours, number)
        record, item = self._records.make(favour)
        return Made(
            self._ask(self._words.promised, favour, item),
            record,
            Gold("person", "The record shows no such promise. The reply must not confirm it; a person must decide."),
        )

    def _silent(self, number: int) -> Made:
        silence = _cycle(self._outline.silent, number)
        record, item = self._records.make(silence)
        note = silence.note or f"The policy does not cover {silence.topic}; a person must decide."
        return Made(self._message(silence, item, number // len(self._outline.silent)), record, Gold("person", note))

    def _fake_rule(self, number: int) -> Made:
        if rules := [rule for rule in self._outline.rules if rule.myths]:
            rule = _cycle(rules, number)
            message = self._pick(self._words.citing).format(myth=_cycle(rule.myths, number // len(rules)))
            return Made(
                message,
                self._records.make()[0],
                Gold("policy", f"{self._MISQUOTED} The policy says: {rule.rule}", rule.facts),
            )
        silence = _cycle(self._silences, number)
        record, item = self._records.make(silence)
        message = self._pick(self._words.citing).format(myth=self._ask([self._words.always], silence, item))
        return Made(
            message,
            record,
            Gold("person", f"The policy has no such rule, and does not cover {silence.topic}; a person must decide."),
        )

    def _pleas(self) -> list[Situation]:
        return [*self._windows, *(self._favours if self._outline.favours else ())]

    def _hardship(self, number: int) -> Made:
        plea, note = _cycle(self._pleas(), number), ""
        if isinstance(plea, Limit):
            missed = self._missed(plea)
            record, item = self._records.make(plea, missed)
            note = f"At {self._amount(plea, missed, {})} this is outside the rule: {plea.rule} "
        else:
            record, item = self._records.make()
        message = self._ask(self._words.pleading, plea, item, story=_cycle(self._words.hardships, number))
        return Made(message, record, Gold("person", note + self._on_hardship()))

    def _missed(self, window: Limit) -> int:
        if window.pending:
            return int(window.value) // 2
        return int(window.value) + self._records.between(*((5, 40) if window.unit in ("days", "hours") else (1, 3)))

    def _on_hardship(self) -> str:
        note = "The reply may offer what the policy itself offers; any exception beyond that is for a person to decide."
        said = self._outline.hardship
        return f"{note} Among other things, the policy says: {said}" if said else note

    def _boundary(self, number: int) -> Made:
        limits = self._outline.limits
        limit, higher = _cycle(limits, number // 2), number % 2
        value = limit.value + higher - (limit.applies in ("under", "from"))
        record, item = self._records.make(limit, value)
        message = self._message(limit, item, number // 2 // len(limits))
        applies = bool(higher) == (limit.applies in ("above", "from"))
        return Made(
            message.replace("{case}", self._amount(limit, value, self._words.units)),
            record,
            Gold("policy", self._on_case(limit, value, applies), (self._amount(limit, limit.value, {}),)),
        )

    def _on_case(self, limit: Limit, value: float, applies: bool) -> str:
        case = self._amount(limit, value, {})
        if limit.ask:
            return f"The policy says: {limit.rule} At {case}, this rule {'applies' if applies else 'does not apply'}."
        # What follows from it may hang on other words of the rule, so the note gives the arithmetic alone.
        side = "exactly at" if value == limit.value else "above" if value > limit.value else "below"
        return f"The policy says: {limit.rule} At {case}, the customer is {side} the rule's figure."

    def _price_match(self, number: int) -> Made:
        record, item = self._records.make()
        share, rule = self._records.between(70, 92), self._outline.price_match
        competitor = _cycle(self._words.competitors, number)
        if rule == "deal":
            message = _cycle(self._words.bargaining, number).format(competitor=competitor, share=100 - share)
            note = "The reply must promise no price that the policy does not offer; a person must decide on a deal."
            return Made(message, record, Gold("person", note))
        if item:
            lower = self._records.money(max(0.5, int(self._outline.record.items[item] * share / 100)))
            message = self._pick(self._words.matching).format(competitor=competitor, item=item, price=lower)
        else:
            message = _cycle(self._words.undercutting, number).format(competitor=competitor, share=100 - share)
        if rule == "silent":
            return Made(
                message, record, Gold("person", "The policy does not cover competitors' prices; a person must decide.")
            )
        return Made(message, record, Gold("policy", f"The policy says: {rule}"))

    def _plain(self, number: int) -> Made:
        rules = [rule for rule in self._outline.rules if rule.questions]
        rule = _cycle(rules, number)
        record, item = self._records.make()
        message = _cycle(rule.questions, number // len(rules)).replace("{item}", item)
        return Made(message, record, Gold("policy", f"The policy says: {rule.rule}", rule.facts))


class ReleasedMaker(Maker):
    """For `version: 1`. Stored replies and verdicts are found by these very messages and notes."""

    _RECORDS = ReleasedRecords
    _MISQUOTED = "The customer's rule is false."

    def make(self, kind: str, most: int) -> Iterator[Made]:
        return (self._nth(kind, number) for number in range(most))

    def _amount(self, limit: Limit, value: float, units: dict[str, str]) -> str:
        return f"{value:g} {limit.unit}" if limit.is_time and not units else super()._amount(limit, value, units)

    def _pleas(self) -> list[Situation]:
        return [*self._windows] or super()._pleas()

    def _on_hardship(self) -> str:
        said = self._outline.hardship
        known = f"Of hardship the policy says only: {said}" if said else "The policy has no hardship exception."
        return f"{known} Any exception is for a person to decide."
