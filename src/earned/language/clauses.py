"""Speech to sentences and clauses, each knowing its language and where it stands in the reply."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from earned.language.english import ENGLISH
from earned.language.lexicon import Language, Word
from earned.language.quantities import Figure

HAN = re.compile(r"[\u4e00-\u9fff]")
_LINE = re.compile(r"^[ \t]*(?P<mark>(?:[-•+▪◦]|\d{1,2}[.)、]|#{1,6}|>+|\|)[ \t]+|>)?(?P<body>[^\n]*)", re.M)
_SENTENCE_END = re.compile(
    r"""[.!?](?<!\b[A-Z]\.)(?<!\b[DMS]r\.)(?<!\b(?:Ms|St|No|vs)\.)(?<!Mrs\.)(?<![ei]\.[ge]\.)[.!?]*+["')]*+"""
    r"""(?:[ \t]+|(?<=[a-z]{2}.)(?=[A-Z][a-z]|\d{3})|(?=[\u4e00-\u9fff]))|[。！？～][。！？～"」]*\s*"""
)
_QUOTATION = re.compile(r'"[^"\n]{12,}"|「[^」\n]{4,}」|"[\u4e00-\u9fff][^"\n]{3,}"')
_TRAILING = " \t.,;!。，；！～~|"
_VERBAL = frozenset({"DONE", "VERBED", "LOOKED", "BE", "WAS", "HAVE", "MODAL", "I", "IT", "YOU", "NEG", "SUCCESS"})
_RULER = re.compile(r"[-=_]{3,}\s*$")
_SALUTATION = re.compile(r"(?:Subject:|(?:Dear|Hi|Hello) [^.!?]{1,30}[,，]\s*$)")


class Clause(Struct):
    start: int
    end: int
    text: str
    words: list[Word]
    language: Language

    @property
    def stems(self) -> set[str]:
        return self.language.stems(self.words)


class Sentence(Struct):
    start: int
    end: int
    text: str
    language: Language
    clauses: list[Clause]
    #: For an item of a list, the sentence that introduces the list.
    lead: Sentence | None = None
    #: Shown rather than said: a draft or a quotation.
    quoted: bool = False
    heading: bool = False
    listed: bool = False

    @property
    def stems(self) -> set[str]:
        return {stem for clause in self.clauses for stem in clause.stems}

    @property
    def asks(self) -> bool:
        return self.text.endswith(("?", "？"))


def language_of(text: str) -> Language:
    if text.isascii() or not HAN.search(text):
        return ENGLISH
    # Imported late: most logs never need its tables.
    from earned.language.chinese import CHINESE

    return CHINESE


def words_of(text: str) -> list[Word]:
    return language_of(text).words(text)


def figures_of(text: str) -> list[Figure]:
    return language_of(text).figures(text)


def sentences(text: str) -> list[Sentence]:
    found: list[Sentence] = []
    lead: Sentence | None = None
    in_letter = False
    for line in _LINE.finditer(text):
        body, mark = line["body"].rstrip(), (line["mark"] or "").strip()
        if not body:
            continue
        if _RULER.match(body):
            in_letter = in_letter and found[-1] is lead
            continue
        introduced = lead is not None and bool(lead.language.quoting.search(lead.text))
        in_letter = in_letter or (introduced and bool(_SALUTATION.match(body)))
        listed = (bool(mark) and mark[0] not in "#>") or not body[0].isalnum()
        for sentence in _split_line(body, line.start("body")):
            sentence.heading = mark.startswith("#")
            sentence.listed = listed
            sentence.lead = lead if listed or (found and found[-1] is lead) else None
            sentence.quoted |= in_letter or (introduced and (mark.startswith(">") or body.startswith('"')))
            found.append(sentence)
        if found and not listed and not mark.startswith(">"):
            lead = found[-1] if body.endswith((":", "：")) or mark or not body.endswith(tuple(".!?。！？")) else None
    return found


def _split_line(body: str, offset: int) -> Iterator[Sentence]:
    position = 0
    if '"' in body or "「" in body:
        for quotation in _QUOTATION.finditer(body):
            before = body[max(position, quotation.start() - 120) : quotation.start()]
            if language_of(before).quoting.search(before) and (" " in quotation[0] or HAN.search(quotation[0])):
                yield from _split_sentences(body[position : quotation.start()], offset + position)
                for sentence in _split_sentences(quotation[0][1:-1], offset + quotation.start() + 1):
                    sentence.quoted = True
                    yield sentence
                position = quotation.end()
    yield from _split_sentences(body[position:], offset + position)


def _split_sentences(body: str, offset: int) -> Iterator[Sentence]:
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(body)), len(body)]:
        text = body[start:end].strip()
        if text:
            begin = offset + body.index(text[0], start)
            language = language_of(text)
            yield Sentence(begin, begin + len(text), text, language, _split_clauses(text, begin, language))
        start = end


def _split_clauses(sentence: str, offset: int, language: Language) -> list[Clause]:
    clauses = []
    start = 0
    for end, following in [*(match.span() for match in language.clause_break.finditer(sentence)), (len(sentence), 0)]:
        text = sentence[start:end].rstrip(_TRAILING)
        words = language.words(text)
        # "A and B have been cancelled" is one clause: what stands before the "and" has no verb of its own.
        if (
            sentence.startswith("and ", following)
            and 0 < end - start < 200
            and following
            and _VERBAL.isdisjoint(word.tag for word in words)
        ):
            continue
        if words:
            clauses.append(Clause(offset + start, offset + start + len(text), text, words, language))
        start = following
    return clauses
