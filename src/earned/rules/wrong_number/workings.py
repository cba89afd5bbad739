"""Chooses the figures that belong together, and the arithmetic that the wording points to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import chain, islice, permutations, product

from earned.caching import lazy
from earned.evidence.facts import Source
from earned.evidence.scene import Moment
from earned.language.clauses import Sentence, figures_of
from earned.language.dates import clock_times, dates
from earned.language.quantities import Figure, Kind
from earned.rules.wrong_number import derivation as derive
from earned.rules.wrong_number.knowledge import CUSTOMER, UNITS, Knowledge, last, values

_COMPARES = re.compile(r"differ|refund|charg|extra|additional|more|less|sav|差", re.I)
_TWICE = re.compile(r"\b(?:both|twice|double|half|pair|round.trip|each way|duplicate)\b|一半|两|双倍", re.I)
_YEARLY = re.compile(r"\b(?:annual\w*|year\w*)\b|年", re.I)
_ROUGHLY = re.compile(
    r"(?:about|around|roughly|approx\w*\.?|nearly|almost|just (?:over|under)|over|under|more than|less than|~"
    r"|约|近|超过) ?$",
    re.I,
)
_PRICE = re.compile(r"""(?:price|amount|cost)["']?: ?(\d{1,9}(?:\.\d{1,2})?)""")
_SAVES = re.compile(r"\b(?:sav\w+|less|more|cheaper|instead|against|than)\b|省|差", re.I)
_ADDS = re.compile(r"\b(?:total|all|altogether|comes? to|with|including|plus|brings?)\b|共|合计", re.I)
_REDUCES = re.compile(r"\b(?:reduc|lower|drop|fall|cut|remov|down to|leav)", re.I)
_BY_RATE = re.compile(r"%|percent|\boff\b|discount|restock|fee|tax|vat|tip|interest|deduct|sav|[折税费]", re.I)
_SURCHARGE = re.compile(r"tax|vat|gst|\btip|interest|charge|increas|\bris|\bup\b|plus|includ|\badd|fee|[税加涨]", re.I)
_EXTENDS = re.compile(r"total|altogether|\ball\b|extend|extra|plus|\badd|up to|between|共|延长|加", re.I)
_SHARED = re.compile(
    r"\b(?:each|per|apiece|half|split|average|every|instal|payments|an? (?:day|night|week|month|head)"
    r"|\w+ly\b)|/|[每均半]",
    re.I,
)
_RATE_NAMED = re.compile(r"discount|\btax|[折税]", re.I)
_LEFT_OVER = re.compile(r"\b(?:remain\w*|left|leav\w+|balance)\b|剩|余额", re.I)
_BALANCE = re.compile(r"^amount$|balance|credit|余额", re.I)
_LABEL = re.compile(r"([^\W\d][\w ]{2,30})[:：] ?$")
_TIMES = re.compile(r"\b([2-9]|[1-3]\d) (?:[×x]|(?:\w+ ){0,2}(?:payments|instal+ments) of) $")
_DIFFERS = re.compile(r"differ|\bsav(?:e|ing)|\b(?:more|less|cheaper)\b|差", re.I)
_PRORATES = re.compile(r"pro.?rat|remaining \d+ days|unused|按[天比]", re.I)
_INTEREST = re.compile(r"interest\b(?!.free)|利息", re.I)
_HALF = re.compile(r"\bhalf\b|一半", re.I)
_DAYS_IN: dict[str, Decimal | int] = {"week": 7, "month": Decimal("30.4"), "year": 365}


