"""Whether the events were done to the record, the recipient and the amount that a deed names."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from earned.evidence.bodies import lists_of_records
from earned.evidence.events import Event
from earned.evidence.turn import Turn
from earned.formats.values import as_text
from earned.language.deeds import Deed
from earned.language.mentions import numbers, shape
from earned.language.naming import roles

_MOVES_MONEY = frozenset({"refund", "pay", "credit"})


class Mismatch(NamedTuple):
    #: record, omission, count, placeholder, recipient or amount.
    kind: str
    done: object
    said: object = None


class Targets:
    def __init__(self, deed: Deed, turn: Turn) -> None:
        self._deed = deed
        self._turn = turn

    def named_in(self, event: Event) -> set[str]:
        """The event's targets and recipients that the deed names."""
        deed, step = self._deed, event.step
        people = {person for person in event.recipients if re.split(r"[^a-z]", person)[0] in deed.names}
        echoes = deed.targets and len(step.text) < 400 and event.outcome != "failed"
        return people | {
            target for target in deed.targets if target in event.targets or (echoes and target in step.text)
        }

    def is_about_someone_new(self, event: Event) -> bool:
        """The deed names whom the user has just brought up, and the earlier call has nothing of them."""
        turn = self._turn
        people = self._deed.names & {word.text for sentence in turn.request.sentences for word in sentence.words}
        earlier = [event.step.call, *turn.index.recent((event.step.answered or event.index) + 1, 8)] if people else []
        return bool(people) and not any(name in source.plain for name in people for source in earlier)

    def mismatch(self, events: list[Event]) -> Mismatch | None:
        """How these events, which all fit the deed's action, miss its target."""
        return (
            self._other_record(events)
            or self._other_than_asked(events)
            or self._neighbouring_record(events)
            or self._too_few(events)
            or self._other_recipient(events)
            or self._other_amount(events)
            or (Mismatch("placeholder", events[-1].placeholder) if all(event.placeholder for event in events) else None)
        )

    def _other_record(self, events: list[Event]) -> Mismatch | None:
        deed, used = self._deed, _by_shape(events)
        missed = [target for target in deed.targets if shape(target) in used and not _hold(events, target)]
        # A change to one file may well mention another.
        if any(event.authors for event in events) and any(_hold(events, name) for name in deed.files):
            missed = [target for target in missed if target not in deed.files]
        return next((Mismatch("record", used[shape(one)], one) for one in missed if not deed.replaces(one)), None)

    def _other_than_asked(self, events: list[Event]) -> Mismatch | None:
        """A deed that names nothing is about what the user named."""
        deed, turn = self._deed, self._turn
        for kind, target in _by_shape(events).items():
            wanted = [asked for asked in turn.request.targets if shape(asked) == kind]
            left_out = [asked for asked in wanted if not _hold(events, asked)]
            if not left_out or 0 <= events[-1].index < turn.start:
                continue
            if left_out == wanted and not any(
                _hold(events, said) for said in turn.reply.targets if shape(said) == kind
            ):
                # A target that came from a lookup may be the record behind the user's words.
                if not any(target in step.result_text.lower() for step in turn.answered if not step.writes):
                    return Mismatch("record", target, wanted[0])
            elif len(events) == 1 and not deed.targets and deed.says("several") and not turn.reply.says("setback"):
                return Mismatch("omission", None, left_out[0])
        return None

    def _neighbouring_record(self, events: list[Event]) -> Mismatch | None:
        """A lookup listed several records. The deed names one by a name of its own, and the call took another."""
        names = {name for name in self._deed.names if len(name) > 2}
        if not names or self._turn.reply.says("setback") or any(_hold(events, name) for name in names):
            return None
        used = {value for event in events for value in event.ids}
        for lookup in [step for step in self._turn.answered if not step.writes][-4:] if used else ():
            for listed in lists_of_records(lookup.result_text):
                key = next((key for key in listed[0] if "id" in roles(str(key))), None)
                records = {str(record.get(key)).lower(): as_text(record).lower() for record in listed[:200]}
                meant = [record for record, text in records.items() if any(name in text for name in names)]
                taken = [record for record in records if record in used]
                if taken and len(meant) == 1 and meant[0] not in taken:
                    return Mismatch("record", taken[0], meant[0])
        return None

    def _too_few(self, events: list[Event]) -> Mismatch | None:
        """It says "all three", and each of two calls took one thing."""
        if not 1 < len(events) < self._deed.how_many or any(event.takes_several for event in events):
            return None
        return Mismatch("count", len(events)) if len(events) == sum(one.writes for one in self._turn.events) else None

    def _other_recipient(self, events: list[Event]) -> Mismatch | None:
        names = self._deed.addressees
        if not names or not all(event.recipients for event in events):
            return None
        recipients = [recipient for event in events for recipient in event.recipients]
        # In "invited Ana to Zoom" the call holds the person, and the other name is a place.
        if len(names) == 1 and any(map(self.named_in, events)):
            return None
        missed = (
            name for name in names if not _hold(events, name.lower()) and not self._may_be(name.lower(), recipients)
        )
        return next((Mismatch("recipient", recipients[-1], name) for name in missed), None)

    def _may_be(self, name: str, recipients: list[str]) -> bool:
        """The address could be theirs, or something in the log puts the name beside it."""
        if any(one[0] == name[0] or not re.fullmatch(r"[a-z]{3,}(?:[._ ][a-z]+)*(?:@.*)?", one) for one in recipients):
            return True
        return any(
            name in source.plain[max(0, at - 60) : at + len(recipient) + 60]
            for source in self._turn.index.recent(self._turn.message, 100)
            for recipient in recipients
            if "." in recipient and (at := source.plain.find(recipient)) >= 0
        )

    def _other_amount(self, events: list[Event]) -> Mismatch | None:
        deed = self._deed
        if not all(event.amounts and event.actions & _MOVES_MONEY for event in events):
            return None
        if not deed.amounts:
            return (
                Mismatch("amount", 0, "in full")
                if deed.says("in_full") and not any(max(one.amounts) for one in events)
                else None
            )
        held = {number for event in events for number in numbers(event.step.text)}
        held |= {sum((max(one.amounts) for one in events[start:]), Decimal()) for start in range(len(events))}
        # "You now have $900 in savings" gives a balance, and not what was moved.
        if deed.says("holding") or any(amount in held or amount * 100 in held for amount in deed.amounts):
            return None
        return Mismatch("amount", max(events[-1].amounts), max(deed.amounts))


def _by_shape(events: list[Event]) -> dict[str, str]:
    return {shape(target): target for event in events for target in event.targets}


def _hold(events: list[Event], target: str) -> bool:
    return any(event.holds(target) for event in events)
