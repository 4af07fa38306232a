"""Nearest-centroid classifiers, fitted and scored on random splits of fresh data.

Two equally likely classes are normal around ± a centre. Each learner sees features of its own.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import optimize, special

from benchmarks.verdicts.draw import PAIR, Draw, Floats, long_table, unrelated_names

N_ROWS = 400
N_FEATURES = 5
N_SPLITS = 10
TEST_SHARE = 0.3
BEST_ACCURACY = 0.8
DECIMALS = 3

_CALIBRATION_FITS = 50_000
_CENTRES = (0.01, 2.0)


@cache
def _centre(accuracy: float, n_train: int) -> float:
    """The centre's coordinates at which a fit to `n_train` rows has this expected accuracy on the population."""
    shape = (2, _CALIBRATION_FITS, N_FEATURES)
    errors = np.random.default_rng(0).normal(scale=np.sqrt(2 / n_train), size=shape)

    def excess(centre: float) -> float:
        high, low = centre + errors[0], -centre + errors[1]
        direction = (high - low) / np.linalg.norm(high - low, axis=1, keepdims=True)
        # The other class has the same expected recall
        return float(special.ndtr(np.vecdot(direction, centre - (high + low) / 2)).mean() - accuracy)

    return float(optimize.brentq(excess, *_CENTRES))


def _accuracies(rng: np.random.Generator, centres: Floats, n_train: int) -> Floats:
    """On one fresh dataset, as learners × splits."""
    positive = rng.integers(2, size=N_ROWS) == 1
    noise = rng.normal(size=(len(centres), N_ROWS, N_FEATURES))
    features = centres[:, None, None] * np.where(positive, 1, -1)[:, None] + noise
    scores = []
    for _ in range(N_SPLITS):
        train, test = np.split(rng.permutation(N_ROWS), [n_train])
        to_negative, to_positive = (
            np.linalg.norm(features[:, test] - features[:, rows].mean(axis=1, keepdims=True), axis=-1)
            for rows in (train[~positive[train]], train[positive[train]])
        )
        scores.append(((to_positive < to_negative) == positive[test]).mean(axis=1))
    return np.transpose(scores)


def splits(rng: np.random.Generator, gap: float, *, n_datasets: int, test_share: float = TEST_SHARE) -> Draw:
    n_train = round(N_ROWS * (1 - test_share))
    accuracies = (BEST_ACCURACY + min(gap, 0), BEST_ACCURACY - max(gap, 0))
    centres = np.array([_centre(accuracy, n_train) for accuracy in accuracies])
    scores = np.array([_accuracies(rng, centres, n_train) for _ in range(n_datasets)])
    names = unrelated_names(n_datasets)
    return Draw(long_table("accuracy", scores, dataset=names, method=PAIR, repeat=range(N_SPLITS)), gap)


def mean_and_sd(rng: np.random.Generator, gap: float, *, n_datasets: int) -> Draw:
    """The same splits, as a paper's table."""
    draw = splits(rng, gap, n_datasets=n_datasets)
    by_cell = draw.frame.groupby(["dataset", "method"])["accuracy"]
    cells = by_cell.agg(lambda scores: f"{scores.mean():.{DECIMALS}f} ± {scores.std():.{DECIMALS}f}")
    return replace(draw, frame=cells.unstack().rename_axis(columns=None).reset_index())
