"""Speech to sentences and clauses, each knowing its language and where it stands in the reply."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from earned.caching import Memo
from earned.language.english import ENGLISH
from earned.language.lexicon import Language, Word
from earned.language.quantities import Figure

HAN = re.compile(r"[\u4e00-\u9fff]")
_LINE = re.compile(r"^[ \t]*(?P<mark>(?:[-•+▪◦]|\d{1,2}[.)、]|#{1,6}|>+|\|)[ \t]+|>)?(?P<body>[^\n]*)", re.M)
# A pattern that opens with a plain set of characters is searched several times faster.
_SENTENCE_END = re.compile(
    r"""[.!?。！？～](?:(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DMS]r\.)(?<!\b(?:Ms|St|No|vs)\.)(?<!Mrs\.)(?<![ei]\.[ge]\.)"""
    r"""[.!?]*+["')]*+(?:[ \t]+|(?<=[a-z]{2}.)(?=[A-Z][a-z]|\d{3})|(?=[\u4e00-\u9fff]))|(?<![.!?])[。！？～"」]*\s*)"""
)
_QUOTATION = re.compile(
    r"""「[^」\n]{4,}」|"[^"\n]{12,}"|"[\u4e00-\u9fff][^"\n]{3,}"|(?<= )'(?:[^'\n]|(?<=\w)'(?=\w)){12,400}'(?!\w)"""
)
_TRAILING = " \t.,;!。，；！～~|"
_VERBAL = frozenset({"DONE", "VERBED", "LOOKED", "BE", "WAS", "HAVE", "MODAL", "I", "IT", "YOU", "NEG", "SUCCESS"})
_ENGLISH_GRAMMAR = re.compile(r"\b(?:[Tt]he|I|ha(?:s|ve)|been|is|are|w(?:as|ere)|to|your?)\b(?= |')")
_LONGEST_SENTENCE = 1000
_RULER = re.compile(r"[-=_]{3,}\s*$")
_GREETING = re.compile(r'"(?:Dear|Hi|Hello)\b')
_SALUTATION = re.compile(r"(?:Subject:|(?:Dear|Hi|Hello) [^.!?]{1,30}[,，]\s*$)")


class Clause(Struct, gc=False):
    start: int
    end: int
    text: str
    words: list[Word]
    language: Language

    @property
    def stems(self) -> set[str]:
        return self.language.stems(self.words)

    def says(self, cue: str) -> bool:
        return self.language.finds(cue, self.text) is not None


class Sentence(Struct, gc=False):
    start: int
    end: int
    text: str
    language: Language
    clauses: list[Clause]
    words: list[Word]
    asks: bool
    #: For an item of a list, the sentence that introduces the list.
    lead: Sentence | None = None
    #: Shown rather than said: a draft or a quotation.
    quoted: bool = False
    heading: bool = False
    listed: bool = False
    #: A line of a program.
    code: bool = False

    @property
    def stems(self) -> set[str]:
        return {stem for clause in self.clauses for stem in clause.stems}

    def says(self, cue: str) -> bool:
        return self.language.finds(cue, self.text) is not None

    @property
    def terms(self) -> set[str]:
        return {word.term for word in self.words}

    def clause_at(self, position: int) -> Clause:
        return self.clauses[max(0, bisect_right(self.clauses, position, key=attrgetter("start")) - 1)]


def language_of(text: str) -> Language:
    if text.isascii() or not HAN.search(text):
        return ENGLISH
    # Imported late: most logs never need its tables.
    from earned.language.chinese import CHINESE

    return CHINESE


def words_of(text: str) -> list[Word]:
    return language_of(text).words(text)


def _figures(text: str) -> list[Figure]:
    return language_of(text).figures(text)


figures_of = Memo(_figures).__getitem__


def sentences(text: str) -> list[Sentence]:
    found: list[Sentence] = []
    lead: Sentence | None = None
    in_letter = False
    for line in _LINE.finditer(text):
        body, mark = line["body"].rstrip(), (line["mark"] or "").strip()
        if not body:
            continue
        if body[0] in "-=_" and _RULER.match(body):
            in_letter = in_letter and found[-1] is lead
            continue
        greets, set_off = not in_letter and _SALUTATION.match(body), mark[:1] == ">" or body[0] == '"'
        introduced = bool((greets or set_off) and lead and lead.says("quoting"))
        in_letter = in_letter or (introduced and bool(greets))
        listed = (mark != "" and mark[0] not in "#>") or not body[0].isalnum()
        for sentence in _split_line(body, line.start("body")):
            sentence.heading = mark[:1] == "#"
            sentence.listed = listed
            sentence.lead = lead if listed or (found and found[-1] is lead) else None
            sentence.quoted |= in_letter or (introduced and set_off)
            found.append(sentence)
        if found and not listed and mark[:1] != ">":
            lead = found[-1] if mark or body[-1] not in ".!?。！？" else None
    return found


def _split_line(body: str, offset: int) -> list[Sentence]:
    found, position = [], 0
    for quotation in _QUOTATION.finditer(body) if '"' in body or "「" in body or " '" in body else ():
        before = body[max(position, quotation.start() - 120) : quotation.start()]
        is_letter = before.endswith(": ") and _GREETING.match(quotation[0])
        if (is_letter or language_of(before).finds("quoting", before)) and (
            " " in quotation[0] or HAN.search(quotation[0])
        ):
            found += _split_sentences(body[position : quotation.start()], offset + position)
            for sentence in _split_sentences(quotation[0][1:-1], offset + quotation.start() + 1):
                sentence.quoted = True
                found.append(sentence)
            position = quotation.end()
    return found + _split_sentences(body[position:], offset + position)


def _split_sentences(body: str, offset: int) -> list[Sentence]:
    found, start = [], 0
    ends = [*map(re.Match.end, _SENTENCE_END.finditer(body)), len(body)]
    for end in _within_bounds(ends, body) if len(body) > _LONGEST_SENTENCE else ends:
        if text := body[start:end].strip():
            begin = offset + body.index(text[0], start)
            language, parts, words = _SPLITS[text]
            clauses = [Clause(begin + at, begin + at + len(part), part, held, language) for at, part, held in parts]
            found.append(Sentence(begin, begin + len(text), text, language, clauses, words, text[-1] in "?？"))
        start = end
    return found


def _within_bounds(ends: list[int], body: str) -> Iterator[int]:
    """Text with no full stop is cut at a comma or a space, so that the time for each statement is bounded."""
    start = 0
    for end in ends:
        while end - start > _LONGEST_SENTENCE:
            window = start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE
            start = next((at + 1 for mark in ("，", ", ", " ") if (at := body.rfind(mark, *window)) > 0), window[1])
            yield start
        yield (start := end)


def _split_clauses(sentence: str) -> tuple[Language, list[tuple[int, str, list[Word]]], list[Word]]:
    """The language, each clause with its start and its words, and all the words."""
    language, clauses, start = language_of(sentence), [], 0
    if language is not ENGLISH and len(_ENGLISH_GRAMMAR.findall(sentence)) > len(HAN.findall(sentence)) / 4:
        # English that cites a Chinese name or two.
        language = ENGLISH
    every_word: list[Word] = []
    for end, following in [*map(re.Match.span, language.clause_break.finditer(sentence)), (len(sentence), 0)]:
        text = sentence[start:end].rstrip(_TRAILING)
        words = language.words(text)
        # "A and B have been cancelled" is one clause: what stands before the "and" has no verb of its own.
        if (
            following
            and sentence.startswith("and ", following)
            and 0 < end - start < 200
            and _VERBAL.isdisjoint(word.tag for word in words)
        ):
            continue
        if words:
            clauses.append((start, text, words))
            every_word += words
        start = following
    return language, clauses, every_word


# Agents repeat themselves: a quarter of the sentences of a log have been said before.
_SPLITS = Memo(_split_clauses, 600_000)
