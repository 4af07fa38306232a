"""One metric's scores for each pair of methods, with all that is known of how they came about."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.scores.design import Design
from mccstats.analysis.scores.grid import Grid
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.missing_runs import Failures, Omissions, find_failures, find_omissions
from mccstats.analysis.scores.pairs import Pairs
from mccstats.analysis.scores.row_variance import with_common_seeds
from mccstats.analysis.scores.sources import Sources
from mccstats.analysis.scores.within_datasets import DatasetTests, run_dataset_tests
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.clusters import cluster_means
from mccstats.stats.moments import divide
from mccstats.stats.pooled import Estimates
from mccstats.stats.ties import differences

PRange = tuple[float, float]


@dataclass(frozen=True)
class Sample:
    """`a` and `b` are pairs × datasets, turned so that higher is better.

    `ratios` has each dataset's IR, and `sources` its source, unless all are unrelated. `estimates` has a − b with
    its errors, for a test that needs them.
    """

    a: Floats
    b: Floats
    ratios: Floats
    sources: Ints | None = None
    estimates: Estimates | None = None

    @property
    def units(self) -> Ints:
        """The independent unit of each dataset."""
        return np.arange(self.ratios.size) if self.sources is None else self.sources

    def without(self, units: Ints) -> "Sample":
        return self._part(slice(None), ~np.isin(self.units, units))

    def pair(self, i: int) -> "Sample":
        return self._part(slice(i, i + 1), slice(None))

    def _part(self, pairs: slice, datasets: slice | Bools) -> "Sample":
        sources = None if self.sources is None else self.sources[datasets]
        estimates = self.estimates and Estimates(*(field[pairs, datasets] for field in vars(self.estimates).values()))
        return Sample(self.a[pairs, datasets], self.b[pairs, datasets], self.ratios[datasets], sources, estimates)

    def by_unit(self) -> tuple[Floats, Floats]:
        """Each unit's mean for a and for b, over the datasets that both have."""
        if self.sources is None:
            return self.a, self.b
        a, b = cluster_means(np.where(np.isnan(self.a - self.b), np.nan, [self.a, self.b]), self.sources)
        return a, b


@dataclass(frozen=True, eq=False)
class PairedScores:
    """`ratios` has each dataset's imbalance ratio. `sources` is None where the datasets are unrelated.

    With `leaders`, which is positive for each pair that a leads, the leader's failures count as losses, and
    the resamples that it omits as its worst. For a secondary question, such as a trend, `secondary` has the p-values of
    the other tests in its family.
    """

    grid: Grid
    scores: Scores
    pairs: Pairs
    design: Design
    alpha: float
    ratios: Floats
    sources: Sources | None
    leaders: Floats | None = None
    secondary: Floats | None = None

    @cached_property
    def within(self) -> DatasetTests:
        return run_dataset_tests(self.grid, self.scores, self.pairs, self.design, self.alpha)

    @cached_property
    def failures(self) -> Failures | None:
        return find_failures(self.grid, self.scores, self.pairs)

    @cached_property
    def omissions(self) -> Omissions | None:
        return find_omissions(self.grid, self.scores, self.pairs, self.design)

    @property
    def lacks_runs(self) -> bool:
        """Whether `leaders` would change anything."""
        return bool(self.failures or self.omissions)

    def with_leaders(self, leaders: Floats) -> "PairedScores":
        other = replace(self, leaders=leaders)
        vars(other).update(within=self.within, failures=self.failures, omissions=self.omissions)  # they stay the same
        return other

    @property
    def means(self) -> tuple[Floats, Floats]:
        """Of the two sides, as pairs × datasets, on the scale on which datasets are compared.

        Their difference is that on the resamples which both have.
        """
        return self._sides[:2]

    @cached_property
    def _sides(self) -> tuple[Floats, Floats, Floats]:
        """The means, and the variance that failures add."""
        if self.scores.partial(self.grid).any():
            sides = self.within.a, self.within.b
        else:
            sides = self.scores.mean[:, self.pairs.a], self.scores.mean[:, self.pairs.b]
        if self.leaders is not None and self.omissions:
            sides = self.omissions.at_worst(*sides, self.leaders, self.scores.metric.sign)
        a, b = (np.ascontiguousarray(self.scores.scaled(side).T) for side in sides)
        if self.leaders is not None and self.failures:
            return self.failures.as_losses(a, b, self.leaders, self.scores.metric.sign)
        return a, b, np.zeros(1)

    @cached_property
    def sample(self) -> Sample:
        (a, b), sign = self.means, self.scores.metric.sign
        return Sample(sign * a, sign * b, self.ratios, self.sources.codes if self.sources else None)

    @cached_property
    def estimates(self) -> Estimates:
        """The differences of `means`, each with its error; NaN where that is not known."""
        gaps, own = differences(*self.means)[0], self.within.estimates
        if own is None:
            unknown = np.full_like(gaps, np.nan)
            return Estimates(gaps, unknown, unknown, np.zeros_like(gaps))
        error, slack = own.error, own.slack
        if scale := self.scores.ratio_scale:  # by the slope of the log at the smaller mean, which is the steeper
            size = np.maximum(np.minimum(np.abs(self.within.a), np.abs(self.within.b)), scale.floor)
            error, slack = error / size, slack / size
        added = self._sides[2] * (divide(np.ones(1), own.df.T + 1) + self.design.ratio)
        estimates = Estimates(gaps, np.hypot(error.T, np.sqrt(added)), own.df.T, slack.T)
        if not (self.design.one_split and self.scores.resampled and len(self.scores.datasets) > 1):
            return estimates
        runs = self.resamples()
        runs = self.scores.scaled(runs.reshape(len(runs), -1)).reshape(runs.shape)
        return with_common_seeds(estimates, runs, self.pairs.a, self.pairs.b)

    @property
    def unit_names(self) -> pd.Index:
        """Of the sources, or else of the datasets."""
        return self.sources.names if self.sources else self.scores.datasets

    def of_pairs(self, places: Ints) -> "PairedScores":
        return replace(self, pairs=replace(self.pairs, a=self.pairs.a[places], b=self.pairs.b[places]))

    @property
    def strictest_level(self) -> float:
        """That of Holm's first step."""
        others = 0 if self.secondary is None else np.count_nonzero(~np.isnan(self.secondary))
        return self.alpha / (self.pairs.family_size + int(others))

    def resamples(self) -> Floats:
        """The scores as datasets × methods × resamples, with the methods in the order of `scores`."""
        return self.grid.flat(self.scores.metric.name)[:, self.scores.columns]

    def on_metric(self, scores: Scores) -> tuple["PairedScores", Bools]:
        """The same on another metric, and which of the pairs it has scores for."""
        places = scores.methods.get_indexer(self.scores.methods)
        a, b = places[self.pairs.a], places[self.pairs.b]
        there = (a >= 0) & (b >= 0)
        return replace(self, scores=scores, pairs=replace(self.pairs, a=a[there], b=b[there])), there
