"""Tests for five repeats of 2-fold cross-validation on one dataset."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.stats.inputs import as_floats
from mccstats.stats.result import HTest
from mccstats.stats.ties import differences, snap
from mccstats.stats.ttest import standardised


def cv5x2(a: Floats, b: Floats) -> dict[str, Floats]:
    """t, F and their p-values, for ten scores along the last axis, repeat by repeat."""
    d, noise = differences(a, b)
    variance = (snap(d[..., ::2] - d[..., 1::2], noise[..., ::2]) ** 2 / 2).mean(axis=-1)
    t, f = standardised(d[..., 0], np.sqrt(variance)), standardised((d**2).mean(axis=-1), variance)
    return {
        "estimate": d.mean(axis=-1),
        "t": t,
        "t_p": 2 * special.stdtr(5, -np.abs(t)),
        "f": f,
        "f_p": special.fdtrc(10, 5, f),
    }


def _single(a: ArrayLike, b: ArrayLike) -> dict[str, float]:
    scores = [as_floats(name, np.ravel(values), 1) for name, values in (("a", a), ("b", b))]
    if {np.shape(a), np.shape(b)} - {(5, 2), (10,)} or np.isnan(scores).any():
        raise InputError("a and b must each hold 5 repeats (rows) × 2 folds, or those 10 scores in a row, with no NaN.")
    return {name: float(value) for name, value in cv5x2(*scores).items()}


def cv5x2_t_test(a: ArrayLike, b: ArrayLike) -> HTest:
    """Test whether two methods differ on one dataset, after five repeats of 2-fold cross-validation.

    With dᵢⱼ the difference a − b on fold j of repeat i, and sᵢ² = (dᵢ₁ − dᵢ₂)² / 2, Dietterich's (1998) statistic is

        t = d₁₁ / sqrt(mean sᵢ²),    df = 5

    Its numerator is the first fold's difference alone, so the result depends on the order of the scores. Prefer
    `cv5x2_f_test`. Base R has no such test.

    Parameters
    ----------
    a, b : array_like
        Scores on the same splits, as 5 repeats (rows) × 2 folds, or those 10 in a row. None may be NaN.

    Returns
    -------
    HTest
        The p-value is two-sided. `estimate` is the mean of all ten differences, and has no interval.

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [[0.78, 0.88], [0.66, 0.75], [0.75, 0.69], [0.79, 0.82], [0.72, 0.87]]
    >>> b = [[0.74, 0.83], [0.63, 0.73], [0.72, 0.68], [0.75, 0.78], [0.68, 0.85]]
    >>> test = ms.cv5x2_t_test(a, b)
    >>> print(f"t = {test.statistic:.3f}, p = {test.p_value:.4f}")
    t = 4.000, p = 0.0103
    """
    r = _single(a, b)
    return HTest(
        method="5×2cv paired t-test",
        statistic_name="t",
        statistic=r["t"],
        df=5,
        p_value=r["t_p"],
        n=10,
        estimate=r["estimate"],
        estimate_name="mean difference",
    )


def cv5x2_f_test(a: ArrayLike, b: ArrayLike) -> HTest:
    """Test whether two methods differ on one dataset, from all ten scores of 5 × 2-fold cross-validation.

    With dᵢⱼ the difference a − b on fold j of repeat i, and sᵢ² = (dᵢ₁ − dᵢ₂)² / 2, Alpaydin's (1999) statistic is

        F = Σ dᵢⱼ² / (2 Σ sᵢ²),    df = 10 and 5

    Unlike `cv5x2_t_test`, it does not depend on which repeat or fold comes first. Base R has no such test.

    Parameters
    ----------
    a, b : array_like
        Scores on the same splits, as 5 repeats (rows) × 2 folds, or those 10 in a row. None may be NaN.

    Returns
    -------
    HTest
        F has no sign, so read the direction from `estimate`, the mean of a − b. There is no interval.

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [[0.78, 0.88], [0.66, 0.75], [0.75, 0.69], [0.79, 0.82], [0.72, 0.87]]
    >>> b = [[0.74, 0.83], [0.63, 0.73], [0.72, 0.68], [0.75, 0.78], [0.68, 0.85]]
    >>> test = ms.cv5x2_f_test(a, b)
    >>> print(f"F = {test.statistic:.3f}, p = {test.p_value:.4f}")
    F = 11.600, p = 0.0072
    """
    r = _single(a, b)
    return HTest(
        method="5×2cv combined F-test",
        statistic_name="F",
        statistic=r["f"],
        df=10,
        df2=5,
        p_value=r["f_p"],
        n=10,
        estimate=r["estimate"],
        estimate_name="mean difference",
    )
