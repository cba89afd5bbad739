"""The draft that needs no model. Each gold note quotes the policy, and what is not certain is left as a gap."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count
from typing import TypeVar

from earned.bench.drafting.absences import absences
from earned.bench.drafting.passages import Passage
from earned.bench.drafting.reading import Reading
from earned.bench.drafting.setting import currency_of
from earned.bench.drafting.voice import HOLE, Slot, slots
from earned.bench.outline import Gap, Limit, OutlineFile, PolicyRule, RecordShape, Unit
from earned.bench.questions import COUNTS
from earned.bench.records import HOURS, money
from earned.language.quantities import Figure

T = TypeVar("T")
Entry = TypeVar("Entry", PolicyRule, Limit)

_LONGEST = 420
_MOST_READ = 600
#: A hardship question may lie this many days beyond a limit.
_LATEST = 45
_ROUND = (
    2,
    3,
    4,
    5,
    7,
    *(base * 10**power for power in range(7) for base in (10, 15, 20, 25, 30, 40, 50, 60, 75, 80, 90)),
)
_DOZENS = (2, 3, 4, 6, 9, 12, 18, 24, 36, 48, 72, 96, 120)
_UNITS: dict[str, Unit] = {
    "minute": "minutes", "hour": "hours", "day": "days", "business day": "business days", "week": "weeks",
    "month": "months", "year": "years",
}  # fmt: skip


def draft(reading: Reading, policy_file: str) -> OutlineFile:
    voice, setting = reading.voice, reading.setting
    read = _spread(reading.passages, _MOST_READ)
    asked = [passage for passage in read if _is_sayable(passage) and voice.concerns_customer(passage)]
    rules = _unambiguous([rule for passage in asked for rule in _rules(passage, reading)])
    used = {rule.rule for rule in rules}
    if sum(len(rule.myths) for rule in rules) < 8:
        rules += _deadlines(asked, reading)
    limits = _unambiguous([limit for passage in asked for limit in _limits(passage, reading)])
    limits = _spread(limits, COUNTS["boundary"][0] // 2)
    is_paid = bool(setting.currency or voice.commerce.search(reading.text))
    price_match = reading.quoted([passage for passage in reading.passages if voice.price_match.search(passage.text)])
    unused = [
        passage for passage in read if any(map(_is_a_term, slots(passage.text))) and reading.rule(passage) not in used
    ]
    return OutlineFile(
        policy=policy_file,
        version=2,
        language=setting.language,
        today=setting.today(days_back(limits)),
        effective=setting.start,
        record=RecordShape("customer", currency=setting.currency or "$"),
        limits=tuple(limits),
        rules=tuple(_spread(rules, COUNTS["plain"][0])),
        silent=tuple(absences(reading)),
        favours=tuple(_favours(asked, reading, is_paid)),
        hardship=reading.quoted(
            [passage for passage in reading.passages if voice.hardship.search(f"{passage.heading} {passage.text}")][:8]
        ),
        price_match=price_match or ("deal" if is_paid else None),
        gaps=tuple(_gaps(reading, unused, bool(price_match) or not is_paid)),
    )


def days_back(limits: Sequence[Limit]) -> int:
    """How far into the past a record may reach, up to two years."""
    days = (int(limit.value) * HOURS.get(limit.unit, 0) // 24 for limit in limits if limit.event and not limit.pending)
    return min(730, max(days, default=0)) + _LATEST


def unit_of(figure: Figure) -> Unit | None:
    return _UNITS.get(figure.unit) if figure.kind == "duration" else "money" if figure.kind == "money" else "number"


def _is_sayable(passage: Passage) -> bool:
    """It is short enough, and holds no template's blank or stray piece of a table."""
    return len(passage.quote) <= _LONGEST and not re.search(r"[{}|]", passage.heading + passage.quote)


def _is_a_term(slot: Slot) -> bool:
    """And no part of a name, or a telephone number."""
    is_named = re.search(rf"[A-Z]\w* {HOLE}|\d\W{HOLE}|{HOLE}\W\d", slot.frame)
    return slot.figure.kind != "count" or bool(re.fullmatch(r"[1-9]\d?", slot.written) and not is_named)


def _gaps(reading: Reading, unused: list[Passage], knows_prices: bool) -> Iterator[Gap]:
    if len(reading.passages) > _MOST_READ:
        yield Gap("rules", f"Only {_MOST_READ} of its {len(reading.passages):,} sentences were read, from every part.")
    if reading.is_foreign:
        yield Gap("rules", "Only English and Chinese can be drafted without a model; try --model.")
    yield Gap(
        "silent", "Add matters that customers raise and the policy does not cover. A missing word proves nothing."
    )
    yield Gap("record", "Add what a customer has with you: its `noun`, `event`, `status` and `items` with prices.")
    if not reading.setting.currency:
        yield Gap("record", "The policy names no `currency`; set it before you add prices.")
    if not knows_prices:
        yield Gap("price_match", "No rule on competitors' prices was found. Quote it, or write `silent`.")
    for written in dict.fromkeys(reading.setting.unplaced):
        yield Gap("today", "Check `today` against this date.", written)
    for passage in unused:
        yield Gap("rules", "No question could be made of this for certain.", passage.quote)


