"""Whether a metric is typed as a fraction or in percent, and the rope that follows."""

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
