"""A model's own curves and interval, against scikit-learn and scipy."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import mccstats as ms
from mccstats.analysis.curves import curves_of


def scored(n, seed=0, decimals=2):
    rng = np.random.default_rng(seed)
    y = rng.random(n) < 0.3
    return y, special.expit(2 * y - 1.5 + rng.normal(size=n)).round(decimals)


def comparison(y, p, **options):
    models = {"A": p, "B": np.roll(p, 1)}
    rows = [
        pd.DataFrame({"method": m, "y_true": 1 * y, "y_pred": 1 * (s > 0.5), "y_score": s}) for m, s in models.items()
    ]
    return ms.compare(pd.concat(rows), **options)


def test_the_curves():
    y, p = scored(400)
    curves = curves_of(y, p, p)
    assert np.array([curves.roc.x, curves.roc.y]) == approx(
        np.array(metrics.roc_curve(y, p, drop_intermediate=False)[:2])
    )
    assert np.trapezoid(curves.precision.y, curves.precision.x) == approx(metrics.average_precision_score(y, p))
    assert curves.brier == approx(metrics.brier_score_loss(y, p))
    for threshold in (0.205, 0.505, 0.755):
        drawn = np.interp(threshold, curves.mcc.x[::-1], curves.mcc.y[::-1])
        assert drawn == approx(metrics.matthews_corrcoef(y, p >= threshold))


def test_calibration():
    y, p = scored(5000, decimals=8)
    curve, (shares, means) = curves_of(y, p, p).calibration, calibration_curve(y, p, n_bins=10)
    assert (curve.x, curve.y) == (approx(means), approx(shares))
    raw = curves_of(y, special.logit(p), None)
    assert (raw.calibration, np.isnan(raw.brier)) == (None, True)


def test_thinning_keeps_the_area():
    y, p = scored(50_000, decimals=8)
    roc = curves_of(y, p, p).roc
    assert roc.x.size <= 300
    assert np.trapezoid(roc.y, roc.x) == approx(metrics.roc_auc_score(y, p), abs=1e-3)


def test_the_own_interval_of_accuracy_is_the_binomial_one():
    y, p = scored(2000)
    row, right = comparison(y, p, metric="accuracy").own_scores(["A"]).iloc[0], int((y == (p > 0.5)).sum())
    assert row["score"] == approx(right / 2000)
    assert [row["conf_low"], row["conf_high"]] == approx(list(stats.binomtest(right, 2000).proportion_ci()), abs=2e-3)


def test_the_own_interval_of_auc_is_delongs_on_the_logit_scale():
    y, p = scored(200)
    beats = (p[y, None] > p[~y]) + (p[y, None] == p[~y]) / 2
    auc, variance = beats.mean(), sum(beats.mean(axis).var(ddof=1) / beats.mean(axis).size for axis in (0, 1))
    expected = special.expit(stats.norm.interval(0.95, special.logit(auc), variance**0.5 / (auc * (1 - auc))))
    row = comparison(y, p, metric="roc_auc").own_scores(["A"]).iloc[0]
    assert [row["conf_low"], row["conf_high"]] == approx(list(expected))


@pytest.mark.parametrize("metric", ["mcc", "roc_auc"])
def test_a_perfect_score_gets_no_interval(metric):
    y, _ = scored(100)
    assert comparison(y, 0.1 + 0.8 * y, metric=metric).own_scores(["A"])["conf_low"].isna().all()
