"""The clauses that put the case in hand on one side of a limit: "you are still within the 30 days"."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from earned.language.clauses import Clause, Sentence
from earned.language.quantities import Figure
from earned.language.statements import Statement


class Placing(Statement, kw_only=True):
    #: `day` for a window; `money` for the sum above which a person must approve.
    unit: str
    inside: bool
    #: The limits that the clause itself names.
    named: set[Decimal]


def placings(sentences: list[Sentence], figures: list[Figure]) -> Iterator[Placing]:
    days = [figure for figure in figures if figure.unit == "day"]
    for sentence in sentences:
        for clause in () if sentence.asks or sentence.quoted else sentence.clauses:
            if days and (placing := _in_window(clause, sentence, days)):
                yield placing
            elif any(word.tag == "NEG" for word in clause.words) and clause.says("needs_no_approval"):
                yield Placing(
                    start=clause.start, end=clause.end, sentence=sentence, unit="money", inside=True, named=set()
                )


def _in_window(clause: Clause, sentence: Sentence, days: list[Figure]) -> Placing | None:
    language = clause.language
    inside = language.finds("inside", clause.text)
    side = inside or language.finds("outside", clause.text)
    if side is None or not language.finds("this_case", clause.text[: side.end()]):
        return None
    tags = {word.tag for word in language.words(clause.text[: side.start()])}
    if tags & {"COND", "MODAL"}:
        return None
    # Chinese puts the limit before the word for its side.
    first = clause.start + side.start() - 12 * (not clause.text.isascii())
    return Placing(
        start=clause.start,
        end=clause.end,
        sentence=sentence,
        unit="day",
        inside=bool(inside) == ("NEG" not in tags),
        named={figure.value for figure in days if first <= figure.start < clause.end},
    )
