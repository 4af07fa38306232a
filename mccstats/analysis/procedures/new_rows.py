"""Test rows, or scores with known errors: the mean difference over these test sets, for new rows like theirs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.check import Check
from mccstats.analysis.procedures import citations
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.margins import Posterior
from mccstats.analysis.procedures.these_datasets import TheseDatasets
from mccstats.analysis.scores.design import Design, Kind
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.row_variance import units_of
from mccstats.arrays import Floats
from mccstats.stats.one_test_set import FEW_ROWS, fewest_units
from mccstats.stats.result import Batch


@dataclass(frozen=True)
class OnlyTheseModels(Check):
    """Each method was trained once."""

    kind = "one_test_set"


@dataclass(frozen=True)
class FewTestRows(Check):
    """The rarest class has only `n` rows, or subjects."""

    kind = "few_test_rows"
    n: int


@dataclass(frozen=True)
class NoRowsToPair(Check):
    kind = "unpaired_errors"


def named_test(paired: PairedScores) -> NamedTest:
    """Describe the test as it applies to this evidence."""
    design, metric = paired.design, paired.scores.metric
    unit, works = "subject" if design.n_subjects else "test row", [citations.SATTERTHWAITE]
    if design.kind is Kind.ERRORS:
        key, name, how = "standard_errors", design.test_within, "from each score's standard error, as if uncorrelated"
    elif metric.key == "roc_auc" and paired.grid.results.test_sets[0].truth is not None:
        works += [citations.DELONG, citations.OBUCHOWSKI] if design.n_subjects else [citations.DELONG]
        key, name = "test_rows", f"DeLong test by {unit}"
        how = f"paired by {unit}, with DeLong's variance ({'; '.join(work.key for work in works[1:])})"
    else:
        key, name, how = "test_rows", f"t-test by {unit}", f"paired by {unit}, with the jackknife's variance"
    added = {"the seeds": design.n_runs > 1 or design.summarised, "each test set": len(design.ratio) > 1}
    if parts := [part for part, applies in added.items() if applies]:
        how += f". The variances from {' and from '.join(parts)} were added ({works[0].key})"
    several = len(design.ratio) > 1
    return NamedTest(
        key,
        name,
        statistic="t",
        estimate="mean" if several else "the score",
        typical="mean" * several,
        amount="on average" * several,
        described=f"by a t-test, {how}",
        citations=tuple(works if parts else works[1:]),
    )


class TestRows(TheseDatasets):
    __test__ = False  # for pytest
    scope = Scope.TEST_SET

    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return design.of_test_rows

    @property
    def _n(self) -> Floats:
        """The datasets that were tested or, where there is one, its rows."""
        rows = self.paired.design.test_rows
        return super()._n * (np.nan_to_num(rows[0], nan=1) if rows.size == 1 else 1)

    def run(self) -> dict[NamedTest, Batch]:
        return {named_test(self.paired): self._pooled.test(self._n, 1 - self.paired.alpha)}

    def posterior(self, rope: float) -> Posterior | None:
        return None

    @property
    def evidence(self) -> tuple[float, str]:
        design = self.paired.design
        return (design.n_subjects, "subject") if design.n_subjects else (float(design.test_rows.sum()), "test row")

    def limits(self) -> Iterator[Check]:
        design, test_sets = self.paired.design, self.paired.grid.results.test_sets
        if design.n_runs == 1 and not design.summarised:
            yield OnlyTheseModels()
        if design.kind is Kind.ERRORS:
            yield NoRowsToPair()
        elif self.paired.scores.metric.key != "accuracy":
            rarest = [fewest_units(own.truth, units_of(own)) for own in test_sets if own.truth is not None]
            if min(rarest, default=FEW_ROWS) < FEW_ROWS:
                yield FewTestRows(min(rarest))
