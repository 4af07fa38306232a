"""The one rule for equality: values that are equal as typed are equal, whatever float noise says."""

import numpy as np

from mccstats.arrays import Floats

RELATIVE_TOLERANCE = 1e-12
_LARGEST = np.finfo(float).max


def magnitude(values: Floats) -> Floats:
    """The largest absolute value along the last axis; 0 where all are missing."""
    largest: Floats = np.fmax.reduce(np.abs(values), axis=-1, initial=0.0)
    return largest


def noise_at(scale: Floats) -> Floats:
    """The largest gap that still counts as none, between numbers of this size."""
    return RELATIVE_TOLERANCE * scale


def noise_of(values: Floats) -> Floats:
    """The noise of each value, from its own size or the median size along the last axis.

    The median covers a sum that should have been zero. The maximum would let one diverged
    score of 1e30 tie all the others.
    """
    sizes = np.fmin(np.fmax(np.abs(values), 0.0), _LARGEST)  # a missing value counts as 0
    rising, n = np.sort(sizes, axis=-1), sizes.shape[-1]  # quicker than np.median, for short rows and long
    median = rising[..., (n - 1) // 2 : n // 2 + 1].sum(axis=-1, keepdims=True) / (2 - n % 2)
    return noise_at(np.maximum(sizes, median))


def snap(values: Floats, noise: Floats) -> Floats:
    """Set to zero what is only noise."""
    return np.where(np.abs(values) <= noise, 0.0, values)


def differences(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """a − b with exact zeros for ties, and the noise of each difference."""
    noise = noise_of(np.maximum(np.abs(a), np.abs(b)))
    return snap(a - b, noise), noise


def midranks(values: Floats, noise: Floats | None = None) -> Floats:
    """Ranks along the last axis, from 1 for the smallest. Ties share their mean rank; NaN stays NaN."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    slack = np.take_along_axis(noise_of(values) if noise is None else noise, order, axis=-1)
    tied = np.diff(ordered, axis=-1) <= np.maximum(slack[..., 1:], slack[..., :-1])
    edge = np.zeros((*values.shape[:-1], 1), dtype=bool)
    place = np.arange(values.shape[-1])
    first = np.maximum.accumulate(np.where(np.concatenate([edge, tied], -1), 0, place), axis=-1)
    ends = np.where(np.concatenate([tied, edge], -1), place.size, place)
    last = np.minimum.accumulate(ends[..., ::-1], axis=-1)[..., ::-1]
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, (first + last) / 2 + 1, axis=-1)
    return np.where(np.isnan(values), np.nan, ranks)
