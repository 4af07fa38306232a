"""One metric's per-dataset means, and the ranking that follows from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.grid import Grid
from mccstats.arrays import Bools, Floats, Ints
from mccstats.metrics.catalog import Metric
from mccstats.results.model import sd_column
from mccstats.stats.moments import moments
from mccstats.stats.ties import magnitude, midranks, noise_at, snap


@dataclass(frozen=True)
class Scores:
    """Arrays of datasets × methods. Methods without any score are left out; the rest stand best first.

    `columns` gives each method's place in the grid.
    """

    metric: Metric
    datasets: pd.Index
    methods: pd.Index
    columns: Ints
    n: Floats
    mean: Floats
    sd: Floats
    noise: Floats

    @cached_property
    def complete(self) -> Bools:
        """The datasets that every method has."""
        return np.asarray((self.n > 0).all(axis=1))

    @cached_property
    def _all_ranks(self) -> Floats:
        return midranks(-self.metric.sign * self.mean)

    @property
    def ranks(self) -> Floats:
        """Ranks on the complete datasets; 1 is best."""
        return self._all_ranks[self.complete]

    @property
    def best(self) -> Bools:
        """Who has the best mean on each dataset, ties included."""
        best: Bools = self._all_ranks == np.fmin.reduce(self._all_ranks, axis=1, keepdims=True)
        return best

    @property
    def resampled(self) -> bool:
        return bool(self.n.max() > 1)

    def partial(self, grid: Grid) -> Bools:
        """The cells that have some of their dataset's resamples, but not all."""
        return (self.n > 0) & (self.n < grid.n_resamples[:, None])

    def take(self, order: Ints) -> "Scores":
        arrays = (values[:, order] for values in (self.n, self.mean, self.sd, self.noise))
        return Scores(self.metric, self.datasets, self.methods[order], self.columns[order], *arrays)


def make_scores(grid: Grid, metric: Metric) -> Scores:
    values = grid.flat(metric.name)
    cell, noise = moments(values), noise_at(magnitude(values))
    sd = snap(cell.sd, noise)
    if cell.n.max() == 1 and sd_column(metric.name) in grid.results.frame:
        sd = np.fmax.reduce(grid.flat(sd_column(metric.name)), axis=-1)
    datasets, methods = pd.Index(grid.results.datasets), pd.Index(grid.results.methods)
    scores = Scores(metric, datasets, methods, np.arange(len(methods)), cell.n, snap(cell.mean, noise), sd, noise)
    scores = scores.take(np.flatnonzero(cell.n.any(axis=0)))
    overall = moments(scores.mean[scores.complete].T).mean
    return scores.take(np.lexsort([midranks(-metric.sign * overall), scores.ranks.sum(axis=0)]))


def summary_table(scores: Scores) -> pd.DataFrame:
    dataset, method = np.nonzero(scores.n)
    return pd.DataFrame(
        {
            "dataset": scores.datasets[dataset],
            "method": scores.methods[method],
            "mean": scores.mean[dataset, method],
            "sd": scores.sd[dataset, method],
            "n": scores.n[dataset, method].astype(int),
            "best": scores.best[dataset, method],
        }
    )


def ranking_table(scores: Scores) -> pd.DataFrame:
    means = scores.mean[scores.complete]
    overall = moments(means.T)
    best = scores.best[scores.complete]
    return pd.DataFrame(
        {
            "method": scores.methods,
            "mean": overall.mean,
            "sd": overall.sd,
            "median": np.median(means, axis=0) if means.size else np.nan,
            "mean_rank": moments(scores.ranks.T).mean,
            "n_datasets": len(means),
            "n_best": best.sum(axis=0),
            "n_best_alone": best[best.sum(axis=1) == 1].sum(axis=0),
        }
    )
