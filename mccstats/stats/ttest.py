"""The paired t-test, plain or with Nadeau and Bengio's (2003) correction for shared training data."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.stats.inputs import Alternative, as_pairs, check_test_options
from mccstats.stats.moments import Moments, divide, moments
from mccstats.stats.result import Batch, HTest, open_end, tail_area
from mccstats.stats.ties import magnitude, noise_at, snap


def paired_t_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    test_train_ratio: float = 0.0,
    alternative: Alternative = "two-sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test whether the mean of d = a − b is zero.

        t = mean(d) / sqrt((1/n + test_train_ratio) · var(d)),    df = n − 1

    Pass n_test / n_train as `test_train_ratio` when the scores are resamples of one dataset:
    1/9 for 10-fold cross-validation, 3/7 for 70/30 splits. Pairs with a NaN are left out.

    Identical scores give t = 0 and p = 1. The same non-zero difference throughout gives t = ±∞,
    p = 0 and an interval of one point.
    """
    check_test_options(alternative, conf_level)
    check_ratio(test_train_ratio)
    x, y = as_pairs(a, b, least=2)
    return paired_t(x, y, conf_level, alternative, test_train_ratio).single(
        method="Corrected resampled t-test" if test_train_ratio else "Paired t-test",
        statistic_name="t",
        estimate_name="mean difference",
        effect_name="Cohen's dz",
        alternative=alternative,
        conf_level=conf_level,
    )


def check_ratio(test_train_ratio: float) -> None:
    if not 0 <= test_train_ratio < np.inf:
        raise InputError(f"test_train_ratio is n_test / n_train, so 0 or more; got {test_train_ratio!r}.")


def paired_t(
    a: Floats, b: Floats, conf_level: float, alternative: str = "two-sided", ratio: Floats | float = 0.0
) -> Batch:
    """The test along the last axis."""
    noise = noise_at(np.maximum(magnitude(a), magnitude(b)))
    return t_of_mean(moments(a - b), noise, conf_level, alternative, ratio)


def standard_error(d: Moments, noise: Floats, ratio: Floats | float) -> Floats:
    error: Floats = snap(d.sd, noise) * np.sqrt(divide(np.ones(1), d.n) + ratio)
    return error


def t_of_mean(
    d: Moments, noise: Floats, conf_level: float, alternative: str = "two-sided", ratio: Floats | float = 0.0
) -> Batch:
    """The test from the moments of the differences."""
    mean = snap(d.mean, noise)
    effect = standardised(mean, snap(d.sd, noise))
    return t_batch(mean, standard_error(d, noise, ratio), d.n - 1, d.n, effect, conf_level, alternative)


def standardised(estimate: Floats, spread: Floats) -> Floats:
    """estimate / spread. Without spread that is 0 for an estimate of 0, and ±∞ for any other."""
    limit = np.where(estimate == 0, 0.0, np.copysign(np.inf, estimate))
    return np.where(spread == 0, limit, divide(estimate, spread))


def t_batch(
    estimate: Floats,
    error: Floats,
    df: Floats,
    n: Floats,
    effect: Floats,
    conf_level: float,
    alternative: str = "two-sided",
) -> Batch:
    """p-values and intervals for estimates whose standardised error follows Student's t."""
    df = np.where(df > 0, df, np.nan)
    t = standardised(estimate, error)
    if alternative == "two-sided":
        p = 2 * special.stdtr(df, -np.abs(t))
    else:
        p = special.stdtr(df, -t if alternative == "greater" else t)
    distinct, which = np.unique(df, return_inverse=True)
    reach = -special.stdtrit(distinct, tail_area(conf_level, alternative))[which].reshape(df.shape) * error
    low, high = open_end(estimate - reach, estimate + reach, alternative)
    return Batch(estimate, low, high, t, df, np.where((error == 0) & (t == 0), 1.0, p), effect, n)
