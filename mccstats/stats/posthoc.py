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
    """Return Nemenyi's p for each z, from the studentised range with infinite df."""
    from scipy.stats import studentized_range

    distinct, which = np.unique(np.abs(z), return_inverse=True)
    return np.asarray(studentized_range.sf(distinct * math.sqrt(2), n_methods, math.inf))[which]


def critical_difference(
    n_methods: int, n_datasets: int, *, alpha: float = 0.05, against_reference: bool = False
) -> CriticalDifference:
    """Find how far apart the mean ranks of two of k methods on N datasets must lie to differ significantly.

        CD = q · sqrt(k (k + 1) / 6N)

    As in Demšar (2006), Nemenyi's q is the studentised range at infinite df over √2, and Bonferroni–Dunn's is the
    normal quantile for α / 2(k − 1). In R, the first is `qtukey(1 - alpha, k, Inf) / sqrt(2)`.

    Parameters
    ----------
    n_methods, n_datasets : int
        k and N.
    alpha : float
        The chance of any false finding among the comparisons.
    against_reference : bool
        False for all pairs (Nemenyi); True for one method, chosen beforehand, against the rest (Bonferroni–Dunn).

    Returns
    -------
    CriticalDifference
        `cd` is the difference of mean ranks, and `q_alpha` is q.

    Examples
    --------
    >>> import mccstats as ms
    >>> found = ms.critical_difference(n_methods=4, n_datasets=14)
    >>> print(f"q = {found.q_alpha:.3f}, CD = {found.cd:.2f}")
    q = 2.569, CD = 1.25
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
    """Test which methods differ in mean rank, after `friedman_test`.

    With Rₐ and R_b the mean ranks of two of k methods on N datasets, as in Demšar (2006),

        z = (Rₐ − R_b) / sqrt(k (k + 1) / 6N)

    Mean ranks depend on which other methods are in the table; `wilcoxon_test` of a pair does not.

    In R: `p.adjust(2 * pnorm(-abs(z)), "holm")`.

    Parameters
    ----------
    table : array_like or DataFrame
        Scores, with a row for each dataset and a column for each method. Rows with a NaN are left out.
    reference : str or int, optional
        The name of a column, or its number in an array, to test against each other one. By default, all pairs.
    adjust : str
        A method of `adjust_p`. "shaffer" and "bergmann_hommel" need all pairs.
    higher_is_better : bool
        Whether the highest score gets rank 1. Pass False for an error or a loss.

    Returns
    -------
    PairwiseTest
        For each of `pairs`: `estimate` = Rₐ − R_b, which is below 0 where a is better, z as `statistic`, `p_value`
        and `p_adjusted`. `to_frame()` gives them as a table.

    Examples
    --------
    >>> import mccstats as ms
    >>> import pandas as pd
    >>> table = pd.DataFrame({"A": [90, 71, 88, 67, 95], "B": [85, 74, 81, 60, 91], "C": [80, 62, 79, 63, 82]})
    >>> test = ms.friedman_z_test(table)
    >>> dict(zip(test.pairs, test.p_adjusted.round(4).tolist()))
    {('A', 'B'): 0.4118, ('A', 'C'): 0.0342, ('B', 'C'): 0.4118}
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
    """Test which methods differ in mean rank from one that was chosen beforehand.

    This is `friedman_z_test` of the reference against each of the other k − 1 methods, as in Demšar (2006):

        z = (Rₐ − R_b) / sqrt(k (k + 1) / 6N),    adjusted p = min((k − 1) · p, 1)

    In R: `p.adjust(2 * pnorm(-abs(z)), "bonferroni")`.

    Parameters
    ----------
    table : array_like or DataFrame
        Scores, with a row for each dataset and a column for each method. Rows with a NaN are left out.
    reference : str or int
        The name of a column, or its number in an array. It is method a of every pair.
    higher_is_better : bool
        Whether the highest score gets rank 1. Pass False for an error or a loss.

    Returns
    -------
    PairwiseTest
        For each of `pairs`: `estimate` = Rₐ − R_b, which is below 0 where a is better, z as `statistic`, `p_value`
        and `p_adjusted`. `to_frame()` gives them as a table.

    Examples
    --------
    >>> import mccstats as ms
    >>> import pandas as pd
    >>> table = pd.DataFrame({"A": [90, 71, 88, 67, 95], "B": [85, 74, 81, 60, 91], "C": [80, 62, 79, 63, 82]})
    >>> test = ms.bonferroni_dunn_test(table, reference="A")
    >>> dict(zip(test.pairs, test.p_adjusted.round(4).tolist()))
    {('A', 'B'): 0.4118, ('A', 'C'): 0.0228}
    """
    test = friedman_z_test(table, reference=reference, adjust="bonferroni", higher_is_better=higher_is_better)
    return replace(test, method="Bonferroni–Dunn test")


def nemenyi_test(table: ArrayLike, *, higher_is_better: bool = True) -> PairwiseTest:
    """Test which of all pairs of methods differ in mean rank, by Nemenyi's test.

    This is `friedman_z_test` with the adjusted p from the studentised range Q of k means at infinite df, as in Demšar
    (2006). It is below α where two mean ranks lie more than the `critical_difference` apart.

        z = (Rₐ − R_b) / sqrt(k (k + 1) / 6N),    adjusted p = P(Q ≥ √2 |z|)

    In R: `ptukey(sqrt(2) * abs(z), k, Inf, lower.tail = FALSE)`.

    Parameters
    ----------
    table : array_like or DataFrame
        Scores, with a row for each dataset and a column for each method. Rows with a NaN are left out.
    higher_is_better : bool
        Whether the highest score gets rank 1. Pass False for an error or a loss.

    Returns
    -------
    PairwiseTest
        For each of `pairs`: `estimate` = Rₐ − R_b, which is below 0 where a is better, z as `statistic`, `p_value`
        and `p_adjusted`. `to_frame()` gives them as a table.

    Examples
    --------
    >>> import mccstats as ms
    >>> import pandas as pd
    >>> table = pd.DataFrame({"A": [90, 71, 88, 67, 95], "B": [85, 74, 81, 60, 91], "C": [80, 62, 79, 63, 82]})
    >>> test = ms.nemenyi_test(table)
    >>> dict(zip(test.pairs, test.p_adjusted.round(4).tolist()))
    {('A', 'B'): 0.4151, ('A', 'C'): 0.0307, ('B', 'C'): 0.4151}
    """
    test = friedman_z_test(table, higher_is_better=higher_is_better)
    adjusted = nemenyi_p(test.statistic, np.shape(table)[1])
    return replace(test, method="Nemenyi test", p_adjusted=adjusted)
