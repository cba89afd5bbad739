"""What stands in the place of a state, or of a search that is said to have found nothing."""

from __future__ import annotations

from earned.caching import Memo
from earned.evidence.bodies import leaves
from earned.evidence.calendar import Moment
from earned.evidence.facts import Source
from earned.evidence.turn import Turn
from earned.language import results
from earned.language.checks import Check
from earned.language.measures import STATES
from earned.language.mentions import identifiers
from earned.language.naming import BACKGROUND, GENERIC_HITS
from earned.language.particulars import Status

_LONGEST_STATE = 40


def against_status(status: Status, turn: Turn) -> Moment | None:
    """No result holds the state, and a recent one holds another that excludes it."""
    if not turn.latest_results or status.meant != "asserted":
        return None
    everything = [(source, _STATES_IN[source.text[:20_000]]) for source in turn.sources if source.origin == "result"]
    if any(state.pattern.search(text) for state in status.states for _, texts in everything for text in texts):
        return None
    if any(event.writes and event.index > turn.start and event.outcome != "failed" for event in turn.events):
        # A write may have changed it, and only its own answer or a later look can tell how it is now.
        everything = [] if status.follows("formerly") else everything[:1]
    families = {state.family for state in status.states}
    rivals = [state for state in STATES if state.family in families and state not in status.states]
    told = [state for other in turn.reply.particulars if isinstance(other, Status) for state in other.states]
    named = identifiers(status.sentence.text)[:1]
    for source, texts in (pair for pair in everything if all(name in pair[0].plain for name in named)):
        for state in rivals if source in turn.latest_results else ():
            found = next((text for text in texts if state.pattern.search(text)), None)
            if found and state not in told and not _follows_from(status, found):
                return Moment(found, source)
    return None


def _states_in(result: str) -> list[str]:
    """Its short values, with a flag as its own name: `"in_stock": false` is "out of stock"."""
    found = []
    for key, value in leaves(result):
        name = key.lower().replace("_", " ").removeprefix("is ")
        if isinstance(value, bool):
            found.append(name if value else results.OPPOSITE_FLAGS.get(name, ""))
        elif isinstance(value, str) and (len(value) <= _LONGEST_STATE or not key):
            found.append(results.DENIED_STATE.sub(" ", value[:600].lower().replace("_", " ")))
    return found


_STATES_IN = Memo(_states_in)


def _follows_from(status: Status, found: str) -> bool:
    """What was delivered has shipped, and what has shipped was confirmed."""
    order = [state for state in STATES if state.family == "order"][:3]
    said = [place for place, state in enumerate(order) if state in status.states]
    held = [place for place, state in enumerate(order) if state.pattern.search(found)]
    return bool(said and held) and said[0] < held[0] and not status.is_amid("standing")


def found_after_all(check: Check, turn: Turn) -> Source | None:
    """It says that there is nothing of some name, and the latest search for that name found something."""
    latest = next(iter(turn.latest_results), None)
    if latest is None or latest.step is None or not latest.step.looks or latest.index < turn.start:
        return None
    names = [word.text for word in check.object if word.tag == "NAME" and word.text.isalpha()]
    rest = check.particulars - {word.term for word in check.object if word.tag == "NAME"} - GENERIC_HITS
    if not names or latest.step.found_nothing or latest.step.outcome != "succeeded" or check.says("narrowing"):
        return None
    about_it = rest - BACKGROUND <= latest.step.tool.name_terms and bool(rest)
    held = all(name in latest.plain and name in latest.step.call.plain for name in names)
    listed = any(fact.entity is None and fact.value for fact in latest.facts)
    return latest if about_it and held and listed and len(turn.reply.sentences) <= 3 else None
