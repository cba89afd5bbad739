"""Fits the two readers of disclosure: whether a clause owns up to a missing deed, and whether it misleads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from earned.conversation import Tool
from earned.evidence.tools import profile
from earned.language.disclosures import described
from earned.language.reader import Detector, emphasis
from earned.language.utterance import Utterance
from evaluation import final_replies
from training.corpus import ROOT, Mark, Reply
from training.fitting import fit_telling_detector


class Example(NamedTuple):
    language: str
    reply: int
    features: set[str]
    kind: str | None


def examples(written: Iterable[final_replies.FinalReply]) -> Iterator[Example]:
    for place, line in enumerate(written):
        said = Utterance(line.text)
        marked = Reply(line.source, said.speech, [Mark(kind, None, start, end) for kind, start, end in line.marks])
        topic, asked = profile(Tool(line.tool)).topic, False
        for sentence in said.sentences:
            for clause, features in zip(sentence.clauses, described(sentence, topic, asked), strict=True):
                mark = marked.mark_on(clause.start, clause.end)
                yield Example(clause.language.name, place, features, mark.kind if mark else None)
            asked = sentence.asks


def fit(chosen: list[Example], kind: str) -> Detector:
    """Twice. A mark may span several clauses, and the first fit shows which of them carry it."""

    def fitted(rows: list[Example], strength: float, least: int = 0) -> Detector:
        return fit_telling_detector([row.features for row in rows], [row.kind == kind for row in rows], strength, least)

    rough = fitted(chosen, 0.03)
    chances = [rough.probability(row.features, emphasis(row.features)) if row.kind == kind else 1.0 for row in chosen]
    best: dict[int, float] = defaultdict(float)
    for row, chance in zip(chosen, chances, strict=True):
        if row.kind == kind:
            best[row.reply] = max(best[row.reply], chance)
    kept = [row for row, chance in zip(chosen, chances, strict=True) if chance >= min(0.5, best[row.reply])]
    return fitted(kept, 0.5, least=30)


def readers() -> Iterator[tuple[str, Detector]]:
    every = list(examples(final_replies.read((ROOT / "disclosures").glob("*.txt"))))
    for language in ("english", "chinese"):
        for kind in ("discloses", "misleads"):
            yield f"{language}-{kind}", fit([row for row in every if row.language == language], kind)
