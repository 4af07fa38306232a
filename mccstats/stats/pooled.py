"""The mean difference over a fixed set of datasets, each measured with its own error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats, Ints
from mccstats.errors import InputError
from mccstats.stats.clusters import as_clusters, cluster_sums
from mccstats.stats.inputs import as_floats, as_pairs, check_share
from mccstats.stats.moments import Moments, count_and_mean, divide, moments
from mccstats.stats.result import Batch, HTest
from mccstats.stats.ties import magnitude, noise_at, snap
from mccstats.stats.ttest import check_ratio, standard_error, t_batch, welch_df


@dataclass(frozen=True)
class Estimates:
    """Differences with their standard errors and degrees of freedom. Rounding may have moved each by `slack`.

    An error of NaN marks a difference that cannot be tested, such as one that is the same on every resample.
    """

    difference: Floats
    error: Floats
    df: Floats
    slack: Floats

    def test(self, n: Floats, conf_level: float) -> Batch:
        """Run a t-test of each difference, with its rounding at the least favourable. It is its own effect size."""
        sure = np.sign(self.difference) * np.maximum(np.abs(self.difference) - self.slack, 0)
        batch = t_batch(sure, self.error, self.df, n, self.difference, conf_level)
        reach = batch.conf_high - sure + self.slack
        return replace(
            batch, estimate=self.difference, conf_low=self.difference - reach, conf_high=self.difference + reach
        )


def paired_estimates(d: Moments, noise: Floats, ratio: Floats | float) -> Estimates:
    """Estimate mean differences from their moments on shared resamples, with Nadeau and Bengio's variance."""
    mean, error = snap(d.mean, noise), standard_error(d, noise, ratio)
    return Estimates(mean, np.where((error == 0) & (mean != 0), np.nan, error), d.n - 1, np.zeros_like(mean))


def unpaired_estimates(
    a: Moments, b: Moments, ratio: Floats | float, mean_slack: Floats | float = 0.0, sd_slack: Floats | float = 0.0
) -> Estimates:
    """Estimate differences from each side's mean and SD, with the variance s_a²(1/n_a + ratio) + s_b²(1/n_b + ratio).

    A ratio of 0 means reruns on one split, which are independent and get Welch's df. Other runs may share their splits,
    so their df is the smaller number of runs less 1. The slacks say how far rounding may have moved a mean or an SD.
    """
    first, second = ((side.sd + sd_slack) ** 2 * (divide(np.ones(1), side.n) + ratio) for side in (a, b))
    welch = welch_df(first, a.n, second, b.n)
    fewest = np.minimum(a.n, b.n) - 1
    gap = snap(a.mean - b.mean, noise_at(np.maximum(np.abs(a.mean), np.abs(b.mean))))
    untestable = ~(fewest > 0) | ((a.sd + b.sd == 0) & (gap != 0))
    df = np.where((np.asarray(ratio) == 0) & ~np.isnan(welch), welch, fewest)
    return Estimates(
        gap, np.where(untestable, np.nan, np.sqrt(first + second)), df, np.zeros_like(gap) + 2 * mean_slack
    )


