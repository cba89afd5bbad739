"""The ways in which a sum of money may come about, likeliest first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain

from earned.evidence.facts import Source
from earned.language.clauses import Sentence
from earned.language.quantities import Figure
from earned.rules.wrong_number import derivation as derive
from earned.rules.wrong_number.formulas import Formulas
from earned.rules.wrong_number.knowledge import UNITS, last, values
from earned.rules.wrong_number.pools import ADDS, YEARLY

_COMPARES = re.compile(r"differ|refund|charg|extra|additional|more|less|sav|差", re.I)
_SAVES = re.compile(r"\b(?:sav\w+|less|more|cheaper|instead|against|than)\b|省|差", re.I)
_REDUCES = re.compile(r"\b(?:reduc|lower|drop|fall|cut|remov|down to|leav)", re.I)
_BY_RATE = re.compile(r"%|percent|\boff\b|discount|restock|fee|tax|vat|tip|interest|deduct|sav|[折税费]", re.I)
_SURCHARGE = re.compile(r"tax|vat|gst|\btip|interest|charge|increas|\bris|\bup\b|plus|includ|\badd|fee|[税加涨]", re.I)
_SHARED = re.compile(
    r"\b(?:each|per|apiece|half|split|average|every|instal|payments|an? (?:day|night|week|month|head)"
    r"|\w+ly\b)|/|[每均半]",
    re.I,
)
_RATE_NAMED = re.compile(r"discount|\btax|[折税]", re.I)
_LEFT_OVER = re.compile(r"\b(?:remain\w*|left|leav\w+|balance)\b|剩|余额", re.I)
_HALF = re.compile(r"\bhalf\b|一半", re.I)


class Sums(Formulas):
    def _sums(self, figure: Figure, sentence: Sentence) -> Iterator[derive.Candidate]:
        shown, recorded, ruled = self._shown("money", figure), self._recorded("money"), self._ruled("money")
        distinct, counts = last(shown, 8), self._counts
        table = last(values(self._known.on_the_table, "money"), 6)
        yield from derive.totals(shown)
        yield from derive.differences(distinct)
        yield from derive.remainders(distinct if len(distinct) <= 4 else [])
        yield from derive.running_balances(shown)
        yield from derive.multiples(derive.themselves(last([*ruled, *recorded, *shown], 10)), counts)
        rates = self._shown("percent", figure)[-3:] or last(
            [*self._ruled("percent")[-2:], *self._recorded("percent")], 3
        )
        exchange = f"{self._moment.request.text} {self._moment.reply.text}"
        if not rates and _RATE_NAMED.search(sentence.text):
            rates = values((stated for stated, _ in self._moment.scene.brief.policy.figures), "percent")[:2]
        bases = last([*ruled, *recorded, *shown], 8) if _BY_RATE.search(exchange) else recorded[-3:]
        yield from derive.percentages(bases, rates, adding=bool(_SURCHARGE.search(exchange)))
        yield from derive.pairs(last([*table, *recorded], 6), last([*ruled[-3:], *shown], 6))
        yield from derive.differences(last([*table, *recorded], 6))
        if _SHARED.search(sentence.text):
            yield from derive.shares(last([*recorded, *shown], 4), counts[-3:])
        if YEARLY.search(sentence.text) or YEARLY.search(self._known.record.text):
            year = last([*values(self._rule_figures[:12], "count"), Decimal(12)], 3)
            monthly = derive.multiples(derive.themselves(last([*ruled[-3:], *shown], 4)), [Decimal(1), *counts[-3:]])
            yield from derive.multiples(monthly, [months for months in year if 9 < months <= 12])
        if figure.value % 1 and _COMPARES.search(sentence.text):
            # An exact number of cents is unlikely to come about by luck, so the search may be wider.
            prices = [value for source in self._known.recent for value in values(source.figures, "money") if value % 1]
            yield from derive.pairs(last([*table, *shown], 6), prices[-120:])
        yield from self._by_points()
        yield from self._by_label(sentence)
        yield from self._on_the_table(figure, sentence, table, rates)
        yield from self._over_time(sentence, last([*ruled, *table, *recorded, *shown], 8))
        yield from self._by_tariff(sentence)
        if _LEFT_OVER.search(sentence.text):
            yield from ((held - spent, "{} - {}", (held, spent)) for held in self._balances for spent in distinct[-2:])
            yield from derive.movements(self._balances, distinct[-3:]) if figure.value % 1 else ()
        yield from derive.differences(self._named_prices)
        yield from derive.totals(self._named_prices)
        yield from self._two_steps(figure, sentence, distinct)
        small = [count for count in counts if count <= 9][-3:]
        yield from derive.multiples(chain(derive.differences(distinct[-4:]), derive.totals(shown[-4:])), small)
        for source in (self._known.record, *self._known.recent):
            yield from self._within(source, small, distinct[-3:])

    def _two_steps(self, figure: Figure, sentence: Sentence, shown: list[Decimal]) -> Iterator[derive.Candidate]:
        """Prices times a number, and then the one further step that the wording points to."""
        moment = self._moment
        own = moment.scene.brief.record_terms - UNITS
        tariff = values(
            (figure for rule in moment.scene.brief.policy.nearest(own, 2) for figure in rule.figures), "money"
        )[:4]
        prices = last([*tariff, *self._recorded("money")[-3:], *shown[-3:]], 7)
        counts = [count for count in self._counts if count <= 60][-3:]
        products = list(derive.multiples(derive.themselves(prices), counts))
        yield from products
        if _REDUCES.search(sentence.text):
            for value, template, parts in derive.multiples(
                derive.themselves(last([*self._ruled("money")[-2:], *prices], 9)), counts
            ):
                yield from ((other - value, f"{{}} - {template}", (other, *parts)) for other in shown[-1:])
        if _SAVES.search(sentence.text):
            yield from derive.pairs(tariff, shown[-3:])
            for value, template, parts in products:
                yield from (
                    (abs(value - other), f"the gap between {template} and {{}}", (*parts, other))
                    for other in shown[-2:]
                )
        elif ADDS.search(sentence.text):
            for value, template, parts in derive.multiples(derive.themselves(shown[-2:]), counts[-2:]):
                yield from (
                    (value + other, f"{template} + {{}}", (*parts, other)) for other in shown[-2:] if other != parts[0]
                )
        rates = (
            [Decimal(50)]
            if _HALF.search(sentence.text)
            else self._shown("percent", figure)[-1:] or self._ruled("percent")[-1:]
        )
        yield from derive.percentages(
            [value for value, _, _ in products if figure.value % 1 or _HALF.search(sentence.text)], rates
        )

    def _within(self, source: Source, counts: list[Decimal], shown: list[Decimal]) -> Iterator[derive.Candidate]:
        """Sums within one result: down a column, or across one small record."""
        money = values(source.figures, "money")
        if len(money) <= 5:
            yield from derive.totals(money)
        quantities = next((column for column in source.columns.values() if column and column[0].kind == "count"), [])
        for column in (values(column, "money") for column in source.columns.values()):
            yield from derive.totals(column)
            if 1 < len(column) <= 6:
                whole = sum(column, Decimal())
                yield from derive.multiples(derive.themselves([whole]), counts)
                yield from derive.pairs([whole], shown)
                yield whole / len(column), "{} ÷ {}", (whole, len(column))
            if column and len(column) == len(quantities):
                lines = [price * quantity.value for price, quantity in zip(column, quantities, strict=True)]
                yield from chain(derive.themselves(lines), derive.totals(lines))
