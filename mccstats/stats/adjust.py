"""p-values adjusted for a family of tests."""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.stats.inputs import as_floats, check_choice
from mccstats.stats.moments import divide

MAX_METHODS_BERGMANN_HOMMEL = 11  # it visits every partition of the methods: 678,570 of them


def adjust_p(p: ArrayLike, *, method: str = "holm") -> Floats:
    """Adjust p-values for the number of tests, so that each can be compared with α as it stands.

    The default is Holm's (1979) method: the i-th smallest of m values is multiplied by m − i + 1, then raised to the
    largest result before it and capped at 1.

    In R: `p.adjust(p, method)`. The package scmamp has Finner's, Li's, Shaffer's and Bergmann and Hommel's methods.

    Parameters
    ----------
    p : array_like
        The p-values of one family. A NaN stays NaN and does not count towards the family.
    method : str
        In upper or lower case. These limit the chance of any false finding:

        - "holm" and "bonferroni", for any tests;
        - "hochberg", "hommel", "finner" and "li", for independent or positively dependent tests;
        - "shaffer" and "bergmann_hommel" (up to 11 methods), for all k(k − 1)/2 pairs of k methods in the order
          (1, 2), (1, 3), …, (2, 3), …. Here a NaN counts as 1.

        These limit the expected share of findings that are false:

        - "bh" or "fdr" (Benjamini–Hochberg), for independent or positively dependent tests;
        - "by" (Benjamini–Yekutieli), for any tests. It is "bh" times 1 + 1/2 + … + 1/m.

    Returns
    -------
    ndarray
        The adjusted p-values, in the order given.

    Examples
    --------
    >>> import mccstats as ms
    >>> ms.adjust_p([0.01, 0.04, 0.02]).round(3).tolist()
    [0.03, 0.04, 0.04]
    >>> ms.adjust_p([0.01, 0.04, 0.02], method="BY").round(3).tolist()
    [0.055, 0.073, 0.055]
    """
    method = method.casefold().replace("-", "_").replace("benjamini_hochberg", "bh")
    method = method.replace("benjamini_yekutieli", "by")
    check_choice("method", method, ALL_ADJUSTMENTS)
    values = as_floats("p", p, 1)
    if ((values < 0) | (values > 1)).any():
        raise InputError("p-values must lie between 0 and 1.")
    adjusted, there = np.full_like(values, np.nan), ~np.isnan(values)
    if there.any() and method in FOR_ALL_PAIRS:
        adjusted[there] = ALL_ADJUSTMENTS[method](np.where(there, values, 1.0))[there]
    elif there.any():
        adjusted[there] = ALL_ADJUSTMENTS[method](values[there])
    return adjusted


def _step_down(p: Floats, bound: Callable[[Floats], Floats]) -> Floats:
    """Apply `bound` to the p-values in rising order, take the running maximum capped at 1, and restore their order."""
    order = np.argsort(p, axis=-1)
    stepped = np.maximum.accumulate(bound(np.take_along_axis(p, order, axis=-1)), axis=-1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(stepped, 1.0), axis=-1)
    return adjusted


def holm(p: Floats, unseen: int = 0) -> Floats:
    """Holm's (1979) step-down along the last axis. `unseen` more tests belong to the family, with p = 1."""
    remaining = (~np.isnan(p)).sum(axis=-1, keepdims=True) + unseen - np.arange(p.shape[-1])
    return _step_down(p, lambda rising: rising * remaining)


def _finner(p: Floats) -> Floats:
    """Finner's step-down adjustment takes the i-th smallest of m p-values to 1 − (1 − p)^(m/i)."""
    with np.errstate(divide="ignore"):
        return _step_down(p, lambda rising: -np.expm1(np.log1p(-rising) * p.size / np.arange(1, p.size + 1)))


def _li(p: Floats) -> Floats:
    """Li's adjustment takes each p to p / (p + 1 − the largest p)."""
    return divide(p, p + (1 - p.max()), 0.0)


def _n_methods(p: Floats) -> int:
    k = (1 + math.isqrt(1 + 8 * p.size)) // 2
    if k * (k - 1) // 2 != p.size:
        raise InputError(f"This adjustment needs a p-value for every pair of methods (1, 3, 6, 10, …); got {p.size}.")
    return k


def _shaffer(p: Floats) -> Floats:
    """Holm's factor, lowered to the most hypotheses that can still be true together (Shaffer 1986)."""
    possible = [1]  # for each number of methods: bit t is set where exactly t pairs can be equal
    for k in range(1, _n_methods(p) + 1):
        possible.append(0)
        for size in range(1, k + 1):
            possible[k] |= possible[k - size] << math.comb(size, 2)
    counts = np.flatnonzero(np.array(list(f"{possible[-1]:b}"[::-1])) == "1")
    most_true = counts[np.searchsorted(counts, np.arange(p.size, 0, -1), side="right") - 1]
    return _step_down(p, lambda rising: rising * most_true)


def _bergmann_hommel(p: Floats) -> Floats:
    """Adjust each pair's p to the largest |I| · min p(I), over the sets I of pairs that include it.

    Only sets whose null hypotheses can be true together count. Each of those is a partition of the methods into groups
    of equally good ones. As in scmamp, the result is made monotone in p.
    """
    k = _n_methods(p)
    if k > MAX_METHODS_BERGMANN_HOMMEL:
        raise InputError(f"Bergmann–Hommel takes up to {MAX_METHODS_BERGMANN_HOMMEL} methods; got {k}. Use shaffer.")
    blocks = np.zeros((1, 1), dtype=np.int8)  # methods × partitions: each method joins a block or opens the next
    for _ in range(1, k):
        block, parent = np.nonzero(np.arange(k)[:, None] <= blocks.max(axis=0) + 1)
        blocks = np.vstack([blocks.take(parent, axis=1), block.astype(np.int8)])
    pairs, order = list(combinations(range(k), 2)), np.argsort(p)
    holds = [blocks[pairs[i][0]] == blocks[pairs[i][1]] for i in order]
    size, unclaimed = np.sum(holds, axis=0, dtype=np.int8), np.ones(blocks.shape[1], dtype=bool)
    factors = []  # the largest set in which each p is the smallest; the running maximum covers the other sets
    for held in holds:
        factors.append((size * (held & unclaimed)).max())
        unclaimed &= ~held
    return _step_down(p, lambda rising: rising * ((rising[:, None] == rising) * factors).max(axis=1))  # ties alike


def _by_statsmodels(method: str, p: Floats) -> Floats:
    from statsmodels.stats.multitest import multipletests

    return np.asarray(multipletests(p, method=method)[1])


# A report offers these, and `--also all` gives each one a column.
ADJUSTMENTS: dict[str, Callable[[Floats], Floats]] = {
    "holm": holm,
    "bonferroni": lambda p: np.minimum(p * p.size, 1.0),
    "hochberg": partial(_by_statsmodels, "simes-hochberg"),
    "hommel": partial(_by_statsmodels, "hommel"),
    "bh": partial(_by_statsmodels, "fdr_bh"),
    "finner": _finner,
    "li": _li,
    "shaffer": _shaffer,
    "bergmann_hommel": _bergmann_hommel,
}
# `adjust_p` takes two more. "fdr" is R's other name for "bh".
ALL_ADJUSTMENTS: dict[str, Callable[[Floats], Floats]] = {
    **ADJUSTMENTS,
    "by": partial(_by_statsmodels, "fdr_by"),
    "fdr": ADJUSTMENTS["bh"],
}
FOR_ALL_PAIRS = ("shaffer", "bergmann_hommel")
