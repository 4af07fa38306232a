"""Resamples of one dataset: the corrected resampled t-test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.design import Design
from mccstats.analysis.five_by_two import cv5x2_table
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.procedures.these_datasets import TheseDatasets
from mccstats.analysis.scores import Scores
from mccstats.analysis.verdicts import Decision
from mccstats.arrays import Floats
from mccstats.stats.result import Batch

_CORRECTED_T = NamedTest(
    "corrected_t", "corrected t-test", "t", "mean", "Cohen's dz", typical="mean", amount="a mean of"
)
_FIVE_BY_TWO = NamedTest("cv5x2_f", "5×2cv F-test")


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
        return next(iter(self.contest.within.batches.values()))

    @property
    def _n(self) -> Floats:
        return np.asarray(self._own.n[0])

    def run(self) -> dict[NamedTest, Batch]:
        batch, own = self._pooled.test(self._n, 1 - self.contest.alpha), self._own
        return {_CORRECTED_T: replace(batch, effect_size=np.copysign(own.effect_size[0], batch.estimate))}

    def other_tests(self) -> Iterator[tuple[NamedTest, Decision]]:
        """The 5×2cv F of the focus's pairs. The others count with p = 1."""
        contest = self.contest
        if len(rows := cv5x2_table(contest)):
            rows = pd.DataFrame(contest.pairs.names(contest.scores.methods)).merge(rows, how="left")
            advantage = contest.scores.metric.sign * rows["estimate"].to_numpy()
            yield _FIVE_BY_TWO, Decision(rows["f_p"].fillna(1).to_numpy(), advantage)

    def limits(self) -> Iterator[Check]:
        yield OnlyOneDataset()