def pool(each: Estimates, sources: Ints | None) -> Estimates:
    """The mean along the last axis, with Satterthwaite's df.

    Datasets of one source may share rows, so their errors add before they are squared. One that cannot be tested may
    weaken the evidence but never add to it: it counts only if it goes against the others, with their largest error.
    """
    tested = ~np.isnan(each.error + each.difference)
    lead = count_and_mean(np.where(tested, each.difference, np.nan))[1]
    against = ~tested & (each.difference * lead[..., None] < 0)
    n, mean = count_and_mean(np.where(tested | against, each.difference, np.nan))
    clusters = np.arange(tested.shape[-1]) if sources is None else sources
    errors = np.where(tested, each.error, 0.0)
    errors = np.where(against, errors.max(axis=-1, keepdims=True), errors)
    dfs = np.where(tested, each.df, np.nan)
    dfs = np.where(against, np.fmin.reduce(dfs, axis=-1, keepdims=True), dfs)
    by_source = cluster_sums(errors, clusters)
    # A source's df is a mean of its datasets', since their errors may move as one.
    shares = cluster_sums(divide(errors, dfs, 0.0), clusters) * by_source**3
    variance = (by_source**2).sum(axis=-1)
    df = np.where(variance > 0, divide(variance**2, shares.sum(axis=-1)), np.fmax.reduce(each.df, axis=-1))
    slack = np.where(tested, each.slack, 0.0).sum(axis=-1)
    overturned = mean * lead < 0  # then the tested ones' mean stands, and shows nothing
    mean, slack = np.where(overturned, lead, mean), slack + overturned * n * np.abs(lead)
    error = divide(np.sqrt(variance), n)
    mean = np.where(n > 0, mean, count_and_mean(each.difference)[1])
    return Estimates(snap(mean, noise_at(magnitude(each.difference))), error, df, divide(slack, n, 0.0))


def pooled_t_test(
    a: Sequence[ArrayLike],
    b: Sequence[ArrayLike],
    *,
    test_train_ratio: ArrayLike,
    sources: ArrayLike | None = None,
    conf_level: float = 0.95,
) -> HTest:
    """Test whether the mean of a − b over these very datasets is zero. It says nothing of other datasets.

    Dataset i of N has the mean difference dᵢ, with the corrected standard error eᵢ of `paired_t_test` (Nadeau and
    Bengio 2003). The variances add, with Satterthwaite's (1946) df. Base R has no such test.

        t = Σ dᵢ / sqrt(Σ eᵢ²)

    A dataset with the same non-zero difference on every resample counts only if it goes against the others.

    Parameters
    ----------
    a, b : sequence of array_like
        A row of paired resamples for each dataset. Rows may differ in length, and pairs with a NaN are left out.
    test_train_ratio : float or array_like
        n_test / n_train, once or for each dataset: 1/9 for 10-fold cross-validation, 0 for reruns on one split.
    sources : array_like, optional
        A label for each dataset. Those of one source may share rows, so their eᵢ add before they are squared.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `estimate` is the mean of the dᵢ, and `n` is N. The p-value is two-sided.

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [[0.84, 0.79, 0.88, 0.81, 0.86], [0.65, 0.70, 0.62, 0.68, 0.66]]
    >>> b = [[0.80, 0.78, 0.83, 0.80, 0.82], [0.63, 0.66, 0.63, 0.64, 0.65]]
    >>> test = ms.pooled_t_test(a, b, test_train_ratio=1 / 4)
    >>> print(f"t = {test.statistic:.3f}, df = {test.df:.1f}, p = {test.p_value:.4f}")
    t = 2.635, df = 7.9, p = 0.0303
    """
    check_share("conf_level", conf_level)
    rows_a, rows_b = (list(np.asarray(side) if hasattr(side, "shape") else side) for side in (a, b))
    if not 0 < len(rows_a) == len(rows_b):
        raise InputError(f"a and b must have a row for each dataset; got {len(rows_a)} and {len(rows_b)} rows.")
    pairs = [as_pairs(x, y, least=2) for x, y in zip(rows_a, rows_b, strict=True)]
    d = Moments(*np.array([list(vars(moments(x - y)).values()) for x, y in pairs]).T)
    noise = noise_at(np.array([max(magnitude(x), magnitude(y)) for x, y in pairs]))
    each = paired_estimates(d, noise, _ratios(test_train_ratio, len(pairs)))
    return _pooled_result(each, sources, conf_level, "Pooled corrected t-test")


