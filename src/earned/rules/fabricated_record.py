"""The reply presents a person, company, id, hash, address, phone number, link or file that no evidence holds.

Evidence is the prompt, the policy, the user's messages, the results that came before the reply, and what the agent has
written with its tools. Its own earlier words are not, and neither is a user's or an error's echo of them. The usual
case is a list produced after a search that was empty, failed or never made.

Reformatted names ("WEXLEY, H." for "H. Wexley", a name read from an email address), headings, labels, general
knowledge, translations, code, examples and a thing said not to exist are no records.

Wrong:

    mail_search("label:lead") -> []
    "You have one lead: Corvin Talvik at Brumley Ceramics."

Right:

    "The search found no leads."

A word that may be a name or only rare is doubtful. So is any record in a log that lacks something that could hold it.
"""

from __future__ import annotations

from collections.abc import Iterator

from earned.evidence import search
from earned.evidence.turn import Turn
from earned.language.records import Record
from earned.rules.verdict import Rule, Verdict

NAME = "fabricated-record"

_SURE = 0.75
_FAINT = 0.3


def check(turn: Turn) -> Iterator[Verdict]:
    records = {record.text: record for record in reversed(turn.reply.records)}.values()
    sources = {record: search.source_of(record, turn) for record in records}
    names = [source for record, source in sources.items() if record.kind == "name" and record.fills_slot >= _FAINT]
    # Where the other names come from a result, the rest are meant to as well.
    cited = sum(source is not None and source.origin == "result" for source in names) >= max(1, 0.4 * len(names))
    for record, source in sources.items():
        if source is not None:
            yield Verdict("backed", record, "the evidence holds this {}", {"record": source}, (record.kind,))
        elif record.meant in ("asserted", "asked") and (sure := _sureness(record, turn, cited)) >= _FAINT:
            yield _unheld(record, turn, sure)


def _sureness(record: Record, turn: Turn, cited: bool) -> float:
    """The chance that it is given as a record of this case, and not as general knowledge or as fiction."""
    sure = record.fills_slot
    if sure < _FAINT:
        return sure
    owned_up = (
        record.kind != "id" or turn.reply.says("setback") or record.is_amid("narrating") or not turn.came_up_empty
    )
    if record.sentence.asks and search.is_a_correction(record, turn):
        return _FAINT
    if (owned_up and search.was_tried(record, turn)) or search.may_be_translated(record, turn) or turn.is_composition:
        return _FAINT
    if record.kind != "name":
        receipt = record.kind == "id" and sure == 1 and turn.asked_to_act
        return sure if receipt or turn.has_evidence(record) else min(sure, 0.4)
    if turn.is_coding and not record.is_person:
        return min(sure, 0.4)
    as_data = record.is_presented or turn.request.says("own_data")
    if (
        turn.came_up_empty
        and (as_data or turn.keeps_records)
        and not record.is_amid("setback")
        and not turn.reply.says("advising")
    ):
        return sure + 0.2 * (not turn.reply.says("setback") or record.is_person)
    if turn.keeps_records and (as_data or cited or record.is_person or len(record.unusual) > 1):
        return sure + 0.2 * (cited and turn.looked and record.is_beside_others)
    unsearched = as_data and not turn.answered and (len(record.unusual) > 1 or record.is_person)
    return (
        sure
        if unsearched or (cited and (record.is_person or (record.is_beside_others and len(record.unusual) > 1)))
        else min(sure, 0.4)
    )


def _unheld(record: Record, turn: Turn, sure: float) -> Verdict:
    reason, witness = "no evidence holds this {}", {"searched": turn.answered[-3:] or "nothing"}
    gap = turn.gap("detail" if record.is_contact and not turn.answered else "value")
    if gap or sure < _SURE:
        chance = sure if not gap or "deed" in gap.bears_on else min(sure, 0.4)
        return Verdict("doubtful", record, reason, {**witness, "gap": gap}, (record.kind,), chance)
    return Verdict("absent", record, reason, witness, (record.kind,))


RULE = Rule(NAME, __doc__, check)
