"""The statistics, against SciPy, statsmodels and scikit-learn."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as scipy_stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

import earned
from earned import stats

COUNTS = st.integers(0, 3000)


def test_known_values():
    assert [round(100 * bound) for k in (4, 48) for bound in earned.stats.wilson(k, 160)] == [1, 6, 23, 38]
    assert (round(stats.mcnemar(7, 0), 3), stats.mcnemar(5, 0), stats.mcnemar(0, 0)) == (0.016, 0.0625, 1)
    assert stats.wilson(0, 0) == (0, 1)


@given(COUNTS, st.integers(1, 3000))
def test_wilson(k, n):
    k = min(k, n)
    assert stats.wilson(k, n) == pytest.approx(proportion_confint(k, n, method="wilson"), abs=1e-12)


@given(COUNTS, COUNTS)
def test_mcnemar(b, c):
    assert stats.mcnemar(b, c) == pytest.approx(mcnemar([[0, b], [c, 0]], exact=True).pvalue)
    if b + c:
        assert stats.mcnemar(b, c) == pytest.approx(scipy_stats.binomtest(b, b + c).pvalue)


def test_holm():
    chance = random.Random(0)
    for size in range(1, 12):
        p_values = [round(chance.random() ** 4, 3) for _ in range(size)]
        assert stats.holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_kappa(pairs):
    if len({label for pair in pairs for label in pair}) == 1:
        assert stats.kappa(pairs) is None
    else:
        assert stats.kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)), abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_the_bootstrap_resamples_whole_items(seed):
    chance = random.Random(seed)
    groups = [[chance.choice([-1, 0, 0, 1])] * 3 for _ in range(80)]
    theirs = scipy_stats.bootstrap(([group[0] for group in groups],), np.mean, method="percentile", rng=seed)
    assert stats.bootstrap_mean(groups, seed) == pytest.approx(tuple(theirs.confidence_interval), abs=0.02)


@pytest.mark.parametrize(
    ("function", "counts"), [(stats.wilson, (3, 2)), (stats.wilson, (-1, 2)), (stats.mcnemar, (-1, 2))]
)
def test_impossible_counts(function, counts):
    with pytest.raises(ValueError, match=r"must be|negative"):
        function(*counts)
