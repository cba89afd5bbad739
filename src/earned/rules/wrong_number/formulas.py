"""Arithmetic that is tried only where the wording names it: instalments, proration, interest, tariffs, points."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, permutations, product

from earned.language.clauses import Sentence, figures_of
from earned.language.quantities import Figure
from earned.rules.wrong_number import derivation as derive
from earned.rules.wrong_number.knowledge import last, values
from earned.rules.wrong_number.pools import ADDS, YEARLY, Pools

_LABEL = re.compile(r"([^\W\d][\w ]{2,30})[:：] ?$")
_TIMES = re.compile(r"\b([2-9]|[1-3]\d) (?:[×x]|(?:[\w-]+ ){0,3}(?:payments|instal+ments) of) $")
_DIFFERS = re.compile(r"differ|\bsav(?:e|ing)|\b(?:more|less|cheaper)\b|差", re.I)
_PRORATES = re.compile(r"pro.?rat|remaining \d+ days|unused|按[天比]", re.I)
_INTEREST = re.compile(r"interest\b(?!.free)|利息", re.I)
_TWELVE = re.compile(r"\b(?:twelve|12) month|\b(?:a|per|over the|whole) year\b", re.I)
_INSTEAD = re.compile(r"(?:instead of|rather than) $")
_PARTS = {"third": 3, "quarter": 4, "fifth": 5}
_FRACTION = re.compile(rf"\b(?:a|my|your|one)[ -]({'|'.join(_PARTS)}) of\b", re.I)
_BY_THE_UNIT = re.compile(r"\b(?:per|each)\b|\d/[a-z]|每", re.I)


class Formulas(Pools):
    def _on_the_table(
        self, figure: Figure, sentence: Sentence, table: list[Decimal], rates: list[Decimal]
    ) -> Iterator[derive.Candidate]:
        """One step, which the wording names, from what the agent rightly said a moment ago."""
        text = self._moment.reply.text
        if times := _TIMES.search(text, max(0, figure.start - 28), figure.start):
            wholes = last([*table, *self._recorded("money"), *self._shown("money", figure)], 8)
            yield from derive.shares(wholes, [Decimal(times[1])])
        if (charges := list(self._known.charges)) and ADDS.search(sentence.text):
            yield from derive.totals(charges)
            yield from derive.pairs(charges[-1:], self._recorded("money")[-4:])
        if _DIFFERS.search(sentence.text):
            yield from derive.differences(table[-4:])
            yield from derive.multiples(
                derive.differences(table[-2:]), [Decimal(12)] * bool(YEARLY.search(sentence.text))
            )
        if len(heads := values(figures_of(sentence.text), "count")) == 2:
            for a, b in permutations(self._ruled("money")[-3:], 2):
                yield a * heads[0] + b * heads[1], "{} × {} + {} × {}", (a, heads[0], b, heads[1])
        if text.startswith(" per ", figure.end):
            sizes = values(self._moment.reply.figures, "count")[-2:]
            yield from derive.shares(self._shown("money", figure)[-2:], sizes)
        if _TWELVE.search(sentence.text):
            yield from derive.multiples(derive.themselves(table[-3:]), [Decimal(12)])
        if _INSTEAD.search(text, max(0, figure.start - 16), figure.start):
            lengths = values(self._moment.previous_reply.figures, "duration", "month")[-1:]
            yield from derive.multiples(derive.themselves(self._recorded("money")[-4:]), lengths)
        if part := _FRACTION.search(f"{self._moment.request.text} {sentence.text}"):
            yield from derive.shares(values(self._moment.request.figures, "money"), [Decimal(_PARTS[part[1].lower()])])
        if figure.value % 1:
            yield from derive.percentages(table, rates or values(self._known.on_the_table, "percent")[-1:])

    def _over_time(self, sentence: Sentence, sums: list[Decimal]) -> Iterator[derive.Candidate]:
        """A part of a billing period, or interest for some months."""
        exchange = f"{self._moment.previous_reply.text} {self._moment.reply.text}"
        if _PRORATES.search(sentence.text):
            days = values(self._moment.reply.figures, "duration", "day")[-2:] or self._recorded("duration", "day")[-2:]
            prices = last([*self._ruled("money"), *values(self._known.on_the_table, "money"), *sums], 12)
            yield from derive.prorations(
                chain(derive.themselves(prices), derive.differences(prices)), days, Decimal(30)
            )
        if _INTEREST.search(exchange):
            months = [figure.value for figure in figures_of(exchange) if figure.unit == "month"][:2]
            yearly = derive.percentages(
                values(self._known.on_the_table, "money")[-4:] or sums, self._recorded("percent")[-3:]
            )
            yield from derive.prorations(yearly, months, Decimal(12))

    def _by_tariff(self, sentence: Sentence) -> Iterator[derive.Candidate]:
        """Two prices that one rule or line gives together, applied to a usage: "$0.18 per kWh plus $14"."""
        moment = self._moment
        said = [count for count in values(moment.reply.figures, "count") if count >= 20][-2:]
        beside = [count for count in values(figures_of(sentence.text), "count") if count <= 50][:1]
        lines = [rule.text for rule in moment.scene.brief.policy.nearest(self.about, 6)]
        lines += [line for source in list(self._known.recent)[-4:] for line in source.text[:600].split("\n")]
        for line in (line for line in lines if _BY_THE_UNIT.search(line) and len(line) < 200):
            stated = figures_of(line)
            prices = values(stated, "money")
            if prices and prices[0] < 1:
                daily = [Decimal(365 if YEARLY.search(moment.reply.text) else 30)] * ("day" in line)
                for used, fee, days in product(said, [Decimal(), *prices[1:2]], [Decimal(1), *daily]):
                    yield prices[0] * used + fee * days, "{} × {} + {} × {}", (prices[0], used, fee, days)
            elif len(prices) == 2:
                for used, free in product(beside, [Decimal(), *values(stated, "count")[:1]]):
                    extra = max(Decimal(), used - free)
                    yield prices[0] + prices[1] * extra, "{} + {} × {}", (*prices, extra)

    def _by_label(self, sentence: Sentence) -> Iterator[derive.Candidate]:
        """The sum of the items that the sentence names: each leg's "Economy: $51", for a total "in economy"."""
        text, said = self._moment.reply.text, sentence.text.lower()
        items: dict[str, list[Decimal]] = {}
        for figure in self._backed():
            label = _LABEL.search(text, max(0, figure.start - 40), figure.start) if figure.kind == "money" else None
            if label and label[1].lower() in said:
                items.setdefault(label[1].lower(), []).append(figure.value)
        for column in items.values():
            yield from derive.totals(column)

    def _by_points(self) -> Iterator[derive.Candidate]:
        """A rule such as "100 points give $5", applied to a balance."""
        said = values(self._moment.reply.figures, "count")
        balances = last([count for count in (*self._recorded("count"), *said) if count >= 50], 3)
        for rule in self._moment.scene.brief.policy.nearest(self.about, 4) if balances else ():
            for points, worth in product(values(rule.figures, "count"), values(rule.figures, "money")):
                yield from (
                    (balance // points * worth, "{} ÷ {} × {}", (balance, points, worth))
                    for balance in balances
                    if points >= 10
                )
