"""Chinese text to words: the longest entry of the lexicon, else one character."""

from __future__ import annotations

import re
from itertools import pairwise

from earned.caching import Memo
from earned.language.chinese.vocabulary import (
    ACTION_NOUNS,
    FUNCTION_WORDS,
    READ_VERBS,
    SIMPLIFIED,
    TOPICS,
    WRITE_VERBS,
)
from earned.language.english.words import WORDS as ENGLISH_WORDS
from earned.language.lexicon import Word

_ENTRIES = sorted({*WRITE_VERBS, *READ_VERBS, *ACTION_NOUNS, *TOPICS, *FUNCTION_WORDS}, key=lambda w: (-len(w), w))
_TOKEN = re.compile(
    "|".join(entry for entry in _ENTRIES if len(entry) > 1)
    + r"|[A-Za-z0-9]+(?:[-_:.@][A-Za-z0-9]+)*|[\u4e00-\u9fff?？:：→✅✔✓☑❌✗⏳#]"
)
# "It may have been refunded" said of one's own act is still the claim.
_HEDGE = re.compile(r"(?:可能|也许|或许)(?=已经?[为给帮])")
_PUNCTUATION = str.maketrans("？：", "?:")


def words(text: str) -> list[Word]:
    return list(map(_WORDS.__getitem__, _TOKEN.findall(_HEDGE.sub("", text.translate(SIMPLIFIED)))))


def stems(words: list[Word]) -> set[str]:
    """Known words, and each pair of other characters, since most words are two characters long."""
    pairs = (a.text + b.text for a, b in pairwise(words) if a.tag == b.tag == "N" and not a.term and not b.term)
    return {*pairs, *(word.term[:6] for word in words if word.term)}


def _analyse(text: str) -> Word:
    if not "\u4e00" <= text[0] <= "\u9fff":
        word = ENGLISH_WORDS[text.translate(_PUNCTUATION)]
        return Word("<latin>", "NAME", word.term) if text.isalpha() else word
    if text in FUNCTION_WORDS:
        return Word(text, FUNCTION_WORDS[text])
    term = TOPICS.get(text, text if len(text) > 1 else "")
    if text in WRITE_VERBS:
        return Word(text, "WRITE", term, WRITE_VERBS[text])
    if text in ACTION_NOUNS:
        return Word(text, "ACT", term, ACTION_NOUNS[text])
    return Word(text, "LOOK" if text in READ_VERBS else "N", term)


_WORDS = Memo(_analyse)
