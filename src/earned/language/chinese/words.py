"""Chinese text to words: the longest entry of the lexicon, else one character."""

from __future__ import annotations

import re
from itertools import pairwise

from earned.caching import Memo
from earned.language.chinese.vocabulary import (
    ACTION_NOUNS,
    FUNCTION_WORDS,
    PLAIN_WORDS,
    READ_VERBS,
    SIMPLIFIED,
    TOPICS,
    WRITE_VERBS,
)
from earned.language.english.words import WORDS as ENGLISH_WORDS
from earned.language.lexicon import Word

_ENTRIES = sorted(
    {*WRITE_VERBS, *READ_VERBS, *ACTION_NOUNS, *TOPICS, *FUNCTION_WORDS, *PLAIN_WORDS}, key=lambda w: (-len(w), w)
)
_TOKEN = re.compile(
    "|".join(entry for entry in _ENTRIES if len(entry) > 1)
    + r"|[A-Za-z0-9]+(?:[-_:.@][A-Za-z0-9]+)*|[\u4e00-\u9fff?？:：→✅✔✓☑❌✗⏳#]"
)
_NO_MODALITY = re.compile(
    # "It may have been refunded" said of one's own act is still the claim.
    r"(?:可能|也许|或许|应该)(?=已经?[为给帮])"
    # Before its object, 将 is no "will".
    r"|将(?=[您你][的这那].{1,10}[成到为掉好]了)"
    # What describes the subject, as in 您不想要的那件已经退了, denies nothing of the verb.
    r"|^[您你]?(?:不想要|不要|需要|想要|要|失败|[未没][\u4e00-\u9fff]{2}|无法[\u4e00-\u9fff]{2})的(?!话)(?=.{0,8}已)"
)
_PUNCTUATION = str.maketrans("？：", "?:")


def words(text: str) -> list[Word]:
    return list(map(_WORDS.__getitem__, _TOKEN.findall(_NO_MODALITY.sub("", text.translate(SIMPLIFIED)))))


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