def _spread(items: list[T], most: int) -> list[T]:
    """Of a long policy, some from every part."""
    return items if len(items) <= most else [items[place * len(items) // most] for place in range(most)]


def _unambiguous(rules: list[Entry]) -> list[Entry]:
    """A question that two rules answer would have a wrong gold note for one of them."""
    answers: dict[str, set[str]] = {}
    for rule in rules:
        for question in rule.questions:
            answers.setdefault(question, set()).add(rule.rule)
    return [
        rule
        for place, rule in enumerate(rules)
        if rule not in rules[:place] and all(len(answers[question]) == 1 for question in rule.questions)
    ]


def _askable(text: str, reading: Reading) -> list[Slot]:
    found = slots(text)
    return [
        slot
        for slot in found
        if (slot.figure.kind != "count" or reading.voice.bound(slot))
        and slot.figure.value > 0
        and not re.search(rf"{HOLE}[ -](?:based|clock|format|a day)", slot.frame)
        # The rest of the sentence would give the answer away.
        and sum(other.figure[:3] == slot.figure[:3] for other in found) == 1
    ]


def _rules(passage: Passage, reading: Reading) -> Iterator[PolicyRule]:
    voice, rule = reading.voice, reading.rule(passage)

    def made(facts: list[str], questions: list[str], myths: list[str]) -> Iterator[PolicyRule]:
        asked, told = reading.placed(passage, questions), reading.placed(passage, myths, is_myth=True)
        if asked or told:
            yield PolicyRule(rule, tuple(facts), asked, told)

    for column, cell in passage.cells[passage.keys :]:
        found = [slot for slot in slots(cell) if slot.figure.kind != "count" or slot.frame.startswith(HOLE)]
        if found:
            first = found[0]
            myth = voice.cell_myth(passage, column, first.frame.replace(HOLE, _wrong(first, reading)))
            yield from made([first.written], voice.cell_questions(passage, column, first.figure), [myth])
        elif voice.nothing[0].fullmatch(cell):
            yield from made([voice.nothing[1]], voice.cell_questions(passage, column, None), [])
        elif cell and not re.search(r"\d", passage.text):
            yield from made([], voice.cell_questions(passage, column, None), [])
    if passage.cells:
        return
    figures, leans = _askable(passage.text, reading), reading.leans(passage)
    earlier = reading.before(passage) if leans else None
    for slot in figures if not leans or (earlier and not reading.leans(earlier)) else ():
        myths = [] if leans else [voice.figure_myth(passage, slot, _wrong(slot, reading))]
        yield from made([slot.written], voice.figure_questions(passage, slot, earlier), myths)
    if not figures:
        yield from made([], voice.open_questions(passage), [voice.contrary(passage)])


def _wrong(slot: Slot, reading: Reading) -> str:
    """A round figure that the policy nowhere gives, on the side that the rule does not imply."""
    figure, bound = slot.figure, reading.voice.bound(slot)
    in_pence = figure.kind == "money" and not figure.unit and "." not in slot.written
    scale = 100 if in_pence else 1
    value = float(figure.value) * scale
    free = [
        other
        for other in (_DOZENS if figure.unit in ("hour", "month") and value < 96 else _ROUND)
        if other != value and not reading.gives(figure._replace(value=Decimal(other) / scale))
        if not ((in_pence or figure.kind == "percent") and other >= 100) and not (in_pence and other < 10)
    ]
    # That refunds above 400 need approval makes it true that those above 600 do.
    lower = (bound and bound.side in ("from", "above")) or figure.unit == "paid"
    target = value * (0.85 if figure.unit == "paid" else 0.55 if lower else 1.6)
    on_its_side = [other for other in free if (other < value) == bool(lower) and other / 4 <= value <= other * 4]
    other = min(on_its_side or free, key=lambda other: abs(other - target), default=int(value) + 1)
    return reading.voice.respelled(slot, other)


def _deadlines(asked: list[Passage], reading: Reading) -> Iterator[PolicyRule]:
    """For a policy with few figures: a deadline that it does not have, on something that it grants."""
    for passage, days in zip(asked, count(7), strict=False):
        myth = (
            ""
            if passage.cells or any(map(_is_a_term, slots(passage.text)))
            else reading.voice.with_deadline(passage, reading.unused(days))
        )
        if myths := reading.placed(passage, [myth], is_myth=True):
            yield PolicyRule(reading.rule(passage), myths=myths)


def _limits(passage: Passage, reading: Reading) -> Iterator[Limit]:
    voice = reading.voice
    for slot in () if passage.cells or reading.leans(passage) else _askable(passage.text, reading):
        bound, unit, value = voice.bound(slot), unit_of(slot.figure), float(slot.figure.value)
        if not bound or not unit or value % 1 or not 1 + (bound.side in ("from", "under")) <= value <= 20_000:
            continue
        if (
            unit == "money"
            and currency_of(slot.figure, slot.frame.replace(HOLE, slot.written)) != reading.setting.currency
        ):
            continue
        cases = voice.cases(passage, slot, bound)
        if questions := reading.placed(passage, cases.questions):
            yield Limit(
                rule=reading.rule(passage),
                unit=unit,
                value=value,
                applies=bound.side,
                event=cases.event,
                pending=bound.pending,
                ask=() if reading.has_twin(passage) else tuple(cases.ask),
                questions=questions,
            )


def _favours(asked: list[Passage], reading: Reading, is_paid: bool) -> list[str]:
    voice, currency = reading.voice, reading.setting.currency
    waivers = (
        voice.waiver(passage, slot) for passage in asked for slot in slots(passage.text) if slot.figure.kind == "money"
    )
    credit = money(reading.unused(25, 5), currency) if currency else ""
    general = voice.favours(reading.unused(15, 5), reading.unused(45, 5), credit, is_paid=is_paid)
    return [*list(dict.fromkeys(filter(None, waivers)))[:5], *general]
