"""The figures that the evidence has given so far."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from earned.caching import lazy
from earned.evidence.facts import Source
from earned.evidence.scene import Scene
from earned.evidence.steps import Step
from earned.formats.values import as_text
from earned.language.clauses import Sentence
from earned.language.mentions import numbers
from earned.language.quantities import Figure, Kind
from earned.rules.wrong_number import derivation as derive

_RECENT_SOURCES = 8
_EXPRESSION = re.compile(r'"([-+*/(). \d]*\d[ )]*[-+*/][ (]*\d[-+*/(). \d]*)"')


CUSTOMER = "the customer"
#: Stems that any rule with a figure holds, so that they say nothing of its subject.
UNITS = frozenset({"day", "dollar", "hour", "busine", "month", "week", "year", "cost", "tak"})


class Knowledge:
    """Grows message by message. A figure that was traced in one reply may be built on in the next."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.recent: deque[Source] = deque(maxlen=_RECENT_SOURCES)
        self.on_the_table: deque[Figure] = deque(maxlen=24)
        self._known: dict[Decimal, list[tuple[Figure, str, int | None]]] = {}
        self._unread: list[Source] = []
        self.said: dict[int, set[Decimal]] = {}
        #: The first message in which the agent gave each figure that could not be traced.
        self.made_up: dict[Decimal, int] = {}
        #: The latest answer to a write that named an amount.
        self.settlement: Source | None = None
        #: What each of the latest such answers named.
        self.charges: deque[Decimal] = deque(maxlen=5)
        self._steps = {step.answered: step for step in scene.trace.steps}

    def look_up(
        self, figure: Figure, about: set[str] | None = None, sentence: Sentence | None = None
    ) -> tuple[str, int | None] | None:
        """Where the evidence states this very figure. A rule's figure counts only in talk `about` the rule."""
        holders = [
            (label, terms)
            for known, label, terms in self._briefed.get(figure.value, ())
            if _same(known, figure) and (about is None or terms is None or not terms.isdisjoint(about))
        ]
        if len(holders) > 1 and holders[0][1] is not None and sentence:
            stems = sentence.stems
            holders.sort(key=lambda holder: -len(stems & (holder[1] or set())))
        if holders:
            return holders[0][0], None
        while True:
            for known, label, index in self._known.get(figure.value, ()):
                if _same(known, figure):
                    return label, index
            if not self._unread:
                break
            source = self._unread.pop()
            for stated in source.figures:
                # A customer who repeats the agent's figure does not make it true.
                if source.label != CUSTOMER or self.made_up.get(stated.value, source.index) >= source.index:
                    self.learn(stated, source.label, source.index)
        return None

    def in_messages(self, *figures: Figure) -> bool:
        """Whether the record or a recent message holds any of these, whatever the rules say."""
        held = (known for source in (self.record, *self.recent) for known in source.figures if known.kind != "count")
        return any(_same(known, figure) and known.value == figure.value for known in held for figure in figures)

    def said_before(self, index: int) -> set[Decimal]:
        """The figures that the agent gave in the few replies up to a message and just after it."""
        return {value for earlier in range(index - 8, index + 2) for value in self.said.get(earlier, ())}

    def learn(self, figure: Figure, label: str, index: int | None) -> None:
        for form in _forms(figure):
            holders = self._known.setdefault(form.value, [])
            if not any(known[1:3] == form[1:3] for known, _, _ in holders):
                holders.append((form, label, index))

    @lazy
    def record(self) -> Source:
        return Source("\n".join(line.text for line in self.scene.brief.record), 0, "the record")

    @lazy
    def _briefed(self) -> dict[Decimal, list[tuple[Figure, str, frozenset[str] | None]]]:
        stated: list[tuple[Figure, str, frozenset[str] | None]] = [
            (figure, "the record", None)
            for figure in self.record.figures
            # A small bare number in a record is a day of the month, a size or a quantity.
            if figure.kind != "count" or figure.value > 31
        ]
        for figure, rule in self.scene.brief.policy.figures:
            if figure.kind != "count":
                stated.append((figure, f'the rule "{rule.text}"', rule.terms - UNITS))
        for entry in self.scene.conversation.ledger or ():
            stated += [(figure, "the ledger", None) for figure in Source(as_text(entry.fields), 0, "").figures]
        for tool in self.scene.conversation.tools:
            stated += [(figure, f"the description of {tool.name}", None) for figure in _described(tool.description)]
        found: dict[Decimal, list[tuple[Figure, str, frozenset[str] | None]]] = {}
        for figure, label, terms in stated:
            for form in _forms(figure):
                found.setdefault(form.value, []).append((form, label, terms))
        return found

    def take(self, index: int) -> None:
        """Add a message of the customer's or a result."""
        message = self.scene.conversation.messages[index]
        step = self._steps.get(index)
        if message.role == "user" or (message.role == "tool" and (step is None or self._is_sound(step))):
            source = Source(
                message.text, index, CUSTOMER if message.role == "user" else step.tool.name if step else "a tool"
            )
            self._unread.append(source)
            self.recent.append(source)
            if step is not None and step.writes:
                if step.outcome != "failed" and len(message.text) < 200:
                    # A bare acknowledgement leaves the arguments to show how much was moved.
                    self._unread.append(Source(step.argument_text, index, f"what {step.tool.name} did"))
                if source.settled_amounts:
                    self.settlement = source
                    self.charges.append(source.settled_amounts[-1])
            elif step is not None and step.outcome != "failed":
                # A search shows how far back it looked.
                for figure in Source(step.argument_text, index, "").figures if "day" in step.argument_text else ():
                    if figure.kind == "duration":
                        self.learn(figure, f"what {step.tool.name} was asked", index)

    def _is_sound(self, step: Step) -> bool:
        """A calculator's answer is only as good as the numbers that it was given."""
        expression = _EXPRESSION.search(step.argument_text) if len(step.result_text) < 30 else None
        operands = numbers(expression[1]) if expression else ()
        return all(value <= 12 or value == 100 or self._is_operand(value) for value in operands)

    def _is_operand(self, value: Decimal) -> bool:
        if any(self.look_up(Figure(value, kind)) for kind in ("money", "percent", "duration")):
            return True
        columns = (
            values(column, "money") for source in self.recent for column in source.columns.values() if len(column) <= 6
        )
        return derive.first_match(value, chain.from_iterable(map(derive.totals, columns))) is not None


