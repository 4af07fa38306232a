"""Seeded simulations in which no method is better than another."""

import numpy as np
import pandas as pd
import pytest
from helpers import wide

import mccstats as ms
from mccstats.analysis.procedures.across_datasets import decide_by_signed_ranks
from mccstats.analysis.scores.paired import Sample
from mccstats.analysis.verdicts.trend import decide_trend
from mccstats.stats.adjust import holm

N_DATASETS, N_ROWS = 1500, 300


def splits(design, rng):
    """(repeat, fold, test rows). The rows are exchangeable, so all datasets can share the splits."""
    for repeat in range(10):
        order = rng.permutation(N_ROWS)
        if design == "holdout:0.3":
            yield repeat, 0, order[:90]
        else:
            yield from ((repeat, fold, rows) for fold, rows in enumerate(np.split(order, 10)))


def equally_good_learners(design):
    """Least squares on each of two exchangeable blocks of five features, scored by accuracy."""
    rng = np.random.default_rng(0)
    y = np.arange(N_ROWS) < 0.3 * N_ROWS
    features = rng.normal(size=(N_DATASETS, 2, N_ROWS, 5)) + 0.5 * y[:, None]
    x = np.concatenate([features, np.ones((N_DATASETS, 2, N_ROWS, 1))], axis=-1)
    gram, moment = x.mT @ x, x.mT @ y
    frames = []
    for repeat, fold, rows in splits(design, rng):
        test = x[:, :, rows]
        weights = np.linalg.solve(gram - test.mT @ test, (moment - test.mT @ y[rows])[..., None])
        accuracy = (((test @ weights)[..., 0] > 0.5) == y[rows]).mean(axis=-1)
        keys = {"dataset": np.arange(N_DATASETS).repeat(2), "method": ["a", "b"] * N_DATASETS}
        frames.append(pd.DataFrame({**keys, "repeat": repeat, "fold": fold, "accuracy": accuracy.ravel()}))
    return pd.concat(frames)


@pytest.mark.parametrize("design", ["holdout:0.3", "cv"])
def test_the_corrected_test_keeps_its_level_and_the_classic_does_not(design):
    counts = ms.win_tie_loss(equally_good_learners(design), design=design).set_index("test")
    false_verdicts = (counts["wins"] + counts["losses"]) / N_DATASETS
    print(design, false_verdicts.to_dict())
    assert 0.01 < false_verdicts["corrected"] <= 0.06
    assert false_verdicts["classic"] > 0.25


def family_wise_error(n_datasets, lifts, seed, runs=4000):
    """How often any pair of equal methods is called different, and how often any trend with imbalance is found.

    The scores are skewed, rounded, correlated and of unequal spread. All runs go through the function that gives
    `compare` its verdicts, and the first few through `compare` itself.
    """
    rng, k = np.random.default_rng(seed), len(lifts)
    spread = rng.uniform(0.01, 0.06, (runs, n_datasets, 1))
    scores = (rng.uniform(0.4, 0.7, spread.shape) - spread * rng.exponential(size=(runs, n_datasets, k)) + lifts).round(
        2
    )
    ratios, (i, j) = np.exp(rng.uniform(0, 4, n_datasets)), np.triu_indices(k, 1)
    sample = Sample(*(scores[..., side].mT.reshape(-1, n_datasets) for side in (i, j)), ratios)
    tests = {"difference": decide_by_signed_ranks, "trend": decide_trend}
    called = {kind: holm(test(sample).p.reshape(runs, -1)) <= 0.05 for kind, test in tests.items()}
    difference = decide_by_signed_ranks(sample)
    winners = np.where(difference.advantage.reshape(runs, -1) > 0, i, j)
    for method in range(k):  # one that beats every other needs no adjustment
        wins = (winners == method) & (difference.p.reshape(runs, -1) <= 0.05)
        called["difference"] |= wins & (wins.sum(axis=1, keepdims=True) == k - 1)
    for run in [
        0,
        *np.flatnonzero(called["difference"].any(axis=1))[:2],
        *np.flatnonzero(called["trend"].any(axis=1))[:2],
    ]:
        c = ms.compare(wide(**{f"m{m}": scores[run, :, m] for m in range(k)}, IR=ratios), metric="mcc")
        assert (c.verdicts["outcome"] != "tie").sum() == called["difference"][run].sum()
        assert (c.imbalance_trend["outcome"] != "tie").sum() == called["trend"][run].sum()
    equal = np.array(lifts)[i] == np.array(lifts)[j]
    return called["difference"][:, equal].any(axis=1).mean(), called["trend"].any(axis=1).mean()


@pytest.mark.parametrize(("n_datasets", "lifts"), [(12, [0] * 3), (30, [0] * 5), (30, [0, 0, 0, 0.05, 0.1])])
def test_the_conclusions_keep_their_family_wise_level(n_datasets, lifts):
    differences, trends = family_wise_error(n_datasets, lifts, seed=n_datasets)
    print(n_datasets, lifts, differences, trends)
    assert 0.02 < differences <= 0.05
    assert trends <= 0.05