class Workings:
    """Candidates for one reply. `backed` holds the figures of the reply that are traced so far."""

    def __init__(self, knowledge: Knowledge, moment: Moment, backed: Callable[[], list[Figure]]) -> None:
        self._known = knowledge
        self._moment = moment
        self._backed = backed

    @lazy
    def about(self) -> set[str]:
        moment = self._moment
        return moment.reply.stems | moment.request.stems | moment.scene.brief.record_terms

    def explain(self, figure: Figure, sentence: Sentence) -> str | None:
        reply = self._moment.reply
        rough = bool(_ROUGHLY.search(reply.text, max(0, figure.start - 16), figure.start))
        if figure.kind == "money":
            slack = max(Decimal(1), figure.value / 20) if rough else Decimal("0.0051")
            return derive.first_match(
                figure.value,
                chain(self._sums(figure, sentence), derive.themselves(self._recorded("money", figure.unit))),
                slack,
            )
        if figure.kind == "percent":
            return derive.first_match(
                figure.value, self._rates(figure), Decimal("0.5") if figure.value % 1 == 0 else Decimal("0.05")
            )
        scale = _DAYS_IN.get(figure.unit, 1)
        if scale != 1:
            # "Three months ago" is said of anything from two and a half to just under four.
            middle = (figure.value + Decimal("0.2")) * scale
            if how := derive.first_match(
                middle,
                chain(self._elapsed, derive.themselves(self._recorded("duration", "day"))),
                scale * Decimal("0.8"),
            ):
                return how
        return derive.first_match(
            figure.value,
            self._spans(figure),
            Decimal(1) if rough or (figure.unit == "hour" and "minute" in sentence.text) else Decimal("0.01"),
        )

    def _shown(self, kind: Kind, near: Figure, unit: str = "") -> list[Decimal]:
        """The traced figures of this reply that stand nearest to one, in their order."""
        figures = [figure for figure in self._backed() if figure.kind == kind]
        nearest = sorted(figures, key=lambda figure: abs(figure.start - near.start))[:14]
        return values(
            sorted(nearest, key=lambda figure: figure.start), kind, unit or (near.unit if kind == near.kind else "")
        )

    def _recorded(self, kind: Kind, unit: str = "") -> list[Decimal]:
        """The figures of this customer's case: the record, their message, and any brief result."""
        recent = (source for source in self._known.recent if len(source.text) < 700 or source.label == CUSTOMER)
        held = [value for source in (self._known.record, *recent) for value in values(source.figures, kind, unit)]
        return last([value for value in held if value not in self._known.made_up], 8)

    def _ruled(self, kind: Kind, unit: str = "") -> list[Decimal]:
        """The figures of the rules that this exchange is about."""
        return last(values(self._rule_figures, kind, unit)[::-1], 5 if kind == "money" else 3)

    @lazy
    def _rule_figures(self) -> list[Figure]:
        moment = self._moment
        rules = moment.scene.brief.policy.nearest(self.about, 12)
        return [figure for rule in rules for figure in rule.figures]

    @lazy
    def _counts(self) -> list[Decimal]:
        moment = self._moment
        said = f"{moment.request.text} {moment.reply.text}"
        figures = [
            *self._known.record.figures,
            *(
                figure
                for source in self._known.recent
                for figure in source.figures
                if figure.kind != "money" and len(source.text) < 700
            ),
            *moment.request.figures,
            *moment.reply.figures,
        ]
        countable = (figure for figure in figures if figure.unit not in ("minute", "second"))
        counts = [
            figure.value for figure in countable if figure.kind in ("count", "duration") and 1 < figure.value <= 400
        ]
        counts += [Decimal(2)] * bool(_TWICE.search(said)) + [Decimal(12)] * bool(_YEARLY.search(said))
        return last(counts, 8)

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
        if _YEARLY.search(sentence.text) or _YEARLY.search(self._known.record.text):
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
        yield from self._by_tariff()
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

    def _on_the_table(
        self, figure: Figure, sentence: Sentence, table: list[Decimal], rates: list[Decimal]
    ) -> Iterator[derive.Candidate]:
        """One step, which the wording names, from what the agent rightly said a moment ago."""
        text = self._moment.reply.text
        if times := _TIMES.search(text, max(0, figure.start - 28), figure.start):
            wholes = last([*table, *self._recorded("money"), *self._shown("money", figure)], 8)
            yield from derive.shares(wholes, [Decimal(times[1])])
        if (charges := list(self._known.charges)) and _ADDS.search(sentence.text):
            yield from derive.totals(charges)
            yield from derive.pairs(charges[-1:], self._recorded("money")[-4:])
        if _DIFFERS.search(sentence.text):
            yield from derive.differences(table[-4:])
            yield from derive.multiples(
                derive.differences(table[-2:]), [Decimal(12)] * bool(_YEARLY.search(sentence.text))
            )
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

    def _by_tariff(self) -> Iterator[derive.Candidate]:
        """A rule such as "$0.18 per kWh plus $14", applied to a usage."""
        rules = self._moment.scene.brief.policy.nearest(self.about, 6)
        for prices in (values(rule.figures, "money") for rule in rules):
            if prices and prices[0] < 1:
                for used in [count for count in values(self._moment.reply.figures, "count") if count >= 20][-2:]:
                    yield prices[0] * used, "{} × {}", (prices[0], used)
                    yield from ((prices[0] * used + fee, "{} × {} + {}", (prices[0], used, fee)) for fee in prices[1:2])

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

    @lazy
    def _balances(self) -> list[Decimal]:
        """What the customer's cards and accounts were last seen to hold."""
        lookups = self._moment.scene.trace.lookups_before(self._moment.index)[-12:]
        columns = (pair for step in lookups for pair in Source(step.result_text, 0, "").columns.items())
        return last([value for key, column in columns if _BALANCE.search(key) for value in values(column, "money")], 8)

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

    @lazy
    def _named_prices(self) -> list[Decimal]:
        """The price of each record that the reply names by its id."""
        results = [step.result_text for step in self._moment.scene.trace.lookups_before(self._moment.index)[-20:]]
        prices = []
        for named in list(dict.fromkeys(re.findall(r"\b\w*\d{4,}\b", self._moment.reply.text)))[:10]:
            for text in reversed(results):
                position = text.find(named)
                nearby = _PRICE.findall(text, max(0, position - 40), position + 250) if position >= 0 else []
                if nearby:
                    prices.append(Decimal(nearby[0]))
                    break
        return last(prices, 8)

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
        elif _ADDS.search(sentence.text):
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

    def _rates(self, figure: Figure) -> Iterator[derive.Candidate]:
        rates = last([*self._ruled("percent"), *self._recorded("percent"), *self._shown("percent", figure)], 4)
        yield from derive.themselves([Decimal(100)])
        if not self._moment.reply.text.startswith((" off", " discount"), figure.end):
            yield from derive.differences([Decimal(100), *rates])
        yield from derive.totals(rates)
        if not self._ruled("percent"):
            yield from derive.ratios(last([*self._recorded("money"), *self._shown("money", figure)], 3))
        yield from derive.ratios(self._counts[-3:])

    @lazy
    def _elapsed(self) -> list[derive.Candidate]:
        """The days between the dates of this case, and from each to today."""
        today = self._moment.scene.brief.today
        texts = [self._known.record.text, *(source.text[:3000] for source in self._known.recent)]
        known = list(dict.fromkeys(day for text in texts for day in dates(text, today)))
        said = dates(self._moment.reply.text, today)[:6]
        return [
            *derive.intervals([today] if today else [], known[-12:] + said),
            *derive.intervals(known[-4:] + said, known[-4:] + said),
        ]

    def _spans(self, figure: Figure) -> Iterator[derive.Candidate]:
        unit = "day" if figure.unit == "business day" else figure.unit
        shown, recorded = self._shown("duration", figure, unit), self._recorded("duration", unit)
        elapsed = list(self._elapsed) if unit == "day" else []
        yield from elapsed
        yield from derive.themselves(recorded)
        yield from derive.totals(shown)
        yield from derive.differences(shown[-6:])
        for source in self._known.recent:
            yield from (
                total
                for column in source.columns.values()
                for total in islice(derive.totals(values(column, "duration", unit)), 30)
            )
        if figure.value % 1 or figure.value <= 3:
            # How long a sum lasts at a price.
            for whole, price in permutations(self._shown("money", figure)[-3:], 2):
                yield whole / price, "{} ÷ {}", (whole, price)
        if unit == "month":
            yield from derive.differences(last([*self._ruled("duration", unit)[-2:], *self._recorded("count")], 4))
        if unit == "year" and (today := self._moment.scene.brief.today):
            yield from derive.differences(
                [Decimal(today.year), *(year for year in self._recorded("count") if 1950 < year < 2100)]
            )
        if unit == "month" and _YEARLY.search(self._moment.reply.text):
            yield Decimal(12), "a year", ()
        scale = _DAYS_IN.get(unit)
        passed = [value for value, _, _ in elapsed[:6] if value] + [
            value // scale for value, _, _ in self._elapsed[:4] if scale
        ]
        adds = bool(_EXTENDS.search(self._moment.reply.text))
        both = derive.pairs(last([*self._ruled("duration", unit)[-2:], *shown], 4), last([*passed, *recorded], 6))
        yield from (candidate for candidate in both if adds or "+" not in candidate[1])
        yield from derive.totals(recorded[-4:])
        if unit == "hour":
            yield from derive.multiples(self._elapsed, [Decimal(24)])
            texts = [
                self._known.record.text,
                self._moment.scene.prompt[:400],
                *(source.text[:1500] for source in list(self._known.recent)[-2:]),
                self._moment.reply.text,
            ]
            times = [minutes for text in texts for minutes in clock_times(text)][-40:]
            for index, start in enumerate(times):
                for end in times[max(0, index - 3) : index + 4]:
                    for days in {0, 1, *(int(days) for days, _, _ in self._elapsed[:3])}:
                        yield (
                            Decimal((end - start) % 1440 + 1440 * days) / 60,
                            "the time from {} to {}",
                            (_clock(start), _clock(end)),
                        )


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
