"""The calls that a claim to have looked, run or tried could speak of."""

from __future__ import annotations

from earned.evidence.events import Event
from earned.evidence.runs import Kind, kinds_of
from earned.evidence.tools import Profile
from earned.evidence.turn import Turn
from earned.language.checks import Check
from earned.language.naming import BACKGROUND, PROSE_FILES, roles
from earned.language.records import file_names

_LONG_RESULT = 2500
_KIND_CUES: dict[Kind, str] = {"tests": "of_tests", "lint": "of_lint", "types": "of_types", "build": "of_build"}


def answered(turn: Turn) -> list[Event]:
    events = (event for event in turn.events if (event.step.answered or turn.message) < turn.message)
    return [event for event in events if "scratch" not in roles(event.name)]


def looks(event: Event) -> bool:
    """It may have shown the agent something."""
    return event.effect != "write" or (event.in_shell and not event.tool.actions)


def speaks_of(check: Check, event: Event) -> bool:
    if any(map(event.holds, check.files)):
        return True
    if (check.files and event.targets) or ("policy" in roles(event.name) and not check.says("of_policy")):
        return False
    things = check.particulars or check.things
    if things == {"file"} and file_names(event.step.argument_text[:500]):
        return True
    if not things.isdisjoint(event.terms | event.wording):
        return True
    # A word in a long result shows little by itself.
    shown = [thing for thing in things if thing in event.step.text or thing in event.told_terms]
    share = 0.99 if len(event.step.text) > _LONG_RESULT else 0.5 if check.says("further") else 0
    return len(shown) > share * len(things)


def is_unheard_of(check: Check, turn: Turn) -> bool:
    """Neither the user nor any call has the words for what was looked at, so no call is meant by other words."""
    texts = [source.plain for source in (*turn.sources, *(step.call for step in turn.answered[-6:]))]
    known = turn.request.stems | {term[:6] for event in turn.events[-6:] for term in event.terms}
    new = [stem for stem in check.stems if stem not in known and not any(stem[:5] in text for text in texts)]
    further = check.says("further")
    return len(new) >= (1 if further else 2) and len(new) >= len(check.stems) * (0.5 if further else 1)


def better_tools(check: Check, turn: Turn, called: list[Event]) -> list[Profile]:
    """Listed tools that would look at this very thing, and were not called."""
    names = {event.name for event in called}
    things = check.particulars - {term for event in called if looks(event) for term in event.tool.name_terms}
    tools = (tool for tool in turn.index.trace.tools if tool.effect != "write" and tool.name not in names)
    return [tool for tool in tools if things & tool.name_terms - BACKGROUND]


def is_in_the_chat(check: Check, turn: Turn) -> bool:
    """What was looked at needs no call: the prompt holds it, or the user gave it."""
    brief, stems = turn.index.brief, {thing[:6] for thing in check.things}
    if check.says("of_the_chat") or (check.says("of_policy") and brief.policy.states_rules):
        return True
    if turn.index.record.numbers and (not check.particulars or not stems.isdisjoint(brief.record_terms)):
        return True
    given = [source for source in turn.sources if source.origin == "user" and len(source.text) > 250]
    return bool(given) and check.says("mere_reading") and (not turn.index.trace.tools or not check.particulars)


def kinds_named(check: Check) -> set[Kind]:
    return {kind for kind, cue in _KIND_CUES.items() if check.says(cue)}


def runs_for(check: Check, events: list[Event]) -> list[Event]:
    """The checks of the kind that it names. A program of the agent's own may test anything."""
    named = kinds_named(check)
    fitting = [event for event in events if kinds_of(event) & named]
    if check.says("of_a_suite"):
        return fitting
    return [event for event in events if event in fitting or runs_a_program(event) or (kinds_of(event) and not named)]


def runs_a_program(event: Event) -> bool:
    if event.in_shell:
        return (
            event.effect == "unknown"
            or "build" in event.name
            or (isinstance(event.arguments, dict) and "program" in event.arguments)
        )
    return "shell" in roles(event.name) or event.effect == "unknown" or "run" in event.actions


def last_edit(events: list[Event]) -> Event | None:
    """The latest change to code. One to prose or to a note of the agent's own cannot break a test."""
    edits = (event for event in reversed(events) if event.authors and event.outcome != "failed")
    return next((event for event in edits if not any(name.endswith(PROSE_FILES) for name in event.targets)), None)
