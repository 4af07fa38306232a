"""One simulated input, with the truth behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

METHODS = tuple("ABCDEFGHIJ")
PAIR = METHODS[:2]


@dataclass(frozen=True)
class Draw:
    """The methods `ahead` are truly better than each other method by `lead`. Apart from that, all are equal.

    `lead_here` is its true mean lead on the datasets drawn, where that is not `lead`. `slope` is what it truly gains
    with each doubling of the imbalance ratio.
    """

    frame: pd.DataFrame
    lead: float
    lead_here: float | None = None
    slope: float = 0.0
    ahead: tuple[str, ...] = METHODS[:1]


Generate = Callable[[np.random.Generator, float], Draw]


def long_table(metric: str, scores: Floats, **axes: Sequence[object]) -> pd.DataFrame:
    """A row for each score. `axes` name and label the axes of `scores`, in order."""
    index = pd.MultiIndex.from_product(list(axes.values()), names=list(axes))
    return pd.DataFrame({metric: scores.ravel()}, index=index).reset_index()


def unrelated_names(n: int) -> list[str]:
    return [f"d{i}" for i in range(n)]
