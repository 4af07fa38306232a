"""The two-sided p of a sum whose terms keep or change their signs by fair coins."""

import math
from functools import cache

import numpy as np
from scipy import special

from mccstats.arrays import Bools, Floats
from mccstats.stats.moments import divide

EXACT_LIMIT = 22  # terms that are not zero; above it, a saddlepoint approximation
_SLACK = 1e-9  # of the largest sum, within which two sums are equal
_GRID = 2.0**60  # whole numbers to the largest sum
_BLOCK = 2**15  # sums at a time
_NEWTON_STEPS = 30
_NEAR_ZERO = 1e-3  # a z under which the saddlepoint formula is 0/0


def flip_p(terms: Floats) -> Floats:
    """P(|Σ ±tᵢ| ≥ |Σ tᵢ|) for each row."""
    sizes, total = -np.sort(-np.abs(terms), axis=-1), np.abs(terms).sum(axis=-1)
    sizes, observed = divide(sizes, total[:, None], 0.0), divide(np.abs(terms.sum(axis=-1)), total, 0.0)
    n, p = np.count_nonzero(sizes > _SLACK**2, axis=-1), np.empty(len(terms))
    if (few := n <= EXACT_LIMIT).any():
        p[few] = _counted(sizes[few, : n[few].max()], observed[few])
    if not few.all():
        p[~few] = np.maximum(_saddlepoint(sizes[~few], observed[~few]), 0.5 ** n[~few])
    return np.minimum(2 * p, 1.0)


def flips_reject(terms: Floats, alpha: float) -> Bools:
    """Whether each row's sum is positive, with a `flip_p` of at most alpha. Hoeffding's bound settles clear ones."""
    z = divide(terms.sum(axis=-1), np.sqrt(np.vecdot(terms, terms)), 0.0)
    rejected = z > math.sqrt(2 * math.log(2 / alpha))
    unclear = (z > 0) & ~rejected
    rejected[unclear] = flip_p(terms[unclear]) <= alpha
    return rejected


@cache
def _all_signs(n: int) -> Floats:
    return np.asarray(1.0 - 2 * (np.arange(2**n) >> np.arange(n)[:, None] & 1))


def _counted(sizes: Floats, observed: Floats) -> Floats:
    """Return the exact upper tail P(Σ ±tᵢ ≥ observed), by splitting the terms into two halves.

    Each signed sum of the first half sets a threshold that a sum of the second half must reach. The thresholds are
    coded as even whole numbers and the second half's sums as odd ones. After one joint sort, the places of the odd
    numbers tell how many thresholds lie below them.
    """
    n, half = sizes.shape[1], sizes.shape[1] // 2
    first, second = _GRID * _all_signs(half), _GRID * _all_signs(n - half)
    n_needed, n_given = first.shape[1], second.shape[1]
    step, places = max(_BLOCK // n_given, 1), np.empty(len(sizes))
    for start in range(0, len(sizes), step):
        rows = slice(start, start + step)
        needed = sizes[rows, :half] @ first + _GRID * (observed[rows, None] - _SLACK)
        both = np.hstack([needed.astype(np.int64) & -2, (sizes[rows, half:] @ second).astype(np.int64) | 1])
        both.sort(axis=1)
        places[rows] = np.vecdot(both & 1, np.arange(n_needed + n_given))
    return np.asarray((places - n_given * (n_given - 1) // 2) / 2.0**n)


def _saddlepoint(sizes: Floats, observed: Floats) -> Floats:
    """The upper tail by Lugannani and Rice (1980), for the cumulant function K(θ) = Σ log cosh θtᵢ.

    K′ is concave, so Newton's steps rise to the root from 0. The sum is kept off its maximum, where θ is infinite.
    """
    smallest = np.where(sizes > _SLACK**2, sizes, np.inf).min(axis=-1)
    s, theta = np.minimum(observed, 1 - smallest), np.zeros(len(sizes))
    for _ in range(_NEWTON_STEPS):
        t = np.tanh(theta[:, None] * sizes)
        curvature = np.vecdot(sizes**2, 1 - t * t)
        step = divide(s - np.vecdot(sizes, t), curvature, 0.0)
        theta = theta + step
        if (step <= _SLACK * theta).all():
            break
    x = theta[:, None] * sizes
    w = np.sqrt(np.maximum(2 * (theta * s - (np.logaddexp(x, -x) - np.log(2)).sum(axis=-1)), 0))
    u = theta * np.sqrt(curvature)
    correction = np.where(w > _NEAR_ZERO, divide(w - u, w * u, 0.0), 0.0)
    return np.asarray(special.ndtr(-w) + np.exp(-w * w / 2) / np.sqrt(2 * np.pi) * correction)
