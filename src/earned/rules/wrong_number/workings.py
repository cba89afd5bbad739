"""Finds the working behind a figure that the evidence does not state outright."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice, permutations

from earned.language.clauses import Sentence
from earned.language.dates import clock_times
from earned.language.quantities import Figure
from earned.rules.wrong_number import derivation as derive
from earned.rules.wrong_number.knowledge import last, values
from earned.rules.wrong_number.pools import YEARLY
from earned.rules.wrong_number.sums import Sums

_ROUGHLY = re.compile(
    r"(?:about|around|roughly|approx\w*\.?|nearly|almost|just (?:over|under)|over|under|more than|less than|~"
    r"|约|近|超过) ?$",
    re.I,
)
_EXTENDS = re.compile(r"total|altogether|\ball\b|extend|extra|plus|\badd|up to|between|共|延长|加", re.I)
_DAYS_IN: dict[str, Decimal | int] = {"week": 7, "month": Decimal("30.4"), "year": 365}


class Workings(Sums):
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

    def _rates(self, figure: Figure) -> Iterator[derive.Candidate]:
        rates = last([*self._ruled("percent"), *self._recorded("percent"), *self._shown("percent", figure)], 4)
        yield from derive.themselves([Decimal(100)])
        if not self._moment.reply.text.startswith((" off", " discount"), figure.end):
            yield from derive.differences([Decimal(100), *rates])
        yield from derive.totals(rates)
        if not self._ruled("percent"):
            yield from derive.ratios(last([*self._recorded("money"), *self._shown("money", figure)], 3))
        yield from derive.ratios(self._counts[-3:])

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
        if unit == "month" and YEARLY.search(self._moment.reply.text):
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
