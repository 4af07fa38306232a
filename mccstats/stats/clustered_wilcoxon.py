"""The signed-rank test for differences that come in clusters (Rosner, Glynn and Lee 2006)."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.clusters import as_clusters, cluster_sizes, cluster_sums
from mccstats.stats.inputs import as_floats, as_pairs, check_share, in_order_of
from mccstats.stats.moments import divide
from mccstats.stats.result import Batch, HTest
from mccstats.stats.shifted_ranks import ShiftedRanks
from mccstats.stats.sign_flips import flip_p, flips_reject
from mccstats.stats.ties import differences, midranks, snap
from mccstats.stats.wilcoxon import wilcoxon_test

_BLOCK = 2**15  # differences at a time, to stay in the processor's cache
_HALVINGS = 20  # of the range of the differences, which finds an end to a millionth of it


def clustered_wilcoxon_test(a: ArrayLike, b: ArrayLike, *, sources: ArrayLike, conf_level: float = 0.95) -> HTest:
    """Test whether a tends to score above or below b, where the datasets of one source may be alike.

        T = Σ over sources of (the sum of the source's signed ranks of a − b) / √(its size)

    The test is after Rosner, Glynn and Lee (2006), but the weight 1/√size is not theirs. The two-sided p comes from
    flipping the signs of whole sources: exactly for up to 22, else by a saddlepoint approximation. Zeros are ranked
    and then dropped. With one dataset to a source, this is `wilcoxon_test`. Base R has no such test.

    Parameters
    ----------
    a, b : array_like
        One score for each dataset. Pairs with a NaN are left out. Series with the same labels are paired by label.
    sources : array_like
        A label for each dataset. Variants of one dataset share a label.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `estimate` is the shift of a − b at which T is 0, and the interval holds the shifts that the test does not
        reject. The effect size is the rank-biserial correlation, with the same weights.

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [0.81, 0.66, 0.58, 0.47, 0.93, 0.72, 0.89]
    >>> b = [0.80, 0.61, 0.55, 0.49, 0.87, 0.68, 0.82]
    >>> sources = ["ecoli", "ecoli", "ecoli", "glass", "yeast", "yeast", "wine"]
    >>> test = ms.clustered_wilcoxon_test(a, b, sources=sources)
    >>> print(f"T = {test.statistic:.3f}, p = {test.p_value:.4f}")
    T = 17.267, p = 0.2500
    """
    check_share("conf_level", conf_level)
    as_pairs(a, b)
    x, y = as_floats("a", a, 1), as_floats("b", in_order_of(a, b), 1)
    clusters = as_clusters("sources", in_order_of(a, sources), x.size)
    sizes = cluster_sizes(x - y, clusters)
    if sizes.max() == 1:
        return wilcoxon_test(x, y, conf_level=conf_level)
    result = clustered_wilcoxon(x[None], y[None], clusters, conf_level).single(
        method="",
        statistic_name="T",
        estimate_name="pseudomedian difference",
        effect_name="rank-biserial correlation",
        alternative="two-sided",
        conf_level=conf_level,
    )
    return replace(result, method=f"Signed-rank test with signs flipped by source ({np.count_nonzero(sizes)} sources)")


def _weights(d: Floats, clusters: Ints) -> Floats:
    return divide(np.ones(1), np.sqrt(cluster_sizes(d, clusters)), 0.0)


def clustered_signed_rank(d: Floats, noise: Floats, clusters: Ints) -> tuple[Floats, Floats, Floats]:
    """T, the rank-biserial correlation and the p-value, for each row of differences."""
    ranks, weights = np.where(d == 0, 0.0, midranks(np.abs(d), noise)), _weights(d, clusters)
    terms = weights * cluster_sums(np.sign(d) * ranks, clusters)
    most = np.vecdot(weights, cluster_sums(ranks, clusters))  # the T of differences that all have one sign
    statistic = terms.sum(axis=-1)
    return statistic, divide(statistic, most, 0.0), np.where(np.isnan(d).all(axis=-1), np.nan, flip_p(terms))


def clustered_wilcoxon(a: Floats, b: Floats, clusters: Ints, conf_level: float) -> Batch:
    """The test for each row of a against the same row of b."""
    d, noise = differences(a, b)
    statistic, effect, p = clustered_signed_rank(d, noise, clusters)
    estimate, low, high = _by_blocks(d, noise, clusters, lambda s: [s.centre(), *s.ends(1 - conf_level)])
    n = (~np.isnan(d)).sum(axis=-1).astype(float)
    return Batch(np.where(n > 0, estimate, np.nan), low, high, statistic, np.full_like(p, np.nan), p, effect, n)


def clustered_interval(a: Floats, b: Floats, clusters: Ints, conf_level: float) -> tuple[Floats, Floats]:
    """Return the interval of `clustered_wilcoxon`, without the cost of its estimate and p-value."""
    low, high = _by_blocks(*differences(a, b), clusters, lambda search: search.ends(1 - conf_level))
    return low, high


def _by_blocks(d: Floats, noise: Floats, clusters: Ints, find: "Callable[[_Search], list[Floats]]") -> Floats:
    order, step = np.argsort(clusters, kind="stable"), max(_BLOCK // d.shape[1], 1)
    d, noise = d.take(order, axis=1), noise.take(order, axis=1)
    blocks = (slice(start, start + step) for start in range(0, len(d), step))
    return np.hstack([find(_Search(d[rows], noise[rows], clusters[order])) for rows in blocks])


class _Search:
    """Bisection for the shifts θ at which the test of d − θ changes its answer.

    The columns of `d` must be sorted by cluster. A `side` of 1 searches from below the differences, and −1 from above.
    """

    def __init__(self, d: Floats, noise: Floats, clusters: Ints) -> None:
        self._ranks, self._weights = ShiftedRanks(d, noise), _weights(d, clusters)
        self._starts = np.flatnonzero(np.diff(clusters, prepend=-1))
        self._least, self._most = (np.nan_to_num(end.reduce(d, axis=-1)) for end in (np.fmin, np.fmax))

    def centre(self) -> Floats:
        """Find the estimate: the shift at which T changes sign, or the middle of the shifts at which T is 0."""
        totals = []

        def positive(terms: Floats) -> Bools:
            totals.append(terms.sum(axis=-1).round(9))
            return np.asarray(totals[-1] > 0)

        below = self._last_shift(1, positive)
        return below if np.all(totals) else (below + self._last_shift(-1, positive)) / 2

    def ends(self, alpha: float) -> list[Floats]:
        """Find the interval's two ends. They are infinite if not even a shift past all differences is rejected."""
        spread = np.maximum(self._most - self._least, np.maximum(np.abs(self._least), np.abs(self._most)))
        ever = flips_reject(self._terms(self._least - spread - np.finfo(float).tiny), alpha)
        found = {side: self._last_shift(side, lambda terms: flips_reject(terms, alpha)) for side in (1, -1)}
        return [np.where(ever, shift, -side * np.inf) for side, shift in found.items()]

    def _terms(self, shifts: Floats) -> Floats:
        return np.asarray(self._weights * np.add.reduceat(self._ranks.at(shifts), self._starts, axis=1))

    def _last_shift(self, side: int, holds: Callable[[Floats], Bools]) -> Floats:
        """Coming from `side`, find the last shift at which `holds` is true of side × the clusters' terms of T."""
        start, end = (self._least, self._most)[::side]
        for _ in range(_HALVINGS):
            middle = (start + end) / 2
            still = holds(side * self._terms(middle))
            start, end = np.where(still, middle, start), np.where(still, end, middle)
        return snap((start + end) / 2, np.abs(end - start))
