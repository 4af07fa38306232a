"""A model's own curves and interval, against scikit-learn and scipy."""

import numpy as np
import pandas as pd
import pytest
from helpers import pick
from pytest import approx
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import mccstats as ms
from mccstats.analysis.summaries.own_scores import curves_of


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


@pytest.mark.parametrize("right", [60, 97, 100])
def test_the_own_interval_of_accuracy_is_wilsons(right):
    y = np.arange(100) % 2 == 0
    row = comparison(y, 0.1 + 0.8 * (y == (np.arange(100) < right)), metric="accuracy").own_scores(["A"]).iloc[0]
    assert [row["conf_low"], row["conf_high"]] == approx(
        list(stats.binomtest(right, 100).proportion_ci(method="wilson"))
    )


@pytest.mark.parametrize("metric", ["mcc", "balanced_accuracy", "roc_auc", "average_precision"])
def test_own_intervals_cover_the_true_score(metric):
    truth = pick(comparison(*scored(200_000, decimals=8), metric=metric).summary, method="A")["mean"]
    rows = pd.concat(comparison(*scored(100, seed, 8), metric=metric).own_scores(["A"]) for seed in range(1, 41))
    assert ((rows["conf_low"] < truth) & (truth < rows["conf_high"])).sum() >= 35
    assert (rows["conf_high"] - rows["conf_low"]).mean() < 5 * rows["score"].std()


@pytest.mark.parametrize("metric", ["mcc", "roc_auc"])
def test_a_perfect_score_leaves_room_below(metric):
    y, _ = scored(100)
    row = comparison(y, 0.1 + 0.8 * y, metric=metric).own_scores(["A"]).iloc[0]
    assert (0.7 < row["conf_low"] < 0.95, row["conf_high"]) == (True, approx(1))
