"""Tests of whether several methods differ at all, on a table of datasets × methods."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.stats.inputs import as_table
from mccstats.stats.result import HTest
from mccstats.stats.ties import magnitude, midranks, noise_at, snap


@dataclass(frozen=True, kw_only=True, repr=False)
class RanksResult(HTest):
    """A test with each method's mean rank; 1 is best."""

    mean_ranks: dict[str, float]


@dataclass(frozen=True, kw_only=True, repr=False)
class FriedmanResult(RanksResult):
    """Friedman's test, with the Iman–Davenport F."""

    iman_davenport: HTest


def friedman_test(table: ArrayLike, *, higher_is_better: bool = True) -> FriedmanResult:
    """Test whether any of k methods differ across N datasets, by their ranks on each dataset.

    With rᵢⱼ the rank of method j on dataset i less (k + 1)/2, Friedman's (1937) statistic with the correction for
    ties, and Iman and Davenport's (1980) less conservative form of it, are

        χ² = (k − 1) Σⱼ (Σᵢ rᵢⱼ)² / Σᵢⱼ rᵢⱼ²        F = (N − 1) χ² / (N (k − 1) − χ²)

    In R: `friedman.test(table)`, for a matrix.

    Parameters
    ----------
    table : array_like or DataFrame
        Scores, with a row for each dataset and a column for each method. Rows with a NaN are left out.
    higher_is_better : bool
        Whether the highest score gets rank 1. Pass False for an error or a loss.

    Returns
    -------
    FriedmanResult
        An `HTest` of χ² with k − 1 df, whose effect size is Kendall's W = χ² / (N (k − 1)). `mean_ranks` maps each
        column's name to its mean rank, and `iman_davenport` is the `HTest` of F.

    Examples
    --------
    >>> import mccstats as ms
    >>> import pandas as pd
    >>> table = pd.DataFrame({"A": [90, 71, 88, 67, 95], "B": [85, 74, 81, 60, 91], "C": [80, 62, 79, 63, 82]})
    >>> test = ms.friedman_test(table)
    >>> print(f"χ² = {test.statistic:.3f}, p = {test.p_value:.4f}")
    χ² = 6.400, p = 0.0408
    >>> test.mean_ranks
    {'A': 1.2, 'B': 2.0, 'C': 2.8}
    """
    values, names = as_table(table)
    n, k = values.shape
    ranks = midranks(-values if higher_is_better else values)
    centred = ranks - (k + 1) / 2
    between, total = _sums_of_squares(centred)
    chi2 = (k - 1) * between / total if total else 0.0
    test = _chi_squared("Friedman rank sum test", chi2, n, k)
    return FriedmanResult(
        **vars(replace(test, effect_size=chi2 / (n * (k - 1)), effect_name="Kendall's W")),
        mean_ranks=dict(zip(names, ranks.mean(axis=0).tolist(), strict=True)),
        iman_davenport=_f_test("Iman–Davenport test", centred),
    )


def quade_test(table: ArrayLike) -> HTest:
    """Test whether any of k methods differ across N datasets, with more weight where their scores lie far apart.

    In Quade's (1979) test, Sᵢⱼ is the rank of method j on dataset i less (k + 1)/2, times the rank of that dataset's
    range among all the ranges. So the scores of different datasets must be on one scale.

        F = (N − 1) B / (A − B),    A = Σᵢⱼ Sᵢⱼ²,    B = Σⱼ (Σᵢ Sᵢⱼ)² / N

    In R: `quade.test(table)`, for a matrix.

    Parameters
    ----------
    table : array_like or DataFrame
        Scores, with a row for each dataset and a column for each method. Rows with a NaN are left out.

    Returns
    -------
    HTest
        F, with `df` = k − 1 and `df2` = (k − 1)(N − 1).

    Examples
    --------
    >>> import mccstats as ms
    >>> table = [[90, 85, 80], [71, 74, 62], [88, 81, 79], [67, 60, 63], [95, 91, 82]]
    >>> test = ms.quade_test(table)
    >>> print(f"F = {test.statistic:.3f}, p = {test.p_value:.4f}")
    F = 5.821, p = 0.0275
    """
    values, _ = as_table(table)
    weights = midranks(np.ptp(values, axis=1), noise_at(magnitude(values)))
    return _f_test("Quade test", weights[:, None] * (midranks(values) - (values.shape[1] + 1) / 2))


