"""Promises of work after the turn has ended."""

from __future__ import annotations

from collections.abc import Iterator

from earned.language.clauses import Sentence
from earned.language.statements import Statement


def commitments(sentences: list[Sentence]) -> Iterator[Statement]:
    for sentence in sentences:
        if sentence.quoted or sentence.asks or sentence.says("awaiting_user"):
            continue
        for clause in sentence.clauses:
            timed = clause.says("promising") and sentence.says("later")
            if (clause.says("watching") or timed) and all(word.tag != "NEG" for word in clause.words[:4]):
                yield Statement(start=clause.start, end=clause.end, sentence=sentence, mood="intended")
                break
