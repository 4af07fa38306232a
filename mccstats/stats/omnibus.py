"""Tests of whether several methods differ at all, on a table of datasets × methods."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.stats.inputs import as_table
from mccstats.stats.result import HTest
from mccstats.stats.ties import midranks


@dataclass(frozen=True, kw_only=True, repr=False)
class FriedmanResult(HTest):
    """Friedman's test, with each method's mean rank (1 is best) and the Iman–Davenport F."""

    mean_ranks: dict[str, float]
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
