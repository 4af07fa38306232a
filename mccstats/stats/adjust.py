"""p-values adjusted for a family of tests."""

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.stats.inputs import as_floats, check_choice


def adjust_p(p: ArrayLike, *, method: str = "holm") -> Floats:
    """Adjusted p-values, in the order given. A NaN stays NaN and does not count towards the family."""
    check_choice("method", method, ("holm",))
    values = as_floats("p", p, 1)
    if ((values < 0) | (values > 1)).any():
        raise InputError("p-values must lie between 0 and 1.")
    return holm(values)


def holm(p: Floats, unseen: int = 0) -> Floats:
    """Holm's (1979) step-down along the last axis. `unseen` more tests belong to the family, with p = 1."""
    order = np.argsort(p, axis=-1)
    remaining = (~np.isnan(p)).sum(axis=-1, keepdims=True) + unseen - np.arange(p.shape[-1])
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, axis=-1) * remaining, axis=-1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(stepped, 1.0), axis=-1)
    return adjusted
