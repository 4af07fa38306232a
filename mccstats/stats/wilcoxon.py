"""Wilcoxon's signed-rank test, exact given the ties, with the Hodges–Lehmann estimate."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats
from mccstats.stats import signrank
from mccstats.stats.inputs import Alternative, as_pairs, check_choice, check_test_options
from mccstats.stats.moments import divide
from mccstats.stats.result import Batch, HTest, choose_tail, open_end, tail_area
from mccstats.stats.sign_flip_bounds import lower_bound, upper_bound
from mccstats.stats.ties import differences, midranks, snap

_LISTED_WALSH_LIMIT = 1000  # differences; above it, the Walsh averages are searched and not listed


def wilcoxon_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    zeros: Literal["pratt", "drop"] = "pratt",
    alternative: Alternative = "two-sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test whether a tends to score above or below b, by Wilcoxon's (1945) signed ranks.

        V = the sum of the ranks of |d| where d > 0,    for d = a − b

    The null hypothesis is that d is symmetric about zero. The p-value is exact given the ties for up to 500
    non-zero differences, and from the tie-corrected normal approximation above that.

    In R: `wilcox.test(a, b, paired = TRUE, conf.int = TRUE)`. With ties or zeros, the same p comes from
    `coin::wilcoxsign_test(a ~ b, distribution = "exact")`.

    Parameters
    ----------
    a, b : array_like
        Paired scores. Pairs with a NaN are left out. Two Series with the same labels are paired by label.
    zeros : {"pratt", "drop"}
        Whether zero differences are ranked before they drop out (Pratt 1959), or leave before the ranking.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether a tends to exceed b.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `estimate` is the pseudomedian of d (Hodges and Lehmann 1963). Its interval is exact without ties,
        conservative with them, and infinite where the pairs are too few for the level. The effect size is the
        rank-biserial correlation.

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [0.81, 0.66, 0.58, 0.47, 0.93, 0.72, 0.89]
    >>> b = [0.80, 0.61, 0.55, 0.49, 0.87, 0.68, 0.82]
    >>> test = ms.wilcoxon_test(a, b)
    >>> print(f"V = {test.statistic:g}, p = {test.p_value:.4f}")
    V = 26, p = 0.0469
    >>> print(f"{test.estimate:.4f}, from {test.conf_int[0]:.3f} to {test.conf_int[1]:.3f}")
    0.0375, from 0.005 to 0.060
    """
    check_test_options(alternative, conf_level)
    check_choice("zeros", zeros, ("pratt", "drop"))
    x, y = as_pairs(a, b)
    exact = np.count_nonzero(differences(x, y)[0]) <= signrank.EXACT_LIMIT
    return wilcoxon(x[None], y[None], conf_level, alternative, zeros).single(
        method=f"Wilcoxon signed-rank test ({'exact' if exact else 'normal approximation'}, zeros: {zeros})",
        statistic_name="V",
        estimate_name="pseudomedian difference",
        effect_name="rank-biserial correlation",
        alternative=alternative,
        conf_level=conf_level,
    )


def wilcoxon(a: Floats, b: Floats, conf_level: float, alternative: str = "two-sided", zeros: str = "pratt") -> Batch:
    """The test for each row of a against the same row of b."""
    d, noise = differences(a, b)
    n = (~np.isnan(d)).sum(axis=-1).astype(float)
    if zeros == "drop":
        d = np.where(d == 0, np.nan, d)
    v, effect, p = signed_rank(d, noise, alternative)
    estimate, low, high = hodges_lehmann(d, noise, tail_area(conf_level, alternative))
    estimate, p = np.where(n > 0, [estimate, p], np.nan)
    return Batch(estimate, *open_end(low, high, alternative), v, np.full_like(v, np.nan), p, effect, n)


def signed_rank(
    d: Floats, noise: Floats, alternative: str = "two-sided", matters: tuple[float, float] = (0, 1)
) -> tuple[Floats, Floats, Floats]:
    """Return V, the rank-biserial correlation and the p-value for each row of differences.

    `matters` is the range in which the caller needs an exact two-sided p. Where a quick bound proves that p lies
    outside it, the bound is returned in place of p.
    """
    ranks = np.where(np.abs(d) > 0, midranks(np.abs(d), noise), 0.0)
    v, total = np.where(d > 0, ranks, 0.0).sum(axis=-1), ranks.sum(axis=-1)
    p, needed = np.empty_like(v), np.ones(v.shape, dtype=bool)
    if matters != (0, 1):
        at_least, at_most = (bound(ranks, np.abs(2 * v - total)) for bound in (lower_bound, upper_bound))
        p, needed = (
            np.where(at_most < matters[0], at_most, at_least),
            (at_most >= matters[0]) & (at_least <= matters[1]),
        )
    tails = [signrank.tails(row[row > 0], w) for row, w in zip(ranks[needed], v[needed], strict=True)]
    less, greater = np.array(tails).reshape(-1, 2).T
    p[needed] = choose_tail(less, greater, alternative)
    return v, divide(2 * v - total, total, 0.0), p


def hodges_lehmann(d: Floats, noise: Floats, area: float) -> Floats:
    """Return each row's pseudomedian, and the ends of its interval, each with at most `area` beyond it."""
    located = np.array([_located(row[~np.isnan(row)], area) for row in d]).reshape(-1, 3)
    return snap(located, noise.min(axis=-1, keepdims=True)).T


def _located(d: Floats, area: float) -> tuple[float, float, float]:
    """The median of the Walsh averages (dᵢ + dⱼ)/2 for i ≤ j, and the two that bound its interval."""
    if not d.size:
        return 0.0, -np.inf, np.inf
    size = d.size * (d.size + 1) // 2
    k = signrank.critical_count(d.size, area)
    places = [(size - 1) // 2, size // 2, max(k, 1) - 1, size - max(k, 1)]
    if d.size > _LISTED_WALSH_LIMIT:
        below, above, low, high = (_nth_sum(np.sort(d), place) / 2 for place in places)
    else:
        below, above, low, high = (total / 2 for total in _selected(_all_sums(d), places))
    return (below + above) / 2, low if k else -np.inf, high if k else np.inf


def _all_sums(d: Floats) -> Floats:
    """List dᵢ + dⱼ for all i ≤ j, by adding d to each of its rotations up to half its length.

    For an even length the last rotation gives each of its sums twice, so its second half is cut off.
    """
    twice = np.concatenate([d, d])
    rotations = np.ndarray((d.size // 2 + 1, d.size), float, twice, strides=2 * twice.strides)
    return np.asarray((d + rotations).ravel()[: d.size * (d.size + 1) // 2])


def _selected(values: Floats, places: list[int]) -> list[float]:
    """The values that sorting would put at these places. One partition at a time is the quickest in NumPy."""
    start = 0
    for place in sorted(set(places)):
        if place == start:
            least = start + values[start:].argmin()
            values[start], values[least] = values[least], values[start]
        else:
            values[start:].partition(place - start)
        start = place + 1
    return list(values[places])


def _nth_sum(d: Floats, place: int) -> float:
    """The sum dᵢ + dⱼ (i ≤ j) at this place in their order, by bisection, for ascending d."""
    low, high = np.nextafter(2 * d[0], -np.inf), 2 * d[-1]
    while low < (middle := (low + high) / 2 if low * high >= 0 else 0.0) < high:
        at_most = np.maximum(np.searchsorted(d, middle - d, side="right") - np.arange(d.size), 0).sum()
        low, high = (low, middle) if at_most > place else (middle, high)
    return float(high)
