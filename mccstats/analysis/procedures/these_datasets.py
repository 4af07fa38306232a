"""Resamples, or means with their SDs: the mean difference on one dataset, or over these very datasets."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.procedures.citations import NADEAU_BENGIO, SATTERTHWAITE, NamedTest
from mccstats.analysis.procedures.margins import Margins, Posterior
from mccstats.analysis.procedures.multiplicity import ANY_P, Decision, PRange, SampleTest
from mccstats.analysis.scores.design import Design, Kind
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.paired import PairedScores, Sample
from mccstats.arrays import Floats, Ints
from mccstats.stats.cv5x2 import cv5x2
from mccstats.stats.pooled import Estimates, pool
from mccstats.stats.result import Batch

_BAYES = NamedTest("bayes_t", "Bayesian correlated t-test")
_COLUMNS = ["dataset", "method_a", "method_b", "estimate", "t", "t_p", "f", "f_p"]
_CORRECTED_T = NamedTest(
    "corrected_t",
    "corrected t-test",
    statistic="t",
    estimate="mean",
    effect="Cohen's dz",
    typical="mean",
    amount="on average",
    described=f"by the corrected resampled t-test ({NADEAU_BENGIO.key})",
    citations=(NADEAU_BENGIO,),
)
_OF_RERUNS = replace(_CORRECTED_T, name="t-test of the reruns", described="by a t-test of the reruns", citations=())
_FIVE_BY_TWO = NamedTest("cv5x2_f", "5×2cv F-test")
_POOLED_T = NamedTest(
    "pooled_t",
    "pooled t-test",
    statistic="t",
    estimate="mean",
    typical="mean",
    amount="on average",
    described=f"by a t-test of the mean difference that takes the datasets as fixed ({SATTERTHWAITE.key})",
    citations=(SATTERTHWAITE,),
)


def decide_by_pooling(sample: Sample, matters: PRange = ANY_P) -> Decision:
    assert sample.estimates
    return Decision.of(pool(sample.estimates, sample.sources).test(np.zeros(1), conf_level=0.95), 1)


class TheseDatasets(Procedure):
    scope = Scope.THESE_DATASETS

    def __init__(self, paired: PairedScores) -> None:
        super().__init__(paired)
        if paired.design.kind is Kind.FIXED_SPLIT:  # reruns show how the seeds vary, and not how test rows do
            self.scope = Scope.THIS_SPLIT

    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return len(scores.datasets) > 1 and design.resampled

    @cached_property
    def _pooled(self) -> Estimates:
        return pool(self.paired.estimates, self.paired.sample.sources)

    @property
    def _n(self) -> Floats:
        return np.asarray((~np.isnan(self.paired.estimates.error + self.paired.estimates.difference)).sum(1), float)

    def run(self) -> dict[NamedTest, Batch]:
        return {_POOLED_T: self._pooled.test(self._n, 1 - self.paired.alpha)}

    def intervals(self, places: Ints, alpha: float) -> tuple[Floats, Floats]:
        if self.paired.lacks_runs:
            return super().intervals(places, alpha)
        batch = self._pooled.test(self._n, 1 - alpha)
        return batch.conf_low[places], batch.conf_high[places]

    @property
    def sample_test(self) -> SampleTest:
        return decide_by_pooling

    def sample_of(self, paired: PairedScores) -> Sample:
        gains = replace(paired.estimates, difference=paired.scores.metric.sign * paired.estimates.difference)
        return replace(paired.sample, estimates=gains)

    def margins(self, rope: float) -> Margins:
        """Any difference may hide on a dataset that cannot be tested."""
        each, pooled = self.paired.estimates, self._pooled
        unknown = (np.isnan(each.error) & ~np.isnan(each.difference)).any(axis=1)
        return Margins.of(replace(pooled, error=np.where(unknown, np.nan, pooled.error)), self._n, rope, self.paired)

    def posterior(self, rope: float) -> Posterior | None:
        if self.paired.design.summarised:
            return None
        tails = self.margins(rope).take(self.paired.pairs.of_focus)
        return Posterior(
            _BAYES, np.column_stack([tails.above, np.maximum(1 - tails.above - tails.below, 0), tails.below])
        )


def cv5x2_table(paired: PairedScores) -> pd.DataFrame:
    scores = paired.scores
    if paired.grid.shape[2:] != (5, 2) or paired.design.kind in (Kind.FIXED_SPLIT, Kind.HOLDOUT):
        return pd.DataFrame(columns=_COLUMNS)
    name = paired.pairs.reference or scores.methods[0]
    values, focus = paired.resamples(), scores.methods == name
    whole = ~np.isnan(values.sum(axis=-1))
    dataset, rival = np.nonzero(whole & whole[:, focus] & ~focus)
    names = {"dataset": scores.datasets[dataset], "method_a": name, "method_b": scores.methods[rival]}
    return pd.DataFrame(names | cv5x2(values[dataset, focus.argmax()], values[dataset, rival]))


@dataclass(frozen=True)
class OnlyOneDataset(Check):
    kind = "one_dataset"


class OneDataset(TheseDatasets):
    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return len(scores.datasets) == 1 and design.resampled

    @property
    def _own(self) -> Batch:
        """The corrected test, or the bare means for a metric that has no SDs."""
        return next(iter(self.paired.within.batches.values()))

    @property
    def _n(self) -> Floats:
        return np.asarray(self._own.n[0])

    def run(self) -> dict[NamedTest, Batch]:
        batch, own = self._pooled.test(self._n, 1 - self.paired.alpha), self._own
        test = _OF_RERUNS if self.scope is Scope.THIS_SPLIT else _CORRECTED_T
        return {test: replace(batch, effect_size=np.copysign(own.effect_size[0], batch.estimate))}

    def other_tests(self) -> Iterator[tuple[NamedTest, Decision]]:
        """The 5×2cv F of the focus's pairs. The others count with p = 1."""
        paired = self.paired
        if len(rows := cv5x2_table(paired)):
            rows = pd.DataFrame(paired.pairs.names(paired.scores.methods)).merge(rows, how="left")
            advantage = paired.scores.metric.sign * rows["estimate"].to_numpy()
            yield _FIVE_BY_TWO, Decision(rows["f_p"].fillna(1).to_numpy(), advantage)

    def limits(self) -> Iterator[Check]:
        yield OnlyOneDataset()
