"""Seeded simulations in which no method is better than another."""

import numpy as np
import pandas as pd
import pytest

import mccstats as ms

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
