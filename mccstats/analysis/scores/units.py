"""The unit of a metric: fractions or percent, or a unit of each dataset's own, which only ratios can bridge."""

from dataclasses import dataclass

import numpy as np

from mccstats.arrays import Floats
from mccstats.metrics.catalog import Metric, bounds_of

SLACK = 1e-6  # past the end of a range, as single precision leaves it
PERCENT = 100
NO_FRACTION = 1.5  # a share above this is in percent
_LARGE_ERROR = 0.3
_DEFAULT_ROPE = 0.01


def is_share(metric: Metric) -> bool:
    bounded = bounds_of(metric)
    return bounded.high == 1 and bounded.low >= -1


def scale_of(metric: Metric, values: Floats) -> int:
    """100 where a metric that ends at 1 is typed in percent, else 1.

    Errors in percent often lie under 1, but errors as fractions seldom lie mostly over 0.3.
    """
    if not is_share(metric):
        return 1
    over, positive = np.count_nonzero(values > NO_FRACTION), np.count_nonzero(values > 0)
    if metric.higher_is_better:
        in_percent = 2 * over >= positive
    else:
        in_percent = 5 * over >= positive or 2 * np.count_nonzero(values > _LARGE_ERROR) >= positive
    return PERCENT if over and in_percent else 1


def default_rope(metric: Metric, values: Floats) -> float | None:
    """One percentage point, for a metric that has them."""
    return _DEFAULT_ROPE * scale_of(metric, values) if is_share(metric) else None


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
            return float(PERCENT * self.side * np.expm1(self.side * gap))


def gap_of(percent: float) -> float:
    return float(np.log1p(percent / PERCENT))


def ratio_scale(metric: Metric, means: Floats) -> RatioScale | None:
    """None for any other metric, for a single dataset, and for scores of both signs."""
    if not metric.in_units or len(means) < 2 or ((means > 0).any() and (means < 0).any()):
        return None
    least = np.fmin.reduce(np.where(means == 0, np.nan, np.abs(means)), axis=1, keepdims=True)
    return RatioScale(-1 if (means < 0).any() else 1, np.nan_to_num(least, nan=1) / 2)
