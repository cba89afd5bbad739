"""Follows each figure of a conversation back to the evidence."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import chain, pairwise
from typing import NamedTuple

from earned.evidence.scene import Moment, Scene
from earned.language.clauses import Sentence
from earned.language.quantities import Figure, plain
from earned.rules.wrong_number import derivation as derive
from earned.rules.wrong_number.arithmetic import shown_sums
from earned.rules.wrong_number.fares import one_fare_for_all
from earned.rules.wrong_number.knowledge import CUSTOMER, UNITS, Knowledge
from earned.rules.wrong_number.workings import Workings

_SETTLES = re.compile(r"\b(?:total|charged|paid|refund(?:ed)?)\b|合计|总|共", re.I)
_BEFORE_A_LIMIT = re.compile(
    r"\b(?:within|up to|(?:covered|free|valid|kept|held|lasts?) for|(?:keep|hold|store)s? \w+(?: for)?"
    r"|(?:begins?|starts?) at|limit is|(?:is|are) more than|window is"
    r"|goe?s? back|(?:orders?|refunds?) (?:over|above)) $|(?:满|最多|最长)$",
    re.I,
)
_ADDED_UP = re.compile(r"\b(?:in (?:all|total)|altogether|overall|plus|so (?:about|roughly|allow|expect))\b", re.I)
_NEW_TOTAL = re.compile(r"\bnew total\b|\bbrings?\b", re.I)
_BEFORE_A_RATE = re.compile(r"\b(?:costs?|takes?|fee (?:is|of)) $")
# For this many messages.
_SETTLEMENT_STANDS = 8
_RANGE = re.compile(r" ?[-–] ?| to |[到至]")
_AFTER_A_LIMIT = re.compile(
    r" (?:fee|window|limit|warranty|guarantee|trial|(?:written )?notice)\b|' (?:written )?notice|内"
)


class Traced(NamedTuple):
    figure: Figure
    sentence: Sentence
    #: How the evidence gives it, or None.
    how: str | None
    source: int | None = None
    #: For a sum that is shown and wrong, what it really comes to.
    correction: str | None = None
    #: It restates a rule's limit, with another figure.
    misquoted: bool = False


class Tracer:
    """Walks a conversation once, as far as it is asked about."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._known = Knowledge(scene)
        self._results: dict[int, list[Traced]] = {}
        self._next = 0
        self._asked = False

    def figures_at(self, index: int) -> list[Traced]:
        if not self._has_figures(index):
            return []
        if not self._asked:
            self._asked = True
            if (quoted := self._if_all_quoted(index)) is not None:
                return quoted
        while self._next <= index:
            if self._scene.conversation.messages[self._next].role != "assistant":
                self._known.take(self._next)
            elif self._has_figures(self._next):
                self._results[self._next] = _Reply(self._known, Moment(self._scene, self._next)).trace()
            self._next += 1
        return self._results[index]

    def _if_all_quoted(self, index: int) -> list[Traced] | None:
        """When only the newest reply is checked, and it just quotes the evidence, the earlier ones need no tracing."""
        messages = self._scene.conversation.messages
        if not any(messages[i].role == "assistant" and self._has_figures(i) for i in range(index)):
            return None
        known, moment = Knowledge(self._scene), Moment(self._scene, index)
        for earlier in range(index):
            known.take(earlier)
        if known.settlement and index - _SETTLEMENT_STANDS <= known.settlement.index < moment.turn_start:
            return None
        traced = _Reply(known, moment).trace()
        quoted = all(one.how and one.how.startswith("from ") and one.how != f"from {CUSTOMER}" for one in traced)
        return traced if quoted else None

    def _has_figures(self, index: int) -> bool:
        return any(figure.kind != "count" for figure in self._scene.utterance(index).figures)


