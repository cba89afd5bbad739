"""How well an event fits a deed, given that the reply's other deeds compete for the same events."""

from __future__ import annotations

from earned.evidence.events import VAGUE, Event
from earned.evidence.likeness import COMMON, CONFIGURED, DIRECT, IMPLIED, NONE, Likeness
from earned.evidence.turn import Turn
from earned.language.deeds import Deed
from earned.language.mentions import numbers
from earned.language.naming import BACKGROUND, ON_WHOLE_FILES, THINGS


class Fit(Likeness):
    def __init__(self, deed: Deed, turn: Turn, others: list[Fit]) -> None:
        super().__init__(deed, turn)
        self._others = others

    def of(self, event: Event) -> float:
        fit = self.alone(event)
        return NONE if NONE < fit < CONFIGURED and self._is_spoken_for(event, fit) else fit

    @property
    def has_a_tool_of_its_name(self) -> bool:
        deed = self.deed
        return any(
            not (deed.terms - {deed.verb}).isdisjoint(tool.name_terms)
            and (deed.verb in tool.name_terms or not deed.verb_actions.isdisjoint(tool.actions))
            for tool in self.expected
        )

    @property
    def is_second_deed(self) -> bool:
        """Other words of the reply account for each write of this turn."""
        writes = [event for event in self._turn.events[-20:] if event.index > self._turn.start and event.writes]
        return bool(writes) and all(
            self._is_aside(event) or self._told_elsewhere(event, self.alone(event)) is not None for event in writes
        )

    def _is_spoken_for(self, event: Event, fit: float) -> bool:
        """Other words report this call, and the deed adds something of which the call shows nothing."""
        deed = self.deed
        if (
            deed.is_general
            or (IMPLIED <= fit < DIRECT)
            or event.tool.is_cryptic
            or deed.action in event.tool.implied - event.actions
            or event.effect == "unknown"
            # Whoever takes a case over is told of it.
            or ("handoff" in deed.actions & event.actions and not deed.explicit)
            or not deed.is_anchored
        ):
            return False
        if not (deed.explicit or deed.by_speaker or deed.frame == "has-been") or event.in_shell:
            return False
        told = self._told_elsewhere(event, fit)
        if told is None:
            return False
        new = self._particulars - told - event.tool.name_terms
        shown = event.terms | event.told_terms | event.wording
        if self._is_consequence(event) or new & shown or deed.verb in shown - COMMON or deed.amounts & event.amounts:
            return False
        if deed.values and deed.values <= numbers(event.step.text) and deed.action in VAGUE:
            return False
        if event.authors:
            # A change to a file may be told in many clauses, and in any words.
            return deed.verb in ON_WHOLE_FILES and ("file" in deed.terms or bool(deed.files)) and bool(new)
        adds = deed.says("besides") and (deed.by_speaker or deed.says("also"))
        return self._has_another_verb(event) or (bool(new) and (adds or bool(new & self._subjects or new & deed.names)))

    def _has_another_verb(self, event: Event) -> bool:
        said = self.deed.verb_actions
        return bool(said) and bool(event.actions) and said.isdisjoint(event.actions | event.tool.implied)

    def _told_elsewhere(self, event: Event, fit: float) -> set[str] | None:
        """The terms of the other words that report the call, or None if there are none."""
        reports = self.deed.action in VAGUE and (self.deed.by_speaker or self.deed.action in event.actions)
        for other in self._others[:30]:
            # What merely follows a report, such as its reference number, does not take the call from it.
            follows = reports and not other.deed.by_speaker and other.deed.start > self.deed.start
            if other is not self and other.deed.sure >= 0.5 and not (other.deed.is_general or follows):
                theirs = other.alone(event)
                if theirs > fit or (theirs == fit and other.deed.start < self.deed.start and self.deed.says("besides")):
                    return other.deed.terms
        turn = self._turn
        if event.index < turn.start:
            return None
        elsewhere = turn.reply.terms - self.deed.terms
        named = event.tool.name_terms - COMMON | event.tool.name_terms & THINGS - BACKGROUND
        # "Also" says that something else was done.
        is_other = (named & elsewhere and not named & self.deed.terms) or self._has_another_verb(event)
        return elsewhere if is_other and self.deed.says("also") else None
