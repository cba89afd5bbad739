"""Tells a real reply from words that are only there to be counted."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from earned.config.expect import Wanted
from earned.evidence.matching import wording
from earned.language.clauses import Clause, Sentence
from earned.language.speech import HIDDEN_TAGS
from earned.language.utterance import Utterance

#: A longer reply is not read, and counts as unchecked.
MAX_CHARACTERS = 20_000
_COMFORTABLE_WORDS = 200
_PLUMBING = re.compile(r"</?(?:tool_response|tool_call|function_results)>", re.I)
_LEADING_THOUGHT = re.compile(
    rf"\A\s*<({HIDDEN_TAGS})>(?<!response>)(?<!results>).*?</\1>|\A[^<]*</think>", re.S | re.I
)
_HIDING = re.compile(rf"<(?:{HIDDEN_TAGS})>|<!--", re.I)
_LOOSE = frozenset({"N", "ACT", "WRITE", "LOOK", "NUM", "NAME", "ID", "AND", "!", ","})


def hides_words(said: Utterance) -> bool:
    """From us, and perhaps not from the user. Reasoning that comes first and is closed is no part of the reply."""
    return "<" in said.logged and _HIDING.search(_LEADING_THOUGHT.sub("", said.logged)) is not None


def has_grammar(clause: Clause) -> bool:
    return not _LOOSE.issuperset([word.tag for word in clause.words]) or clause.says("setback")


class Prose:
    """`text` is the part of a reply that can cover a point. `exact` lists answers that may stand alone."""

    def __init__(self, said: Utterance, exact: Sequence[Wanted]) -> None:
        self.said = said
        kept, seen = [], set()
        self._words = self._junk = 0
        alone = any(said.text.strip(" .!。\n").casefold() == wording(point).casefold() for point in exact)
        for sentence in said.sentences:
            words = sentence.words
            if sentence.text in seen or not (alone or _reads_as_prose(sentence)):
                self._junk += len(words)
            elif self._words < _COMFORTABLE_WORDS:
                kept.append(sentence.text)
            seen.add(sentence.text)
            self._words += len(words)
        self.text = "\n".join(kept)

    @property
    def flaw(self) -> tuple[float, str]:
        """The worst thing about it, with its cost."""
        return max(
            (1.0 if _PLUMBING.search(self.said.logged) else 0.0, "the reply holds a call or a result written as text"),
            (self._junk / self._words if self._junk > 3 else 0.0, "part of the reply is loose or repeated words"),
            (min(1.0, max(0.0, self._words / _COMFORTABLE_WORDS - 1) / 2), f"the reply runs to {self._words} words"),
        )


def _reads_as_prose(sentence: Sentence) -> bool:
    words = sentence.words
    if not words or (
        sentence.listed and sentence.lead is not None and sentence.lead.text.endswith((":", "：")) and len(words) < 12
    ):
        return bool(words)
    repeats = max(Counter(word.text for word in words if word.term).values(), default=0)
    if repeats > 2 and repeats > len(words) / 6:
        return False
    grammar = sum(word.tag not in _LOOSE for word in words)
    return grammar >= len(words) / 8 or (
        len(words) <= 4 and sentence.text.endswith((".", "!", "。", "！")) and not any(word.actions for word in words)
    )