class _Reply:
    def __init__(self, knowledge: Knowledge, moment: Moment) -> None:
        self._known = knowledge
        self._moment = moment
        self._traced: dict[Figure, Traced] = {}
        self._workings = Workings(knowledge, moment, self._backed)

    def trace(self) -> list[Traced]:
        reply = self._moment.reply
        placed = [
            (figure, sentence)
            for sentence, figures in reply.figures_by_sentence
            for figure in figures
            if figure.kind != "count"
        ]
        for figure, sentence in placed:
            if correction := self._against_settlement(figure, sentence):
                self._traced[figure] = Traced(figure, sentence, None, correction=correction)
            elif found := self._look_up(figure, sentence):
                self._traced[figure] = Traced(figure, sentence, f"from {found[0]}", found[1])
        self._check_ranges(placed)
        # A total often comes before its parts, so whatever is left is tried again.
        for _ in range(3):
            before = len(self._traced)
            self._check_shown_sums()
            for figure, sentence in [pair for pair in placed if pair[0] not in self._traced][:40]:
                if how := self._derive(figure, sentence):
                    self._accept(figure, sentence, how)
            if len(self._traced) in (before, len(placed)):
                break
        self._known.on_the_table.extend(self._backed())
        self._known.said[self._moment.index] = {figure.value for figure, _ in placed}
        results = [
            self._traced.get(figure)
            or Traced(figure, sentence, None, misquoted=self._is_limit(figure) and self._misquotes(figure, sentence))
            for figure, sentence in placed
        ]
        for result in results:
            if result.how is None:
                self._known.made_up.setdefault(result.figure.value, self._moment.index)
        return [self._for_the_whole_party(result) for result in results]

    def _check_ranges(self, placed: list[tuple[Figure, Sentence]]) -> None:
        """Both ends of "5-7 days" must come from one rule, not each from its own."""
        text, rules = self._moment.reply.text, self._moment.scene.brief.policy.rules
        for (low, sentence), (high, _) in pairwise(placed):
            hows = [self._traced[end].how or "" for end in (low, high) if end in self._traced]
            ruled = len(hows) == 2 and all(how.startswith("from the rule") for how in hows)
            if ruled and low.kind == "duration" and _RANGE.fullmatch(text, low.end, high.start):
                spans = ({stated.in_unit(high.unit) for stated in rule.figures} for rule in rules)
                if not any({low.value, high.value} <= span for span in spans) and not self._known.in_messages(
                    low, high
                ):
                    self._traced[high] = Traced(high, sentence, None, correction="no rule gives this range")

    def _backed(self) -> list[Figure]:
        return [figure for figure, traced in self._traced.items() if traced.how]

    def _for_the_whole_party(self, traced: Traced) -> Traced:
        correction = traced.how and one_fare_for_all(traced.figure, traced.how, traced.sentence, self._moment)
        return Traced(traced.figure, traced.sentence, None, correction=correction) if correction else traced

    def _look_up(self, figure: Figure, sentence: Sentence) -> tuple[str, int | None] | None:
        """A limit must come from a rule on the sentence's own subject, if such a rule gives one."""
        text = self._moment.reply.text
        quotes = self._is_limit(figure) or _BEFORE_A_RATE.search(text, max(0, figure.start - 20), figure.start)
        strict = quotes and self._misquotes(figure, sentence)
        # Of many rules, one holds any figure by chance. A short policy may be quoted in words that it does not use.
        crowded = len(self._moment.scene.brief.policy.rules) > 40
        return self._known.look_up(figure, set() if strict else self._workings.about if crowded else None, sentence)

    def _is_limit(self, figure: Figure) -> bool:
        text = self._moment.reply.text
        return bool(
            _BEFORE_A_LIMIT.search(text, max(0, figure.start - 30), figure.start)
            or _AFTER_A_LIMIT.match(text, figure.end)
        )

    def _misquotes(self, figure: Figure, sentence: Sentence) -> bool:
        """The rules that the sentence restates give figures of this kind, and none is this one."""
        stems = sentence.stems - UNITS
        rules = [rule for rule in self._moment.scene.brief.policy.nearest(stems, 5) if len(rule.terms & stems) >= 1]
        stated = [known for rule in rules for known in rule.figures if known.kind == figure.kind]
        close = any(
            len(rule.terms & stems) >= 2 and any(known.kind == figure.kind for known in rule.figures)
            for rule in rules[:2]
        )
        return close and all(known.in_unit(figure.unit) != figure.value for known in stated)

    def _against_settlement(self, figure: Figure, sentence: Sentence) -> str | None:
        """Once the system has said what it charged, a total that the agent worked out for itself no longer stands."""
        source, reply = self._known.settlement, self._moment.reply
        if source is None or self._moment.index - source.index > _SETTLEMENT_STANDS or figure.kind != "money":
            return None
        if not _SETTLES.search(reply.text, max(sentence.start, figure.start - 60), min(sentence.end, figure.end + 14)):
            return None
        amounts = source.settled_amounts[-6:]
        stated = any(
            said.value == amounts[-1] and not reply.text.endswith("not ", 0, said.start) for said in reply.figures
        )
        if stated or any(
            known.value == figure.value
            for recent in self._known.recent
            if recent.label != CUSTOMER and len(recent.text) > 30
            for known in recent.figures
        ):
            return None
        if source.index < self._moment.turn_start and figure.value not in self._known.said_before(source.index):
            return None
        columns = derive.totals(amounts), derive.differences(amounts), derive.totals(list(self._known.charges))
        if derive.first_match(figure.value, chain(derive.themselves(amounts), *columns)) or _NEW_TOTAL.search(
            sentence.text
        ):
            return None
        return f"{source.label} gave {plain(amounts[-1])}"

    def _accept(self, figure: Figure, sentence: Sentence, how: str) -> None:
        text = f"{self._moment.reply.text[figure.start : figure.end]} = {how}"
        self._traced[figure] = Traced(figure, sentence, text)
        self._known.learn(figure, f"an earlier reply, where {text}", self._moment.index)

    def _check_shown_sums(self) -> None:
        for sentence, figures in self._moment.reply.figures_by_sentence:
            for shown in shown_sums(sentence.text, figures, sentence.start):
                result = shown.result
                if result.kind == "count" or any(
                    item.kind == "duration"
                    for item in shown.operands
                    if result.kind == "duration" and item.unit != result.unit
                ):
                    continue
                if abs(
                    shown.value * (100 if result.kind == "percent" and shown.value <= 1 else 1) - result.value
                ) > Decimal("0.51"):
                    if result not in self._traced or "=" in sentence.text:
                        self._traced[result] = Traced(
                            result, sentence, None, correction=f"{shown.text} is {plain(shown.value)}"
                        )
                elif result not in self._traced and all(map(self._is_sound, shown.operands)):
                    self._accept(result, sentence, shown.text)

    def _is_sound(self, operand: Figure) -> bool:
        if operand.kind == "count":
            return (
                operand.value <= 31
                or self._known.look_up(operand._replace(kind="money")) is not None
                or self._known.look_up(operand) is not None
            )
        return operand in self._traced and self._traced[operand].how is not None

    def _is_lead_time(self, figure: Figure) -> bool:
        """A range of business days is quoted, never worked out from dates."""
        days = [other for other in self._moment.reply.figures if other.unit == "business day"]
        text = self._moment.reply.text
        ranges = [pair for pair in pairwise(days) if _RANGE.fullmatch(text, pair[0].end, pair[1].start)]
        return len(ranges) == 1 and figure in ranges[0] and not _ADDED_UP.search(text)

    def _derive(self, figure: Figure, sentence: Sentence) -> str | None:
        if found := self._look_up(figure, sentence):
            return found[0].rpartition(" = ")[2]
        if (self._is_limit(figure) and self._misquotes(figure, sentence)) or self._is_lead_time(figure):
            return None
        return self._workings.explain(figure, sentence)
