"""Counts, means and SDs along the last axis, over the values that are there."""

from dataclasses import dataclass

import numpy as np

from mccstats.arrays import Floats


@dataclass(frozen=True)
class Moments:
    """The mean is NaN without values; the SD, which divides by n − 1, is NaN with fewer than two."""

    n: Floats
    mean: Floats
    sd: Floats


def divide(top: Floats, bottom: Floats, otherwise: float = np.nan) -> Floats:
    """Return top / bottom where bottom is positive, and `otherwise` elsewhere."""
    out = np.full(np.broadcast(top, bottom).shape, otherwise)
    np.divide(top, bottom, out=out, where=bottom > 0)
    return out


def count_and_mean(values: Floats) -> tuple[Floats, Floats]:
    total = np.einsum("...i->...", values)
    n = np.full(total.shape, float(values.shape[-1]))
    if np.isnan(total).any():
        n, total = n - np.isnan(values).sum(axis=-1), np.nansum(values, axis=-1)
    return n, divide(total, n)


def moments(values: Floats) -> Moments:
    n, mean = count_and_mean(values)
    centred = values - mean[..., None]
    if (n < values.shape[-1]).any():
        centred[np.isnan(centred)] = 0
    return Moments(n, mean, np.sqrt(divide(np.einsum("...i,...i->...", centred, centred), n - 1)))
