"""The signed-rank test for differences that come in clusters (Rosner, Glynn and Lee 2006)."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.clusters import as_clusters, cluster_sizes, cluster_sums
from mccstats.stats.inputs import as_floats, as_pairs, check_share
from mccstats.stats.moments import divide
from mccstats.stats.result import Batch, HTest
from mccstats.stats.sign_flips import flip_p
from mccstats.stats.ties import differences, midranks, snap
from mccstats.stats.wilcoxon import wilcoxon_test

_HALVINGS = 20  # of the range of the differences, which finds an end to a millionth of it


def clustered_wilcoxon_test(a: ArrayLike, b: ArrayLike, *, sources: ArrayLike, conf_level: float = 0.95) -> HTest:
    """Test whether d = a − b is symmetric about zero, where the datasets of one source may be alike.

        T = Σ over sources of (the source's signed ranks) / √(its size)

    The two-sided p comes from flipping the signs of whole sources: exactly for up to 22, else by a saddlepoint
    approximation. Zeros are ranked and then dropped. The estimate is the shift of d at which T is 0, and the interval
    holds the shifts that the test does not reject. With one dataset to a source, this is `wilcoxon_test`.
    """
    check_share("conf_level", conf_level)
    as_pairs(a, b)
    x, y = as_floats("a", a, 1), as_floats("b", b, 1)
    clusters = as_clusters("sources", sources, x.size)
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


def _terms(d: Floats, noise: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """Each cluster's term of T, and the T that differences of one sign would give."""
    ranks = np.where(d == 0, 0.0, midranks(np.abs(d), noise))
    weights = divide(np.ones(1), np.sqrt(cluster_sizes(d, clusters)), 0.0)
    return weights * cluster_sums(np.sign(d) * ranks, clusters), np.vecdot(weights, cluster_sums(ranks, clusters))


def clustered_signed_rank(d: Floats, noise: Floats, clusters: Ints) -> tuple[Floats, Floats, Floats]:
    """T, the rank-biserial correlation and the p-value, for each row of differences."""
    terms, most = _terms(d, noise, clusters)
    statistic = terms.sum(axis=-1)
    return statistic, divide(statistic, most, 0.0), np.where(np.isnan(d).all(axis=-1), np.nan, flip_p(terms))


def clustered_wilcoxon(a: Floats, b: Floats, clusters: Ints, conf_level: float) -> Batch:
    """The test for each row of a against the same row of b."""
    d, noise = differences(a, b)
    statistic, effect, p = clustered_signed_rank(d, noise, clusters)
    both, noise = np.vstack([d, -d]), np.vstack([noise, noise])  # an upper end is the lower end of −d

    def positive(shifted: Floats) -> Bools:
        return np.asarray(_terms(shifted, noise, clusters)[0].sum(axis=-1).round(9) > 0)

    def significant(shifted: Floats) -> Bools:
        terms = _terms(shifted, noise, clusters)[0]
        return np.asarray((terms.sum(axis=-1) > 0) & (flip_p(terms) <= 1 - conf_level))

    below, above = np.split(_largest_shift(both, positive), 2)
    low, high = np.split(_largest_shift(both, significant), 2)
    n = (~np.isnan(d)).sum(axis=-1).astype(float)
    estimate = np.where(n > 0, np.where(n > 0, below, 0) - np.where(n > 0, above, 0), np.nan) / 2
    return Batch(estimate, low, -high, statistic, np.full_like(p, np.nan), p, effect, n)


def _largest_shift(d: Floats, holds: Callable[[Floats], Bools]) -> Floats:
    """For each row, the θ up to which something holds of d − θ; −∞ where it does not even below all of d."""
    least, most = np.nan_to_num(np.fmin.reduce(d, axis=-1)), np.nan_to_num(np.fmax.reduce(d, axis=-1))
    ever = holds(d - (least - np.maximum(most - least, np.abs(least)) - np.finfo(float).tiny)[:, None])
    low, high = least, most
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        still = holds(d - middle[:, None])
        low, high = np.where(still, middle, low), np.where(still, high, middle)
    return np.where(ever, snap((low + high) / 2, high - low), -np.inf)
