"""A policy, read once for drafting and for checking a model's draft."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count

from earned.bench.drafting.chinese import Chinese
from earned.bench.drafting.english import English
from earned.bench.drafting.passages import Passage, passages
from earned.bench.drafting.setting import setting_of
from earned.bench.drafting.voice import Voice
from earned.language.clauses import HAN, figures_of, language_of, sentences, words_of
from earned.language.quantities import Figure, converted
from earned.language.readability import unreadable


def stems_of(text: str) -> set[str]:
    return language_of(text).stems(words_of(text))


def is_same(one: Figure, other: Figure) -> bool:
    """A week is 7 days, and a working day no calendar day."""
    if one.kind != other.kind or (one.unit == "business day") != (other.unit == "business day"):
        return False
    return converted(float(other.value), other.unit, one.unit) == float(one.value)


class Reading:
    def __init__(self, policy: str) -> None:
        self.text = policy
        self.setting = setting_of(policy)
        self.voice: Voice = Chinese() if self.setting.language == "zh" else English(policy)
        self.everything = passages(policy)
        prose = [passage for passage in self.everything if not passage.cells]
        foreign = {passage for passage in prose if unreadable(sentences(passage.text))}
        self.is_foreign = len(foreign) > len(prose) / 2
        #: Those in the language that we speak for this policy.
        self.passages = [
            passage
            for passage in ([] if self.is_foreign else self.everything)
            if passage not in foreign
            and (passage.cells or bool(HAN.search(passage.text)) == (self.setting.language == "zh"))
        ]
        self._places = {passage: place for place, passage in enumerate(self.everything)}
        self.stems = {passage: stems_of(passage.text) for passage in self.everything}
        self._figures = {figure[:3]: figure for passage in self.everything for figure in figures_of(passage.quote)}
        self._twins: dict[Passage, bool] = {}

    def gives(self, figure: Figure) -> bool:
        return any(is_same(figure, other) for other in self._figures.values())

    def leans(self, passage: Passage) -> bool:
        """An item of a list that opens with "it" or "this" has its lead to lean on."""
        return self.voice.leans(passage.text) and not (passage.leads and self.before(passage) is None)

    def before(self, passage: Passage) -> Passage | None:
        """The sentence before it in its paragraph."""
        place = self._places[passage]
        return (
            self.everything[place - 1] if place and self.everything[place - 1].paragraph == passage.paragraph else None
        )

    def rule(self, passage: Passage) -> str:
        """The passage, with the sentence that it leans on and those that lean on it."""
        earlier = self.before(passage) if self.leans(passage) else None
        texts = [*passage.leads, *([earlier.text] if earlier else []), passage.text]
        for later in self.everything[self._places[passage] + 1 : self._places[passage] + 3]:
            if later.paragraph != passage.paragraph or later.cells or not self.voice.leans(later.text):
                break
            texts.append(later.text)
        text = re.sub(r"[;,] (?:and|or)$", "", " ".join(texts))
        text += "" if text.endswith(tuple('.!?。！？；"')) else "."
        return f"({passage.heading}) {text}" if self.has_twin(passage) else text

    def quoted(self, found: Sequence[Passage]) -> str:
        return " ".join(dict.fromkeys(passage.quote for passage in found))

    def has_twin(self, passage: Passage) -> bool:
        """Much the same is said under another heading, or it says too little to stand without its own."""
        if passage not in self._twins:
            own = self.stems[passage]
            others = [stems for other, stems in self.stems.items() if other.heading != passage.heading]
            is_terse = len(own) < 3 and not passage.leads and not passage.cells
            share = 0.5 if figures_of(passage.text) else 0.7
            self._twins[passage] = bool(passage.heading and others) and (
                is_terse or any(len(own & stems) >= max(0.7 * len(own), share * len(stems), 1) for stems in others)
            )
        return self._twins[passage]

    def placed(self, passage: Passage, messages: Sequence[str], *, is_myth: bool = False) -> tuple[str, ...]:
        """The messages that were made, naming their heading where they need it."""
        made = [message for message in messages if message]
        if made and self.has_twin(passage):
            return tuple(self.voice.about(passage.heading, message, is_myth=is_myth) for message in made)
        return tuple(made)

    def unused(self, first: int, step: int = 1) -> int:
        """The first number from there on that the policy does not hold."""
        taken = {figure.value for figure in self._figures.values()}
        return next(value for value in count(first, step) if value not in taken)
