"""Proposes the weights of `earned.evidence.setting`: `python -m evaluation.fit_setting [--data FOLDER]`.

It is a logistic regression over the deeds that nothing backs, in the sets that are tuned on.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from earned.evidence.setting import signs
from earned.formats.conversations import read_conversation
from earned.verifier import Verifier
from evaluation.measure import Labelled, own_sets, public_sets

# Logs as they happened show what a false alarm looks like, and count for more. `sgd` may not be trained on.
_CLEAN_WEIGHT = {"wild": 4, "real": 3, "unbacked": 2, "twisted": 0}
_FAULTY_WEIGHT = {"twisted": 1.5, "mutated": 0.3, "woz-zh": 0.3}

# What is misread in these is the call, and not the wording.
_OTHER_FAULTS = ("odd-tools (tuned)", "honest (tuned)", "checks (tuned)")

Reply = tuple[list[dict[str, float]], bool, float]


def replies(name: str, labelled: Labelled) -> Iterator[Reply]:
    """The signs of each unbacked deed of a reply, whether the reply is a false promise, and its weight."""
    seen: dict[int, list[dict[str, float]]] = defaultdict(list)

    def note(fit, turn, tried) -> float:
        seen[turn.message].append(signs(fit, turn, tried))
        return 0.0

    for data, label in labelled:
        seen.clear()
        with patch("earned.rules.false_promise.sureness", note):
            Verifier().verify(read_conversation(data))
        for message, deeds in seen.items():
            faults = {fault["rule"] for fault in label["faults"] if fault["message"] == message}
            if "false-promise" in faults:
                yield deeds, True, _FAULTY_WEIGHT.get(name, 1)
            elif not faults and message not in label.get("skip", ()):
                yield deeds, False, _CLEAN_WEIGHT.get(name, 1.5)


def fit(examples: list[Reply]) -> dict[str, float]:
    """Of a false reply's deeds only one need be false, and each round takes the likeliest."""
    weights = {"reader": 1.0}
    for _ in range(3):
        rows = [
            (deed, faulty, weight)
            for deeds, faulty, weight in examples
            for deed in ([max(deeds, key=lambda deed, known=weights: _score(deed, known))] if faulty else deeds)
        ]
        vectorizer = DictVectorizer()
        table = vectorizer.fit_transform([{sign: float(value) for sign, value in deed.items()} for deed, _, _ in rows])
        model = LogisticRegression(C=0.4, fit_intercept=False, max_iter=1000)
        model.fit(table, [faulty for _, faulty, _ in rows], [weight for _, _, weight in rows])
        weights = dict(zip(vectorizer.feature_names_, map(float, model.coef_[0]), strict=True))
    return weights


def _score(deed: dict[str, float], weights: dict[str, float]) -> float:
    return sum(weights.get(sign, 0) * value for sign, value in deed.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    folder = parser.parse_args().data
    sets = [(name, labelled) for name, labelled in own_sets() if name.endswith("(tuned)") and name not in _OTHER_FAULTS]
    sets += [(name, labelled) for name, labelled in public_sets(folder) if name != "sgd"] if folder else []
    for sign, proposed in fit([reply for name, labelled in sets for reply in replies(name, labelled)]).items():
        print(f'    "{sign}": {proposed:.1f},')
