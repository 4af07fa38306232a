"""A table's numbers with the decimals that it prints, so that a reader finds them there."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.units import is_share, scale_of
from mccstats.display.numbers import fixed, typed_decimals
from mccstats.metrics.catalog import Metric
from mccstats.results import sd_column

_MOST_DECIMALS = 6
_ENOUGH = 4  # of fewer numbers, most may end in 0 by chance
_MOST = 0.75
_USUAL: WeakKeyDictionary[Analysis, dict[str, dict[str, int]]] = WeakKeyDictionary()


def quoted_score(a: Analysis, metric: Metric, method: str, value: float) -> str:
    return _quoted(a, value, _usual(a, metric, metric.name)[method])


def quoted_sd(a: Analysis, metric: Metric, method: str, sd: float) -> str:
    """Write an SD as the input printed it.

    One that was worked out, from runs or from another kind of spread, gets at most one decimal more than its mean.
    """
    frame, column = a.results.frame, sd_column(metric.name)
    if column in frame and "sd_rounding" not in frame:
        return _quoted(a, sd, _usual(a, metric, column)[method])
    decimals = usual_decimals(a, metric, method)
    return fixed(sd, max(decimals, typed_decimals(sd, decimals + 1)))


def usual_decimals(a: Analysis, metric: Metric, method: str) -> int:
    return _usual(a, metric, metric.name)[method]


def _quoted(a: Analysis, value: float, usual: int) -> str:
    """Write a number with the `usual` decimals, or with its own if it was printed with more and is no mean of runs."""
    own = 0 if a.resampled else typed_decimals(round(value, _MOST_DECIMALS), _MOST_DECIMALS)
    return fixed(value, max(usual, own))


def _usual(a: Analysis, metric: Metric, column: str) -> dict[str, int]:
    """Map each method to the decimals that most of its numbers in this column have.

    A method with too few numbers gets the decimals of the whole column, or of all metrics of its kind.
    """
    known, frame = _USUAL.setdefault(a, {}), a.results.frame
    if column not in known:
        alike = frame[column]
        if alike.count() < _ENOUGH and column == metric.name:
            alike = pd.concat([frame[other.name] for other in a.metrics if _kind(a, other) == _kind(a, metric)])
        of_all = _of_most(alike)
        by_method = frame.groupby("method", observed=False)[column]
        known[column] = {str(name): _of_most(own) if own.count() >= _ENOUGH else of_all for name, own in by_method}
    return known[column]


def _kind(a: Analysis, metric: Metric) -> object:
    return scale_of(metric, a.results.frame[metric.name].to_numpy()) if is_share(metric) else metric.name


def _of_most(column: "pd.Series[float]") -> int:
    """The fewest decimals that write most of the values in full."""
    values = column.dropna().to_numpy()
    for decimals in range(_MOST_DECIMALS):
        if np.isclose(values, values.round(decimals), rtol=1e-13, atol=0).sum() >= _MOST * values.size:
            return decimals
    return _MOST_DECIMALS
