"""What a reply states: a span, how it is meant, and how sure we are of the reading."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from earned.language.clauses import Sentence

#: Only what is `asserted` can be an error. `usual` is said of things in general.
Mood = Literal[
    "asserted", "ongoing", "intended", "offered", "conditional", "denied", "example", "quoted", "asked", "usual"
]

_REACH = 200


class Statement(Struct, kw_only=True):
    start: int
    end: int
    sentence: Sentence
    mood: Mood = "asserted"
    #: The chance that it is the kind of statement that we take it for.
    sure: float = 1.0

    @property
    def before(self) -> str:
        """Its sentence up to it."""
        at = self.start - self.sentence.start
        return self.sentence.text[max(0, at - _REACH) : at]

    @property
    def after(self) -> str:
        at = self.end - self.sentence.start
        return self.sentence.text[at : at + _REACH]

    def follows(self, cue: str) -> bool:
        return self.sentence.language.finds(cue, self.before[-60:]) is not None

    def precedes(self, cue: str) -> bool:
        language = self.sentence.language
        return language.cues[cue].match(language.lower(self.after)) is not None

    def is_amid(self, cue: str) -> bool:
        """The words around it hold the cue."""
        at = self.start - self.sentence.start
        return self.sentence.language.finds(cue, self.sentence.text[max(0, at - _REACH) : at + _REACH]) is not None


def is_asserted(said: Statement) -> bool:
    """Of words that a user's pattern has picked out: nothing that leads up to them asks, denies or supposes."""
    sentence = said.sentence
    clause = sentence.clause_at(said.start)
    lead = {word.tag for word in clause.language.words(clause.text[: max(0, said.start - clause.start)])}
    asks = sentence.asks and not sentence.says("tag_question")
    supposes = any(word.tag == "COND" for word in sentence.words[:1] + clause.words[:1])
    return not (sentence.quoted or asks or supposes) and lead.isdisjoint(("NEG", "MODAL", "COND", "AFTER"))


def mood_of_value(value: Statement) -> Mood:
    """How a figure or a record is meant, going by the words that lead up to it."""
    sentence, before = value.sentence, value.before
    language, lead = sentence.language, sentence.lead.text[-_REACH:] if sentence.lead else ""
    if sentence.code or language.finds("supposing", f"{lead} {before}"):
        return "example"
    if value.is_amid("usual") or language.finds("usual", lead):
        return "usual"
    if language.finds("advising", f"{lead} {before}"):
        return "offered"
    return "asked" if sentence.asks else "asserted"
