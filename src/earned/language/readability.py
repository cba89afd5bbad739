"""Tells text that we can read from text in another language."""

from __future__ import annotations

import re
from itertools import pairwise

from earned.language.clauses import HAN, Sentence
from earned.language.reader import word_list

_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00aa-\u024f\u1e00-\u1eff\u2100-\u214f\u3400-\u9fff]")
_LETTERS = re.compile(r"[a-z]+")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
_PLAIN_WORD = re.compile(r"(?<![\w@./:#'-])[^\W\d_]{2,}(?![\w@/-]|\.\w)")
# Common in other Latin-script languages, and rare in English.
_FOREIGN = frozenset(
    """
    el los las del que por para con una su sus ha sido está fue hemos ya le les des du est été votre vous nous avons
    une pour avec j'ai der das und ist wurde ihre ihr ich habe sie wir haben für nicht il è stato stata tuo suo di che
    ho foi seu sua não você já het een uw je heb zijn voor van anda telah sudah kami saya bir ve için został została
    jest twoje din har är blevet er ikke của bạn đã được tôi ang ng na ako aapka gaya hai kar diya
    """.split()
)


def unreadable(sentences: list[Sentence]) -> list[Sentence]:
    """The sentences that are in neither English nor Chinese."""
    alone = len(sentences) == 1
    return [sentence for sentence in sentences if not sentence.quoted and _foreign(sentence, alone)]


def slips_into_another_language(sentence: Sentence) -> bool:
    """As "Your refund wurde erstattet" does. So does the name of a dish, so this alone leaves nothing unchecked."""
    words = _PLAIN_WORD.findall(sentence.text)
    if _FOREIGN.isdisjoint(words):
        return False
    known = word_list("common-words")
    return any(first in _FOREIGN and second.islower() and second not in known for first, second in pairwise(words))


def _foreign(sentence: Sentence, alone: bool) -> bool:
    text = sentence.text
    if not text.isascii():
        if len(_KANA.findall(text)) >= 2:
            return True
        other = len(_OTHER_SCRIPT.findall(text))
        if other >= 4 and other >= 0.4 * sum(map(str.isalpha, text)):
            return True
        if HAN.search(text):
            return False
    if not alone and not _SURELY_ENGLISH.isdisjoint([word.tag for word in sentence.words]):
        return False
    if sentence.listed and text.isascii() and _FOREIGN.isdisjoint(_LETTERS.findall(text.lower())):
        return False
    spelled = _PLAIN_WORD.findall(text)
    # Names say nothing of the language, and an all-capitals text has none that we could tell.
    words = [word.lower() for index, word in enumerate(spelled) if not index or word.islower() or text.isupper()]
    known = word_list("common-words")
    marked = sum(word in _FOREIGN or not word.isascii() for word in words)
    english = sum(word not in _FOREIGN and word in known for word in words)
    if marked:
        return len(words) >= 2 and english < 0.4 * len(words)
    return len(words) >= (2 if alone else 4) and not sentence.listed and english <= 0.15 * len(words)


_SURELY_ENGLISH = frozenset({"YOUR", "HAVE", "been", "WH", "THAT"})
