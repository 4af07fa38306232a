"""Several datasets: Wilcoxon's test on each dataset's mean, as Demšar (2006) advises."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.citations import BENAVOLI, HODGES_LEHMANN, PRATT, WILCOXON
from mccstats.analysis.design import Design
from mccstats.analysis.equivalence import Equivalence, equivalence_of
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.analysis.mean_ranks import FRIEDMAN_Z, rank_gaps
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.procedures.base import Power, Procedure, Scope
from mccstats.analysis.sample import ANY_P, Range, Sample, SampleTest
from mccstats.analysis.scores import Scores
from mccstats.analysis.verdicts import Decision
from mccstats.stats.dirichlet import signed_rank_posterior
from mccstats.stats.equivalence import N_SAMPLES, PRIOR, beyond_rope
from mccstats.stats.moments import moments
from mccstats.stats.power import datasets_needed, detectable_difference
from mccstats.stats.result import Batch
from mccstats.stats.sign import sign
from mccstats.stats.signrank import EXACT_LIMIT, fewest_pairs
from mccstats.stats.ties import differences
from mccstats.stats.ttest import paired_t
from mccstats.stats.wilcoxon import signed_rank, wilcoxon

_PAIRED_T = NamedTest("paired_t", "paired t-test", "t", "mean", "Cohen's dz")
_SIGN = NamedTest("sign", "sign test", "S", "median", "(above − below) / (above + below)", statistic_decimals=0)
_BAYES = NamedTest("bayes_signed_rank", "Bayesian signed-rank test", citations=(BENAVOLI,))


def _wilcoxon(n_datasets: int) -> NamedTest:
    limit = f" up to {EXACT_LIMIT} datasets" if n_datasets > EXACT_LIMIT else ""
    return NamedTest(
        "wilcoxon",
        "Wilcoxon signed-rank test",
        statistic="V",
        estimate="Hodges–Lehmann estimate",
        effect="rank-biserial correlation",
        statistic_decimals=1,
        typical="typical (Hodges–Lehmann)",
        amount="typically",
        short_name="Wilcoxon test",
        described=f"over the per-dataset means by the Wilcoxon signed-rank test ({WILCOXON.key}), exact given the "
        f"ties{limit}, with zeros ranked and then dropped ({PRATT.key}). Differences are pseudomedians "
        f"({HODGES_LEHMANN.key})",
        citations=(WILCOXON, PRATT, HODGES_LEHMANN),
    )


@dataclass(frozen=True)
class TooFewDatasets(Check):
    """Not even a win on each of the `n` could be significant; that takes `needed`."""

    kind = "too_few_datasets"
    n: int
    needed: int


@dataclass(frozen=True)
class SweptButUndecided(Check):
    """Every difference from these rivals points the same way, but there are too few."""

    kind = "too_few_datasets"
    rivals: list[str]


def decide_by_signed_ranks(sample: Sample, matters: Range = ANY_P) -> Decision:
    d, noise = differences(sample.a, sample.b)
    _, effect, p = signed_rank(d, noise, matters=matters)
    return Decision(np.where(np.isnan(d).all(axis=1), np.nan, p), effect)


class AcrossDatasets(Procedure):
    scope = Scope.GENERAL

    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return len(scores.datasets) > 1

    def run(self) -> dict[NamedTest, Batch]:
        (a, b), level = self.contest.means, 1 - self.contest.alpha
        return {
            _wilcoxon(a.shape[1]): wilcoxon(a, b, level),
            _PAIRED_T: paired_t(a, b, level),
            _SIGN: sign(a, b, level),
        }

    @property
    def sample_test(self) -> SampleTest:
        return decide_by_signed_ranks

    def other_tests(self) -> Iterator[tuple[NamedTest, Decision]]:
        yield from super().other_tests()
        if self.contest.scores.complete.sum() > 1:
            ranks = rank_gaps(self.contest)
            yield FRIEDMAN_Z, Decision(ranks.p, -ranks.gap)

    def power(self, pair: int, detect: float | None) -> Power:
        sample, level = self.contest.sample, self.contest.strictest_level
        gaps = moments(sample.a[pair] - sample.b[pair])
        if not (sd := float(gaps.sd)) > 0:
            return Power()
        needed = datasets_needed(detect, sd, alpha=level) if detect else math.nan
        return Power(detectable_difference(sd, int(gaps.n), alpha=level), needed)

    def equivalence(self, rope: float) -> Equivalence:
        contest, own = self.contest, self.contest.pairs.of_focus
        d, noise = differences(contest.sample.a[own], contest.sample.b[own])
        enough = (~np.isnan(d)).sum(axis=1) >= FEWEST_DATASETS
        d, noise = d[enough], noise[enough]
        gaps = moments(d)
        tost = np.maximum(*beyond_rope(gaps, np.fmax.reduce(noise, axis=1), 0.0, rope))
        posterior, draws = signed_rank_posterior(d, noise, rope, PRIOR, N_SAMPLES, seed=0)
        found = equivalence_of(contest, own[enough], rope, _BAYES, gaps.n, posterior, tost)
        return replace(found, draws=dict(zip(found.table["method_b"], draws, strict=True)))

    @property
    def too_few_datasets(self) -> bool:
        return bool(self.results[self.test].n.max() < fewest_pairs(self.contest.strictest_level))

    def limits(self, verdicts: pd.DataFrame) -> Iterator[Check]:
        own = verdicts.iloc[self.contest.pairs.of_focus]
        if self.too_few_datasets:
            yield TooFewDatasets(int(verdicts["n"].max()), fewest_pairs(self.contest.strictest_level))
        elif len(swept := own[(own["outcome"] == "tie") & (own["effect_size"].abs() == 1)]):
            yield SweptButUndecided(list(swept["method_b"]))
