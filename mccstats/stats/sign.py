"""The exact sign test."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.stats.inputs import Alternative, as_pairs, check_test_options
from mccstats.stats.moments import divide
from mccstats.stats.result import Batch, HTest, choose_tail, open_end, tail_area
from mccstats.stats.ties import differences


def sign_test(a: ArrayLike, b: ArrayLike, *, alternative: Alternative = "two-sided", conf_level: float = 0.95) -> HTest:
    """Test whether a exceeds b as often as b exceeds a. Ties are left out of the test.

    The statistic S counts the pairs with a > b. The estimate is the median of all differences
    a − b, and its interval runs between two of them.
    """
    check_test_options(alternative, conf_level)
    x, y = as_pairs(a, b)
    return sign(x[None], y[None], conf_level, alternative).single(
        method="Exact sign test",
        statistic_name="S",
        estimate_name="median difference",
        effect_name="(above − below) / (above + below)",
        alternative=alternative,
        conf_level=conf_level,
    )


def fair_coin_p(heads: Floats, tails: Floats, alternative: str) -> Floats:
    """The exact binomial test of ½, where "greater" means more heads."""
    n = (heads + tails).astype(int)
    return choose_tail(special.bdtr(heads, n, 0.5), special.bdtr(tails, n, 0.5), alternative)


def sign(a: Floats, b: Floats, conf_level: float, alternative: str = "two-sided") -> Batch:
    """The test for each row of a against the same row of b."""
    d = np.sort(differences(a, b)[0], axis=-1)
    n = (~np.isnan(d)).sum(axis=-1)
    above, below = (d > 0).sum(axis=-1).astype(float), (d < 0).sum(axis=-1).astype(float)
    sizes, which = np.unique(n, return_inverse=True)
    tails = special.bdtr(np.arange(d.shape[-1]), sizes[:, None], 0.5)
    k = (tails <= tail_area(conf_level, alternative)).sum(axis=-1)[which]
    places = np.stack([(n - 1) // 2, n // 2, k - 1, n - k], axis=-1).clip(0, d.shape[-1] - 1)
    left, right, low, high = np.take_along_axis(d, places, axis=-1).T
    low, high = open_end(np.where(k > 0, low, -np.inf), np.where(k > 0, high, np.inf), alternative)
    p = np.where(n > 0, fair_coin_p(above, below, alternative), np.nan)
    effect = divide(above - below, above + below, 0.0)
    return Batch((left + right) / 2, low, high, above, np.full_like(p, np.nan), p, effect, n.astype(float))
