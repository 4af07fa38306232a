"""A metric in the target's units is compared across datasets by ratios, so that no dataset's unit matters."""

from dataclasses import dataclass

import numpy as np

from mccstats.arrays import Floats
from mccstats.metrics.catalog import Metric

_PERCENT = 100


@dataclass(frozen=True)
class RatioScale:
    """`side` is −1 for scores that are all negative. A zero counts as `floor`, half its dataset's least score."""

    side: int
    floor: Floats

    def logs(self, values: Floats) -> Floats:
        """Of an array with a row for each dataset. They rise with the values."""
        return np.asarray(self.side * np.log(np.maximum(self.side * values, self.floor)))

    def percent(self, gap: float) -> float:
        """A difference of logs as a percentage of the second score's size."""
        with np.errstate(over="ignore"):
            return float(_PERCENT * self.side * np.expm1(self.side * gap))


def gap_of(percent: float) -> float:
    return float(np.log1p(percent / _PERCENT))


def ratio_scale(metric: Metric, means: Floats) -> RatioScale | None:
    """None for any other metric, for a single dataset, and for scores of both signs."""
    if not metric.in_units or len(means) < 2 or ((means > 0).any() and (means < 0).any()):
        return None
    least = np.fmin.reduce(np.where(means == 0, np.nan, np.abs(means)), axis=1, keepdims=True)
    return RatioScale(-1 if (means < 0).any() else 1, np.nan_to_num(least, nan=1) / 2)
