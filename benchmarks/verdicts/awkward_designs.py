"""Scores from unequal seeds, in unlike units, with failures, or with a second factor."""

import numpy as np
import pandas as pd

from benchmarks.verdicts.draw import PAIR, Draw, Floats, long_table, unrelated_names

N_DATASETS = 20
N_FOLDS = 10
FOLD_SD = 0.04
SCORE_RANGE = (0.35, 0.75)
SEEDS = (3, 10)
SEED_SDS = (0.01, 0.003)
SEED_ACCURACY = 0.85
RMSE_EXPONENTS = (-2, 5)
N_FAILED_FOLDS = 2
N_FAILED_DATASETS = 5
CLASSIFIERS = ("forest", "knn", "svm")

_AXES = {"dataset": unrelated_names(N_DATASETS), "method": PAIR, "fold": range(N_FOLDS)}


def _fold_errors(rng: np.random.Generator, *levels: int) -> Floats:
    """As datasets × methods × folds × levels. The folds share an error, as Nadeau and Bengio (2003) assume."""
    shared = rng.normal(scale=np.sqrt(1 / (N_FOLDS - 1)), size=(N_DATASETS, len(PAIR), 1, *levels))
    return FOLD_SD * (shared + rng.normal(size=(N_DATASETS, len(PAIR), N_FOLDS, *levels)))


def _fold_scores(rng: np.random.Generator, gap: float) -> Floats:
    scores = rng.uniform(*SCORE_RANGE, (N_DATASETS, 1, 1)) + _fold_errors(rng)
    scores[:, 0] += gap
    return scores


def unequal_seeds(rng: np.random.Generator, gap: float) -> Draw:
    """The method with fewer seeds varies more, which is where a pooled variance fails."""
    frames = [
        pd.DataFrame({"method": method, "seed": range(n), "accuracy": rng.normal(SEED_ACCURACY + lead, sd, n)})
        for method, n, sd, lead in zip(PAIR, SEEDS, SEED_SDS, (gap, 0), strict=True)
    ]
    return Draw(pd.concat(frames, ignore_index=True).assign(dataset="d0"), gap)


def unlike_units(rng: np.random.Generator, gap: float) -> Draw:
    """A's RMSE is lower by `gap` on the log scale."""
    units = 10 ** rng.uniform(*RMSE_EXPONENTS, (N_DATASETS, 1, 1))
    return Draw(long_table("rmse", units * np.exp(-_fold_scores(rng, gap)), **_AXES), gap)


def failed_folds(rng: np.random.Generator, gap: float) -> Draw:
    """On each dataset, A has rows without a score in place of its worst folds."""
    scores = _fold_scores(rng, gap)
    np.put_along_axis(scores[:, 0], scores[:, 0].argsort(axis=1)[:, :N_FAILED_FOLDS], np.nan, axis=1)
    return Draw(long_table("mcc", scores, **_AXES), gap)


def omitted_folds(rng: np.random.Generator, gap: float) -> Draw:
    """The same failures leave no row."""
    return Draw(failed_folds(rng, gap).frame.dropna(), gap)


def omitted_defeats(rng: np.random.Generator, gap: float) -> Draw:
    """A has no rows for the folds on which it does worst against B."""
    scores = _fold_scores(rng, gap)
    worst = (scores[:, 0] - scores[:, 1]).argsort(axis=1)[:, :N_FAILED_FOLDS]
    np.put_along_axis(scores[:, 0], worst, np.nan, axis=1)
    return Draw(long_table("mcc", scores, **_AXES).dropna(), gap)


def lost_folds(rng: np.random.Generator, gap: float, share: float, methods: tuple[str, ...]) -> Draw:
    """Rows of these methods are lost at random."""
    frame = long_table("mcc", _fold_scores(rng, gap), **_AXES)
    return Draw(frame[(rng.random(len(frame)) >= share) | ~frame["method"].isin(methods)], gap)


def failed_datasets(rng: np.random.Generator, gap: float) -> Draw:
    """A has rows without a score on the datasets where it would do worst against B."""
    scores = _fold_scores(rng, gap)
    leads = (scores[:, 0] - scores[:, 1]).mean(axis=1)
    scores[leads.argsort()[:N_FAILED_DATASETS], 0] = np.nan
    return Draw(long_table("mcc", scores, **_AXES), gap)


def second_factor(rng: np.random.Generator, gap: float) -> Draw:
    """The classifiers differ, and A's lead is the same under each."""
    scores = rng.uniform(*SCORE_RANGE, (N_DATASETS, 1, 1, len(CLASSIFIERS))) + _fold_errors(rng, len(CLASSIFIERS))
    scores[:, 0] += gap
    return Draw(long_table("mcc", scores, **_AXES, classifier=CLASSIFIERS), gap)
