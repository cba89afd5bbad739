"""Trains the shipped readers: `python -m training.train`."""

from typing import get_args

import msgspec

from earned.config.settings import Action
from earned.language.clauses import sentences
from earned.language.features import Reading, readings
from earned.language.reader import WEIGHTS, Classifier, Detector
from training.corpus import Mark, replies
from training.fitting import fit_classifier, fit_detector

ACTIONS = (*get_args(Action), "any")
LANGUAGES = {"english": "en", "chinese": "zh"}


def claim_examples(language: str) -> list[tuple[str, Reading, Mark | None]]:
    """Each clause with its source, and its mark if that says done."""
    examples = []
    for reply in replies(f"claims/{LANGUAGES[language]}"):
        for sentence in sentences(reply.speech.text):
            if sentence.language.name == language and not sentence.quoted:
                for reading in readings(sentence):
                    mark = reply.mark_on(reading.clause.start, reading.clause.end)
                    examples.append((reply.source, reading, mark if mark and mark.kind == "done" else None))
    return examples


def train() -> dict[str, Detector | Classifier]:
    models: dict[str, Detector | Classifier] = {}
    for language in LANGUAGES:
        examples = claim_examples(language)
        models[f"{language}-claim"] = fit_detector(
            [reading.features() for _, reading, _ in examples], [mark is not None for _, _, mark in examples]
        )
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
