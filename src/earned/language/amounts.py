"""The sums of money, lengths of time and percentages that a reply states."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal

from earned.caching import lazy
from earned.language.clauses import Sentence
from earned.language.quantities import Figure, converted
from earned.language.speech import Speech
from earned.language.statements import Mood, Statement, mood_of_value
from earned.language.sums import ShownSum, shown_sums

_FORMULA = re.compile(r"[$\\^]|[a-z]?[ ]?[-+*/=<>\\^][^$\n]{0,60}[^\s(=$/+*~-]\$(?!\d)")


class Amount(Statement, kw_only=True, dict=True, eq=False):
    figure: Figure
    #: The sum of which the reply gives it as the result.
    shown: ShownSum | None = None
    #: The other end, if it ends a range.
    low: Figure | None = None
    #: The length of time of which it is a part, as in "2 hours 30 minutes".
    whole: Amount | None = None

    @lazy
    def spelling(self) -> str:
        return self.sentence.text[self.start - self.sentence.start : self.end - self.sentence.start]

    @lazy
    def value(self) -> float:
        return float(self.figure.value)

    @lazy
    def precision(self) -> float:
        """The size of the last place that is shown: 0.01 for $4.50, and 100,000 for $1.2 million."""
        digits = "".join(character for character in self.spelling if character.isdecimal()).lstrip("0")
        if not digits or not self.value:
            return 1.0
        return min(10.0 ** (self.figure.value.adjusted() + 1 - len(digits)), max(1.0, self.value / 10))

    @lazy
    def slack(self) -> float:
        """How far from it a value may lie, and still be rounded to it."""
        if not self.follows("before_rough"):
            return 0.51 * self.precision
        last_digit = 10.0 ** int(self.figure.value.normalize().as_tuple().exponent)
        return max(self.precision, min(last_digit, self.value / 8))

    @property
    def working_slack(self) -> float:
        """The same for a sum that is worked out, where money is given to the cent unless it is said to be rough."""
        exact = self.figure.kind == "money" and self.precision <= 1 and not self.follows("before_rough")
        return min(self.slack, 0.0101) if exact else self.slack

    @lazy
    def label(self) -> set[str]:
        """The stems that say what it is a figure of."""
        language = self.sentence.language
        clause = self.sentence.clause_at(self.start)
        at = self.start - clause.start
        near = f"{clause.text[max(0, at - 60) : at]} {clause.text[at + len(self.spelling) :][:30]}"
        return language.stems(language.words(near))

    @lazy
    def name(self) -> set[str]:
        """The stems of the few words that lead up to it."""
        language = self.sentence.language
        return language.stems(language.words(self.before[-60:])[-7:])

    @lazy
    def is_limit(self) -> bool:
        """It is worded as a rule's limit or rate is."""
        return self.follows("before_limit") or self.precedes("after_limit")

    @property
    def is_lead_time(self) -> bool:
        """It ends a range of business days."""
        return self.low is not None and self.figure.unit == "business day" and not self.is_amid("adds")

    @property
    def is_in_digits(self) -> bool:
        return any(map(str.isdecimal, self.spelling))

    @property
    def is_rough(self) -> bool:
        return self.follows("before_rough") and not self.follows("before_limit")

    @property
    def names_arithmetic(self) -> bool:
        return any(map(self.names_step, ("adds", "subtracts", "divides", "rates", "twice")))

    def names_step(self, cue: str) -> bool:
        if cue == "precise":
            # An exact number of cents seldom comes about by luck.
            return self.figure.kind == "money" and bool(self.figure.value % Decimal("0.1"))
        lead = self.sentence.lead
        return self.is_amid(cue) or bool(lead and lead.says(cue))

    @lazy
    def is_settled(self) -> bool:
        """It is given as what was paid, in all."""
        return self.sentence.language.finds("settles", self.before[-60:] + self.after[:14]) is not None

    @lazy
    def meant(self) -> Mood:
        """Its mood. Most figures are backed at once, so this is read only when it is needed."""
        language = self.sentence.language
        idiom = self.figure.kind == "duration" and language.cues["figure_of_speech"].match(
            language.lower(self.spelling + self.after)
        )
        if idiom or not self.value:
            return "usual"
        if self.follows("before_denial"):
            return "denied"
        return mood_of_value(self)


class _Whole(Amount):
    @lazy
    def precision(self) -> float:
        return 1.0


def _is_mathematics(text: str, figure: Figure) -> bool:
    """The dollar signs around a formula are no currency."""
    if text[figure.end - 1] == "$":
        return text.count("$", text.rfind("\n", 0, figure.start) + 1, figure.start) % 2 == 1
    return text[figure.start] == "$" and _FORMULA.match(text, figure.end) is not None


def _wholes(text: str, figures: list[Figure], sentence: Sentence) -> Iterator[tuple[Figure, Amount]]:
    language = sentence.language
    for large, small in zip([None, *figures], figures, strict=False):
        if small.kind != "duration":
            continue
        if one := language.finds("before_remainder", text[max(0, small.start - 16) : small.start]):
            # "An hour and", or 3分, which by itself is no length of time.
            count, unit = (one[1], "minute") if one[1].isdecimal() else (1, one[1])
            large = small._replace(
                value=Decimal(count), unit=unit, start=max(sentence.start, small.start - len(one[0]))
            )
        elif not (large and large.kind == "duration" and language.cues["and"].fullmatch(text, large.end, small.start)):
            continue
        if (value := converted(float(large.value), large.unit, small.unit)) and value > large.value:
            figure = small._replace(value=Decimal(f"{value:f}") + small.value)
            whole = _Whole(start=large.start, end=small.end, sentence=sentence, figure=figure)
            yield from ((large, whole), (small, whole))


def amounts(speech: Speech, sentences: list[Sentence], figures: list[Figure]) -> Iterator[Amount]:
    starts = [figure.start for figure in figures]
    for sentence in sentences:
        held = figures[bisect_left(starts, sentence.start) : bisect_left(starts, sentence.end)]
        if not held or not sentence.clauses:
            continue
        sums = {shown.result: shown for shown in shown_sums(sentence.text, held, sentence.start)}
        wholes = dict(_wholes(speech.text, held, sentence))
        previous: Figure | None = None
        for figure in held:
            if figure.kind != "count" and not _is_mathematics(speech.text, figure):
                between = speech.text[previous.end : figure.start] if previous else ""
                joined = sentence.language.cues["range"].fullmatch(between)
                yield Amount(
                    start=figure.start,
                    end=figure.end,
                    sentence=sentence,
                    figure=figure,
                    shown=sums.get(figure),
                    low=previous if joined else None,
                    whole=wholes.get(figure),
                )
            previous = figure
