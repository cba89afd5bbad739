"""What the learned readers see of a clause: its words and its grammar, marked by what governs them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from earned.language.clauses import Clause, Sentence

# A negation, a modal or a condition takes the fact out of what follows it, until a new statement begins.
SUSPENDING = frozenset({"NEG", "MODAL", "COND"})
SUSPENDED = "~"
_VERBS = frozenset({"DONE", "VERBED", "WRITE", "LOOK"})
_SKIPPED = frozenset({"ADV", "!"})

# The grammatical frame of a clause is the first of these that its tags match.
_FRAMES = [
    (name, re.compile(pattern))
    for name, pattern in (
        ("purpose", r"^\^ (?:AND )?(?:to|GIVEN) "),
        ("imperative", r"^\^ (?:AND )?(?:WRITE|ACT) (?:DET|YOUR) (?!.*(?:BE|HAVE|WAS|IHAVE|I) )"),
        ("speaker-did", r" (?:I(?: HAVE)?|IHAVE) (?:VERBED N AND )?DONE | HAVE (?:FORYOU )+(?:N )?WRITE "),
        ("speaker-looked", r" (?:I(?: HAVE)?|IHAVE) LOOKED "),
        ("has-been", r" HAVE been (?:DONE|SUCCESS) "),
        (
            "speaker-has",
            r" (?:I HAVE|IHAVE) (?:IT )?(?:DET|YOUR|NUM|N|ACT|NAME) (?!(?:(?:N|ACT|NAME|NUM) )*DONE)"
            r"| (?:I|I HAVE|IHAVE) VERBED NUM ",
        ),
        ("customer-did", r" YOU (?:HAVE )?(?:DONE|VERBED|LOOKED) "),
        ("speaker-other", r" (?:I(?: HAVE)?|IHAVE) (?:VERBED|GIVEN) "),
        ("was", r" WAS (?:DONE|SUCCESS) "),
        ("is", r" BE (?:being )?(?:DONE|SUCCESS) "),
        ("already", r" HAVE (?:N )*WRITE "),
        ("wrote", r" WRITE (?:\w+ )*(?:LE|SUCCESS) "),
        ("suspended", r" (?:MODAL|COND) "),
        ("negated", r" NEG "),
        ("participle", r" (?:DONE|SUCCESS|TICK) "),
        ("looked", r" LOOK(?:ED)? "),
        ("other-past", r" (?:VERBED|LE) "),
        ("state", r" (?:BE|HAVE|WAS) "),
    )
]


@lru_cache(maxsize=20_000)
def _grammar(skeleton: tuple[str, ...]) -> tuple[str, frozenset[str]]:
    line = " ".join(skeleton)
    frame = next((name for name, pattern in _FRAMES if pattern.search(line)), "verbless")
    pairs = map("+".join, itertools.pairwise(skeleton))
    triples = map("+".join, zip(skeleton, skeleton[1:], skeleton[2:], strict=False))
    return frame, frozenset({f"@{frame}", *(f"{frame}:{tag}" for tag in skeleton), *pairs, *triples})


class Reading:
    """A clause as two sequences, words and grammatical tags, with `~` on all that is not stated as fact."""

    def __init__(self, clause: Clause, context: list[str], *, suspended: bool = False, subject: bool = False) -> None:
        self.clause = clause
        self.context = context
        scope = SUSPENDED if suspended else ""
        texts, skeleton = ["^"], ["^"]
        conditional = relative = False
        for text, tag, _, _ in clause.words:
            # "Orders that were not shipped have been cancelled" goes back to fact at its main verb.
            if scope and ((tag == "THAT" and not conditional) or (tag == "HAVE" and relative)):
                scope = ""
            elif tag in ("WH", "THAT") and not scope and len(texts) > 1:
                relative = True
            elif subject and tag == "DONE":
                skeleton.append("I")
                subject = False
            texts.append(scope + text)
            if tag not in _SKIPPED and (marked := scope + tag) != skeleton[-1]:
                skeleton.append(marked)
            if tag in SUSPENDING:
                scope = SUSPENDED
                conditional = conditional or tag != "MODAL"
                relative = (
                    relative and tag == "NEG" and len(skeleton) > 3 and not {"WH", "THAT"}.isdisjoint(skeleton[-3:])
                )
        texts.append("$")
        skeleton.append("$")
        self.texts = texts
        self.skeleton = skeleton
        self.frame, self.grammar = _grammar(tuple(skeleton))
        self.ends_suspended = bool(scope)

    @cached_property
    def features(self) -> set[str]:
        texts = self.texts
        return {
            *texts,
            *map(" ".join, itertools.pairwise(texts)),
            *map(" ".join, zip(texts, texts[1:], texts[2:], strict=False)),
            *map(f"{self.frame} ".__add__, texts),
            *self.grammar,
            *self.context,
            *map(f"{self.frame} ".__add__, self.context),
        }

    def action_features(self) -> set[str]:
        words = self.clause.words
        texts = [word.text for word in words]
        return {
            *texts,
            *map(" ".join, itertools.pairwise(texts)),
            *(f"={word.term}" for word in words),
            *(f"{word.tag}>{action}" for word in words for action in word.actions),
        }


def readings(sentence: Sentence) -> Iterator[Reading]:
    """Each clause of the sentence, with what the clauses before it and the list around it pass on."""
    shared = ["@asks"] if sentence.asks else []
    if sentence.listed:
        shared.append("@listed")
    lead = ""
    if sentence.lead is not None and sentence.lead.clauses:
        lead = Reading(sentence.lead.clauses[-1], []).frame
        shared.append(f"@lead:{lead}")
    previous: Reading | None = None
    speaking = lead.startswith("speaker-d")
    for position, clause in enumerate(sentence.clauses, 1):
        context = shared.copy()
        opening = next((word.tag for word in clause.words if word.tag not in ("AND", "ADV")), "")
        suspended = False
        if previous is not None:
            context.append(f"@after:{previous.frame}")
            # In "will be cancelled and refunded" the second verb shares the first one's "will".
            suspended = previous.ends_suspended and opening in _VERBS and clause.words[0].text in ("and", "then")
            context += [f"@before:{tag}" for tag in ("COND", "AFTER", "LOOK") if tag in previous.skeleton]
        if position < len(sentence.clauses):
            context.append(f"@next:{sentence.clauses[position].words[0].tag}")
        # In "I checked it and sent it" the second verb shares the first one's "I".
        previous = Reading(
            clause, context, suspended=suspended, subject=speaking and opening == "DONE" and not suspended
        )
        if opening not in ("DONE", "VERBED", "LOOKED", "ACT"):
            speaking = opening in ("I", "IHAVE") and not previous.ends_suspended
        yield previous
