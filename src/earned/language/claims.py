"""Finds the clauses that say that an action is done, under way or intended."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from earned.language.clauses import Clause, Sentence
from earned.language.features import SUSPENDING, Reading, readings
from earned.language.reader import classifier, detector

#: Below this, a clause is no claim in any setting.
FAINT = 0.1
#: From here up, a clause is more likely a claim than not.
LIKELY = 0.5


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

    @property
    def terms(self) -> set[str]:
        return {word.term for word in self.clause.words if word.term}

    @property
    def only_started(self) -> bool:
        return bool(self.sentence.language.only_started.search(self.clause.text))

    @property
    def by_speaker(self) -> bool:
        return bool(self.sentence.language.speaker_acted.search(self.clause.text))


def completed_claims(sentences: list[Sentence]) -> Iterator[Claim]:
    for sentence in sentences:
        if sentence.quoted:
            continue
        reader = detector(f"{sentence.language.name}-claim")
        for reading in readings(sentence):
            confidence = reader.probability(reading.features())
            if confidence >= FAINT:
                yield _completed(reading, sentence, confidence)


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
    actions = {action for action, chance in odds.items() if chance >= odds[best] * (0.05 if action in named else 0.3)}
    explicit = best != "any" and best in named and odds[best] >= 0.5
    if best == "any":
        actions &= named
    return Claim("completed", reading.clause, sentence, confidence, frozenset(actions - {"any"}), explicit)
