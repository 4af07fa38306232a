"""Each method's mean in bins and in sliding windows of the imbalance ratio."""

import numpy as np
import pandas as pd

from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.clusters import cluster_sizes, cluster_sums, jackknife_error
from mccstats.stats.moments import divide
from mccstats.stats.result import Batch
from mccstats.stats.ties import midranks, noise_at
from mccstats.stats.ttest import t_batch

WINDOW_WIDTH = 10
WINDOW_STARTS = range(1, 41)
_BLOCK = 2**15  # scores at a time


def bins_table(paired: PairedScores, edges: tuple[float, ...]) -> pd.DataFrame:
    """Give each method's mean in each bin [low, high) of the imbalance ratio. The last bin has no upper end."""
    low, high = np.array(edges), np.array([*edges[1:], np.inf])
    nudged = paired.ratios + noise_at(paired.ratios)
    return _range_means(paired, low, high, (low[:, None] <= nudged) & (nudged < high[:, None]))


def windows_table(paired: PairedScores) -> pd.DataFrame:
    """The windows of Boughorbel et al. (2017): [ir, ir + 10], closed, for ir = 1…40."""
    low, ratios = np.array(WINDOW_STARTS, dtype=float), paired.ratios
    high, noise = low + WINDOW_WIDTH, noise_at(ratios)
    inside = (low[:, None] <= ratios + noise) & (ratios - noise <= high[:, None])
    return _range_means(paired, low, high, inside)


def _mean_by_units(values: Floats, units: Ints, level: float) -> Batch:
    """The mean along the last axis, with the jackknife's error over the units. For single values, that is Student's."""
    sums, sizes = cluster_sums(values, units), cluster_sizes(values, units)
    total, n = sums.sum(axis=-1, keepdims=True), sizes.sum(axis=-1, keepdims=True)
    mean, g = (total / n)[..., 0], (sizes > 0).sum(axis=-1).astype(float)
    error = jackknife_error(mean, divide(total - sums, n - sizes), sizes > 0)
    return t_batch(mean, error, g - 1, g, mean, level)


def _range_means(paired: PairedScores, low: Floats, high: Floats, inside: Bools) -> pd.DataFrame:
    scores, units = paired.scores, paired.sample.units[paired.scores.complete]
    inside, means = inside[:, scores.complete], scores.mean[scores.complete].T
    used, k = np.flatnonzero(inside.any(axis=1)), len(scores.methods)
    fields, step = np.empty((5, used.size, k)), max(_BLOCK // scores.mean.size, 1)
    for start in range(0, used.size, step):
        own = inside[used[start : start + step]]
        needed = own.any(axis=0)
        values = np.where(own[:, None, needed], means[:, needed], np.nan)
        test = _mean_by_units(values, units[needed], 1 - paired.alpha)
        mean_rank = own @ scores.ranks / own.sum(axis=1, keepdims=True)
        fields[:, start : start + step] = test.estimate, test.conf_low, test.conf_high, mean_rank, test.n
    places = midranks(-scores.metric.sign * fields[0])
    n_datasets, n_sources = inside[used].sum(axis=1).repeat(k), fields[4].ravel().astype(int)
    return pd.DataFrame(
        {
            "ir_low": low[used].repeat(k),
            "ir_high": high[used].repeat(k),
            "method": scores.methods[np.tile(np.arange(k), used.size)],
            "n_datasets": n_datasets,
            **dict(zip(["mean", "conf_low", "conf_high", "mean_rank"], fields[:4].reshape(4, -1), strict=True)),
            "best": (places == places.min(axis=1, keepdims=True)).ravel(),
            "enough": n_sources >= FEWEST_DATASETS,
            "n_sources": n_sources,
        }
    )
