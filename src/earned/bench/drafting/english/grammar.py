"""As much English grammar as turns a policy's sentence round. Each step gives nothing where it is unsure."""

from __future__ import annotations

import re
from typing import NamedTuple

from earned.bench.drafting.voice import HOLE

MODAL = r"can(?:not|'t)?|could|may|must|should|shall|will|won't|would"
AUX = rf"{MODAL}|(?:is|are|was|were|has|have|had|do|does|did)(?:n't)?|am"
_VERBS = (
    "cost take need get expire require include receive earn last incur count become start end pay cover ship arrive "
    "attract carry come remain stay move renew run give allow lose forfeit mean enable decide qualify apply go"
).split()
_THIRD_PERSON = "|".join(re.sub("y(?<![aeo]y)$", "ie", verb) + ("es" if verb == "go" else "s") for verb in _VERBS)
FINITE = rf"{AUX}|{_THIRD_PERSON}|{'|'.join(_VERBS)}"
#: What a business does for, or to, a customer.
DEALING = (
    "refund|charge|bill|pay|credit|send|give|offer|accept|cancel|waive|replace|repair|return|deliver|ship|issue|keep"
    "|hold|delete|answer|reply|respond|provide|allow|cover|collect|exchange|prorate|renew|disconnect|review|process"
    "|store|share|sell|match|transfer|reimburse|compensate|deduct|add|take|require|suspend|close|guarantee"
)
LINKS = "of|to|for|per|if|when|and|or|on|in|at|by|from|off|plus|with|which|as|into|after|before"
DETERMINER = r"an?|the|my|your|our|any|each|every|all"

_TAKES_A_PERSON = re.compile(
    rf"(?:{DEALING}|tell|told|sent|gave|paid|email|contact|notif(?:y|ie)|treat|let|ask|call|cost|help|owe|remind|inform"
    r"|text|invoice|move|put|refer|entitle|reach|see|rebook|book|lend|show|thank)(?:s|d|ed|ing)?"
)
_PREPOSITIONS = frozenset("to for with from of by at on about against without".split())
_OPENS_A_CLAUSE = frozenset(
    """if when whenever once unless and or but so that which because where while whether as than then provided before
    after until since should do can will otherwise what how time day date anything everything whatever""".split()
)
_SWAPS = {
    "we": "you", "us": "you", "our": "your", "ours": "yours", "ourselves": "yourselves", "we're": "you're",
    "we'll": "you will", "we've": "you have", "we'd": "you would", "your": "my", "yours": "mine", "yourself": "myself",
    "you're": "I am", "you'll": "I will", "you've": "I have", "you'd": "I would",
}  # fmt: skip
_COMMAND = (
    r"(?:please |just |simply )?(?=(?:tell|send|contact|call|email|notify|give|return|report|allow|submit|pay|let|keep"
    rf"|bring|book|cancel|ask|provide|arrive|talk|write) (?:us|to us|{DETERMINER}|it|at|within|up to|{HOLE}|\d))"
)
_OPENER = re.compile(
    r"(?i)^(?:(?:however|additionally|in addition|generally|in general|unfortunately|of course|yes|no|sorry),"
    r"|(?:please )?note(?: that|:)) "
)
_CONDITION = re.compile(r"(?i)(?:if|when|once|unless|where|should) ")
_AFTERTHOUGHT = re.compile(
    rf", (?:which|so|otherwise|provided)\b|, (?:and|but|or) (?=I |you |(?:{FINITE}|{DEALING})s? )|; | [—–] "
    rf"|, (?:and|but) (?=(?:{DETERMINER}) \w+ (?:{AUX}) )| and (?=(?:I|you) will )"
)
_NEXT_CLAUSE = re.compile(
    rf"(?:, (?:and|but|so|which means(?: that)?)|;) (?=I |you |if |(?!(?:{FINITE}) )(?:[\w'-]+ ){{1,3}}(?:{AUX}) )"
)
_INVERTIBLE = re.compile(
    rf"(?P<subject>(?:[\w'-]+ ){{1,7}}?)(?P<aux>{AUX})(?: (?:not|never|also))? (?P<rest>.+)",
)
_HAS_A_VERB = re.compile(
    rf"(?:(?<! off)(?<! for)(?<! on)(?<! of) (?:{_THIRD_PERSON})\b|s (?:{FINITE})\b)(?! (?:of|over|above|under) )"
    rf"|(?<! to) (?:{FINITE}) (?:{DETERMINER})\b|s (?:above|over|under) {HOLE} (?:{FINITE}) "
)
_POSITIVE = {"cannot": "can", "can't": "can", "won't": "will", "may": "can", "shall": "will"}


class Parts(NamedTuple):
    #: As in "if I cancel late", or empty.
    condition: str
    main: str

    def __str__(self) -> str:
        return f"{self.condition}, {self.main}" if self.condition else self.main


