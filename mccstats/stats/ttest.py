"""t-tests for one sample, for two, and for pairs, the last with Nadeau and Bengio's (2003) correction if asked."""

import math
from dataclasses import replace
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.stats.inputs import Alternative, as_pairs, as_sample, check_test_options
from mccstats.stats.moments import Moments, divide, moments
from mccstats.stats.result import Batch, HTest, open_end, tail_area
from mccstats.stats.ties import magnitude, noise_at, snap


def t_test(
    a: ArrayLike,
    b: ArrayLike | None = None,
    *,
    mu: float = 0.0,
    var_equal: bool = False,
    alternative: Alternative = "two-sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test whether a mean, or the difference between the means of two unpaired samples, is `mu`.

        one sample:   t = (mean(a) − mu) / sqrt(var(a)/n),    df = n − 1
        two samples:  t = (mean(a) − mean(b) − mu) / sqrt(var(a)/n_a + var(b)/n_b)

    The second is Welch's test, with Satterthwaite's (1946) df. Scores on the same datasets or folds are not
    independent samples, and need `paired_t_test`. Constant samples give p = 1 if the estimate is `mu`, else p = 0.

    In R: `t.test(a, b, mu = 0, var.equal = FALSE)`, which stops at constant samples.

    Parameters
    ----------
    a, b : array_like
        The samples, whose sizes may differ. Omit `b` to test one sample. Each NaN is left out.
    mu : float
        The mean, or the difference in means, under the null hypothesis.
    var_equal : bool
        Whether two samples share one pooled variance, with df = n_a + n_b − 2.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether the mean, or the difference, exceeds `mu`.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `estimate` is mean(a) or mean(a) − mean(b), and `n` counts the values of both samples. The effect size is
        Cohen's d: the estimate less `mu`, over the SD of `a` or the pooled SD.

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]  # the two groups of R's `sleep`
    >>> b = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    >>> test = ms.t_test(a, b)
    >>> print(f"t = {test.statistic:.3f}, df = {test.df:.1f}, p = {test.p_value:.4f}")
    t = -1.861, df = 17.8, p = 0.0794
    >>> round(ms.t_test(b, mu=1, alternative="greater").p_value, 4)
    0.0325
    """
    check_test_options(alternative, conf_level)
    if not (isinstance(mu, Real) and math.isfinite(mu)):
        raise InputError(f"mu must be one finite number; got {mu!r}.")
    if b is None:
        method, estimate_name = "One-sample t-test", "mean"
        batch = _one_sample_t(as_sample("a", a, least=2), mu, conf_level, alternative)
    else:
        method = "Two-sample t-test" if var_equal else "Welch's t-test"
        estimate_name = "difference in means"
        least = 1 if var_equal else 2  # with equal variances, the other sample can supply the spread
        x, y = as_sample("a", a, least), as_sample("b", b, least)
        if x.size + y.size < 3:
            raise InputError("This test needs 3 or more values in a and b together that are not NaN; got 2.")
        batch = _two_sample_t(x, y, mu, var_equal, conf_level, alternative)
    return batch.single(
        method=method,
        statistic_name="t",
        estimate_name=estimate_name,
        effect_name="Cohen's d",
        alternative=alternative,
        null_value=float(mu),
        conf_level=conf_level,
    )


def _one_sample_t(x: Floats, mu: float, conf_level: float, alternative: str) -> Batch:
    sample, noise = moments(x), noise_at(magnitude(x))
    against_zero = t_of_mean(sample, noise, conf_level, alternative)
    against_mu = t_of_mean(replace(sample, mean=sample.mean - mu), noise, conf_level, alternative)
    return _with_interval_of(against_mu, against_zero)


def _two_sample_t(x: Floats, y: Floats, mu: float, var_equal: bool, conf_level: float, alternative: str) -> Batch:
    a, b = moments(x), moments(y)
    noise_a, noise_b = noise_at(magnitude(x)), noise_at(magnitude(y))
    # A single value has an SD of NaN, and adds nothing to the pooled variance.
    var_a, var_b = np.nan_to_num(snap(a.sd, noise_a)) ** 2, np.nan_to_num(snap(b.sd, noise_b)) ** 2
    n: Floats = a.n + b.n
    pooled_sd = np.sqrt(((a.n - 1) * var_a + (b.n - 1) * var_b) / (n - 2))
    if var_equal or pooled_sd == 0:  # without any spread, Welch's df would be 0/0
        error, df = pooled_sd * np.sqrt(1 / a.n + 1 / b.n), n - 2
    else:
        error, df = np.sqrt(var_a / a.n + var_b / b.n), welch_df(var_a / a.n, a.n, var_b / b.n, b.n)

    def against(value: float) -> Batch:
        gap = snap(a.mean - b.mean - value, np.maximum(noise_a, noise_b))
        return t_batch(gap, error, df, n, standardised(gap, pooled_sd), conf_level, alternative)

    return _with_interval_of(against(mu), against(0.0))


def _with_interval_of(against_mu: Batch, against_zero: Batch) -> Batch:
    """As in R, `mu` moves t and p, and leaves the estimate and its interval where they are."""
    return replace(
        against_mu, estimate=against_zero.estimate, conf_low=against_zero.conf_low, conf_high=against_zero.conf_high
    )


def welch_df(variance_a: Floats, n_a: Floats, variance_b: Floats, n_b: Floats) -> Floats:
    """Satterthwaite's (1946) df for a difference of two independent means, from the variance of each mean."""
    return divide((variance_a + variance_b) ** 2, divide(variance_a**2, n_a - 1) + divide(variance_b**2, n_b - 1))


