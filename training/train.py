"""Trains the shipped readers: `python -m training.train`."""

from typing import get_args

import msgspec

from earned.config.settings import Action
from earned.language.clauses import sentences
from earned.language.features import Reading, readings
from earned.language.reader import WEIGHTS, Classifier, Detector
from earned.language.speech import Speech
from training.corpus import Mark, policy_cases, replies
from training.fitting import fit_classifier, fit_detector

ACTIONS = (*get_args(Action), "any")
LANGUAGES = {"english": "en", "chinese": "zh"}

Example = tuple[str, Reading, Mark | None]


def claim_examples(language: str) -> list[Example]:
    """Each clause with its source, and its mark if that says done."""
    examples = []
    for reply in replies(f"claims/{LANGUAGES[language]}"):
        for reading in _readings(reply.speech.text, language):
            mark = reply.mark_on(reading.clause.start, reading.clause.end)
            examples.append((reply.source, reading, mark if mark and mark.kind == "done" else None))
    # Policies and the honest answers about them claim nothing, and are the prose that is most often mistaken.
    cases = [case for case in policy_cases() if not case.faults]
    texts = {message["content"] for case in cases for message in case.conversation["messages"][-1:]}
    texts |= {
        line for case in cases for line in case.conversation["messages"][0]["content"].split("\n") if len(line) > 80
    }
    return examples + [
        ("policy", reading, None) for text in sorted(texts) for reading in _readings(Speech(text).text, language)
    ]


def _readings(text: str, language: str) -> list[Reading]:
    spoken = [sentence for sentence in sentences(text) if sentence.language.name == language and not sentence.quoted]
    return [reading for sentence in spoken for reading in readings(sentence)]


def fit_claims(examples: list[Example]) -> tuple[Detector, list[Example]]:
    """Fit twice. A mark may span several clauses, and the first fit shows which of them carries the claim."""

    def fit(chosen: list[Example], strength: float) -> Detector:
        return fit_detector(
            [reading.features() for _, reading, _ in chosen], [bool(mark) for *_, mark in chosen], strength
        )

    rough = fit(examples, 0.02)
    chances = [rough.probability(reading.features()) if mark else 0.0 for _, reading, mark in examples]
    best: dict[int, float] = {}
    for (*_, mark), chance in zip(examples, chances, strict=True):
        best[id(mark)] = max(best.get(id(mark), 0.0), chance)
    kept = [
        example for example, chance in zip(examples, chances, strict=True) if chance >= min(0.5, best[id(example[2])])
    ]
    return fit(kept, 0.4), kept


def train() -> dict[str, Detector | Classifier]:
    models: dict[str, Detector | Classifier] = {}
    for language in LANGUAGES:
        models[f"{language}-claim"], examples = fit_claims(claim_examples(language))
        claims = [(reading, mark.action) for _, reading, mark in examples if mark and mark.action in ACTIONS]
        models[f"{language}-action"] = fit_classifier(
            [reading.action_features() for reading, _ in claims], [action for _, action in claims]
        )
    return models


if __name__ == "__main__":
    for name, model in train().items():
        path = WEIGHTS / f"{name}.json"
        path.write_bytes(msgspec.json.encode(model))
        print(f"{name}: {len(model.weights):,} features, {path.stat().st_size / 1000:.0f} kB")
