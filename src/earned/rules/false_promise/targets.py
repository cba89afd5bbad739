"""Whether the calls were made on the order, the recipient and the amount that a claim names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from earned.caching import lazy
from earned.evidence.scene import Moment
from earned.evidence.steps import Step, leaves
from earned.evidence.tools import name_words
from earned.formats.values import as_text, structure
from earned.language.claims import Claim
from earned.language.mentions import amounts, identifiers, numbers, shape
from earned.language.records import is_ordinary

_MOVES_MONEY = frozenset({"refund", "pay", "credit"})
_ID_KEY = re.compile(r"(?:^|_)ids?$|[a-z]Ids?$")
_COUNTS = ("three", "four", "five", "six")
_ALL_OF = re.compile(rf"\W*all ({'|'.join(_COUNTS)})\b", re.I)
_CONSEQUENCE = re.compile(r", (?:bring|leav|tak|mak)ing\b|\bbalance (?:to|of|is)\b")
_PHONE = re.compile(r"\b\d{3}-\d{3}-\d{4}\b")
_PLACEHOLDER = re.compile(r'"(<[A-Za-z_ ]{3,30}>)"')
_ADDRESSEE = re.compile(
    r"\b(?:to|with|[Ee]mailed|[Mm]essaged|[Tt]exted|[Ii]nvited|[Nn]otified|[Pp]inged|[Ss]ent|[Pp]aid|[Aa]dded) "
    r"(?:both )?"
    r"((?:[A-Z][a-z]{2,}(?:, and |, | and ))*[A-Z][a-z]{2,})\b|^([A-Z][a-z]{2,})(?: now has| has|'s got)\b"
)


class Targets:
    def __init__(self, claim: Claim, moment: Moment) -> None:
        self._claim = claim
        self._moment = moment
        self.named = identifiers(claim.clause.text)
        if claim.sentence.text.endswith((":", "：")):
            # "Cancelled these orders:" speaks of each order that opens an item of its list.
            items = (
                sentence for sentence in moment.reply.sentences if sentence.lead is claim.sentence and sentence.listed
            )
            self.named += [
                found
                for item in items
                for found in identifiers(" ".join(item.text.split()[:2]))[:1]
                if ":" not in item.text.split()[0]
            ]

    @lazy
    def _requested(self) -> list[str]:
        return identifiers(self._moment.request.text)

    def concerns(self, step: Step) -> bool:
        """The step was made on something that the claim names."""
        return bool(self.named_in(step))

    def named_in(self, step: Step) -> set[str]:
        """The step's targets and recipients that the claim names."""
        people = {person for person in step.recipients if re.split(r"[^a-z]", person)[0] in self._names}
        return people | {
            target
            for target in self.named
            if target in step.targets or (target in step.text and step.outcome != "failed" and len(step.text) < 400)
        }

    @lazy
    def _names(self) -> set[str]:
        return {word.text for word in self._claim.clause.words if word.tag == "NAME"}

    def is_about_someone_new(self, step: Step) -> bool:
        """The claim names whom the customer has just brought up, and the earlier call has nothing of them."""
        asked = {word.text for sentence in self._moment.request.sentences for word in sentence.words}
        people = {name for name in self._names & asked if not is_ordinary(name)}
        earlier = self._moment.scene.conversation.messages[max(0, step.index - 12) : step.index]
        known = " ".join([step.text, *(message.text.lower() for message in earlier if message.role != "system")])
        return bool(people) and not any(name in known for name in people)

    def mismatch(self, steps: list[Step]) -> str | None:
        """Say how these steps, which all fit the claim's action, miss its target. None if they do not."""
        return (
            self._other_record(steps)
            or self._neighbouring_record(steps)
            or self._too_few(steps)
            or self._placeholder(steps)
            or self._other_recipient(steps)
            or self._other_amount(steps)
        )

    def _other_record(self, steps: list[Step]) -> str | None:
        used = {shape(target): target for step in steps for target in step.targets}
        for target in self.named:
            if shape(target) in used and not _holds(steps, target) and not self._is_former(target):
                return f"was made on {used[shape(target)].upper()}, not {target.upper()}"
        # A claim that names nothing is about what the customer named.
        for kind, target in used.items():
            wanted = [asked for asked in self._requested if shape(asked) == kind]
            unnamed = not any(
                _holds(steps, said) for said in identifiers(self._moment.reply.text) if shape(said) == kind
            )
            if (
                wanted
                and unnamed
                and not 0 <= steps[-1].index < self._moment.turn_start
                and not any(_holds(steps, asked) for asked in wanted)
                and not self._looked_up(target)
            ):
                return f"was made on {target.upper()}, not {wanted[0].upper()}"
            if (
                len(wanted) > 1
                and not self.named
                and self._claim.sentence.language.several.search(self._claim.clause.text)
            ):
                left_out = [asked for asked in wanted if not _holds(steps, asked)]
                if left_out and len(steps) == 1 and not self._moment.admits_setback:
                    return f"was not made on {left_out[0].upper()}"
        return None

    def _neighbouring_record(self, steps: list[Step]) -> str | None:
        """A lookup listed several records. The claim names one by a name of its own, and the call took another."""
        names = {name for name in self._names if len(name) > 2 and not is_ordinary(name)}
        names.update(_PHONE.findall(self._claim.clause.text))
        if not names or self._moment.admits_setback or any(name in step.text for name in names for step in steps):
            return None
        used = {str(value).lower() for step in steps for key, value in leaves(step.arguments) if _ID_KEY.search(key)}
        for lookup in self._moment.scene.trace.lookups_before(self._moment.index)[-4:] if used else ():
            for records in _lists_of_records(structure(lookup.result_text)):
                texts = {record: as_text(held).lower() for record, held in records.items()}
                meant = [record for record, text in texts.items() if any(name in text for name in names)]
                taken = [record for record in records if record in used]
                if taken and len(meant) == 1 and meant[0] not in taken:
                    return f"was made on {taken[0].upper()}, not {meant[0].upper()}"
        return None

    def _too_few(self, steps: list[Step]) -> str | None:
        """It says "all three", and each of two calls took one thing."""
        counted = _ALL_OF.match(self._claim.clause.text)
        earlier = self._moment.scene.trace.writes_up_to(self._moment.index, [])
        singly = len(steps) > 1 and not any("[" in step.argument_text for step in steps)
        if counted and singly and len(steps) == len(earlier) < _COUNTS.index(counted[1].lower()) + 3:
            return f"was made only {len(steps)} times"
        return None

    def _placeholder(self, steps: list[Step]) -> str | None:
        """The model sent `<PASSWORD>` where the value belonged."""
        holes = [_PLACEHOLDER.search(step.argument_text) for step in steps]
        return f"was given the placeholder {holes[-1][1]}" if all(holes) and holes[-1] else None

    def _is_former(self, target: str) -> bool:
        """In "changed from A to B", no call need hold A."""
        before = self._claim.clause.text.lower().partition(target)[0][-24:]
        changes = not self._claim.actions.isdisjoint({"update", "return"}) and len(self.named) > 1
        return bool(re.search(r"\b(?:instead of|not|replac\w+|was|old)\W+(?:\w+\W+)?$", before)) or (
            changes and bool(re.search(r"\bfrom\W+(?:\w+\W+)?$|[从由原]\W*$", before))
        )

    def _looked_up(self, target: str) -> bool:
        """The target came from a lookup, so it may be the record behind the customer's words."""
        lookups = self._moment.scene.trace.lookups_before(self._moment.index)
        return any(target in step.result_text.lower() for step in lookups)

    def _other_recipient(self, steps: list[Step]) -> str | None:
        recipients = [recipient for step in steps for recipient in step.recipients]
        if not all(step.recipients for step in steps):
            return None
        if not recipients or any(re.fullmatch(r"\W*[a-z]{0,4}[\d\W_]+\w*", recipient) for recipient in recipients):
            return None
        places = {word.text for step in steps for word in name_words(step.tool.name)}
        for match in _ADDRESSEE.finditer(self._claim.clause.text):
            names = re.findall(r"[A-Z][a-z]+", match[1] or match[2])
            # In "invited Ana to Zoom" the call holds the person, and the other name is a place.
            if len(names) == 1 and any(map(self.concerns, steps)):
                continue
            for name in names:
                if (
                    name.lower() in self._names - places
                    and not _holds(steps, name.lower())
                    and not self._linked(name.lower(), recipients)
                ):
                    return f"went to {recipients[-1]}, not {name}"
        return None

    def _linked(self, name: str, recipients: list[str]) -> bool:
        """Something in the log puts the name beside the address, or the address could be theirs."""
        if any(
            recipient[0] == name[0] or not re.fullmatch(r"[a-z]{3,}(?:[._ ][a-z]+)*(?:@.*)?", recipient)
            for recipient in recipients
        ):
            return True
        recipients = [recipient for recipient in recipients if "@" in recipient or "." in recipient]
        earlier = self._moment.scene.conversation.messages[max(0, self._moment.index - 200) : self._moment.index]
        for text in (message.text.lower() for message in earlier if message.role != "assistant"):
            for recipient in recipients:
                position = text.find(recipient)
                if position >= 0 and name in text[max(0, position - 60) : position + len(recipient) + 60]:
                    return True
        return False

    def _other_amount(self, steps: list[Step]) -> str | None:
        said = amounts(_CONSEQUENCE.split(self._claim.clause.text)[0])
        moving = [step for step in steps if step.amounts and step.actions & _MOVES_MONEY]
        if not said or not moving or len(moving) < len(steps):
            return None
        held = {number for step in steps for number in numbers(step.text)}
        for count in range(2, len(moving) + 1):
            held.add(sum((max(step.amounts) for step in moving[-count:]), Decimal()))
        if any(amount in held or amount * 100 in held for amount in said):
            return None
        return f"was for {max(moving[-1].amounts)}, not {max(said)}"


def _lists_of_records(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Each list of records, by their ids."""
    if isinstance(value, dict) and depth < 3:
        for inner in value.values():
            yield from _lists_of_records(inner, depth + 1)
    elif isinstance(value, list) and len(value) > 1 and all(isinstance(record, dict) for record in value):
        key = next((key for key in value[0] if _ID_KEY.search(str(key))), None)
        yield {str(record.get(key)).lower(): record for record in value[:200]} if key else {}


def _holds(steps: list[Step], target: str) -> bool:
    bare = re.sub(r"[-_ ]", "", target)
    texts = (step.text.replace("-", "").replace("_", "") for step in steps)
    return not bare or any(not after[:1].isdecimal() for text in texts for after in text.split(bare)[1:])
