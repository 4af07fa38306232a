"""Predictions for one test set: McNemar's test of accuracy, DeLong's of ROC AUC, else a paired bootstrap."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from mccstats.analysis.check import Check
from mccstats.analysis.procedures import citations
from mccstats.analysis.procedures.base import Power, Procedure, Scope
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.margins import Margins
from mccstats.analysis.procedures.multiplicity import Decision
from mccstats.analysis.scores.design import Design, Kind
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.test_rows import TestSet
from mccstats.arrays import Floats, Ints
from mccstats.metrics.confusion import FORMULAS
from mccstats.stats.bootstrap import N_RESAMPLES, ROWS_TO_A_COUNT, Resampled, resample
from mccstats.stats.one_test_set import FEW_ROWS, clustered_mcnemar, delong_test, fewest_units, mcnemar
from mccstats.stats.pooled import Estimates
from mccstats.stats.result import Batch, HTest
from mccstats.stats.row_kinds import Pair

_MCNEMAR = NamedTest(
    "mcnemar",
    "McNemar test",
    estimate="accuracy",
    described=f"by the exact McNemar test ({citations.MCNEMAR.key})",
    citations=(citations.MCNEMAR,),
)
_DELONG = NamedTest(
    "delong",
    "DeLong test",
    statistic="z",
    estimate="ROC AUC",
    described=f"by the DeLong test ({citations.DELONG.key})",
    citations=(citations.DELONG,),
)
_BOOTSTRAP = NamedTest(
    "bootstrap",
    "paired bootstrap",
    estimate="the score",
    described="by a paired percentile bootstrap of the test rows; for a metric of the labels, p is the larger of the "
    "bootstrap's and a paired permutation test's",
)
_BY_SUBJECT = {
    _MCNEMAR: replace(
        _MCNEMAR,
        name="McNemar test by subject",
        described=f"by the exact McNemar test ({citations.MCNEMAR.key}), with predictions swapped for whole subjects",
    ),
    _DELONG: replace(
        _DELONG,
        name="DeLong test by subject",
        statistic="t",
        described=f"by the DeLong test ({citations.DELONG.key}), with subjects as units ({citations.OBUCHOWSKI.key})",
        citations=(citations.DELONG, citations.OBUCHOWSKI),
    ),
    _BOOTSTRAP: replace(
        _BOOTSTRAP,
        name="paired bootstrap of subjects",
        described=_BOOTSTRAP.described.replace("the test rows", "whole subjects"),
    ),
}
_TEST_OF_METRIC = {"accuracy": _MCNEMAR, "roc_auc": _DELONG}
_MOST_RESAMPLES = 200_000
_MOST_DRAWS_APART = 20_000_000  # over all pairs; about a second
_DRAWS_BEYOND = 4  # that each tail should hold at the level of Holm's first step
_UNSEEN_ROWS = 2  # on which two models might differ, though they never did here
_FEWEST_DISCORDANT = 30  # test rows that only one of two gets right; with fewer, the normal curve overstates power


@dataclass(frozen=True)
class OnlyTheseModels(Check):
    kind = "one_test_set"


@dataclass(frozen=True)
class FewTestRows(Check):
    """The rows of the rarest class, or the subjects that have it."""

    kind = "few_test_rows"
    n: int


@dataclass(frozen=True)
class TooFewResamples(Check):
    kind = "too_few_resamples"


class OneTestSet(Procedure):
    scope = Scope.TEST_SET
    most_methods = 20

    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return design.kind is Kind.TEST_SET

    @property
    def _rows(self) -> TestSet:
        assert self.paired.test_set
        return self.paired.test_set

    @property
    def _n_resamples(self) -> int:
        enough = math.ceil(2 * _DRAWS_BEYOND * self.paired.pairs.family_size / self.paired.alpha)
        return min(max(N_RESAMPLES, enough), _MOST_RESAMPLES)

    @property
    def _deciding(self) -> NamedTest:
        return _TEST_OF_METRIC.get(self.paired.scores.metric.key, _BOOTSTRAP)

    def run(self) -> dict[NamedTest, Batch]:
        """The deciding test, then McNemar's and, where there are scores, DeLong's."""
        every_pair, level = range(len(self.paired.pairs)), 1 - self.paired.alpha
        found = {
            test: [self._one(test, pair, level) for pair in every_pair]
            for test in dict.fromkeys([self._deciding, *_TEST_OF_METRIC.values()])
        }
        return {self._named(test): Batch.of(results) for test, results in found.items() if any(results)}

    def intervals(self, places: Ints, alpha: float) -> tuple[Floats, Floats]:
        """Shared resamples are enough for Holm's first step, and so for any later one."""
        if self._together:
            batch = Batch.of([self._together.test(pair, 1 - alpha) for pair in places])
        else:
            part = OneTestSet(self.part(places, alpha))
            batch = Batch.of([part._one(self._deciding, pair, 1 - alpha) for pair in range(places.size)])
        return batch.conf_low, batch.conf_high

    def _named(self, test: NamedTest) -> NamedTest:
        return test if self._rows.subjects is None else _BY_SUBJECT[test]

    @cached_property
    def _n_rarest(self) -> int:
        return fewest_units(self._rows.truth, self._rows.subjects)

    def _resampled(self, methods: Iterable[int], pairs: list[Pair]) -> Resampled:
        rows, metric = self._rows, self.paired.scores.metric.key
        outputs = [np.asarray((rows.predicted if metric in FORMULAS else rows.scores)[i]) for i in methods]
        shared: dict[str, Any] = {"pos_label": rows.positive, "clusters": rows.subjects}
        return resample(rows.truth, outputs, pairs, metric=metric, n_resamples=self._n_resamples, **shared)

    @cached_property
    def _together(self) -> Resampled | None:
        """All methods on the same resamples, where resamples for each pair would be slow, and slower."""
        pairs, everyone = self.paired.pairs, range(len(self._rows.predicted))
        if self._deciding is not _BOOTSTRAP:
            return None
        sides = list(zip(pairs.a.tolist(), pairs.b.tolist(), strict=True))
        apart = sum(map(self._n_draws, sides))
        quicker = apart * self._n_resamples > _MOST_DRAWS_APART and self._n_draws(everyone) <= apart
        return self._resampled(everyone, sides) if quicker else None

    def _n_draws(self, methods: Iterable[int]) -> int:
        """The work of one resample for these methods."""
        rows = self._rows
        if rows.subjects is not None:
            return int(rows.subjects.max()) + 1
        if self.paired.scores.metric.key in FORMULAS:
            return min(rows.n_kinds(methods), math.ceil(rows.truth.size / ROWS_TO_A_COUNT))
        return rows.truth.size

    def _one(self, test: NamedTest, pair: int, level: float) -> HTest | None:
        rows, subjects = self._rows, self._rows.subjects
        i, j = int(self.paired.pairs.a[pair]), int(self.paired.pairs.b[pair])
        if test is _BOOTSTRAP and self._together:
            return self._together.test(pair, level)
        if test is _BOOTSTRAP:
            return self._resampled([i, j], [(0, 1)]).test(0, level)
        if test is _MCNEMAR and subjects is not None:
            return clustered_mcnemar(rows.truth, rows.predicted[i], rows.predicted[j], subjects, level)
        if test is _MCNEMAR:
            return mcnemar(rows.truth, rows.predicted[i], rows.predicted[j], level)
        if (a := rows.scores[i]) is None or (b := rows.scores[j]) is None:
            return None
        if subjects is None and self._n_rarest < FEW_ROWS:  # the same variance, with Student's t
            subjects = np.arange(rows.truth.size)
        return delong_test(rows.truth, a, b, clusters=subjects, pos_label=rows.positive, conf_level=level)

    def margins(self, rope: float) -> Margins:
        """Each side's error is read from that side of the interval, which need not be symmetric."""
        batch, paired = self.results[self.test], self.paired
        df = np.nan_to_num(batch.df, nan=np.inf)
        unseen = 0.0 if self.test.key == _MCNEMAR.key else math.sqrt(_UNSEEN_ROWS) / self._n_rarest
        sides = []
        for end in (batch.conf_high, batch.conf_low)[:: paired.scores.metric.sign]:
            error = np.hypot((end - batch.estimate) / special.stdtrit(df, paired.alpha / 2), unseen)
            sides.append(Margins.of(Estimates(batch.estimate, error, df, np.zeros(1)), batch.n, rope, paired))
        return replace(sides[0], below=sides[1].below)

    def on_metric(self, paired: PairedScores) -> Decision | None:
        """Accuracy and ROC AUC have been tested already. A bootstrap for each other metric would take too long."""
        test = _TEST_OF_METRIC.get(paired.scores.metric.key)
        if test is None or (test := self._named(test)) not in self.results:
            return None
        there = self.paired.on_metric(paired.scores)[1]
        whole = Decision.of(self.results[test], paired.scores.metric.sign)
        return Decision(whole.p[there], whole.advantage[there])

    @property
    def rival_tests(self) -> list[NamedTest]:
        return []

    def power(self, pair: int, detect: float | None) -> Power:
        rows, pairs = self._rows, self.paired.pairs
        a_right, b_right = (rows.predicted[side[pair]] == rows.truth for side in (pairs.a, pairs.b))
        if self.paired.scores.metric.key in FORMULAS and np.count_nonzero(a_right != b_right) < _FEWEST_DISCORDANT:
            return Power()
        return super().power(pair, detect)

    def limits(self) -> Iterator[Check]:
        yield OnlyTheseModels()
        if self._n_rarest < FEW_ROWS and self.test.key != _MCNEMAR.key:
            yield FewTestRows(self._n_rarest)
        if self.test.key == _BOOTSTRAP.key and 2 / self._n_resamples > self.paired.strictest_level:
            yield TooFewResamples()
