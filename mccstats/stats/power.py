"""What an experiment could detect, from the noncentral t distribution."""

import math
from bisect import bisect_left

from scipy import special

from mccstats.errors import InputError
from mccstats.stats.inputs import check_choice, check_share

POWER = 0.8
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
    """The true difference that a two-sided test on n pairs finds with this power, if the differences are normal
    with this SD. Infinite where the pairs are too few for any significant result.

    `test` is "paired_t", or "wilcoxon", which is treated as a t-test on 3/π as many pairs.
    """
    check_share("alpha", alpha)
    check_share("power", power)
    check_choice("test", test, _EFFICIENCY)
    if not 0 <= sd < math.inf:
        raise InputError(f"sd must be 0 or more; got {sd!r}.")
    if n < 2 or (test == "wilcoxon" and 2.0 ** (1 - n) > alpha):
        return math.inf
    df = n * _EFFICIENCY[test] - 1
    return _noncentrality(df, alpha, power) * sd * math.sqrt(1 / (df + 1) + test_train_ratio)


def detectable_from_interval(width: float, df: float, interval_alpha: float, alpha: float) -> float:
    """The same for any estimate with a t interval of this width; a normal one where df is NaN."""
    df = _MOST_DATASETS if math.isnan(df) else df
    return _noncentrality(df, alpha, POWER) * width / (-2 * float(special.stdtrit(df, interval_alpha / 2)))


def _noncentrality(df: float, alpha: float, power: float) -> float:
    critical = -float(special.stdtrit(df, alpha / 2))
    if critical > _LARGE_T:  # the estimate's own noise no longer counts, and the search for the exact value is slow
        return critical * math.sqrt(special.chdtri(df, 1 - power) / df)
    return float(special.nctdtrinc(df, 1 - power, critical))


def datasets_needed(
    difference: float, sd: float, *, alpha: float = 0.05, power: float = POWER, test: str = "wilcoxon"
) -> int:
    """The fewest datasets on which `detectable_difference` is at most `difference`; a billion at the most."""
    if not difference > 0:
        raise InputError(f"difference must be above 0; got {difference!r}.")

    def enough(n: int) -> bool:
        return detectable_difference(sd, n, alpha=alpha, power=power, test=test) <= difference

    most = 4
    while most < _MOST_DATASETS and not enough(most):
        most = min(4 * most, _MOST_DATASETS)
    return bisect_left(range(most), True, key=enough)
