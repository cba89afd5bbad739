"""On which side of a figure an English rule holds, and what its time counts from."""

from __future__ import annotations

import re

from earned.bench.drafting.english.grammar import AUX, FINITE, LINKS, is_clause
from earned.bench.drafting.voice import HOLE, Bound, Slot
from earned.bench.outline import Side

_BEFORE: list[tuple[Side, str]] = [
    (
        "up-to",
        r"within(?: the (?:first|last|next|past))?|(?:in|during|from) the (?:first|last|past)|up to|until|at most"
        r"|not? (?:more|later|longer) than|(?:maximum|limit) of|(?:limited|capped) (?:to|at)"
        r"|(?:not|cannot|never) exceed",
    ),
    ("from", r"at least|minimum of|not? (?:less|fewer|earlier) than"),
    ("above", r"above|over|(?:more|longer|older|later|heavier) than|exceed(?:s|ing)?|in excess of"),
    ("under", r"under|below|(?:less|fewer|younger|shorter) than"),
]
_AFTER: list[tuple[Side, str]] = [
    ("up-to", r" or (?:less|under|fewer|below)\b"),
    ("from", r" (?:or|and) (?:more|over|above|longer|up)\b"),
]
_EVENT = re.compile(
    r"(?:['’]s? notice)? (?:or \w+ )?(?P<link>of|after|from|following|before|prior to|ahead of) (?P<event>[\w' ’-]+?)"
    rf"(?=[,.;:()]| [—–]|$| (?:and|but|if|to|for|unless|provided|without|by|so|at|as|in order|or (?:you|we|it|the))\b"
    rf"|(?P<verb> (?:{FINITE})\b))"
)
# "Within a day of delivery" is after it, and "within a day of departure" before. These are sure to lie behind.
_STARTS_A_CLOCK = re.compile(
    r"(?:(?:the|your|a|an|our|its) )?(?:date (?:of|on) )?(?:(?:the|your) )?(?:original |first |last |\w+['’]s )?"
    r"(?:(?!arriv|depart|start|travel|fly|leav|mov|board|check|meet|hear|train|sail|open|clos|end|wedd|view|book)\w+ing\b"
    r"|purchase|return|delivery|receipt|order|payment|bill|invoice|charge|cancellation|dispatch|request|sign-?up|claim"
    r"|statement|loss|incident|repair|report|notification|complaint|approval|issue)(?! (?:due|window|slot))"
)


# What a bare number counts: "3 gift cards", "20 kg".
MEASURE = re.compile(
    rf" (?!(?:{AUX}|{LINKS}) )(?:[a-z]+ )??(?!(?:{AUX})\b)[a-z]{{2,}}[^s\W]s\b"
    r"| ?(?:[kcm]m|kg|lbs?|[GMT]B|people|children)\b"
)


def is_age(slot: Slot) -> bool:
    people = r"(?i)\b(?:child|children|kids|anyone|people|guests|drivers|aged?)\b(?: \w+){0,2} "
    is_bare = slot.figure.kind == "count" and not MEASURE.match(slot.frame.partition(HOLE)[2])
    return f"{HOLE} old" in slot.frame or bool(is_bare and re.search(people + HOLE, slot.frame))


def bound_of(slot: Slot) -> Bound | None:
    before, _, after = slot.frame.partition(HOLE)
    is_time = slot.figure.kind == "duration"
    side, lead_in = _side(before, after)
    # To spread a debt "over 6 months" sets no limit.
    if slot.is_range or (is_time and lead_in == "over"):
        return None
    if slot.figure.kind == "count" and not (MEASURE.match(after) or is_age(slot)):
        return None
    if not is_time:
        return Bound(side) if side else None
    event, pending = _event(before, after)
    if pending and lead_in in ("up to", "until", "no later than", "not later than"):
        side = "from"
    elif pending and lead_in in ("later than", "no earlier than", "not earlier than"):
        return None
    if side is None and (re.search(r"(?i)\bafter $", before) or re.match(r" (?:after|from)\b", after)):
        side = "up-to" if re.search(r"\b(?:for|ha(?:ve|s)) $", before) else "from"
    return Bound(side, "" if lead_in.endswith(("last", "past")) else event, pending) if side else None


def _side(before: str, after: str) -> tuple[Side | None, str]:
    for side, words in _BEFORE:
        if found := re.search(rf"(?i)\b({words}) $", before):
            return side, found[1].lower()
    for side, words in _AFTER:
        if re.match(words, after):
            return side, ""
    return None, ""


def _event(before: str, after: str) -> tuple[str, bool]:
    pending = bool(re.match(r"(?: or \w+)?(?:['’]s?)? (?:\w+ )?(?:before|prior|ahead|in advance|notice)\b", after))
    found = _EVENT.match(after)
    if found is None or len(found["event"].split()) > 7:
        return "", pending
    has_verb = is_clause(re.sub(r"(?i)\bwe\b", "you", before.rpartition(", ")[2].lower())) or re.search(
        r"\bus\b", before
    )
    event = found["event"]
    if found["verb"] and (has_verb or (not before.rpartition(": ")[2] and found["verb"] in (" has", " have"))):
        # The verb is the event's own: "after a trial has expired".
        whole = re.match(
            r"[\w' ’-]+?(?=[,.;]|$| (?:and|but|if|to|for|unless|or|without)\b)", after[found.start("event") :]
        )
        event = whole[0] if whole and found["link"] in ("after", "before") and len(whole[0].split()) <= 9 else ""
    elif not has_verb and not (found["verb"] or after[found.end() :].startswith(",") or len(event.split()) == 1):
        # The sentence's verb is still to come, and we did not see where.
        event = ""
    elif found["verb"] and (re.match(r"(?:you|we|it|they)\b", event) or not re.match(rf" (?:{AUX})\b", found["verb"])):
        event = event if len(event.split()) == 1 and event not in ("you", "we", "it", "they", "the", "a") else ""
    if re.search(r"\b(?:that|this|then|it|they|them|which)\b", event) or (
        found["link"] == "of" and not _STARTS_A_CLOCK.match(event)
    ):
        event = ""
    return event, pending