def aligned_ranks_test(table: ArrayLike, *, higher_is_better: bool = True) -> RanksResult:
    """Test whether any of k methods differ across N datasets, by ranking all N·k scores together.

    Each score first loses its dataset's mean, which gives Hodges and Lehmann's aligned ranks. With Rⱼ a method's and
    Rᵢ a dataset's total of them, as in García et al. (2010),

        T = (k − 1) Σⱼ (Rⱼ − R̄)² / (1² + … + (Nk)² − Σᵢ Rᵢ²/k)

    The scores of different datasets must be on one scale. In R: `scmamp::friedmanAlignedRanksTest(table)`.

    Parameters
    ----------
    table : array_like or DataFrame
        Scores, with a row for each dataset and a column for each method. Rows with a NaN are left out.
    higher_is_better : bool
        Whether the highest score gets rank 1. Pass False for an error or a loss.

    Returns
    -------
    RanksResult
        An `HTest` of T against χ² with k − 1 df. `mean_ranks` maps each column's name to its mean aligned rank.

    Examples
    --------
    >>> import mccstats as ms
    >>> table = [[90, 85, 80], [71, 74, 62], [88, 81, 79], [67, 60, 63], [95, 91, 82]]
    >>> test = ms.aligned_ranks_test(table)
    >>> print(f"T = {test.statistic:.3f}, p = {test.p_value:.4f}")
    T = 7.419, p = 0.0245
    """
    values, names = as_table(table)
    n, k = values.shape
    noise = noise_at(magnitude(values)).repeat(k)
    aligned = snap((values - values.mean(axis=1, keepdims=True)).ravel(), noise)
    ranks = midranks(-aligned if higher_is_better else aligned, noise).reshape(n, k)
    centred = ranks - (n * k + 1) / 2
    total = n * k * ((n * k) ** 2 - 1) / 12 - (centred.sum(axis=1) ** 2).sum() / k
    test = _chi_squared("Friedman aligned ranks test", (k - 1) * _sums_of_squares(centred)[0] / total, n, k)
    return RanksResult(**vars(test), mean_ranks=dict(zip(names, ranks.mean(axis=0).tolist(), strict=True)))


def skillings_mack_test(table: ArrayLike) -> HTest:
    """Test whether any of several methods differ across datasets, where some scores are missing.

    This is Skillings and Mack's (1981) form of Friedman's test. With kᵢ scores on dataset i, and rᵢⱼ the rank of
    method j among them,

        Aⱼ = Σᵢ sqrt(12 / (kᵢ + 1)) (rᵢⱼ − (kᵢ + 1)/2),    χ² = A′ Σ⁻ A

    The covariance Σ comes from how often two methods meet on a dataset. There is no correction for ties.

    In R: `PMCMRplus::skillingsMackTest(table)`.

    Parameters
    ----------
    table : array_like or DataFrame
        Scores, with a row for each dataset and a column for each method. NaN marks a missing score.

    Returns
    -------
    HTest
        χ², whose df is the rank of Σ. `n` counts the rows with at least two scores, which are all used.

    Examples
    --------
    >>> import mccstats as ms
    >>> from math import nan
    >>> table = [[90, 85, 80], [71, 74, nan], [88, 81, 79], [67, nan, 63], [95, 91, 82]]
    >>> test = ms.skillings_mack_test(table)
    >>> print(f"χ² = {test.statistic:.3f}, p = {test.p_value:.4f}")
    χ² = 5.964, p = 0.0507
    """
    values, _ = as_table(table, least_per_row=2)
    present = 1.0 * ~np.isnan(values)
    sizes = present.sum(axis=1, keepdims=True)
    totals = np.nansum(np.sqrt(12 / (sizes + 1)) * (midranks(values) - (sizes + 1) / 2), axis=0)
    meetings = present.T @ present
    solution, _, rank, _ = np.linalg.lstsq(np.diag(meetings.sum(axis=1)) - meetings, totals, rcond=1e-10)
    return _chi_squared("Skillings–Mack test", max(float(totals @ solution), 0.0), len(values), int(rank) + 1)


def _sums_of_squares(scores: Floats) -> tuple[float, float]:
    return float((scores.sum(axis=0) ** 2).sum()), float((scores**2).sum())


def _chi_squared(method: str, statistic: float, n: int, k: int) -> HTest:
    p = float(special.chdtrc(k - 1, statistic))
    return HTest(method=method, statistic_name="chi-squared", statistic=statistic, df=k - 1, p_value=p, n=n)


def _f_test(method: str, scores: Floats) -> HTest:
    """Two-way analysis of variance on rank scores that sum to zero in each row.

    Where all rows are the same F is infinite, and p is the exact chance of such agreement.
    """
    n, k = scores.shape
    between, total = _sums_of_squares(scores)
    df, df2 = k - 1, (k - 1) * (n - 1)
    if (scores == scores[0]).all():
        tied = np.unique(scores[0], return_counts=True)[1]
        log_orders = special.gammaln(k + 1) - special.gammaln(tied + 1).sum()
        f, p = np.inf if total else 0.0, float(np.exp(-(n - 1) * log_orders))
    else:
        f = (n - 1) * between / (n * total - between)
        p = float(special.fdtrc(df, df2, f))
    return HTest(method=method, statistic_name="F", statistic=f, df=df, df2=df2, p_value=p, n=n)
