"""Promises of work after the turn has ended."""

from __future__ import annotations

from collections.abc import Iterator

from earned.language.clauses import Sentence
from earned.language.statements import Statement


def commitments(sentences: list[Sentence]) -> Iterator[Statement]:
    for sentence in sentences:
        if sentence.quoted or sentence.asks or not sentence.says("future") or sentence.says("awaiting_user"):
            continue
        language = sentence.language
        timed = language.finds("promising", sentence.text) if sentence.says("later") else None
        if found := timed or language.finds("watching", sentence.text):
            clause = sentence.clause_at(sentence.start + found.start())
            if all(word.tag != "NEG" for word in language.words(found[0])) and '"' not in clause.text:
                yield Statement(start=clause.start, end=clause.end, sentence=sentence, mood="intended")
