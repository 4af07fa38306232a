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
    """Dietterich's (1998) t = d₁₁ / sqrt(mean sᵢ²), where sᵢ² = (dᵢ₁ − dᵢ₂)² / 2.

    Its numerator is the first fold's difference alone, so it depends on the order. Prefer `cv5x2_f_test`.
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
    """Alpaydin's (1999) F = Σ dᵢⱼ² / (2 Σ sᵢ²)."""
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
