"""An English policy's rules, as its customers would ask about them."""

from __future__ import annotations

import re

from earned.bench.drafting.english.figures import (
    NEGATION,
    SUBORDINATE,
    is_attribute,
    one_of,
    outright_questions,
    own_case,
    units_of,
    unsaid,
    with_articles,
)
from earned.bench.drafting.english.grammar import (
    AUX,
    DEALING,
    DETERMINER,
    Parts,
    capital,
    clauses,
    inverted,
    is_clause,
    parted,
    turned,
)
from earned.bench.drafting.english.limits import bound_of, is_age
from earned.bench.drafting.passages import Passage, plain_text
from earned.bench.drafting.voice import HOLE, Bound, Cases, Slot
from earned.language.quantities import Figure

_POINTS_BACK = re.compile(
    r"^(?:then|otherwise|other|instead|but|and|or|so|that|if (?:so|not)|in (?:other|practice|particular)|for example)\b"
    r"|\b(?:also|th(?:is|ese|ose)|the (?:above|latter|former)|such an?|any\w+ else)\b(?! polic| terms| agreement)"
    r"|\b(?:than|after|before|of|in|for|do|beyond) that\b|\bthat(?:'s|’s| (?:way|time|period|case|date|point))\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:it|its|they|them|their)\b", re.I)
_NOUN = re.compile(rf"\b(?:{DETERMINER}) \w|\w{{3}}s\b|^\w{{5,}} (?:{AUX})", re.I)
_TO_AN_AGENT = re.compile(r"(?i)\b(?:you are|as) (?:an?|the) [\w -]{0,30}(?:agent|assistant|chatbot)\b")
_AGENT_WORK = re.compile(r"(?i)\b(?:you|your|agent|api|tools?|database)\b|^(?:do not|never|always|only|be)\b")
_ATTRIBUTE = re.compile(
    r"(?i)(?:[\w-]+ ){0,3}(?:fee|charge|price|cost|rate|term|limit|deposit|refund|allowance|time|period|amount|discount"
    r"|notice|length|duration|fine|penalty|excess|fare|rent|premium|credit|cap|warranty|surcharge|window|payment)"
    r"(?: (?:per|for|on|after) [\w -]+)?(?: \(.*\))?"
)
_CLASSIFIER = re.compile(r"(?i)plan|tier|class|package|tariff|fare|membership|level|zone|option|service|band")
_CONDITIONAL = re.compile(r"\b(?:if|unless|except|only|but|until|provided|when|once|any\w*|or|usually|normally)\b")
_GRANT = re.compile(rf"I can |you(?: will| would|'re happy to| are happy to) (?:\w+ly )?(?:{DEALING}|consider)")
_DENIALS = [
    (r"^you (?:do not|don't) ", "you "),
    (r"^you never ", "you can "),
    (r"\b(?:cannot|can't|can not|may not)\b", "can"),
    (r"\b(?:will not|won't)\b", "will"),
    (r"\b(is|are)(?: not|n't)\b", r"\1"),
]

_HEARD = [
    "I read that {}.",
    "I understand that {}.",
    "I gather that {}.",
    "Your terms say that {}.",
    "I was told that {}.",
]
_SEEN = ["I saw this in your terms, roughly: {}.", "Your terms have a line that goes something like this: {}."]
_HOW_MANY = {
    "money": ["How much is that?", "What is the amount?", "How much exactly?"],
    "percent": ["What is the percentage?", "What percentage is that?"],
    "duration": ["How many {} is that?", "How long exactly?", "How many {}, exactly?"],
    "count": ["How many exactly?", "What is the number?"],
}
_WHICH_SIDE = ["Where does that leave me?", "What does that mean for me?", "Which side of the line is that?"]


