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
    """Friedman's test with the correction for ties. Rows with a NaN are left out.

    With rᵢⱼ the rank of method j on dataset i less (k + 1)/2, for N datasets and k methods:

        χ² = (k − 1) Σⱼ (Σᵢ rᵢⱼ)² / Σᵢⱼ rᵢⱼ²        F = (N − 1) χ² / (N (k − 1) − χ²)

    The effect size is Kendall's W = χ² / (N (k − 1)).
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
    """Quade's (1979) F: as Friedman's test, with each dataset weighted by the rank of its range.

    Rows with a NaN are left out.
    """
    values, _ = as_table(table)
    weights = midranks(np.ptp(values, axis=1), noise_at(magnitude(values)))
    return _f_test("Quade test", weights[:, None] * (midranks(values) - (values.shape[1] + 1) / 2))


def aligned_ranks_test(table: ArrayLike, *, higher_is_better: bool = True) -> RanksResult:
    """Hodges and Lehmann's aligned ranks: all N·k scores are ranked together, each less its dataset's mean.

    With Rⱼ a method's and Rᵢ a dataset's total, T = (k − 1) Σⱼ (Rⱼ − R̄)² / (1² + … + (Nk)² − Σᵢ Rᵢ²/k),
    as in García et al. (2010). Rows with a NaN are left out.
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
    """Skillings and Mack's (1981) form of Friedman's test for a table with NaN. Uses every row with two scores.

    With kᵢ scores in row i, Aⱼ = Σᵢ sqrt(12 / (kᵢ + 1)) (rᵢⱼ − (kᵢ + 1)/2), and χ² = A′ Σ⁻ A, where Σ comes
    from how often two methods meet. The df is the rank of Σ. There is no correction for ties.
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
