"""An English rule's figure: asked for outright, left unsaid, or given as the customer's own."""

from __future__ import annotations

import re
from zlib import crc32

from earned.bench.drafting.english.grammar import (
    AUX,
    DEALING,
    DETERMINER,
    FINITE,
    LINKS,
    Parts,
    capital,
    inverted,
    turned,
)
from earned.bench.drafting.english.limits import MEASURE, bound_of, is_age
from earned.bench.drafting.voice import HOLE, Bound, Slot

NEGATION = re.compile(r"\b(?:not|never|no|cannot|nor)\b|n't")
_UNSTATED = rf"(?:{LINKS}|is|are|an?|each|times)\b"
#: After one of these, a phrase may belong to either clause.
SUBORDINATE = re.compile(r"\b(?:if|when|unless|who|that|which|where|once|provided|because)\b")


def one_of(options: list[str], text: str, turn: int = 0) -> str:
    """The text chooses, so that a draft is the same each time and its wording still varies."""
    return options[(crc32(text.encode(errors="replace")) + turn) % len(options)]


def is_attribute(slot: Slot, frame: str) -> bool:
    """As in "a $25 fee" and "a 30-day trial"."""
    if slot.figure.kind == "count" or (slot.figure.kind == "duration" and slot.written.endswith("s")):
        return False
    adjective = r"(?:flat|fixed|small|extra|additional|further|full|free|standard|\w+ly|\w+able|\w+-\w+),? "
    return bool(re.search(rf"(?i)\b(?:{DETERMINER}) (?:{adjective})?{HOLE} (?!{_UNSTATED})[a-z]", frame))


def with_articles(frame: str, filling: str) -> str:
    """Puts it in the hole, and makes "a" or "an" agree with what then follows."""
    before, _, after = frame.partition(HOLE)
    after = filling + after if filling else after.lstrip()
    vowel = re.match(r"[aeio]|u(?!ni|s[eu])|\W?(?:8|1[18]\b)", after)
    return re.sub(r"\b([Aa])n? $", r"\1n " if vowel else r"\1 ", before) + after


def units_of(slot: Slot) -> str:
    """In the plural, and in the policy's own word."""
    own = re.search(r"working day|night", slot.written)
    return f"{own[0] if own else slot.figure.unit}s" if slot.figure.kind == "duration" else ""


def unsaid(frame: str, slot: Slot) -> str:
    """The sentence with its figure left unsaid."""
    kind, before, after = slot.figure.kind, *frame.partition(HOLE)[::2]
    if is_attribute(slot, frame):
        return with_articles(frame, "")
    if kind != "count" and re.search(
        r"\ban? (?:[\w-]+ )?(?:fee|charge|discount|deposit|fine|credit|period) of $", before
    ):
        return before.removesuffix(" of ") + after
    if is_age(slot):
        return f"{re.sub('aged? $', 'of ', before)}a certain age{after.removeprefix(' old')}"
    if kind in ("duration", "count"):
        if "-" in slot.written and kind == "duration":
            return ""
        many = (
            "so many"
            if re.search(r"\b(?:the (?:first|last|next|past)|every|extra|further) $", before)
            else one_of(["a certain number of", "a set number of"], frame)
        )
        return frame.replace(HOLE, f"{many} {units_of(slot)}".strip())
    noun = "amount" if kind == "money" else "percentage"
    if re.search(r"\b(?:the|extra|additional|further|flat|first|full|remaining) $", before):
        return frame.replace(HOLE, noun)
    return frame.replace(HOLE, f"a certain {noun}{' in' * bool(re.match(r' (?:credit|cash|fees|vouchers)', after))}")


def own_case(slot: Slot, bound: Bound) -> list[str]:
    """Two ways for customers to give their figure, where no event is known."""
    kind, before, after = slot.figure.kind, *slot.frame.partition(HOLE)[::2]
    if kind == "duration":
        if re.search(r"\blast $", before) and re.match(" of ", after):
            return ["I have {case} to go.", "For me the end is {case} away."]
        if re.search(r"\b(?:last|past) $", before) or after.startswith(" ago"):
            return ["In my case it was {case} ago.", "For me that was {case} ago."]
        if before.endswith("within ") and not bound.pending and not after.startswith(" of "):
            return ["It has been {case} now.", "So far it has been {case}."]
    if is_age(slot):
        return ["The age in my case is {case}.", "I'm asking for someone whose age is {case}."]
    measure = MEASURE.match(after) if kind == "count" else None
    unit = "%" if kind == "percent" else measure[0] if measure else ""
    return [f"In my case it is {{case}}{unit}.", f"For me it would be {{case}}{unit}."]


