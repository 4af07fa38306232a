"""Pairing by key: every row's place in an array of datasets × methods × repeats × folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats, Ints
from mccstats.limits import within
from mccstats.results import Results

MAX_PLACES = 100_000_000
_LEAST_ODDS = 16  # against coarse scores tying in such even numbers by chance


@dataclass(frozen=True)
class Grid:
    """`n_repeats`, `n_folds` (in its largest repeat) and `n_resamples` have one entry for each dataset."""

    results: Results
    shape: tuple[int, int, int, int]
    places: Ints
    n_repeats: Ints
    n_folds: Ints
    n_resamples: Ints

    def spread(self, column: str) -> Floats:
        """A column in the grid's shape, with NaN where there is no row."""
        values = np.full(self.shape, np.nan)
        values.reshape(-1)[self.places] = self.results.frame[column].to_numpy()
        return values

    def flat(self, column: str) -> Floats:
        """As `spread`, with repeats and folds on one axis."""
        return self.spread(column).reshape(*self.shape[:2], -1)


def make_grid(results: Results) -> Grid:
    frame, n_datasets = results.frame, len(results.datasets)
    dataset, method = (frame[key].cat.codes.to_numpy().astype(np.intp) for key in ("dataset", "method"))
    repeat_id, repeat, repeat_owner = _number_within(dataset, frame, "repeat")
    _, fold, fold_owner = _number_within(repeat_id, frame, "fold")
    n_folds = np.zeros(n_datasets, dtype=np.intp)
    np.maximum.at(n_folds, repeat_owner, np.bincount(fold_owner))
    n_repeats = np.bincount(repeat_owner)
    shape = (n_datasets, len(results.methods), int(n_repeats.max()), int(n_folds.max()))
    mend = "Check that all methods share their fold and repeat labels, or select fewer with --where."
    within(int(np.prod(shape, dtype=object)), MAX_PLACES, "datasets × methods × resamples", results.name, mend)
    places = ((dataset * shape[1] + method) * shape[2] + repeat) * shape[3] + fold
    return Grid(results, shape, places, n_repeats, n_folds, np.bincount(repeat_owner[fold_owner]))


def _number_within(owner: Ints, frame: pd.DataFrame, key: str) -> tuple[Ints, Ints, Ints]:
    """Number the labels that each owner has: each row's (owner, label) pair, its place, and each pair's owner."""
    if key not in frame:
        return owner, np.zeros_like(owner), np.arange(owner.max() + 1)
    size = len(frame[key].cat.categories) + 1
    pair, distinct = pd.factorize(owner * size + frame[key].cat.codes.to_numpy() + 1, sort=True)
    owners = distinct // size
    return pair, (np.arange(owners.size) - np.searchsorted(owners, owners))[pair], owners


def surplus_rows(grid: Grid, metric: str) -> Bools:
    """Mark the rows of the results that only repeat an earlier resample.

    Two different splits can give the same coarse scores. So a dataset counts as repeated only if every set of
    scores occurs a multiple of some number of times. Keeping one in that many leaves each mean as it is.
    """
    values = grid.flat(metric)
    weights = np.random.default_rng(0).uniform(1, 2, (values.shape[1], 1))
    digests = np.nansum(weights * values, axis=1)
    digests[np.isnan(values).all(axis=1)] = np.nan
    surplus = np.zeros(digests.shape, dtype=bool)
    for dataset in np.flatnonzero((np.diff(np.sort(digests)) == 0).any(axis=1)):
        own = pd.Series(digests[dataset]).dropna()
        counts = own.value_counts()
        times = int(np.gcd.reduce(counts))
        whole_repeats = times == grid.n_repeats[dataset] and grid.n_folds[dataset] > 1
        if len(counts) > 1 and (whole_repeats or times ** (len(counts) - 1) >= _LEAST_ODDS):
            surplus[dataset, own.index] = own.groupby(own).cumcount() >= own.map(counts) // times
    return np.broadcast_to(surplus[:, None], values.shape).reshape(-1)[grid.places]
