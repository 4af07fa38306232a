"""Resamples, or means with their SDs, on several datasets: the mean difference over these very datasets."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mccstats.analysis.citations import BENAVOLI, SATTERTHWAITE
from mccstats.analysis.contest import Contest
from mccstats.analysis.design import Design, Kind
from mccstats.analysis.equivalence import Margins, Posterior
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.sample import ANY_P, Range, Sample, SampleTest
from mccstats.analysis.scores import Scores
from mccstats.analysis.verdicts import Decision
from mccstats.arrays import Floats, Ints
from mccstats.stats.pooled import Estimates, pool
from mccstats.stats.result import Batch

_BAYES = NamedTest("bayes_t", "Bayesian correlated t-test", citations=(BENAVOLI,))


def _pooled_t(related: bool) -> NamedTest:
    shared = "; within a source the standard errors were added, as its datasets may share rows" if related else ""
    return NamedTest(
        "pooled_t",
        "pooled t-test",
        statistic="t",
        estimate="mean",
        typical="mean",
        amount="a mean of",
        described="on these datasets alone by a t-test of the mean difference, with the datasets' variances added "
        f"({SATTERTHWAITE.key}){shared}",
        citations=(SATTERTHWAITE,),
    )


def decide_by_pooling(sample: Sample, matters: Range = ANY_P) -> Decision:
    assert sample.estimates
    return Decision.of(pool(sample.estimates, sample.sources).test(np.zeros(1), conf_level=0.95), 1)


class TheseDatasets(Procedure):
    scope = Scope.THESE_DATASETS

    def __init__(self, contest: Contest) -> None:
        super().__init__(contest)
        if contest.design.kind is Kind.FIXED_SPLIT:  # reruns show how the seeds vary, and not how test rows do
            self.scope = Scope.THIS_SPLIT

    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return len(scores.datasets) > 1 and design.resampled

    @cached_property
    def _pooled(self) -> Estimates:
        return pool(self.contest.estimates, self.contest.sample.sources)

    @property
    def _n(self) -> Floats:
        return np.asarray((~np.isnan(self.contest.estimates.error + self.contest.estimates.difference)).sum(1), float)

    def run(self) -> dict[NamedTest, Batch]:
        return {_pooled_t(bool(self.contest.sources)): self._pooled.test(self._n, 1 - self.contest.alpha)}

    def intervals(self, places: Ints, alpha: float) -> tuple[Floats, Floats]:
        if self.contest.lacks_runs:
            return super().intervals(places, alpha)
        batch = self._pooled.test(self._n, 1 - alpha)
        return batch.conf_low[places], batch.conf_high[places]

    @property
    def sample_test(self) -> SampleTest:
        return decide_by_pooling

    def sample_of(self, contest: Contest) -> Sample:
        gains = replace(contest.estimates, difference=contest.scores.metric.sign * contest.estimates.difference)
        return replace(contest.sample, estimates=gains)

    def margins(self, rope: float) -> Margins:
        """Any difference may hide on a dataset that cannot be tested."""
        each, pooled = self.contest.estimates, self._pooled
        unknown = (np.isnan(each.error) & ~np.isnan(each.difference)).any(axis=1)
        return Margins.of(replace(pooled, error=np.where(unknown, np.nan, pooled.error)), self._n, rope, self.contest)

    def posterior(self, rope: float) -> Posterior | None:
        if self.contest.design.summarised:
            return None
        tails = self.margins(rope).take(self.contest.pairs.of_focus)
        return Posterior(
            _BAYES, np.column_stack([tails.above, np.maximum(1 - tails.above - tails.below, 0), tails.below])
        )