def turned(text: str) -> str:
    """In the customer's mouth: "we charge you" becomes "you charge me"."""
    text = _OPENER.sub("", text.replace("’", "'")).rstrip(".!;:, ")
    text = re.sub(r"[;,] (?:and|or)$", "", text)
    text = re.sub(
        rf"(?i)^((?:if|when|to) [^,]+, )?{_COMMAND}(\w)", lambda it: f"{it[1] or ''}you should {it[2].lower()}", text
    )
    # Words in quotation marks are a button's or a form's, and stay.
    tokens = re.findall(r""""[^"]*"|“[^”]*”|[\w']+|\S|\s+""", text)
    words = [(index, token.lower()) for index, token in enumerate(tokens) if not token.isspace()]
    near = ["", "", *(word for _, word in words), ""]
    for place, (index, word) in enumerate(words):
        if word in ("i", "me", "my", "please"):
            return ""
        if word == "you":
            tokens[index] = _you(near[place], near[place + 1], near[place + 3])
            if not tokens[index]:
                return ""
        elif word in _SWAPS and tokens[index] != "US":
            tokens[index] = _SWAPS[word]
    text = "".join(tokens)
    for theirs, mine in (("are", "am"), ("aren't", "am not"), ("were", "was"), ("weren't", "wasn't")):
        text = re.sub(rf"\bI ((?:\w+ly |just |still |ever |also )?){theirs}(?![\w'])", rf"I \1{mine}", text)
    return "" if re.search(r"\bI [^,]* (?:and|or|but) (?:are|were)|\b(?:are|were) I\b", text) else text


def _you(second_last: str, last: str, following: str) -> str:
    if last in _PREPOSITIONS or not following[:1].isalnum():
        return "me"
    is_noun = re.fullmatch(DETERMINER, second_last) and second_last not in ("each", "all")
    if _TAKES_A_PERSON.fullmatch(last) and not is_noun:
        return "me"
    if not last.isalnum() or last in _OPENS_A_CLAUSE or re.fullmatch(rf"{FINITE}|{DEALING}|want|paid|\w+ed", following):
        return "I"
    return "me" if last.endswith("ed") and following in (*_PREPOSITIONS, "through", "in", "a", "an", "the") else ""


def is_clause(text: str) -> bool:
    return bool(re.search(rf"(?:^|, )(?:I|you)\b|[\w){HOLE}] (?:{AUX})\b", text) or _HAS_A_VERB.search(text))


def clauses(text: str) -> list[str]:
    """Those that could each be a sentence. What follows a condition stays with it."""
    first, *rest = _NEXT_CLAUSE.split(text, 1)
    if not rest or _CONDITION.match(text) or not is_clause(first) or re.search(r"\b(?:if|unless|when)\b|\(", first):
        return [text]
    return [first, *clauses(rest[0])]


def parted(text: str) -> Parts | None:
    """The condition that opens it, and the rest without what is added after the figure."""
    condition = ""
    if _CONDITION.match(text):
        commas = [
            comma.start()
            for comma in re.finditer(r", (?!and |or |but |which |such as |including )", text)
            if text.count("(", 0, comma.start()) == text.count(")", 0, comma.start())
        ]
        sure = [at for at in commas if re.match(r", (?:then )?(?:I|you)\b", text[at:])]
        if not sure and len(commas) != 1:
            return None
        at = (sure or commas)[0]
        condition, text = text[:at], text[at + 2 :].removeprefix("then ")
    cut = _AFTERTHOUGHT.search(text, max(0, text.find(HOLE)))
    head = text[: cut.start()] if cut else text
    return Parts(condition, head if is_clause(head) and head.count("(") == head.count(")") else text)


def inverted(clause: str) -> str:
    """As a question, and without its "not": "you do not pay interest" becomes "do you pay interest"."""
    if re.search(rf"[,:;(]|\b(?:and|or|but) (?:{AUX}|{_THIRD_PERSON}|not|I|you)\b|\b(?:nor|either)\b", clause):
        return ""
    if re.search(r"(?:not|n't|never)\b.*\b(?:until|unless)\b", clause):
        return ""
    if plain := re.fullmatch(rf"you (never )?((?:\w+ly )?(?:{DEALING}) .+)", clause):
        return f"do you {'ever ' * bool(plain[1])}{plain[2]}"
    found = _INVERTIBLE.fullmatch(clause)
    if not found or re.search(
        rf"\b(?:who|that|which|if|when|no|only|there|{_THIRD_PERSON})\b|\w (?:I|you)\b|^(?:I|you) \w", found["subject"]
    ):
        return ""
    subject, rest = found["subject"].strip(), found["rest"]
    aux = _POSITIVE.get(found["aux"], found["aux"].removesuffix("n't"))
    if aux in ("has", "have", "had", "did", "was", "were") or re.match(rf"(?:{AUX})\b(?<!have)", rest):
        return ""
    return (
        f"do I have to {rest}"
        if (subject, aux) == ("I", "must") and " not " not in clause
        else f"{aux} {subject} {rest}"
    )


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
