"""The figures that belong together in one exchange, from which a reply's own may be worked out."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal

from earned.caching import lazy
from earned.evidence.facts import Source
from earned.evidence.scene import Moment
from earned.language.dates import dates
from earned.language.quantities import Figure, Kind
from earned.rules.wrong_number import derivation as derive
from earned.rules.wrong_number.knowledge import CUSTOMER, Knowledge, last, values

_TWICE = re.compile(r"\b(?:both|twice|double|half|pair|round.trip|each way|duplicate)\b|一半|两|双倍", re.I)
YEARLY = re.compile(r"\b(?:annual\w*|year\w*)\b|年", re.I)
_PRICE = re.compile(r"""(?:price|amount|cost)["']?: ?(\d{1,9}(?:\.\d{1,2})?)""")
ADDS = re.compile(r"\b(?:total|all|altogether|comes? to|with|including|plus|bring\w*)\b|共|合计", re.I)
_BALANCE = re.compile(r"^amount$|balance|credit|余额", re.I)


class Pools:
    """`backed` gives the figures of the reply that are traced so far."""

    def __init__(self, knowledge: Knowledge, moment: Moment, backed: Callable[[], list[Figure]]) -> None:
        self._known = knowledge
        self._moment = moment
        self._backed = backed

    @lazy
    def about(self) -> set[str]:
        moment = self._moment
        return moment.reply.stems | moment.request.stems | moment.scene.brief.record_terms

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
        counts += [Decimal(2)] * bool(_TWICE.search(said)) + [Decimal(12)] * bool(YEARLY.search(said))
        return last(counts, 8)

    @lazy
    def _balances(self) -> list[Decimal]:
        """What the customer's cards and accounts were last seen to hold."""
        lookups = self._moment.scene.trace.lookups_before(self._moment.index)[-12:]
        columns = (pair for step in lookups for pair in Source(step.result_text, 0, "").columns.items())
        return last([value for key, column in columns if _BALANCE.search(key) for value in values(column, "money")], 8)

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
