"""All that a procedure judges: one metric's scores, the pairs, and how the scores came about."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mccstats.analysis.design import Design
from mccstats.analysis.grid import Grid
from mccstats.analysis.pairs import Pairs
from mccstats.analysis.sample import ANY_P, Range, Sample, SampleTest
from mccstats.analysis.scores import Scores
from mccstats.analysis.sources import Sources
from mccstats.analysis.test_rows import TestSet
from mccstats.analysis.verdicts import Decision
from mccstats.analysis.within_datasets import DatasetTests, run_dataset_tests
from mccstats.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Contest:
    """`ratios` has each dataset's imbalance ratio. `sources` is None where the datasets are unrelated."""

    grid: Grid
    scores: Scores
    pairs: Pairs
    design: Design
    alpha: float
    ratios: Floats
    sources: Sources | None
    test_set: TestSet | None

    @cached_property
    def within(self) -> DatasetTests:
        return run_dataset_tests(self.grid, self.scores, self.pairs, self.design, self.alpha)

    @cached_property
    def means(self) -> tuple[Floats, Floats]:
        """Of the two sides, as pairs × datasets. Their difference is that on the resamples which both have."""
        if self.scores.partial(self.grid).any():
            a, b = self.within.a, self.within.b
        else:
            a, b = self.scores.mean[:, self.pairs.a], self.scores.mean[:, self.pairs.b]
        return np.ascontiguousarray(a.T), np.ascontiguousarray(b.T)

    @cached_property
    def sample(self) -> Sample:
        (a, b), sign = self.means, self.scores.metric.sign
        return Sample(sign * a, sign * b, self.ratios)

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

    def decide(self, test: SampleTest, sample: Sample, upto: float = 1) -> Decision:
        """Only pairs whose own p is at most `upto` can be relied on; Holm's method never looks past them."""
        return run_on(test, sample, (self.strictest_level, min(upto, self.alpha)))


def run_on(test: SampleTest, sample: Sample, matters: Range = ANY_P) -> Decision:
    if not sample.ratios.size:
        return Decision(np.full(len(sample.a), np.nan), np.zeros(len(sample.a)))
    return test(sample, matters)
