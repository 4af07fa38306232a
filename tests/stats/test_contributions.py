"""Each row's or subject's contribution to a score, against leaving it out by brute force."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

import mccstats as ms
from mccstats.metrics.confusion import FORMULAS
from mccstats.stats import contributions


def jackknife(score, units):
    without = np.array([score(units != unit) for unit in range(units.max() + 1)])
    return (without.mean() - without) * np.sqrt(1 - 1 / without.size)


@pytest.mark.parametrize("subjects", [None, np.arange(40) % 7], ids=["rows", "subjects"])
class TestAgainstBruteForce:
    @pytest.mark.parametrize("k", [2, 4])
    def test_labels(self, subjects, k, monkeypatch):
        monkeypatch.setattr(contributions, "_BLOCK", 12)
        y, p = np.random.default_rng(k).integers(k, size=(2, 40))
        units = np.arange(40) if subjects is None else subjects
        expected = jackknife(lambda rows: metrics.matthews_corrcoef(y[rows], p[rows]), units)
        assert contributions.of_labels(FORMULAS["mcc"], y, p, None, subjects).of_units == approx(expected)

    def test_a_mean(self, subjects):
        x = np.random.default_rng(0).random(40)
        expected = jackknife(lambda rows: x[rows].mean(), np.arange(40) if subjects is None else subjects)
        assert contributions.of_mean(x, subjects).of_units == approx(expected)


def test_average_precision():
    rng = np.random.default_rng(0)
    y = rng.random(40) < 0.3
    s = (y + rng.normal(size=40)).round(1)
    expected = jackknife(lambda rows: metrics.average_precision_score(y[rows], s[rows]), np.arange(40))
    assert contributions.of_average_precision(y, s, None).of_units == approx(expected)


def test_roc_auc_gives_delongs_covariance():
    rng = np.random.default_rng(0)
    y = rng.random(60) < 0.3
    a, b = (y + rng.normal(size=(2, 60))).round(1)
    own = np.array([contributions.of_roc_auc(y, scores, None).of_units for scores in (a, b)])
    test = ms.delong_test(y, a, b)
    assert own @ own.T == approx(np.array([[test.var_a, test.cov_ab], [test.cov_ab, test.var_b]]))