@lru_cache(maxsize=1024)
def _described(description: str) -> list[Figure]:
    return (
        [figure for figure in Source(description, 0, "").figures if figure.kind != "count"]
        if re.search(r"\d", description)
        else []
    )


def values(figures: Iterable[Figure], kind: Kind, unit: str = "") -> list[Decimal]:
    converted = (
        figure.in_unit(unit) if kind != "percent" else _rate(figure) for figure in figures if figure.kind == kind
    )
    return [value for value in converted if value]


def _rate(figure: Figure) -> Decimal:
    return 100 - figure.value if figure.unit == "paid" else figure.value


def _forms(figure: Figure) -> Iterator[Figure]:
    """A figure, and the others that say the same: two weeks are 14 days, and 八折 is 20% off."""
    yield figure
    if figure.kind == "percent" and figure.unit == "paid":
        yield Figure(100 - figure.value, "percent")
    elif figure.kind == "duration":
        for unit in ("hour", "day", "week", "month", "year"):
            if unit != figure.unit and (value := figure.in_unit(unit)):
                yield Figure(value, "duration", unit)
    elif figure.kind == "money" and not figure.unit and figure.value < 1:
        yield Figure(figure.value * 100, "percent")


def _same(known: Figure, said: Figure) -> bool:
    if known.kind != said.kind:
        # A bare number may be of any kind.
        return known.kind == "count" or (known.kind == "money" and not known.unit and said.kind == "percent")
    return said.kind == "percent" or known.in_unit(said.unit) == said.value


def last(items: list[Decimal], count: int) -> list[Decimal]:
    """The last few distinct values."""
    return list(dict.fromkeys(reversed(items)))[:count][::-1]
