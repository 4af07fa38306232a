"""The null distribution of the signed-rank statistic W: each rank counts with probability ½."""

import math
from bisect import bisect_right
from functools import lru_cache

import numpy as np
from scipy import special

from mccstats.arrays import Floats
from mccstats.stats.sign_flips import flip_p

EXACT_LIMIT = 500  # ranks; above it, the normal approximation
_WEIGHTS_AT_A_TIME = 24


def _subset_counts(weights: list[int], upto: int) -> Floats:
    """How many subsets of the ascending weights have each sum, from 0 to `upto` at most."""
    weights = weights[: bisect_right(weights, upto)]
    size, margin = min(sum(weights), upto) + 1, max(weights, default=0)  # zeros stand before the counts
    old, new = np.zeros(margin + size), np.zeros(margin + size)
    old[margin], total, known = 1.0, 0, 1

    def extend(length: int) -> None:
        """A subset's complement has the rest of the total, so the counts past the middle mirror those before it."""
        counts, end = old[margin:], min(length, total + 1)
        counts[known:end] = counts[total + 1 - end : max(total + 1 - known, 0)][::-1]

    for start in range(0, len(weights), _WEIGHTS_AT_A_TIME):
        some = weights[start : start + _WEIGHTS_AT_A_TIME]
        length = min((total + sum(some)) // 2 + 1, size)
        extend(length)
        end = margin + length
        without, out = old[margin:end], new[margin:end]
        for weight in some:
            np.add(without, old[margin - weight : end - weight], out)
            old, new, without, out = new, old, out, without
        total, known = total + sum(some), length
    extend(size)
    return old[margin:]


@lru_cache(maxsize=32)
def _untied_cdf(n: int) -> Floats:
    """P(W ≤ w) for the ranks 1…n, up to the middle of the distribution."""
    return np.cumsum(_subset_counts(list(range(1, n + 1)), n * (n + 1) // 4)) * 0.5**n


def _small_tail(ranks: Floats, w: float) -> tuple[float, float]:
    """P(W ≤ w) and P(W < w), for w at or below the middle."""
    n = ranks.size
    if np.array_equal(ranks, np.arange(1, n + 1)):
        cdf = _untied_cdf(n)
        return cdf[int(w)], cdf[int(w) - 1] if w else 0.0
    # Mid-ranks need a grid of halves. Most whole ranks are counted apart, on a grid half as long,
    # and one dot product joins the two independent parts.
    coarse = ranks % 1 == 0
    coarse[np.flatnonzero(coarse)[: max(coarse.sum() - 3 * n // 5, 0)]] = False
    fine = _subset_counts((2 * ranks[~coarse]).astype(int).tolist(), int(2 * w))
    below = np.cumsum(_subset_counts(ranks[coarse].astype(int).tolist(), int(w)))

    def up_to(doubled: int) -> float:
        counts = fine[: doubled + 1]
        rest = below.take((doubled - np.arange(counts.size)) >> 1, mode="clip")
        return float(np.einsum("i,i->", counts, rest)) * 0.5**n

    return up_to(int(2 * w)), up_to(int(2 * w) - 1)


def tails(ranks: Floats, w: float) -> tuple[float, float]:
    """P(W ≤ w) and P(W ≥ w), given the ranks as they are, ties included."""
    total = float(ranks.sum())
    if ranks.size > EXACT_LIMIT:
        z = (2 * w - total) / math.sqrt(ranks @ ranks)
        return float(special.ndtr(z)), float(special.ndtr(-z))
    small, beyond = _small_tail(np.sort(ranks), min(w, total - w))
    return (small, 1 - beyond) if 2 * w <= total else (1 - beyond, small)


def critical_count(n: int, area: float) -> int:
    """Count the values of W, from 0 up, that fit into a lower tail of this area, for n untied ranks."""
    if n > EXACT_LIMIT:
        sd = math.sqrt(n * (n + 1) * (2 * n + 1) / 24)
        return math.floor(n * (n + 1) / 4 + special.ndtri(area) * sd + 0.5)
    return int(np.searchsorted(_untied_cdf(n), area, side="right"))


def fewest_pairs(alpha: float) -> int:
    """Return the fewest pairs that can give a two-sided p of at most alpha, which needs all of one sign."""
    return math.ceil(1 - math.log2(alpha))


def whole_flip_p(terms: Floats) -> float:
    """The two-sided p of a sum of whole numbers whose signs are fair coins. Their sizes stand in for the ranks."""
    sizes = np.abs(terms[terms != 0])
    if sizes.sum() > EXACT_LIMIT**2:
        return float(flip_p(terms[None])[0])
    return min(2 * min(tails(sizes, float(terms[terms > 0].sum()))), 1.0)
