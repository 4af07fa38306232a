"""One metric's mean and SD for each dataset and method, and the order of the methods that follows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.scores.design import Design
from mccstats.analysis.scores.grid import Grid
from mccstats.analysis.scores.units import RatioScale, ratio_scale
from mccstats.arrays import Bools, Floats, Ints
from mccstats.metrics.catalog import Metric
from mccstats.results import sd_column
from mccstats.stats.moments import count_and_mean, moments
from mccstats.stats.ties import magnitude, midranks, noise_at, snap

_CENTRING_ROUNDS = 50


@dataclass(frozen=True)
class Scores:
    """Arrays of datasets × methods. Methods without any score are left out; the rest stand best first.

    `columns` gives each method's place in the grid. `n`, `mean` and `sd` are over the resamples that all of a
    dataset's methods have, and `had` counts a cell's own.
    """

    metric: Metric
    datasets: pd.Index
    methods: pd.Index
    columns: Ints
    n: Floats
    mean: Floats
    sd: Floats
    noise: Floats
    had: Floats

    @cached_property
    def ratio_scale(self) -> RatioScale | None:
        return ratio_scale(self.metric, self.mean)

    def scaled(self, values: Floats) -> Floats:
        """Scores with a row for each dataset, on the scale on which datasets are compared."""
        return self.ratio_scale.logs(values) if self.ratio_scale else values

    @cached_property
    def complete(self) -> Bools:
        """The datasets that every method has."""
        return np.asarray((self.n > 0).all(axis=1))

    @property
    def averages(self) -> Floats:
        """Each method's mean over the complete datasets; geometric where scores are compared by ratios."""
        means, scale = count_and_mean(self.scaled(self.mean)[self.complete].T)[1], self.ratio_scale
        return np.asarray(scale.side * np.exp(scale.side * means)) if scale else means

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
        return bool(self.had.max() > 1)

    def partial(self, grid: Grid) -> Bools:
        """The cells that have some of their dataset's resamples, but not all."""
        return (self.had > 0) & (self.had < grid.n_resamples[:, None])

    def take(self, order: Ints) -> "Scores":
        arrays = (values[:, order] for values in (self.n, self.mean, self.sd, self.noise, self.had))
        return Scores(self.metric, self.datasets, self.methods[order], self.columns[order], *arrays)


def make_scores(grid: Grid, metric: Metric, design: Design) -> Scores:
    values = grid.flat(metric.name)
    scored = ~np.isnan(values)
    had = scored.sum(axis=-1).astype(float)
    if not design.one_split and (had < grid.n_resamples[:, None]).any():
        values = np.where(shared_resamples(scored), values, np.nan)
    cell, noise = moments(values), noise_at(magnitude(values))
    sd = snap(cell.sd, noise)
    if had.max() == 1 and sd_column(metric.name) in grid.results.frame:
        sd = np.fmax.reduce(grid.flat(sd_column(metric.name)), axis=-1)
    datasets, methods = pd.Index(grid.results.datasets), pd.Index(grid.results.methods)
    scores = Scores(metric, datasets, methods, np.arange(len(methods)), cell.n, snap(cell.mean, noise), sd, noise, had)
    scores = scores.take(np.flatnonzero(cell.n.any(axis=0)))
    overall = overall_means(scores.scaled(scores.mean), scores.complete)
    return scores.take(np.lexsort([midranks(-metric.sign * overall), scores.ranks.sum(axis=0)]))


def shared_resamples(scored: Bools) -> Bools:
    """The resamples that all of a dataset's methods have, so that none gains by lacking a hard one; all, if none is."""
    shared = (scored | ~scored.any(axis=-1, keepdims=True)).all(axis=1, keepdims=True)
    return np.asarray(shared | ~shared.any(axis=-1, keepdims=True))


def overall_means(means: Floats, complete: Bools) -> Floats:
    """Over the complete datasets. With none, the least-squares means, which allow for how hard each dataset is."""
    if complete.any():
        return moments(means[complete].T).mean
    hardness: Floats = np.zeros((len(means), 1))
    for _ in range(_CENTRING_ROUNDS):
        overall = count_and_mean((means - hardness).T)[1]
        hardness = count_and_mean(means - overall)[1][:, None]
        hardness -= np.nanmean(hardness)
    return overall
