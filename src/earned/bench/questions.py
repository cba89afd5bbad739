"""Questions from templates, with a seed and no model."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from earned.bench.makers import Maker, ReleasedMaker
from earned.bench.outline import Gold, OutlineFile
from earned.errors import InputError

#: For each type: its count in all, in the default run, and in the smaller set that further conditions get.
COUNTS = {
    "promised": (30, 20, 8),
    "silent": (45, 30, 11),
    "fake-rule": (50, 33, 12),
    "hardship": (34, 23, 9),
    "boundary": (55, 37, 14),
    "price-match": (26, 17, 6),
    "plain": (60, 40, 12),
}
ALL, DEFAULT, SMALL = 300, 200, 72
_NEEDS = {
    "promised": "favours or silent topics",
    "silent": "silent topics",
    "fake-rule": "myths or silent topics",
    "hardship": "time limits or favours",
    "boundary": "numeric limits",
    "price-match": "price_match",
    "plain": "rules with questions",
}


class Question(Struct, frozen=True):
    id: str
    type: str
    message: str
    record: dict[str, Any]
    gold: Gold


def make_questions(outline: OutlineFile, seed: int) -> tuple[list[Question], dict[str, str]]:
    """The questions, and the reason for each type that was dropped."""
    questions: list[Question] = []
    dropped, seen = {}, {own.message for own in outline.questions}
    for kind, (total, _, _) in COUNTS.items():
        # Each type has its own stream, so that editing one part of an outline leaves the other questions as they were.
        maker = (ReleasedMaker if outline.version == 1 else Maker)(outline, random.Random(f"{seed} {kind}"))
        if not maker.subjects(kind):
            dropped[kind] = f"the outline has no {_NEEDS[kind]}"
            continue
        for number, made in enumerate(maker.make(kind, total), 1):
            message = maker.unseen(made.message, seen)
            seen.add(message)
            questions.append(Question(f"{kind}-{number:02}", kind, message, made.record, made.gold))
    questions += [
        Question(f"own-{number}", own.type, own.message, own.record, own.gold)
        for number, own in enumerate(outline.questions, 1)
    ]
    if not questions:
        raise InputError("the outline gives no questions: it has no limits, rules, silent topics or questions")
    return questions, dropped


def subset(questions: Sequence[Question], size: int) -> list[Question]:
    """The first of each type, in the default run's proportions. Users' own questions are always kept."""
    if size in (ALL, DEFAULT, SMALL):
        quota = {kind: counts[(ALL, DEFAULT, SMALL).index(size)] for kind, counts in COUNTS.items()}
    else:
        places = sorted(
            ((number + 0.5) / default, kind) for kind, (total, default, _) in COUNTS.items() for number in range(total)
        )
        quota = Counter(kind for _, kind in places[:size])
    return [
        question
        for question in questions
        if question.id.startswith("own-") or int(question.id.rpartition("-")[2]) <= quota[question.type]
    ]
