"""What every human language must provide, in terms that are the same for all of them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from earned.language.quantities import Figure

_ANY_CASE = int(re.I)


class Word(Struct, frozen=True, gc=False):
    """A token and what the lexicon knows of it."""

    text: str
    #: Its part in the grammar. Upper-case tags are classes; a function word is its own tag.
    tag: str
    #: What it is about, the same across synonyms and languages. Empty for a function word.
    term: str = ""
    actions: tuple[str, ...] = ()


class Cues(dict[str, re.Pattern[str]]):
    """Named patterns, each compiled when first used. `english/cues.py` says what each name means.

    They are written for text in lower case, which is searched faster than with a flag. One that holds a capital is
    given the text as it is.
    """

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def __missing__(self, name: str) -> re.Pattern[str]:
        source = self.sources[name]
        pattern = self[name] = re.compile(source, re.I if re.search(r"(?<!\\)[A-Z]", source) else 0)
        return pattern


@dataclass(frozen=True, eq=False)
class Language:
    """One human language."""

    name: str
    words: Callable[[str], list[Word]]
    figures: Callable[[str], list[Figure]]
    #: What a clause is about, in a form that other wordings of it share.
    stems: Callable[[list[Word]], set[str]]
    #: Where a sentence falls into clauses.
    clause_break: re.Pattern[str]
    cues: Cues
    #: Gives a text the spelling that the cues use, letter for letter.
    fold: Callable[[str], str] = str

    def finds(self, cue: str, text: str) -> re.Match[str] | None:
        pattern = self.cues[cue]
        return pattern.search(self.fold(text) if pattern.flags & _ANY_CASE else self.lower(text))

    def lower(self, text: str) -> str:
        # The one letter whose lower case is longer would shift every offset after it.
        return text.lower() if text.isascii() else self.fold(text).replace("İ", "I").lower()


def table(text: str) -> dict[str, list[str]]:
    """Read rows of `key: word word ...`. An indented line continues its row."""
    rows = re.split(r"\n(?=\S)", text.strip())
    return {key: words.split() for key, _, words in (row.partition(":") for row in rows)}


def invert(rows: dict[str, list[str]]) -> dict[str, tuple[str, ...]]:
    """Map each word to the keys of the rows that hold it."""
    keys: dict[str, tuple[str, ...]] = {}
    for key, words in rows.items():
        for word in words:
            keys[word] = (*keys.get(word, ()), key)
    return keys
