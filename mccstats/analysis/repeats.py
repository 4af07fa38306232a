"""Resamples that are given several times over, as when a few subjects allow only a few different splits."""

import numpy as np
import pandas as pd

from mccstats.analysis.grid import Grid
from mccstats.arrays import Bools

_LEAST_ODDS = 16  # against coarse scores tying in such even numbers by chance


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
