"""The posterior of the Bayesian signed-rank test, in O(n) for each draw."""

from itertools import compress

import numpy as np

from mccstats.arrays import Bools, Floats, Ints

_BLOCK = 2**17  # weights at a time, to stay in the processor's cache
KEPT_DRAWS = 1000
_SAME_MASS = 1e-5  # what single precision can tell apart
_NEARLY_NORMAL = 100  # differences, from which the masses are near enough to normal for the next line
_SURE_LEAD = 8  # SDs, which under one draw in a million would overturn


def signed_rank_posterior(
    d: Floats, noise: Floats, rope: float, prior: float, n_samples: int, seed: int
) -> tuple[Floats, Floats]:
    """Sample the posterior masses above the rope, within it and below it, for each row of differences.

    Return the share of the draws in which each region has the most mass, and the masses of the first 1,000 draws. Both
    are NaN for a row without values.

    With Dirichlet weights w, the mass below t is Σᵢⱼ wᵢwⱼ [dᵢ + dⱼ < 2t], where equality counts half. For sorted d the
    inner sum is a running total of w. The weights are exchangeable, so all rows of one length share them.
    """
    shares, draws = np.full((len(d), 3), np.nan), np.full((len(d), min(n_samples, KEPT_DRAWS), 3), np.nan)
    sizes = (~np.isnan(d)).sum(axis=1)
    for n in np.unique(sizes[sizes > 0]).tolist():
        rows = np.flatnonzero(sizes == n)
        cuts = [[_cuts(d[row], noise[row], 2 * side * rope) for side in (1, -1)] for row in rows]
        rng, step = np.random.default_rng(seed), max(_BLOCK // n, 256)
        shares[rows] = 0
        for start in range(0, n_samples, step):
            masses = _masses(rng, cuts, n, min(step, n_samples - start), prior)
            most = masses >= masses.max(axis=1, keepdims=True) - _SAME_MASS
            shares[rows] += (most / most.sum(axis=1, keepdims=True, dtype=np.float32)).sum(axis=2, dtype=float)
            kept = masses[..., : max(draws.shape[1] - start, 0)].mT
            draws[rows, start : start + kept.shape[1]] = kept
            if n >= _NEARLY_NORMAL and start < KEPT_DRAWS <= start + step:
                settled = _is_settled(draws[rows])
                shares[rows[settled]] *= n_samples / shares[rows[settled]].sum(axis=1, keepdims=True)
                rows, cuts = rows[~settled], list(compress(cuts, ~settled))
                if not cuts:
                    break
    return shares / n_samples, draws


def _is_settled(draws: Floats) -> Bools:
    """Mark the rows in which one region is so far ahead, over rows × draws × regions, that no draw will overturn it."""
    ahead = np.take_along_axis(draws, draws.mean(axis=1).argmax(axis=1)[:, None, None], axis=2)
    leads = ahead - draws
    return np.asarray((leads.mean(axis=1) >= _SURE_LEAD * leads.std(axis=1)).all(axis=1))


Cuts = tuple[Ints, Ints, Ints, float]


def _cuts(d: Floats, noise: Floats, bound: float) -> Cuts:
    """Find where the sums dᵢ + dⱼ cross `bound`, which is the same on every draw.

    The first two results have an entry for each sorted dᵢ, and a last one for the prior's 0. They count the dⱼ for
    which the sum is under the bound, and those for which it is at most the bound. The third lists the i whose two
    counts differ. The fourth is 1, ½ or 0 as the prior's own sum, 0 + 0, is under, at or over the bound.
    """
    order = np.argsort(d)[: np.count_nonzero(~np.isnan(d))]
    rising = d[order]
    room, slack = bound - np.append(rising, 0), np.append(noise[order], noise[order].min())
    under, at_most = np.searchsorted(rising, room - slack), np.searchsorted(rising, room + slack, side="right")
    return under, at_most, np.flatnonzero((under != at_most)[:-1]), (float(np.sign(bound)) + 1) / 2


def _masses(rng: np.random.Generator, cuts: list[list[Cuts]], n: int, size: int, prior: float) -> Floats:
    """Draw `size` sets of Dirichlet weights, and return the regions' masses as rows × regions × draws."""
    w, w0 = rng.random((n, size), np.float32), rng.standard_gamma(prior, size, np.float32)
    np.negative(np.log(np.subtract(1, w, out=w), out=w), out=w)
    running = np.zeros((n + 1, size), np.float32)
    for i in range(n):
        np.add(running[i], w[i], out=running[i + 1])
    under = np.empty((len(cuts), 2, size), np.float32)
    for row, sides in enumerate(cuts):
        for side, (less, at_most, level, own) in enumerate(sides):
            mass = np.einsum("ij,ij->j", w, running.take(less[:-1], axis=0))
            if level.size:
                mass += np.einsum("ij,ij->j", w[level], running[at_most[level]] - running[less[level]]) / 2
            under[row, side] = mass + w0 * (running[less[-1]] + running[at_most[-1]] + own * w0)
    under /= np.maximum((running[-1] + w0) ** 2, np.finfo(np.float32).tiny)
    return np.stack([1 - under[:, 0], under[:, 0] - under[:, 1], under[:, 1]], axis=1)
