"""Whether two quantities move together, for many rows at once."""

import numpy as np

from mccstats.arrays import Floats, Ints
from mccstats.stats.clusters import cluster_sizes, cluster_sums, jackknife_error
from mccstats.stats.moments import divide, moments
from mccstats.stats.result import Batch
from mccstats.stats.ties import magnitude, midranks, noise_at, snap
from mccstats.stats.ttest import t_batch


def slopes(x: Floats, y: Floats, conf_level: float, clusters: Ints | None = None) -> Batch:
    """The least-squares slope of each row of y on x, with its t-test. The effect size is Pearson's r.

    The standard error is MacKinnon and White's HC3. It allows for scores that are noisier at one end of x,
    and keeps one far-out point from making a trend. With `clusters` it is the jackknife that leaves out a whole
    cluster at a time. Its df is the effective number of clusters, by their shares of x's spread.
    """
    x = np.where(np.isnan(y), np.nan, x)
    y = np.where(np.isnan(x), np.nan, y)
    mx, my = moments(x), moments(y)
    dx, dy = x - mx.mean[:, None], y - my.mean[:, None]
    sx, noise = snap(mx.sd, noise_at(magnitude(x))), noise_at(magnitude(y))
    rise = snap(divide(np.nansum(dx * dy, axis=-1), (mx.n - 1) * sx), noise)  # of y, over one SD of x
    slope = divide(rise, sx)
    residuals, effect = snap(dy - slope[:, None] * dx, noise[:, None]), divide(rise, my.sd, 0.0)
    if clusters is not None:
        error, df = _jackknifed(dx, residuals, clusters)
        return t_batch(slope, np.where(np.isnan(slope), np.nan, error), df, mx.n, effect, conf_level)
    weights = divide(dx, ((mx.n - 1) * sx**2)[:, None])
    leverage = divide(np.ones(1), mx.n)[:, None] + weights * dx
    spread = np.nansum(divide(weights * residuals, 1 - leverage) ** 2, axis=-1)
    error = np.where(np.isclose(leverage, 1).any(axis=-1) | np.isnan(slope), np.nan, np.sqrt(spread))
    return t_batch(slope, error, mx.n - 2, mx.n, effect, conf_level)


def _jackknifed(dx: Floats, residuals: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """Return the slope's standard error from leaving out one cluster at a time, and its df.

    Leaving a cluster out moves the slope by the slope of the other clusters' residuals, so nothing is fitted again. The
    error is NaN if x varies in one cluster alone.
    """
    sizes = cluster_sizes(dx, clusters)
    own = [sizes, *(cluster_sums(values, clusters) for values in (dx, residuals, dx * dx, dx * residuals))]
    n, x, r, xx, xr = (sums.sum(axis=-1, keepdims=True) - sums for sums in own)
    spread = snap(xx - divide(x * x, n), noise_at(own[3].sum(axis=-1, keepdims=True)))
    moves = divide(xr - divide(x * r, n), spread)
    effective = divide(own[3].sum(axis=-1) ** 2, (own[3] ** 2).sum(axis=-1))  # Carter, Schnepel and Steigerwald (2017)
    return jackknife_error(np.zeros(len(dx)), moves, sizes > 0), np.minimum(effective, (sizes > 0).sum(axis=-1) - 1)


def kendall_tau(x: Floats, y: Floats) -> float:
    """Kendall's τ-b between two rankings; NaN where either ties everything."""
    both = ~(np.isnan(x) | np.isnan(y))
    if both.sum() < 2:
        return np.nan
    sx, sy = (np.sign(np.subtract.outer(ranks, ranks)) for ranks in (midranks(x[both]), midranks(y[both])))
    return float(divide((sx * sy).sum(), np.sqrt(np.abs(sx).sum() * np.abs(sy).sum())))
