"""Several datasets: Wilcoxon's test on each dataset's mean, as Demšar (2006) advises, with sources as units."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.procedures.base import Power, Procedure, Scope
from mccstats.analysis.procedures.citations import HODGES_LEHMANN, PRATT, ROSNER, WILCOXON, NamedTest
from mccstats.analysis.procedures.margins import Margins, Posterior
from mccstats.analysis.procedures.mean_ranks import FRIEDMAN_Z, rank_gaps
from mccstats.analysis.procedures.multiplicity import ANY_P, Decision, PRange, SampleTest
from mccstats.analysis.scores.design import Design
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.paired import Sample
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.arrays import Floats, Ints
from mccstats.stats.clustered_wilcoxon import clustered_interval, clustered_signed_rank, clustered_wilcoxon
from mccstats.stats.dirichlet import signed_rank_posterior
from mccstats.stats.equivalence import N_SAMPLES, PRIOR
from mccstats.stats.moments import count_and_mean, moments
from mccstats.stats.power import datasets_needed, detectable_difference
from mccstats.stats.result import Batch, tail_area
from mccstats.stats.sign import sign
from mccstats.stats.signrank import EXACT_LIMIT, fewest_pairs
from mccstats.stats.ties import differences
from mccstats.stats.ttest import paired_t
from mccstats.stats.wilcoxon import hodges_lehmann, signed_rank, wilcoxon

_PAIRED_T = NamedTest("paired_t", "paired t-test", "t", "mean", "Cohen's dz")
_SIGN = NamedTest("sign", "sign test", "S", "median", "(above − below) / (above + below)", statistic_decimals=0)
_BAYES = NamedTest("bayes_signed_rank", "Bayesian signed-rank test")
_BY_SOURCE = NamedTest(
    "wilcoxon_by_source",
    "signed-rank test by source",
    statistic="T",
    estimate="Hodges–Lehmann estimate",
    effect="rank-biserial correlation",
    statistic_decimals=1,
    typical="typical (Hodges–Lehmann)",
    amount="typically",
    of_ranks=True,
    described=f"by the signed-rank test ({WILCOXON.key}) with signs flipped by source (after {ROSNER.key}). "
    f"Typical leads are pseudomedians ({HODGES_LEHMANN.key})",
    citations=(WILCOXON, ROSNER, HODGES_LEHMANN),
)


def _paired_t(a: Floats, b: Floats, level: float) -> Batch:
    """Differences that are all the same, as a few rounded ones may be, have no spread to test against."""
    batch = paired_t(a, b, level)
    untested = np.where(np.isinf(batch.statistic), np.nan, 1)
    blanked = {name: getattr(batch, name) * untested for name in ("conf_low", "conf_high", "statistic", "p_value")}
    return replace(batch, **blanked)


_ON_SOURCES: dict[NamedTest, Callable[[Floats, Floats, float], Batch]] = {
    NamedTest("wilcoxon_of_sources", "Wilcoxon test of the sources' means"): wilcoxon,
    NamedTest("paired_t_of_sources", "paired t-test of the sources' means"): _paired_t,
    NamedTest("sign_of_sources", "sign test of the sources' means"): sign,
}


def _wilcoxon(n_datasets: int) -> NamedTest:
    exact = "exact " if n_datasets <= EXACT_LIMIT else ""
    return NamedTest(
        "wilcoxon",
        "Wilcoxon signed-rank test",
        statistic="V",
        estimate="Hodges–Lehmann estimate",
        effect="rank-biserial correlation",
        statistic_decimals=1,
        typical="typical (Hodges–Lehmann)",
        amount="typically",
        of_ranks=True,
        short_name="Wilcoxon test",
        described=f"across datasets by the {exact}signed-rank test ({WILCOXON.key}; {PRATT.key}). "
        f"Typical leads are pseudomedians ({HODGES_LEHMANN.key})",
        citations=(WILCOXON, PRATT, HODGES_LEHMANN),
    )


@dataclass(frozen=True)
class TooFewDatasets(Check):
    """A win on each of the `n` units is too little for Holm's method, which takes `needed`.

    A method that beats every other takes `for_leader`.
    """

    kind = "too_few_datasets"
    n: int
    needed: int
    for_leader: int


@dataclass(frozen=True)
class SweptButUndecided(Check):
    """Every difference from these rivals points the same way, but there are too few."""

    kind = "too_few_datasets"
    rivals: list[str]


def decide_by_signed_ranks(sample: Sample, matters: PRange = ANY_P) -> Decision:
    d, noise = differences(sample.a, sample.b)
    if sample.sources is None:
        _, effect, p = signed_rank(d, noise, matters=matters)
    else:
        _, effect, p = clustered_signed_rank(d, noise, sample.sources)
    return Decision(np.where(np.isnan(d).all(axis=1), np.nan, p), effect)


class AcrossDatasets(Procedure):
    scope = Scope.GENERAL

    @staticmethod
    def applies(scores: Scores, design: Design) -> bool:
        return len(scores.datasets) > 1

    def run(self) -> dict[NamedTest, Batch]:
        (a, b), level = self.paired.means, 1 - self.paired.alpha
        sources = self.paired.sources
        return {
            **({_BY_SOURCE: clustered_wilcoxon(a, b, sources.codes, level)} if sources else {}),
            _wilcoxon(a.shape[1]): wilcoxon(a, b, level),
            _PAIRED_T: _paired_t(a, b, level),
            _SIGN: sign(a, b, level),
        }

    def intervals(self, places: Ints, alpha: float) -> tuple[Floats, Floats]:
        part = self.part(places, alpha)
        if part.sources:
            return clustered_interval(*part.means, part.sources.codes, 1 - alpha)
        _, low, high = hodges_lehmann(*differences(*part.means), tail_area(1 - alpha, "two-sided"))
        return low, high

    @property
    def sample_test(self) -> SampleTest:
        return decide_by_signed_ranks

    @property
    def usual_test(self) -> NamedTest | None:
        return list(self.results)[1] if self.paired.sources else None

    @property
    def rival_tests(self) -> list[NamedTest]:
        return [] if self.paired.sources else super().rival_tests

    def other_tests(self) -> Iterator[tuple[NamedTest, Decision]]:
        paired = self.paired
        yield from super().other_tests()
        if paired.sources:
            a, b = paired.sample.by_unit()
            yield from ((test, Decision.of(run(a, b, 1 - paired.alpha), 1)) for test, run in _ON_SOURCES.items())
        elif paired.scores.complete.sum() > 1:
            ranks = rank_gaps(paired)
            yield FRIEDMAN_Z, Decision(ranks.p, -ranks.gap)

    @cached_property
    def _gaps(self) -> tuple[Floats, Floats]:
        """Each pair's advantage on each unit, and its noise."""
        return differences(*self.paired.sample.by_unit())

    @cached_property
    def _n_units(self) -> Ints:
        return np.asarray((~np.isnan(self._gaps[0])).sum(axis=1))

    def power(self, pair: int, detect: float | None) -> Power:
        gaps, level = moments(self._gaps[0][pair]), self.paired.strictest_level
        if not (sd := float(gaps.sd)) > 0:
            return Power()
        needed = datasets_needed(detect, sd, alpha=level) if detect else math.nan
        return Power(detectable_difference(sd, int(gaps.n), alpha=level), needed)

    @property
    def evidence(self) -> tuple[float, str]:
        return float(self._n_units.max()), "source" if self.paired.sources else "dataset"

    def times_needed(self, pair: int, gap: float) -> float:
        sd = float(moments(self._gaps[0][pair]).sd)
        return datasets_needed(gap, sd, alpha=self.paired.alpha) / self.evidence[0] if gap > 0 and sd > 0 else math.nan

    def margins(self, rope: float) -> Margins:
        """The deciding test, on the differences moved by the rope. So it speaks of the typical difference too.

        A side is not ruled out where the mean over these datasets lies beyond it. Only the focus's pairs are tested.
        """
        own, whole = self.paired.pairs.of_focus, self.paired.sample
        sample, sides = replace(whole, a=whole.a[own], b=whole.b[own]), np.full((2, len(whole.a)), np.nan)
        mean = count_and_mean(sample.a - sample.b)[1]
        for side, found in zip((1, -1), sides, strict=True):
            moved = decide_by_signed_ranks(replace(sample, a=sample.a - side * rope))
            p = np.where(side * moved.advantage < 0, moved.p / 2, 1 - moved.p / 2)
            p = np.where(side * mean >= rope, 1, p)
            found[own] = np.where(self._n_units[own] >= FEWEST_DATASETS, p, np.nan)
        return Margins(sides[0], sides[1], self._n_units.astype(float))

    def posterior(self, rope: float) -> Posterior:
        own = self.paired.pairs.of_focus
        enough, shares = np.flatnonzero(self._n_units[own] >= FEWEST_DATASETS), np.full((own.size, 3), np.nan)
        d, noise = (values[own[enough]] for values in self._gaps)
        shares[enough], draws = signed_rank_posterior(d, noise, rope, PRIOR, N_SAMPLES, seed=0)
        return Posterior(_BAYES, shares, dict(zip(enough.tolist(), draws, strict=True)))

    @property
    def too_few_datasets(self) -> bool:
        return bool(self._n_units.max() < fewest_pairs(self.paired.strictest_level))

    def limits(self) -> Iterator[Check]:
        own = self.rows[self.test].assign(failing=self.lost_by_failing).iloc[self.paired.pairs.of_focus]
        if self.too_few_datasets:
            levels = self.paired.strictest_level, self.paired.alpha
            if self._n_units.max() < fewest_pairs(self.paired.alpha) or (own["outcome"] != "win").any():
                yield TooFewDatasets(int(self._n_units.max()), *map(fewest_pairs, levels))
        elif len(swept := own[(own["outcome"] == "tie") & (own["effect_size"].abs() == 1) & ~own["failing"]]):
            yield SweptButUndecided(list(swept["method_b"]))
        if sources := self.paired.sources:
            sizes = pd.Series(np.bincount(sources.codes), sources.names).sort_values(ascending=False, kind="stable")
            shared = {str(name): n for name, n in sizes.items() if n > 1}
            yield RelatedDatasets(shared, sources.guessed, severity="note")


@dataclass(frozen=True)
class RelatedDatasets(Check):
    """`sizes` has the sources with several datasets, the largest first."""

    kind = "related_datasets"
    sizes: dict[str, int]
    guessed: bool
