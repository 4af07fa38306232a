"""Resamples of one dataset: the corrected resampled t-test."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.citations import BENAVOLI
from mccstats.analysis.design import Design
from mccstats.analysis.equivalence import Equivalence, equivalence_of
from mccstats.analysis.five_by_two import cv5x2_table
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.scores import Scores
from mccstats.analysis.verdicts import Decision
from mccstats.stats.equivalence import beyond_rope
from mccstats.stats.moments import moments
from mccstats.stats.result import Batch
from mccstats.stats.ties import differences

_CORRECTED_T = NamedTest(
    "corrected_t", "corrected t-test", "t", "mean", "Cohen's dz", typical="mean", amount="a mean of"
)
_FIVE_BY_TWO = NamedTest("cv5x2_f", "5×2cv F-test")
_BAYES = NamedTest("bayes_t", "Bayesian correlated t-test", citations=(BENAVOLI,))


@dataclass(frozen=True)
class OnlyOneDataset(Check):
    kind = "one_dataset"


class OneDataset(Procedure):
    scope = Scope.THESE_DATASETS

    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return len(scores.datasets) == 1 and scores.resampled

    def run(self) -> dict[NamedTest, Batch]:
        return {_CORRECTED_T: self.contest.within.batches["corrected"]}

    def other_tests(self) -> Iterator[tuple[NamedTest, Decision]]:
        """The 5×2cv F of the focus's pairs. The others count with p = 1."""
        contest = self.contest
        if len(rows := cv5x2_table(contest)):
            rows = pd.DataFrame(contest.pairs.names(contest.scores.methods)).merge(rows, how="left")
            advantage = contest.scores.metric.sign * rows["estimate"].to_numpy()
            yield _FIVE_BY_TWO, Decision(rows["f_p"].fillna(1).to_numpy(), advantage)

    def equivalence(self, rope: float) -> Equivalence:
        contest, own = self.contest, self.contest.pairs.of_focus
        values = contest.scores.metric.sign * contest.resamples()[0]
        d, noise = differences(values[contest.pairs.a[own]], values[contest.pairs.b[own]])
        enough = (~np.isnan(d)).sum(axis=1) > 1
        gaps = moments(d[enough])
        above, below = beyond_rope(gaps, np.fmax.reduce(noise[enough], axis=1), contest.design.ratio[0], rope)
        posterior = np.column_stack([above, np.maximum(1 - above - below, 0), below])
        return equivalence_of(contest, own[enough], rope, _BAYES, gaps.n, posterior, np.maximum(above, below))

    def limits(self, verdicts: pd.DataFrame) -> Iterator[Check]:
        yield OnlyOneDataset()
