"""What stands in the place of a date, a weekday or a clock time."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from earned.evidence.facts import Fact, Source
from earned.evidence.turn import Turn
from earned.language import results
from earned.language.dates import WEEKDAYS, Clock, Spelled
from earned.language.mentions import identifiers
from earned.language.naming import BACKGROUND, terms_of
from earned.language.particulars import Day, Particular, Time

_NEAR_DAYS = 21
_LONGEST = 20_000


class Moment(NamedTuple):
    """A date or a time as the evidence spells it."""

    text: str
    source: Source | None


def against_day(day: Day, turn: Turn) -> Moment | None:
    said, today = day.spelled, turn.index.brief.today
    if day.weekday is None and any(f"{said.month:02}-{said.day:02}" in source.text for source in turn.sources):
        return None
    known = [(found, source) for source in _everything(turn) for found in source.days]
    same = [found for found, _ in known if found.is_same_day(said)]
    if same or not known or (today and said.in_year(today.year) == today):
        return _weekday(day, same, today)
    told = [other.spelled for other in turn.reply.particulars if isinstance(other, Day) and not other.is_in_a_name]
    in_hand = _of_this_turn(turn)
    rivals = [
        (gap, found, source)
        for found, source in known
        if source.origin in ("result", "call") and not any(map(found.is_same_day, told))
        if (gap := _apart(found, said)) <= _NEAR_DAYS
        or (found.day == said.day and turn.looked)
        or found.month == said.month
        if (source in in_hand and _speaks_of(day, found.start, source, len(source.days)))
        or _labels(day, found.start, source)
    ]
    if (
        not rivals
        or day.meant != "asserted"
        or turn.comes_with_calls
        or _is_counted_from(day, [found for found, _ in known], turn)
    ):
        return _weekday(day, same, today)
    _, found, source = min(rivals, key=lambda rival: rival[0])
    return Moment(source.text[found.start : found.end], source)


def _weekday(day: Day, same: list[Spelled], today: date | None) -> Moment | None:
    """The calendar itself is the witness, once the year is known."""
    years = {day.spelled.year} if day.spelled.year else {found.year for found in same if found.year}
    years = years or ({today.year, today.year + (day.spelled.month < today.month)} if today else set())
    readings = [found for year in years if year and (found := day.spelled.in_year(year))]
    if day.weekday is None or not readings or day.spelled.is_ambiguous or day.meant in ("quoted", "denied", "example"):
        return None
    if any(reading.weekday() == day.weekday for reading in readings):
        return None
    return Moment(f"{readings[0]} is a {WEEKDAYS[readings[0].weekday()].title()}", None)


def _apart(one: Spelled, other: Spelled) -> int:
    first, second = one.in_year(2024), other.in_year(2024)
    days = abs((first - second).days) if first and second else 366
    return min(days, 366 - days)


def _is_counted_from(day: Day, known: list[Spelled], turn: Turn) -> bool:
    """It lies a stated length of time from a known date, or the wording says that it was worked out."""
    if day.weekday is not None and turn.request.says("relative_day") and not turn.wrote:
        return True
    if day.follows("before_range") or (
        day.follows("before_deadline") and not any(results.DEADLINE.search(one.plain) for one in turn.latest_results)
    ):
        return True
    figures = [*turn.reply.figures, *turn.request.figures]
    spans = {
        float(figure.value) * (7 if figure.unit == "week" else 1) for figure in figures if figure.kind == "duration"
    }
    spans |= {fact.value for source in turn.latest_results for fact in source.facts if fact.unit.endswith("day")}
    today = turn.index.brief.today
    anchors = [*known[:40], *([Spelled(0, 0, today.year, today.month, today.day)] if today else [])]
    if any(figure.unit == "business day" for figure in figures):
        spans |= {span + extra for span in spans for extra in (2, 4)}
    monthly = any(figure.unit in ("month", "year") for figure in figures)
    zoned = day.is_amid("zone") or day.is_amid("next_day") or any(map(turn.request.says, ("next_day", "zone")))
    return any(
        (gap := _apart(found, day.spelled)) in spans
        or (monthly and found.day == day.spelled.day)
        or (zoned and gap == 1)
        for found in anchors
    )


def against_time(time: Time, turn: Turn) -> Moment | None:
    spelling = f"{time.clock.minutes // 60:02}:{time.clock.minutes % 60:02}"
    if not turn.latest_results or any(spelling in source.text for source in turn.sources):
        return None
    known = [(clock, source) for source in _everything(turn) for clock in source.clocks]
    if not known or any(clock.is_same_time(time.clock) for clock, _ in known):
        return None
    told = [other.clock for other in turn.reply.particulars if isinstance(other, Time)]
    rivals = [
        (clock, source)
        for clock, source in known
        if source in _of_this_turn(turn) and clock.minutes % 1439 and not any(map(clock.is_same_time, told))
        if _speaks_of(time, clock.start, source, len(source.clocks))
    ]
    if not rivals or time.meant != "asserted" or time.is_amid("free_time") or turn.comes_with_calls:
        return None
    if time.follows("before_range_end") and _starts_right(time, told, [clock for clock, _ in known]):
        return None
    lengths = {fact.value * (60 if fact.unit == "hour" else 1) for fact in _lengths(turn)}
    figures = [*turn.reply.figures, *turn.request.figures, *(figure for figure, _ in turn.index.brief.policy.figures)]
    figures += [amount.whole.figure for amount in turn.reply.amounts if amount.whole]
    lengths |= {float(one.value) * (60 if one.unit == "hour" else 1) for one in figures if one.kind == "duration"}
    lengths |= set(range(31)) if time.follows("before_rough") or time.precedes("after_bound") else set()
    gaps = [abs(reading - clock.minutes) for clock, _ in known for reading in time.clock.readings]
    zoned = time.is_amid("zone") or any(results.ZONED.search(source.text[:_LONGEST]) for _, source in rivals)
    if any(gap in lengths or (zoned and not gap % 30) for gap in gaps):
        return None
    clock, source = min(rivals, key=lambda rival: abs(rival[0].minutes - time.clock.minutes))
    return Moment(source.text[clock.start : clock.end], source)


def _starts_right(end: Time, told: list[Clock], known: list[Clock]) -> bool:
    """The range begins at a known time, which may be a bare hour or in another zone."""
    if end.is_amid("zone") or any(clock.is_same_time(one) for one in told for clock in known):
        return True
    hour = end.sentence.language.finds("hour_before_range_end", end.before)
    return hour is not None and any(int(hour[1]) % 12 * 60 == clock.minutes % 720 for clock in known)


def _lengths(turn: Turn) -> Iterator[Fact]:
    facts = (fact for source in _of_this_turn(turn) for fact in source.facts[:300])
    return (fact for fact in facts if fact.kind == "duration" or "duration" in fact.label)


def _everything(turn: Turn) -> list[Source]:
    return [
        *turn.index.recent(turn.message, 40),
        *(step.call for step in turn.answered[-8:]),
        *turn.index.instructions[:1],
    ]


def _of_this_turn(turn: Turn) -> list[Source]:
    """The latest results, and what the writes among them were given."""
    latest = turn.latest_results
    return [*latest, *(source.step.call for source in latest if source.step and source.step.writes)]


def _labels(said: Particular, position: int, source: Source) -> bool:
    """The key just before the value is a word of the clause: "delivered on" and `delivery_date`."""
    key = {term[:5] for term in terms_of(source.text[max(0, position - 26) : position].rpartition(",")[2]) - BACKGROUND}
    clause = said.sentence.clause_at(said.start)
    spoken = {stem[:5] for word in clause.words for stem in (word.term, word.text)}
    return bool(key & spoken - {"date", "dat", "time", "tim"})


def _speaks_of(said: Particular, position: int, source: Source, how_many: int) -> bool:
    """The source is the one in hand: a write just made, a single record, or one whose words the sentence shares."""
    if not all(
        target in (source.step.text if source.step else source.plain) for target in identifiers(said.sentence.text)[:1]
    ):
        return False
    if how_many <= 2 or source.origin == "call":
        return True
    around = terms_of(source.text[max(0, position - 200) : position + 120])
    return bool(said.sentence.terms & around - BACKGROUND)