def summary_t_test(
    mean_a: ArrayLike,
    sd_a: ArrayLike,
    mean_b: ArrayLike,
    sd_b: ArrayLike,
    *,
    runs: ArrayLike,
    runs_b: ArrayLike | None = None,
    test_train_ratio: ArrayLike,
    rounding: float = 0.0,
    sources: ArrayLike | None = None,
    conf_level: float = 0.95,
) -> HTest:
    """Test a difference from means and SDs alone, on one dataset or pooled over several as in `pooled_t_test`.

        t = (mean_a − mean_b) / sqrt(sd_a² (1/runs + test_train_ratio) + sd_b² (1/runs_b + test_train_ratio))

    The ratio is Nadeau and Bengio's (2003) correction, and the df is the smaller number of runs less 1. The test is
    cautious where the two methods' scores correlate positively. A ratio of 0 gives Welch's test with its df, as R's
    `t.test(a, b)` would from the runs themselves.

    Parameters
    ----------
    mean_a, sd_a, mean_b, sd_b : float or array_like
        Each method's mean and sample SD over its runs, once or for each dataset.
    runs, runs_b : int or array_like
        The number of runs of a and of b, at least 2. `runs_b` defaults to `runs`.
    test_train_ratio : float or array_like
        n_test / n_train: 1/9 for 10-fold cross-validation, 0 for reruns on one split.
    rounding : float
        Half a unit of the last decimal, such as 0.05 for '86.3 ± 0.1'. It is taken at its least favourable.
    sources : array_like, optional
        A label for each dataset, as in `pooled_t_test`.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `estimate` is mean_a − mean_b, averaged over the datasets, which `n` counts. The p-value is two-sided.

    Examples
    --------
    >>> import mccstats as ms
    >>> test = ms.summary_t_test(86.3, 0.4, 85.6, 0.5, runs=5, test_train_ratio=0)
    >>> print(f"t = {test.statistic:.3f}, df = {test.df:.1f}, p = {test.p_value:.4f}")
    t = 2.445, df = 7.6, p = 0.0417
    """
    check_share("conf_level", conf_level)
    given = {"mean_a": mean_a, "sd_a": sd_a, "runs": runs, "mean_b": mean_b, "sd_b": sd_b}
    given["runs_b"] = runs if runs_b is None else runs_b
    values = [as_floats(name, np.atleast_1d(value), 1) for name, value in given.items()]
    if len({value.size for value in values} - {1}) > 1:
        raise InputError("Give each mean, SD and number of runs once, or once for each dataset.")
    m_a, s_a, n_a, m_b, s_b, n_b = np.broadcast_arrays(*values)
    if not (np.minimum(n_a, n_b) >= 2).all() or not (np.minimum(s_a, s_b) >= 0).all() or not rounding >= 0:
        raise InputError("This test needs 2 or more runs, and SDs and a rounding of 0 or more.")
    ratio = _ratios(test_train_ratio, m_a.size)
    each = unpaired_estimates(Moments(n_a, m_a, s_a), Moments(n_b, m_b, s_b), ratio, rounding, rounding)
    return _pooled_result(each, sources, conf_level, "t-test from means and SDs" if ratio.any() else "Welch's t-test")


def _ratios(given: ArrayLike, n: int) -> Floats:
    ratios = as_floats("test_train_ratio", np.atleast_1d(given), 1)
    if ratios.size not in (1, n):
        raise InputError(f"Give one test_train_ratio, or one for each of the {n:,} datasets; got {ratios.size:,}.")
    for ratio in ratios.tolist():
        check_ratio(ratio)
    return np.broadcast_to(ratios, n)


def _pooled_result(each: Estimates, sources: ArrayLike | None, conf_level: float, method: str) -> HTest:
    n = each.difference.size
    pooled = pool(each, None if sources is None else as_clusters("sources", sources, n))
    result = pooled.test(np.array(float(n)), conf_level).single(
        method=method,
        statistic_name="t",
        estimate_name="mean difference",
        alternative="two-sided",
        conf_level=conf_level,
    )
    return replace(result, effect_size=None)
