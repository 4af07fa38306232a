"""What an experiment could detect, from the noncentral t distribution."""

import math
from bisect import bisect_left
from functools import lru_cache

import numpy as np
from scipy import special

from mccstats.errors import InputError
from mccstats.stats import signrank
from mccstats.stats.inputs import check_choice, check_share

POWER = 0.8
_MOST_SIMULATED = 24
_LARGE_T = 300
_MOST_DATASETS = 10**9
_EFFICIENCY = {"paired_t": 1.0, "wilcoxon": 3 / math.pi}  # Pitman's, for normal differences


def detectable_difference(
    sd: float,
    n: int,
    *,
    alpha: float = 0.05,
    power: float = POWER,
    test: str = "wilcoxon",
    test_train_ratio: float = 0.0,
) -> float:
    """Find the smallest true difference that a two-sided test on n pairs detects with a given power.

        difference = δ · sd · sqrt(1/n + test_train_ratio)

    Here δ is the noncentrality at which the t-test has that power, for normal differences. Wilcoxon's test is
    simulated for up to 24 pairs, and above that treated as a t-test on 3/π as many.

    In R, for the t-test: `power.t.test(n = n, sd = sd, power = 0.8, type = "paired")$delta`.

    Parameters
    ----------
    sd : float
        The SD of the paired differences.
    n : int
        The number of pairs, such as datasets or folds.
    alpha, power : float
        The level of the two-sided test, and the chance with which it should find the difference.
    test : {"wilcoxon", "paired_t"}
        The test that will be used.
    test_train_ratio : float
        n_test / n_train, as for `paired_t_test`.

    Returns
    -------
    float
        The difference, in the units of `sd`. It is infinite where the pairs are too few for any significant result.

    Examples
    --------
    >>> import mccstats as ms
    >>> round(ms.detectable_difference(sd=0.03, n=20, test="paired_t"), 4)
    0.0198
    """
    check_share("alpha", alpha)
    check_share("power", power)
    check_choice("test", test, _EFFICIENCY)
    if not 0 <= sd < math.inf:
        raise InputError(f"sd must be 0 or more; got {sd!r}.")
    if n < (signrank.fewest_pairs(alpha) if test == "wilcoxon" else 2):
        return math.inf
    if test == "wilcoxon" and n <= _MOST_SIMULATED:
        return _simulated_shift(n, alpha, power) * sd * math.sqrt(1 + n * test_train_ratio)
    df = n * _EFFICIENCY[test] - 1
    solve = _by_statsmodels if test == "paired_t" else _noncentrality
    return solve(df, alpha, power) * sd * math.sqrt(1 / (df + 1) + test_train_ratio)


@lru_cache(maxsize=64)
def _simulated_shift(n: int, alpha: float, power: float) -> float:
    """Simulate the shift, in SDs, that Wilcoxon's test on n normal differences detects with this power.

    The test is significant once the shift lifts the lower end of its interval, a Walsh average, above 0. So the answer
    is a quantile of how far that end lies below 0 without a shift.
    """
    z, (i, j) = np.random.default_rng(0).standard_normal((4_000, n)), np.triu_indices(n)
    place = signrank.critical_count(n, alpha / 2) - 1
    return float(np.quantile(-np.partition(z[:, i] + z[:, j], place, axis=1)[:, place] / 2, power))


def detectable_from_interval(width: float, df: float, interval_alpha: float, alpha: float) -> float:
    """Find the true difference that a test at level `alpha` detects with 80% power, from an estimate's interval.

    The interval has this `width` at the level 1 − `interval_alpha`. It is from Student's t, or normal if df is NaN.
    """
    df = _MOST_DATASETS if math.isnan(df) else df
    return _noncentrality(df, alpha, POWER) * width / (-2 * float(special.stdtrit(df, interval_alpha / 2)))


def _noncentrality(df: float, alpha: float, power: float) -> float:
    critical = -float(special.stdtrit(df, alpha / 2))
    if critical > _LARGE_T:  # the estimate's own noise no longer counts, and the search for the exact value is slow
        return critical * math.sqrt(special.chdtri(df, 1 - power) / df)
    return float(special.nctdtrinc(df, 1 - power, critical))


def _by_statsmodels(df: float, alpha: float, power: float) -> float:
    """Solve for the same value as `_noncentrality`, with the power function of statsmodels.

    Reports do not come here, because statsmodels is slow to import. Its own solver stops at four digits, so the root is
    found with Brent's method. Its power is wrong where the critical t is huge, so `_noncentrality` answers there.
    """
    from scipy.optimize import brentq
    from statsmodels.stats.power import ttest_power

    if (critical := -float(special.stdtrit(df, alpha / 2))) > _LARGE_T or power <= alpha:
        return _noncentrality(df, alpha, power)

    def shortfall(noncentrality: float) -> float:
        return power - float(ttest_power(noncentrality / math.sqrt(df + 1), df + 1, alpha / 2, alternative="larger"))

    enough = critical
    while shortfall(enough) > 0:
        enough *= 2
    return float(brentq(shortfall, 0, enough))


def datasets_needed(
    difference: float, sd: float, *, alpha: float = 0.05, power: float = POWER, test: str = "wilcoxon"
) -> int:
    """Find how many datasets a two-sided test needs to detect a true difference with a given power.

    This is the least n at which `detectable_difference` is at most `difference`, for normal differences on unrelated
    datasets. For the t-test at the default level and power, it is about 8 (sd / difference)² + 2.

    In R, for the t-test: `ceiling(power.t.test(delta = difference, sd = sd, power = 0.8, type = "paired")$n)`.

    Parameters
    ----------
    difference : float
        The true mean of a − b that should be found, above 0.
    sd : float
        The SD of a − b over datasets.
    alpha, power : float
        The level of the two-sided test, and the chance with which it should find the difference.
    test : {"wilcoxon", "paired_t"}
        The test that will be used.

    Returns
    -------
    int
        The number of datasets; a billion at the most.

    Examples
    --------
    >>> import mccstats as ms
    >>> ms.datasets_needed(difference=0.01, sd=0.03, test="paired_t")
    73
    """
    if not difference > 0:
        raise InputError(f"difference must be above 0; got {difference!r}.")

    def enough(n: int) -> bool:
        return detectable_difference(sd, n, alpha=alpha, power=power, test=test) <= difference

    least, most = 0, _MOST_SIMULATED + 1
    while most < _MOST_DATASETS and not enough(most):
        least, most = most, min(4 * most, _MOST_DATASETS)
    return bisect_left(range(most), True, lo=least, key=enough)
