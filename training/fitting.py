"""Fits the linear readers and turns them into the form that ships."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from earned.language.reader import SCALE, Classifier, Detector, emphasis

SEED = 0
_COPIES = 12


def _fit(rows: Sequence[Collection[str]], labels: Sequence[object], strength: float):
    seen = Counter(feature for row in rows for feature in row)
    # A phrase seen once teaches nothing; a word seen once is still worth knowing.
    kept = [{feature: 1 for feature in sorted(row) if seen[feature] > 1 or " " not in feature} for row in rows]
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=strength, max_iter=2000, random_state=SEED).fit(vectorizer.fit_transform(kept), labels)
    return vectorizer.feature_names_, model


def fit_detector(rows: Sequence[Collection[str]], labels: Sequence[bool], strength: float = 1.0) -> Detector:
    names, model = _fit(rows, labels, strength)
    weights = {name: round(weight * SCALE) for name, weight in zip(names, model.coef_[0], strict=True)}
    kept = {name: weight for name, weight in weights.items() if abs(weight) >= 15 or name.isalpha()}
    return Detector(round(model.intercept_[0] * SCALE), kept)


def fit_telling_detector(
    rows: Sequence[Collection[str]], labels: Sequence[bool], strength: float, least: int = 0
) -> Detector:
    """For few examples with many features. The more one-sided a feature is, the less its weight is held back, and
    each example is seen several times with half its features dropped, so that no verdict hangs on a few of them.
    """
    seen = Counter(feature for row in rows for feature in row)
    vectorizer = DictVectorizer()
    counts = vectorizer.fit_transform([{feature: 1 for feature in sorted(row) if seen[feature] > 2} for row in rows])
    shares = [np.asarray(counts[np.equal(labels, side)].sum(0)).ravel() + 1 for side in (True, False)]
    scales = np.sqrt(np.abs(np.log(shares[0] / shares[0].sum() * shares[1].sum() / shares[1])))
    copies = sparse.vstack([counts.multiply(scales).multiply([[emphasis(row)] for row in rows])] * _COPIES).tocsr()
    copies.data *= 2 * np.random.default_rng(SEED).integers(2, size=len(copies.data))
    model = LogisticRegression(C=strength / _COPIES, max_iter=2000).fit(copies, np.tile(labels, _COPIES))
    weights = zip(vectorizer.feature_names_, np.rint(model.coef_[0] * scales * SCALE).astype(int).tolist(), strict=True)
    kept = {name: weight for name, weight in weights if abs(weight) > least}
    return Detector(round(model.intercept_[0] * SCALE), kept)


def fit_classifier(rows: Sequence[Collection[str]], labels: Sequence[str], strength: float = 2.0) -> Classifier:
    names, model = _fit(rows, labels, strength)
    weights = {
        name: [round(weight * SCALE) for weight in column]
        for name, column in zip(names, model.coef_.T, strict=True)
        if abs(column).max() >= 0.15
    }
    return Classifier(list(map(str, model.classes_)), [round(bias * SCALE) for bias in model.intercept_], weights)
