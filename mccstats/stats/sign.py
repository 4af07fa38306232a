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
    """Test whether a beats b as often as b beats a, whatever the margins.

        S = the number of pairs with a > b

    Under the null hypothesis S is binomial with probability ½, over the pairs that are not tied, and the p-value is
    exact. Demšar (2006) describes the test for classifiers, but shares the ties out; here they are left out.

    In R: `binom.test(sum(a > b), sum(a != b))`.

    Parameters
    ----------
    a, b : array_like
        Paired scores. Pairs with a NaN are left out. Two Series with the same labels are paired by label.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether a beats b more often than not.
    conf_level : float
        The level of the interval.

    Returns
    -------
    HTest
        `estimate` is the median of all differences a − b, ties included. Its interval runs between two of them, and is
        infinite where the pairs are too few. The effect size is (wins − losses) / (wins + losses).

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [0.81, 0.66, 0.58, 0.47, 0.93, 0.72, 0.89]
    >>> b = [0.80, 0.61, 0.55, 0.49, 0.87, 0.68, 0.82]
    >>> test = ms.sign_test(a, b)
    >>> print(f"{test.statistic:g} wins of {test.n}, p = {test.p_value:.3f}, median = {test.estimate:.2f}")
    6 wins of 7, p = 0.125, median = 0.04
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