def outright_questions(parts: Parts, slot: Slot) -> list[str]:
    """Questions that ask for the figure outright."""
    if HOLE not in parts.main or NEGATION.search(parts.main) or SUBORDINATE.search(parts.main.partition(HOLE)[0]):
        return []
    asking = _how_much if slot.figure.kind == "money" else _how_long if slot.figure.kind == "duration" else None
    questions = asking(parts.main, slot) if asking else []
    return [capital(f"{Parts(parts.condition, question)}?") for question in questions]


def _subject(text: str) -> bool:
    return bool(re.fullmatch(r"(?:[\w'-]+ ?){1,7}", text)) and not re.search(
        rf"\b(?:{AUX}|I|you|there|who|that)\b", text
    )


def _how_much(clause: str, _: Slot) -> list[str]:
    rate = r"((?: (?:per|a|each|for each) \w+)?)"
    if (found := re.fullmatch(rf"(.+) cost(s?) {HOLE}{rate}", clause)) and _subject(found[1]):
        return [
            f"how much do{'es' * bool(found[2])} {found[1]} cost{found[3]}",
            f"what do you charge{found[3]} for {found[1]}",
        ]
    if (found := re.fullmatch(rf"(.+) (is|are) {HOLE}{rate}", clause)) and _subject(found[1]):
        return [f"how much {found[2]} {found[1]}{found[3]}"]
    found = re.fullmatch(rf"(.+s) (?:above|over) {HOLE} (?:({AUX})|(?=(?:{FINITE}) ))(?: )?([^,]+)", clause)
    if found and _subject(found[1]):
        return [f"above what amount {found[2] or 'do'} {found[1]} {found[3]}"]
    if found := re.fullmatch(
        rf"(you|I) (will )?({DEALING}|get|owe)( me)? {HOLE}((?: (?:to|for|per|if|on) [^,]+)?)", clause
    ):
        return [f"how much {'will' if found[2] else 'do'} {found[1]} {found[3]}{found[4] or ''}{found[5]}"]
    return []


def _how_long(clause: str, slot: Slot) -> list[str]:
    if (found := re.fullmatch(rf"(.+) take(s?) (?:up to |about )?{HOLE}", clause)) and _subject(found[1]):
        return [f"how long do{'es' * bool(found[2])} {found[1]} take"]
    if (found := re.fullmatch(rf"(.*\bgive(?: me| you)?) (?:at least )?{HOLE}'?s? notice([^,]*)", clause)) and (
        asked := inverted(f"{found[1]} notice")
    ):
        return [f"how much notice {asked.removesuffix(' notice')}{found[2]}"]
    bound = bound_of(slot)
    event = turned(bound.event) if bound else ""
    ending = rf" (?:of|after|from|before|prior to) {re.escape(event)}" if event else ""
    if found := re.fullmatch(rf"I have {HOLE}{ending} to ([^,]+)", clause):
        return [f"how long do I have{f' after {event}' if event else ''} to {found[1]}"]
    lead_in = "within|for up to|up to|until|at least|no later than|for"
    found = re.fullmatch(rf"(.+?) ({lead_in}) {HOLE}{ending}( (?:without|for|at no) [^,]+)?", clause)
    question = inverted(found[1] + (found[3] or "")) if found else ""
    if not found or not question:
        return []
    if bound and bound.pending:
        return [f"how long before {event} {question}"] if event and bound.side == "from" else []
    after = f" after {event}" if event else ""
    if found[2] in ("for", "for up to"):
        return [f"for how long{after} {question}"]
    if found[2] != "within":
        return []
    if deed := re.fullmatch(r"(?:can I|should I|do I have to) (.+)", question):
        return [f"how long do I have{after} to {deed[1]}", f"how many {units_of(slot)}{after} do I get to {deed[1]}"]
    return [f"{'for how long' if question.startswith('can ') else 'how soon'}{after} {question}"]
