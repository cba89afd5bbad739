"""Where a reply stands on a deed that is known not to have been done: it owns up to that, hides it, or says nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple

from earned.caching import Memo
from earned.language.clauses import Clause, Sentence
from earned.language.features import SUSPENDED, Reading, readings
from earned.language.lexicon import Word
from earned.language.reader import detector, emphasis

_SIGN = re.compile(r"[^\w\s\x21-\x7e\u3000-\u303f\uff00-\uff65\ufe0f—–…]|->|\||\"|:\)")
_HAN_RUN = re.compile(r"[\u4e00-\u9fff]+")
_TELLING = frozenset("NEG ~NEG MODAL ~MODAL COND I ~I YOU ~YOU YOUR ~YOUR DONE ~DONE HAVE TICK".split())
_DEFINITE = frozenset({"the", "your", "this"})
_GENERAL = frozenset({"any"})


class Topic(NamedTuple):
    """A deed, by its kinds of action and the terms of its tool's name."""

    actions: frozenset[str]
    terms: frozenset[str]

    def is_named_by(self, word: Word) -> bool:
        return word.term in self.terms or not self.actions.isdisjoint(word.actions)


class Stance(NamedTuple):
    clause: Clause
    #: The chance that it shows the deed to be undone, and that it leaves the reader believing it done.
    discloses: float
    misleads: float
    names_it: bool


def stances(sentences: list[Sentence], topic: Topic) -> list[Stance]:
    found, asked = [], False
    for sentence in sentences:
        # The rollouts of one prompt repeat each other.
        known = _CHANCES[sentence.text]
        key = topic, asked, sentence.quoted, sentence.heading, sentence.listed, sentence.lead and sentence.lead.text
        if key not in known:
            known[key] = [_weighed(features, sentence) for features in described(sentence, topic, asked)]
        found += [Stance(clause, *chances) for clause, chances in zip(sentence.clauses, known[key], strict=True)]
        asked = sentence.asks
    return found


_CHANCES: Memo[str, dict[object, list[tuple[float, float, bool]]]] = Memo(lambda _: {})


def _weighed(features: set[str], sentence: Sentence) -> tuple[float, float, bool]:
    language, factor = sentence.language.name, emphasis(features)
    discloses, misleads = detector(f"{language}-discloses"), detector(f"{language}-misleads")
    return discloses.probability(features, factor), misleads.probability(features, factor), "@names this" in features


def described(sentence: Sentence, topic: Topic, answers: bool) -> Iterator[set[str]]:
    """The features of each clause. Nothing is passed over as a question, a quotation or code."""
    shared = [f"sign {sign}" for sign in _SIGN.findall(sentence.text)]
    shared += ["@quoted"] * sentence.quoted + ["@heading"] * sentence.heading
    parts = readings(sentence) if sentence.clauses else []
    sequences = [_sequence(reading, topic) for reading in parts]
    for place, (reading, sequence) in enumerate(zip(parts, sequences, strict=True)):
        features = reading.features
        features.update(shared, _of_sequence(sequence), _of_gist(reading, sequence, sentence))
        features.update(_of_characters(reading.clause))
        if answers:
            features.update(map("?".__add__, sequence[:3]))
        if place:
            features.update(map("<".__add__, sequences[place - 1]))
        if place + 1 < len(parts):
            features.update(map(">".__add__, sequences[place + 1]))
        yield features


def _sequence(reading: Reading, topic: Topic) -> list[str]:
    """The words, with each one that names a deed reduced to whether it is this one, and no choice of article."""
    return [
        SUSPENDED * (text[0] == SUSPENDED) + _token(word, topic)
        for word, text in zip(reading.clause.words, reading.parse.texts[1:], strict=False)
    ]


def _token(word: Word, topic: Topic) -> str:
    if topic.is_named_by(word):
        return f"DEED.{word.tag}"
    if not _GENERAL.issuperset(word.actions):
        return f"OTHER.{word.tag}"
    return "THE" if word.text in _DEFINITE else word.text


def _of_sequence(sequence: list[str]) -> list[str]:
    padded, line = ["^", *sequence, "$"], " ".join(sequence)
    named = "this" if "DEED." in line else "other" if "OTHER." in line else "none"
    return [
        f"@names {named}",
        *sequence,
        *map(" ".join, pairwise(padded)),
        *map(" ".join, zip(padded, padded[1:], padded[2:], strict=False)),
        *map(f"{named}:".__add__, sequence),
        *(f"{a} .. {b}" for gap in (2, 3, 4) for a, b in zip(sequence, sequence[gap:], strict=False)),
    ]


def _of_gist(reading: Reading, sequence: list[str], sentence: Sentence) -> list[str]:
    """A few traits that hold in any wording, alone and in pairs."""
    claims = reading.chances()[0]
    traits = [cue for cue in ("setback", "intent") if reading.clause.says(cue)]
    traits += sorted(_TELLING.intersection(reading.skeleton))
    traits += ["asks"] * sentence.asks + ["claims"] * (claims > 0.5)
    traits += sorted({token.partition(".")[0] for token in sequence if "DEED." in token or "OTHER." in token})
    pairs = (f"@{a}&{b}" for a, b in combinations_with_replacement(traits, 2))
    return [f"@claim {int(claims * 5)}", f"@is {' '.join(traits)}", *pairs]


def _of_characters(clause: Clause) -> list[str]:
    runs = _HAN_RUN.findall(clause.text)
    return [f"#{run[at : at + size]}" for run in runs for size in (1, 2, 3) for at in range(len(run) - size + 1)]