def paired_t_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    test_train_ratio: float = 0.0,
    alternative: Alternative = "two-sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test whether the mean of the paired differences d = a − b is zero.

        t = mean(d) / sqrt((1/n + test_train_ratio) · var(d)),    df = n − 1

    Resamples of one dataset share training rows, which makes the plain test far too bold. `test_train_ratio` is
    Nadeau and Bengio's (2003) correction for that. Identical scores give t = 0 and p = 1. The same non-zero
    difference throughout gives t = ±∞, p = 0 and an interval of one point.

    In R: `t.test(a, b, paired = TRUE)`, which has no correction.

    Parameters
    ----------
    a, b : array_like
        Paired scores. Pairs with a NaN are left out. Two Series with the same labels are paired by label.
    test_train_ratio : float
        n_test / n_train: 1/9 for 10-fold cross-validation, 3/7 for 70/30 splits, 0 for independent pairs.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether the mean of a − b is above 0.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `estimate` is the mean difference, and the effect size is Cohen's dz = mean(d) / sd(d).

    Examples
    --------
    >>> import mccstats as ms
    >>> a, b = [0.84, 0.79, 0.88, 0.81, 0.86], [0.80, 0.78, 0.83, 0.80, 0.82]  # five folds
    >>> test = ms.paired_t_test(a, b, test_train_ratio=1 / 4)
    >>> print(f"t = {test.statistic:.3f}, p = {test.p_value:.4f}")
    t = 2.390, p = 0.0751
    >>> round(ms.paired_t_test(a, b).p_value, 4)  # without the correction
    0.0231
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
    """Run the paired t-test along the last axis. `ratio` is n_test / n_train."""
    noise = noise_at(np.maximum(magnitude(a), magnitude(b)))
    return t_of_mean(moments(a - b), noise, conf_level, alternative, ratio)


def standard_error(d: Moments, noise: Floats, ratio: Floats | float) -> Floats:
    error: Floats = snap(d.sd, noise) * np.sqrt(divide(np.ones(1), d.n) + ratio)
    return error


def t_of_mean(
    d: Moments, noise: Floats, conf_level: float, alternative: str = "two-sided", ratio: Floats | float = 0.0
) -> Batch:
    """Test whether a mean is zero, from the moments of the values. A mean or an SD within `noise` counts as 0."""
    mean = snap(d.mean, noise)
    effect = standardised(mean, snap(d.sd, noise))
    return t_batch(mean, standard_error(d, noise, ratio), d.n - 1, d.n, effect, conf_level, alternative)


def standardised(estimate: Floats, spread: Floats) -> Floats:
    """Return estimate / spread. Without spread that is 0 for an estimate of 0, and ±∞ for any other."""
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
