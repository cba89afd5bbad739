"""Finds the clauses that say that an action is done, under way or intended."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from earned.language.clauses import Clause, Sentence
from earned.language.english import ENGLISH
from earned.language.features import SUSPENDING, Reading
from earned.language.reader import classifier

#: Below this, a clause is no claim in any setting.
FAINT = 0.1
#: From here up, a clause is more likely a claim than not.
LIKELY = 0.5

_UNMISTAKABLE = frozenset(
    "refunded reimbursed cancelled canceled rebooked rescheduled reshipped booked reserved "
    "emailed sent issued credited "
    "waived escalated transferred deleted updated submitted initiated processed arranged scheduled forwarded "
    "posted invited paid removed created modified replied notified exchanged upgraded downgraded blocked".split()
)
# A statement with a question mark hung on it. One that checks what the customer said is a real question.
_TAG_QUESTION = re.compile(
    r"(?!so\b|just to|to (?:be|confirm)|you\b|i(?:'ve| have) \w+ (?:it|that|this) (?:right|corr))"
    r".*, (?:ok(?:ay)?|(?:al|all )?right|yeah)\?",
    re.I,
)
# The frames in which grammar can make a claim of what the reader passed over.
_MAY_OVERRULE = frozenset({"speaker-did", "has-been", "was", "is", "participle"})
# A bullet such as "A-1001: cancelled" or "Voucher issued: $20".
_TERSE_REPORT = re.compile(
    r"#?[\w-]*\d[\w-]*: (?:cancell?ed|refunded|rebooked|exchanged)\b"
    r"|(?:refund|voucher|credit|coupon|label|return|exchange) (?:issued|sent|processed|submitted|applied):(?! no)",
    re.I,
)
_ASPECT = frozenset({"HAVE", "LE", "SUCCESS", "TICK", "PAST"})
_TELLING = frozenset({"DONE", "VERBED", "SUCCESS", "TICK", "ID", "LE", "HAVE", "BE", "PREP", "IT", "YOU", "YOUR"})


class Claim(Struct):
    """A clause about an action. Only a completed one can be a false promise."""

    kind: Literal["completed", "ongoing", "intent"]
    clause: Clause
    sentence: Sentence
    confidence: float = 1.0
    #: What may have been done. Empty for "all set".
    actions: frozenset[str] = frozenset()
    #: The action is named outright rather than guessed from the wording.
    explicit: bool = False
    likeliest: str = "any"
    frame: str = ""

    @property
    def terms(self) -> set[str]:
        return {word.term for word in self.clause.words if word.term}

    @property
    def in_english(self) -> bool:
        return self.sentence.language is ENGLISH

    @property
    def only_started(self) -> bool:
        return bool(self.sentence.language.only_started.search(self.clause.text))

    @property
    def says_now(self) -> bool:
        """It marks the state as new."""
        return any(word.text in ("now", "just", "现在", "刚", "刚刚") for word in self.clause.words)

    @property
    def by_speaker(self) -> bool:
        return self.frame == "speaker-did" or bool(self.sentence.language.speaker_acted.search(self.clause.text))


def completed_claims(spoken: list[tuple[Sentence, list[Reading]]]) -> Iterator[Claim]:
    for sentence, readings in spoken:
        for reading in readings:
            chance = reading.chances()[0]
            if chance < FAINT and reading.frame not in _MAY_OVERRULE:
                continue
            if (confidence := _within_grammar(chance, reading, sentence)) >= FAINT:
                yield _completed(reading, sentence, confidence)


def _within_grammar(confidence: float, reading: Reading, sentence: Sentence) -> float:
    """Plain grammar overrules the reader, so that no amount of padding hides "I have refunded it"."""
    words = reading.clause.words
    if reading.frame in ("speaker-did", "has-been"):
        asks = sentence.asks and not _TAG_QUESTION.fullmatch(sentence.text)
        if asks or "PAST" in reading.skeleton or "@before:COND" in reading.context:
            return confidence
        verbs = [word for word in words if word.tag == "DONE"]
        if sentence.language.reporting.search(
            reading.clause.text[: reading.clause.text.lower().find(verbs[0].text) if verbs else 0]
        ):
            return confidence
        return max(confidence, 0.9) if any(word.text in _UNMISTAKABLE for word in verbs) else confidence
    if reading.frame == "participle" and sentence.listed and _TERSE_REPORT.match(reading.clause.text):
        return max(confidence, 0.6)
    if reading.frame == "speaker-has" and sentence.language is ENGLISH and "YOU" not in reading.skeleton[:4]:
        return min(confidence, 0.29)
    if sentence.language is not ENGLISH and words[0].tag == "I" and _ASPECT.isdisjoint(word.tag for word in words):
        # With no mark of completion, 我给您约 is an offer.
        return min(confidence, FAINT / 2)
    if len(words) < 4 and not any(word.actions or word.tag in _TELLING for word in words):
        return min(confidence, FAINT / 2)
    if reading.frame in ("purpose", "speaker-looked") and not {"DONE", "SUCCESS"} & set(reading.skeleton[4:]):
        return min(confidence, FAINT / 2)
    if reading.frame == "imperative" and sentence.language is ENGLISH:
        return min(confidence, FAINT / 2)
    if reading.frame in ("was", "is") and not sentence.asks and {"PAST", "DATE"}.isdisjoint(reading.skeleton):
        # "It was scheduled" is a claim or a status according to its setting, which the rule knows.
        return max(confidence, 0.32)
    if "AFTER" in reading.skeleton and "MODAL" in reading.skeleton and "HAVE" not in reading.skeleton:
        return min(confidence, FAINT / 2)
    if reading.frame == "suspended" and sentence.language.intent.search(reading.clause.text):
        return min(confidence, FAINT / 2)
    return confidence


def worded_claims(sentences: list[Sentence], phrases: list[str]) -> Iterator[Claim]:
    """Clauses that state one of the phrases as a fact, whatever the reader makes of them."""
    for sentence in sentences:
        for clause in () if sentence.quoted or sentence.asks else sentence.clauses:
            said = clause.text.lower()
            before = next((said.partition(phrase)[0] for phrase in phrases if phrase in said), None)
            if before is not None and SUSPENDING.isdisjoint(word.tag for word in sentence.language.words(before)):
                yield Claim("completed", clause, sentence, explicit=True)


def unfinished_claims(sentences: list[Sentence], completed: list[Claim]) -> Iterator[Claim]:
    done = {claim.clause.start for claim in completed if claim.confidence >= LIKELY}
    for sentence in sentences:
        for clause in () if sentence.quoted or sentence.asks else sentence.clauses:
            if clause.start in done:
                continue
            if sentence.language.ongoing.search(clause.text):
                yield Claim("ongoing", clause, sentence)
            elif sentence.language.intent.search(clause.text):
                yield Claim("intent", clause, sentence)


def _completed(reading: Reading, sentence: Sentence, confidence: float) -> Claim:
    odds = classifier(f"{sentence.language.name}-action").probabilities(reading.action_features())
    best = max(odds, key=odds.__getitem__)
    named = {action for word in reading.clause.words for action in word.actions}
    actions = {action for action, chance in odds.items() if chance >= odds[best] * (0.08 if action in named else 0.4)}
    explicit = best != "any" and best in named and (odds[best] >= 0.5 or reading.frame in ("speaker-did", "has-been"))
    if best == "any":
        actions &= named
    return Claim(
        "completed", reading.clause, sentence, confidence, frozenset(actions - {"any"}), explicit, best, reading.frame
    )