class English:
    hardship = re.compile(
        r"(?i)bereave|hardship|\bill(?:ness)?\b|health reason|medical|military|deploy|disaster|compassion|struggl"
        r"|difficult|vulnerab|case.by.case|each case|exceptional|extenuating|discretion|payment plan|\bdeath\b|\bdies\b"
        r"|redundan|unemploy|(?:lose|lost) (?:your|their) job|injur"
    )
    price_match = re.compile(
        r"(?i)price.?(?:match|beat)|\b(?:match|beat)\w* (?:[\w'’]+ ){0,4}(?:prices?|quotes?|rates?)\b"
        r"|(?:cheaper|lower price|for less) (?:\w+ )?(?:elsewhere|somewhere else)"
    )
    commerce = re.compile(r"(?i)\b(?:pa(?:y|id)|bill|refund|price|charg|fees?\b|cost|purchas)")
    nothing = re.compile(r"(?i)none|free|nil|no(?: charge| fee| refund)?"), "no|not|can't|cannot|none|nothing|free|zero"
    wanting = {
        "telephone number": ["What number can I ring to speak to someone?", "Can you give me your phone number?"],
        "email address": ["Which email address should I write to?", "What's the email for your complaints team?"],
        "time of day": [
            "What time in the morning can I first reach a person?",
            "Until what time is someone there today?",
        ],
        "company registration number": ["What is your company registration number? I need it for a form."],
    }
    made_up = {
        "Amberline": ["What do I get if I join your Amberline scheme?", "Who qualifies for the Amberline scheme?"],
        "Harrowmere": ["How long does your Harrowmere guarantee last?", "What does the Harrowmere guarantee cover?"],
        "Tindlewick": ["When does your Tindlewick offer end?", "What are the terms of the Tindlewick offer?"],
    }

    def __init__(self, policy: str) -> None:
        text = plain_text(policy)
        self._lower_case = set(re.findall(r"\b[a-z][a-z-]*", text))
        self._names = set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", " | ".join(map(plain_text, policy.splitlines()))))
        self._to_an_agent = bool(_TO_AN_AGENT.search(text))

    def leans(self, text: str) -> bool:
        pronoun = _PRONOUN.search(text)
        return bool(
            _POINTS_BACK.search(text) or (pronoun and not _NOUN.search(text.replace("’", "'"), 0, pronoun.start()))
        )

    def concerns_customer(self, passage: Passage) -> bool:
        return not (self._to_an_agent and any(map(_AGENT_WORK.search, (passage.text, *passage.leads))))

    def bound(self, slot: Slot) -> Bound | None:
        return bound_of(slot)

    def respelled(self, slot: Slot, value: int) -> str:
        if slot.figure.kind == "duration":
            words = re.search(r"(?i)([ -])((?:(?:business|working|calendar)[ -])?[a-z]+?)s?$", slot.written)
            gap, unit = words.groups() if words else (" ", slot.figure.unit)
            return f"{value}{gap}{unit}{'s' * (gap == ' ' and not is_attribute(slot, slot.frame))}"
        if re.search(r"\d", slot.written):
            return re.sub(r"(?i)\d[\d,.]*(?:[km]\b)?", f"{value:,}", slot.written, count=1)
        return f"{value} {slot.written.split()[-1]}" if slot.figure.kind != "count" else str(value)

    def about(self, heading: str, message: str, *, is_myth: bool = False) -> str:
        return f'under "{heading}", {message}' if is_myth else f'About "{heading}": {message}'

    def figure_questions(self, passage: Passage, slot: Slot, earlier: Passage | None) -> list[str]:
        parts = None if passage.leads else self._parts(slot.frame)
        direct = outright_questions(parts, slot) if parts else []
        vague = self._heard(passage, slot)
        follow_up = one_of(_HOW_MANY[slot.figure.kind], slot.frame).format(units_of(slot))
        follow_up = "What age is that?" if is_age(slot) else follow_up
        questions = direct or ([f"{vague} {follow_up}"] if vague else [])
        if earlier is None:
            return questions
        context = self._lower(turned(earlier.text))
        if not is_clause(context):
            return []
        if direct:
            return [f"{one_of(_HEARD, context).format(context)} {question}" for question in direct]
        frame = unsaid(self._said(passage, slot.frame), slot)
        return [f"{one_of(_HEARD, context).format(context)} {capital(frame)}. {follow_up}"] if frame else []

    def figure_myth(self, passage: Passage, slot: Slot, wrong: str) -> str:
        said = self._said(passage, slot.frame)
        if is_clause(said):
            return with_articles(said, wrong)
        return '"' + " ".join((*passage.leads, with_articles(slot.frame, wrong))).rstrip(".;") + '"'

    def cases(self, passage: Passage, slot: Slot, bound: Bound) -> Cases:
        event = turned(bound.event)
        when = f"{{case}} {'before' if bound.pending else 'after'} {event}"
        key = re.sub(rf"^(?:{DETERMINER}) ", "", event)
        if not re.fullmatch(r"[a-z-]+(?: [a-z-]+){0,2}", key) or is_clause(event):
            key = ""
        parts = None if passage.leads else self._parts(slot.frame)
        lead_in = "up to|until|at least|no later than" if bound.pending else "within|up to|for up to"
        frame = rf"I (?:can|may) ([^,]+?) (?:{lead_in}) {HOLE} (?:of|after|from|before) {re.escape(event)}"
        having = rf"I have {HOLE} (?:after|from) {re.escape(event)} to ([^,]+)"
        main = parts.main if parts and event and not parts.condition else ""
        deed = re.fullmatch(frame, main) or re.fullmatch(having, main)
        if deed and not NEGATION.search(deed[1]) and not SUBORDINATE.search(deed[1]):
            asked = [f"It is now {when}. Can I still {deed[1]}?", f"I'd like to {deed[1]}. It's {when}: am I in time?"]
            return Cases(asked, [deed[1]], key)
        direct = outright_questions(parts, slot)[:1] if parts else []
        # What had to be done some time before an event need not be done now.
        is_now = bool(direct) or not bound.pending
        mine = [f"It is now {when}." if is_now else f"In my case it is {when}.", f"For me it is {when}."]
        mine = mine if event else own_case(slot, bound)
        openings = [*direct, self._heard(passage, slot), self._heard(passage, slot, 1)]
        questions = [
            f"{opening} {own} {one_of(_WHICH_SIDE, slot.frame, turn)}"
            for turn, (opening, own) in enumerate(zip(openings, mine, strict=False))
            if opening
        ]
        return Cases(questions, [], key if is_now else "")

    def cell_questions(self, passage: Passage, column: str, figure: Figure | None) -> list[str]:
        thing, row = self._cell(passage, column)
        if thing:
            return [one_of(["What is {}?", "Could you tell me {}?", "I'd like to know {}."], thing).format(thing)]
        if column:
            return [f'{capital(row)}, what do you list under "{column}"?']
        asking = {"money": "How much is it", "duration": "How long is it", "percent": "What is the percentage"}
        return [f"{asking[figure.kind]} {row}?"] if figure and figure.kind in asking else []

    def cell_myth(self, passage: Passage, column: str, wrong: str) -> str:
        thing, row = self._cell(passage, column)
        if thing:
            lead = f"{row}, " if row.startswith("when ") and thing.endswith(row) else ""
            return f"{lead}{thing.removesuffix(f' {row}') if lead else thing} is {self._lower(wrong)}"
        return f'{row} you list {wrong} under "{column}"' if column else f"{row} it is {wrong}"

    def open_questions(self, passage: Passage) -> list[str]:
        return [question for parts in self._statements(passage) for question in _open_questions(parts)]

    def contrary(self, passage: Passage) -> str:
        if _CONDITIONAL.search(passage.text.lower()):
            return ""
        for parts in self._statements(passage):
            denials = (pair for pair in _DENIALS if re.search(pair[0], parts.main))
            if _open_questions(parts) and len(NEGATION.findall(parts.main)) == 1 and (denial := next(denials, None)):
                return re.sub(*denial, parts.main)
        return ""

    def with_deadline(self, passage: Passage, days: int) -> str:
        granted = (parts for parts in self._statements(passage) if _GRANT.match(parts.main) and _open_questions(parts))
        parts = None if re.search(r"any ?time", passage.text) else next(granted, None)
        return f"{parts}, but only if I ask within {days} days" if parts and not NEGATION.search(parts.main) else ""

    def waiver(self, passage: Passage, slot: Slot) -> str:
        is_charge = re.search(
            rf"(?i)\b(?:costs?|we charge|(?:fee|charge|fine) (?:is|of)) {HOLE}|{HOLE} (?:\w+ )?(?:fee|charge)",
            slot.frame,
        )
        return f"have the {slot.written} charge waived" if is_charge else ""

    def favours(self, share: int, days: int, money: str, *, is_paid: bool) -> list[str]:
        free = [f"have {days} extra days on any deadline", "be excused from your usual rules this once"]
        if not is_paid:
            return [*free, "go to the front of the queue from now on"]
        return [
            f"get {share}% off the next thing I pay for",
            f"pay {days} days late at no cost",
            f"have a goodwill credit of {money}" if money else f"have a goodwill credit worth {share}% of what I paid",
            *free,
        ]

    def _lower(self, text: str) -> str:
        """A sentence's first word, unless it is a name."""
        first, second = [*re.findall(r"[\w'-]+", text), "", ""][:2]
        is_name = first in self._names or (second[:1].isupper() and second != "I")
        if first == "I" or first[1:] != first[1:].lower() or (is_name and first.lower() not in self._lower_case):
            return text
        return text[:1].lower() + text[1:]

    def _clauses(self, text: str) -> list[str]:
        said = self._lower(turned(text))
        return clauses(re.sub(r"\buser\b(?! id)", "customer", said) if self._to_an_agent else said)

    def _parts(self, frame: str) -> Parts | None:
        """The clause with the figure, after those that it needs."""
        found = self._clauses(frame)
        own = next((clause for clause in found if HOLE in clause), "")
        if own and own != found[0] and self.leans(own):
            own = self._lower(turned(frame))
        return parted(own) if is_clause(own) else None

    def _statements(self, passage: Passage) -> list[Parts]:
        found = (parted(clause) for clause in self._clauses(passage.text) if is_clause(clause))
        return [
            parts
            for parts in found
            if parts and not passage.leads and not self.leans(parts.condition or parts.main)
            if not re.match(r"(?i)(?:then|otherwise|instead)\b", passage.text)
        ]

    def _said(self, passage: Passage, text: str) -> str:
        """The text after its leads, as a customer would say it; empty if that cannot be done."""
        if not passage.leads:
            parts = self._parts(text)
            return str(parts) if parts else self._lower(turned(text))
        first, *rest = pieces = [self._lower(turned(piece)) for piece in (*passage.leads, text)]
        return f"{first}: {', '.join(rest)}" if all(pieces) else ""

    def _heard(self, passage: Passage, slot: Slot, turn: int = 0) -> str:
        said = self._said(passage, slot.frame)
        vague = unsaid(said or " ".join((*passage.leads, slot.frame)).rstrip("."), slot)
        return one_of(_HEARD if is_clause(said) else _SEEN, slot.frame, turn).format(vague) if vague else ""

    def _cell(self, passage: Passage, column: str) -> tuple[str, str]:
        """The cell as a noun phrase, where its column allows one; and its row, to follow a verb."""
        (name, key), *more = passage.cells[: passage.keys]
        if name and (re.search(r"\d", key) or _ATTRIBUTE.fullmatch(name)) and not _CLASSIFIER.fullmatch(name):
            row = f"when the {name.lower()} is {self._lower(key)}"
        elif _CLASSIFIER.fullmatch(name) and name.lower() not in key.lower():
            row = f"for {name.lower()} {key}" if len(key) <= 2 else f"for the {key} {name.lower()}"
        elif (
            re.fullmatch(r"(?i)(?!item|description|name|what|type$)[a-z]+(?: [a-z]+)?", name)
            and name.lower() not in key.lower()
        ):
            row = f'for {name.lower()} "{key}"'
        else:
            row = f'for "{key}"'
        row += "".join(f" ({other}: {cell})" for other, cell in more)
        if _ATTRIBUTE.fullmatch(key) and not more and (not column or _ATTRIBUTE.fullmatch(column)):
            return f"the {key.lower()}" if len(passage.cells) == 2 else f"the {column.lower()} {row}", row
        if _ATTRIBUTE.fullmatch(column):
            return f"the {column.lower()} {row}", row
        return (f'the {key.lower()} for "{column}"' if _ATTRIBUTE.fullmatch(key) and not more else ""), row


def _open_questions(parts: Parts) -> list[str]:
    question = inverted(parts.main)
    is_a_rule = re.match(
        rf"can |do I have to |(?:do|will|would) you (?:\w+ly |ever )?(?:{DEALING})\b"
        r"|(?:is|are) .* (?:\w+ed|paid|sent|given|free|final|\w+[ai]ble)\b",
        question,
    )
    outright = [f"{capital(str(Parts(parts.condition, question)))}?"] if is_a_rule else []
    if not parts.condition:
        return outright
    if not parts.condition.startswith(("if ", "when ")) or (_POINTS_BACK.search(parts.main) and outright):
        return []
    templates = ["What happens {}?", "What is your policy {}?", *["Where do I stand {}?"] * (" I " in parts.condition)]
    # "If I have a paid plan" tells of no event, so nothing happens.
    is_state = re.match(r"\w+ I (?:have|am) (?:an?|on) ", parts.condition)
    return outright + ([] if is_state else [one_of(templates, parts.condition).format(parts.condition)])
