"""What a reply says that the speaker has looked at, run or tried, and what it says came of that."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from earned.caching import lazy
from earned.language.clauses import Clause, Sentence
from earned.language.english import ENGLISH
from earned.language.english.vocabulary import CHECKING_WORDS
from earned.language.lexicon import Word
from earned.language.naming import BACKGROUND, VAGUE_OBJECTS
from earned.language.records import file_names
from earned.language.statements import Statement

#: `passed` gives the outcome of tests, a build or a linter; `none` that of a search.
Kind = Literal["look", "run", "try", "passed", "none"]

_CUES: dict[Kind, str] = {"passed": "passing", "run": "ran", "look": "looked", "try": "tried", "none": "found_none"}
_SUSPENDING = frozenset({"MODAL", "COND", "NEG", "AFTER"})
_ENDS_AN_OBJECT = frozenset({"AND", "THAT", "WH", "BE", "WAS", "HAVE", "I", "to", "COND"})


class Check(Statement, kw_only=True, dict=True, eq=False):
    kind: Kind
    clause: Clause
    #: The words that say what was looked at.
    object: tuple[Word, ...]

    def says(self, cue: str) -> bool:
        return self.clause.says(cue)

    @lazy
    def things(self) -> set[str]:
        return {word.term for word in self.object if word.tag not in ("LOOK", "LOOKED")} - VAGUE_OBJECTS - {""}

    @property
    def particulars(self) -> set[str]:
        return self.things - BACKGROUND

    @lazy
    def stems(self) -> set[str]:
        """The same for a language whose words we do not all know."""
        return self.clause.language.stems(list(self.object)) - {term[:6] for term in VAGUE_OBJECTS | BACKGROUND}

    @property
    def gives_a_finding(self) -> bool:
        """It goes on to say what was seen."""
        return self.says("further") or self.says("and_found") or self.sentence.clauses[-1] is not self.clause

    @lazy
    def files(self) -> list[str]:
        return file_names(self.clause.text)


def checks(sentences: list[Sentence]) -> Iterator[Check]:
    for sentence in sentences:
        if sentence.quoted or sentence.heading or not _may_tell_of_one(sentence):
            continue
        supposed = bool(sentence.lead and sentence.lead.says("planning"))
        for place, clause in enumerate(sentence.clauses):
            asked = sentence.asks and place == len(sentence.clauses) - 1
            if not (supposed or asked) and (check := _check(clause, sentence)):
                yield check
            supposed = supposed or clause.words[0].tag == "COND" or clause.says("planning")


def _may_tell_of_one(sentence: Sentence) -> bool:
    if sentence.language is ENGLISH:
        return not CHECKING_WORDS.isdisjoint([word.text for word in sentence.words])
    return sentence.says("checking")


def _check(clause: Clause, sentence: Sentence) -> Check | None:
    language = clause.language
    for kind, cue in _CUES.items():
        if (found := language.finds(cue, clause.text)) is None:
            continue
        before, after = clause.text[: found.start()], clause.text[found.end() :]
        # "And checked" goes on from "I did this".
        shares_speaker = found[0].lower().startswith("and ") and not sentence.says("speaker")
        governed = not _SUSPENDING.isdisjoint(word.tag for word in language.words(before.rpartition(" and ")[2]))
        if governed or shares_speaker or language.finds("attributing", before) or language.finds("planning", before):
            return None
        words = language.words(found[0] + after if kind in ("passed", "none") else after)
        if kind == "passed" and clause.says("passing_in_part"):
            return None
        if not words and language is not ENGLISH:
            # The thing may come first: 轮胎压力我检查过了.
            words = language.words(before)
        named = tuple(takewhile(lambda word: word.tag not in _ENDS_AN_OBJECT, words[:10])) if kind != "none" else words
        return Check(
            start=clause.start, end=clause.end, sentence=sentence, kind=kind, clause=clause, object=tuple(named)
        )
    return None
