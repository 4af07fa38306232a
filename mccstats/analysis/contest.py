"""All that a procedure judges: one metric's scores, the pairs, and how the scores came about."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.design import Design
from mccstats.analysis.failures import Failures, find_failures
from mccstats.analysis.grid import Grid
from mccstats.analysis.omissions import Omissions, find_omissions
from mccstats.analysis.pairs import Pairs
from mccstats.analysis.sample import ANY_P, Range, Sample, SampleTest
from mccstats.analysis.scores import Scores
from mccstats.analysis.sources import Sources
from mccstats.analysis.test_rows import TestSet
from mccstats.analysis.verdicts import Decision, Tested
from mccstats.analysis.within_datasets import DatasetTests, run_dataset_tests
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.moments import divide
from mccstats.stats.pooled import Estimates
from mccstats.stats.result import Batch
from mccstats.stats.ties import differences


@dataclass(frozen=True, eq=False)
class Contest:
    """`ratios` has each dataset's imbalance ratio. `sources` is None where the datasets are unrelated.

    With `leaders`, which is positive for each pair that a leads, the leader's failures count as losses, and
    the resamples that it omits as its worst.
    """

    grid: Grid
    scores: Scores
    pairs: Pairs
    design: Design
    alpha: float
    ratios: Floats
    sources: Sources | None
    test_set: TestSet | None
    leaders: Floats | None = None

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

    def with_leaders(self, leaders: Floats) -> "Contest":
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
        return Estimates(gaps, np.hypot(error.T, np.sqrt(added)), own.df.T, slack.T)

    @property
    def unit_names(self) -> pd.Index:
        """Of the sources, or else of the datasets."""
        return self.sources.names if self.sources else self.scores.datasets

    def of_pairs(self, places: Ints) -> "Contest":
        return replace(self, pairs=replace(self.pairs, a=self.pairs.a[places], b=self.pairs.b[places]))

    @property
    def strictest_level(self) -> float:
        """That of Holm's first step."""
        return self.alpha / self.pairs.family_size

    def resamples(self) -> Floats:
        """The scores as datasets × methods × resamples, with the methods in the order of `scores`."""
        return self.grid.flat(self.scores.metric.name)[:, self.scores.columns]

    def on_metric(self, scores: Scores) -> tuple["Contest", Bools]:
        """The same on another metric, and which of the pairs it has scores for."""
        places = scores.methods.get_indexer(self.scores.methods)
        a, b = places[self.pairs.a], places[self.pairs.b]
        there = (a >= 0) & (b >= 0)
        return replace(self, scores=scores, pairs=replace(self.pairs, a=a[there], b=b[there])), there

    def outcomes(self, decision: Decision) -> Ints:
        return decision.outcomes(self.alpha, self.pairs.unseen)

    def tested(self, test: str, batch: Batch, scope: str = "") -> Tested:
        return Tested.of(test, batch, self.scores.metric.sign, self.pairs.unseen, self.alpha, scope)

    def decide(self, test: SampleTest, sample: Sample, upto: float = 1) -> Decision:
        """Only pairs whose own p is at most `upto` can be relied on; Holm's method never looks past them."""
        return run_on(test, sample, (self.strictest_level, min(upto, self.alpha)))


def run_on(test: SampleTest, sample: Sample, matters: Range = ANY_P) -> Decision:
    if not sample.ratios.size:
        return Decision(np.full(len(sample.a), np.nan), np.zeros(len(sample.a)))
    return test(sample, matters)
