"""Comparisons of mean ranks after Friedman's test (Demšar 2006)."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.stats.adjust import FOR_ALL_PAIRS, adjust_p
from mccstats.stats.inputs import check_share
from mccstats.stats.omnibus import friedman_test


@dataclass(frozen=True)
class CriticalDifference:
    """Two mean ranks differ when they lie more than `cd` apart; `q_alpha` is the critical value."""

    q_alpha: float
    cd: float


@dataclass(frozen=True, repr=False, eq=False)
class PairwiseTest:
    """One result for each of `pairs`. `estimate` is a's mean rank minus b's, so below 0 where a is better."""

    method: str
    pairs: list[tuple[str, str]]
    estimate: Floats
    statistic: Floats
    p_value: Floats
    p_adjusted: Floats
    n: int

    def to_frame(self) -> pd.DataFrame:
        """A row for each pair."""
        numbers = {name: getattr(self, name) for name in ("estimate", "statistic", "p_value", "p_adjusted", "n")}
        return pd.DataFrame(self.pairs, columns=["method_a", "method_b"]).assign(test=self.method, **numbers)

    def __repr__(self) -> str:
        rows = self.to_frame().drop(columns=["test", "n"]).to_string(index=False, float_format="{:.4g}".format)
        return f"\n\t{self.method}\n\nn = {self.n}\n{rows}\n"


def rank_error(n_methods: int, n_datasets: int) -> float:
    """The standard error of a difference of two mean ranks."""
    return math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets))


def rank_z(gap: Floats, n_methods: int, n_datasets: int) -> tuple[Floats, Floats]:
    """z and its two-sided p, for differences of mean ranks."""
    z = gap / rank_error(n_methods, n_datasets)
    return z, 2 * special.ndtr(-np.abs(z))


def nemenyi_p(z: Floats, n_methods: int) -> Floats:
    """From the studentised range, with infinite df."""
    from scipy.stats import studentized_range

    distinct, which = np.unique(np.abs(z), return_inverse=True)
    return np.asarray(studentized_range.sf(distinct * math.sqrt(2), n_methods, math.inf))[which]


def critical_difference(
    n_methods: int, n_datasets: int, *, alpha: float = 0.05, against_reference: bool = False
) -> CriticalDifference:
    """CD = q · sqrt(k (k + 1) / 6N).

    Nemenyi's q is the studentised range at infinite df over √2. With `against_reference` it is
    Bonferroni–Dunn's: the normal quantile for α / 2(k − 1).
    """
    from scipy.stats import studentized_range

    check_share("alpha", alpha)
    if n_methods < 2 or n_datasets < 1:
        raise InputError(f"Needs at least 2 methods and 1 dataset; got {n_methods} and {n_datasets}.")
    if against_reference:
        q = -float(special.ndtri(alpha / (2 * (n_methods - 1))))
    else:
        q = float(studentized_range.ppf(1 - alpha, n_methods, math.inf)) / math.sqrt(2)
    return CriticalDifference(q, q * rank_error(n_methods, n_datasets))


def friedman_z_test(
    table: ArrayLike, *, reference: str | int | None = None, adjust: str = "holm", higher_is_better: bool = True
) -> PairwiseTest:
    """z = (Rₐ − R_b) / sqrt(k (k + 1) / 6N) for all pairs of columns, or for `reference` against each other one.

    `adjust` is a method of `adjust_p`. Mean ranks depend on which other methods are in the table.
    """
    friedman = friedman_test(table, higher_is_better=higher_is_better)
    names, ranks = list(friedman.mean_ranks), np.array(list(friedman.mean_ranks.values()))
    a, b = np.triu_indices(len(names), 1)
    if reference is not None:
        if str(reference) not in names:
            raise InputError(f"There is no column '{reference}'. {choices(str(reference), names)}")
        if adjust.casefold().replace("-", "_") in FOR_ALL_PAIRS:
            raise InputError(f"'{adjust}' is for all pairs. Drop the reference, or use holm.")
        b = np.flatnonzero(np.array(names) != str(reference))
        a = np.full_like(b, names.index(str(reference)))
    z, p = rank_z(ranks[a] - ranks[b], len(names), friedman.n)
    pairs = [(names[i], names[j]) for i, j in zip(a, b, strict=True)]
    title = f"Friedman's z post-hoc test (adjustment: {adjust})"
    return PairwiseTest(title, pairs, ranks[a] - ranks[b], z, p, adjust_p(p, method=adjust), friedman.n)


def bonferroni_dunn_test(table: ArrayLike, *, reference: str | int, higher_is_better: bool = True) -> PairwiseTest:
    """`friedman_z_test` of one column against each other one, with p multiplied by k − 1."""
    test = friedman_z_test(table, reference=reference, adjust="bonferroni", higher_is_better=higher_is_better)
    return replace(test, method="Bonferroni–Dunn test")


def nemenyi_test(table: ArrayLike, *, higher_is_better: bool = True) -> PairwiseTest:
    """`friedman_z_test` of all pairs. `p_adjusted` is Nemenyi's p."""
    test = friedman_z_test(table, higher_is_better=higher_is_better)
    adjusted = nemenyi_p(test.statistic, np.shape(table)[1])
    return replace(test, method="Nemenyi test", p_adjusted=adjusted)
