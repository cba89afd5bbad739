"""What drafting needs of a language: to read a limit, and to say a rule as a customer would."""

from __future__ import annotations

import re
from typing import NamedTuple, Protocol

from earned.bench.drafting.passages import Passage
from earned.bench.outline import Side
from earned.language.clauses import figures_of
from earned.language.dates import clocks, spelled_dates
from earned.language.quantities import Figure

#: Stands for the figure while its sentence is reworded.
HOLE = "\ue000"

_RANGE = re.compile(r" ?[-–~～至到] ?| (?:to|or|and) ")


class Slot(NamedTuple):
    """A figure, or a range, and the text that it was taken out of."""

    figure: Figure
    written: str
    #: The text, with `HOLE` in its place.
    frame: str
    is_range: bool = False


class Bound(NamedTuple):
    side: Side
    #: What a time counts from or to, in the policy's words; empty unless it is sure.
    event: str = ""
    pending: bool = False


class Cases(NamedTuple):
    #: With `{case}`.
    questions: list[str]
    ask: list[str]
    #: The event as a record's key can name it.
    event: str


class Voice(Protocol):
    """Each method gives nothing where it is not sure of the grammar."""

    #: Passages on hardship, on competitors' prices, and on money at all.
    hardship: re.Pattern[str]
    price_match: re.Pattern[str]
    commerce: re.Pattern[str]
    #: A cell that says "none", and the fact that a right answer then holds.
    nothing: tuple[re.Pattern[str], str]
    #: Messages that ask for each particular that a policy may lack.
    wanting: dict[str, list[str]]
    #: Made-up names, each with messages that ask about it.
    made_up: dict[str, list[str]]

    def leans(self, text: str) -> bool:
        """It cannot be understood without the sentence before it."""

    def concerns_customer(self, passage: Passage) -> bool: ...
    def bound(self, slot: Slot) -> Bound | None: ...
    def respelled(self, slot: Slot, value: int) -> str: ...
    def about(self, heading: str, message: str, *, is_myth: bool = False) -> str: ...
    def figure_questions(self, passage: Passage, slot: Slot, earlier: Passage | None) -> list[str]: ...
    def figure_myth(self, passage: Passage, slot: Slot, wrong: str) -> str: ...
    def cases(self, passage: Passage, slot: Slot, bound: Bound) -> Cases: ...
    def cell_questions(self, passage: Passage, column: str, figure: Figure | None) -> list[str]: ...
    def cell_myth(self, passage: Passage, column: str, wrong: str) -> str: ...
    def open_questions(self, passage: Passage) -> list[str]: ...
    def contrary(self, passage: Passage) -> str: ...
    def with_deadline(self, passage: Passage, days: int) -> str: ...
    def waiver(self, passage: Passage, slot: Slot) -> str: ...
    def favours(self, share: int, days: int, money: str, *, is_paid: bool) -> list[str]: ...


def slots(text: str) -> list[Slot]:
    # Contracts spell a number twice: "thirty (30) days".
    text = re.sub(r"(?i)\b[a-z-]*(?:one|two|three|four|five|six|seven|eight|nine|te+n|ve|ty) \((\d+)\)", r"\1", text)
    taken = [(found.start, found.end) for found in spelled_dates(text)]
    taken += [(found.start, found.end) for found in clocks(text)]
    found: list[Slot] = []
    start, previous = 0, None
    for figure in figures_of(text):
        if any(low < figure.end and figure.start < high for low, high in taken):
            continue
        joint = _RANGE.fullmatch(text, previous.end, figure.start) if previous else None
        is_range = bool(previous and figure.kind == previous.kind and (joint or figure.start <= previous.end))
        if is_range and joint and joint[0] == " and " and not text.endswith("between ", 0, start):
            is_range = False
        if is_range:
            found.pop()
            start -= len(next((word for word in ("between ", "from ") if text.endswith(word, 0, start)), ""))
        else:
            start = figure.start
        last = text[figure.start : figure.end]
        found.append(Slot(figure, last, text[:start] + HOLE + text[figure.end :], is_range))
        previous = figure
    return found
