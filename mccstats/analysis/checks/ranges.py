"""Checks for numbers that their metric cannot take."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.scores.units import NO_FRACTION, PERCENT, SLACK, is_share, scale_of
from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import rounding_of
from mccstats.metrics.catalog import Metric, bounds_of, describe_metric
from mccstats.results import sd_column

MOST_RUNS = 100  # behind a typed mean ± SD; with more, a single stray run could explain a larger SD


class Typed(NamedTuple):
    """A value as the input has it. `sd` is NaN unless the SD is at fault."""

    dataset: str
    method: str
    value: float
    sd: float


@dataclass(frozen=True)
class ImpossibleValues(Check):
    """A metric has `n` values that cannot be right. `examples` has one for each dataset and method concerned."""

    metric: Metric
    examples: list[Typed]
    n: int


@dataclass(frozen=True)
class MixedScale(ImpossibleValues):
    kind = "mixed_scale"
    among_percentages: bool


@dataclass(frozen=True)
class OutOfRange(ImpossibleValues):
    kind = "out_of_range"
    low: float
    high: float


@dataclass(frozen=True)
class ImpossibleSds(ImpossibleValues):
    kind = "impossible_sd"


def check_ranges(a: Analysis) -> Iterator[Check]:
    for metric in map(bounds_of, a.metrics):
        negated = a.results.directions.get(metric.name) and not describe_metric(metric.name).higher_is_better
        if not negated:  # a scorer that is named like a loss does not have the loss's range
            yield from _of_metric(a.results.frame, metric)


def _of_metric(frame: pd.DataFrame, metric: Metric) -> Iterator[Check]:
    values = frame[metric.name].to_numpy()
    scale = scale_of(metric, values)
    low, high = scale * metric.low, scale * metric.high
    outside = (values < low - SLACK * scale * abs(metric.low)) | (values > high * (1 + SLACK))
    mixed = np.zeros_like(outside)
    if scale == PERCENT:
        mixed = _fractions_among_percentages(frame, metric, values)
    elif is_share(metric) and outside.any():
        mixed = (values > NO_FRACTION) & (values <= PERCENT)
    if mixed.any():
        examples = _examples(frame, mixed, values)
        # One dataset's MCC can be 0.5%.
        near_chance = scale == PERCENT and metric.low < 0 and len({typed.dataset for typed in examples}) == 1
        yield MixedScale(
            metric, examples, int(mixed.sum()), scale == PERCENT, severity="warning" if near_chance else "fault"
        )
    if (outside := outside & ~mixed).any():
        yield OutOfRange(metric, _examples(frame, outside, values), int(outside.sum()), low, high, severity="fault")
    if sd_column(metric.name) in frame:
        sds = frame[sd_column(metric.name)].to_numpy()
        if (impossible := _impossible_sds(values, sds, low, high) & ~outside & ~mixed).any():
            yield ImpossibleSds(
                metric, _examples(frame, impossible, values, sds), int(impossible.sum()), severity="fault"
            )


def _fractions_among_percentages(frame: pd.DataFrame, metric: Metric, values: Floats) -> Bools:
    """Mark the values that look like fractions in a column of percentages.

    A value up to 1 is suspect where a hundred times it would fit its dataset, or where its dataset has none above 1.
    An error of 0.2% is real often enough, so for errors a whole method must be suspect.
    """
    small = (values > 0) & (values <= 1)
    if not small.any():
        return small
    datasets, methods = (frame[key].cat.codes.to_numpy() for key in ("dataset", "method"))
    typical = pd.Series(np.where(values > 1, values, np.nan)).groupby(datasets).transform("median").to_numpy()
    fits = small & (typical > 10) & (typical < 200 * values) & (50 * values < typical)
    if not metric.higher_is_better:
        whole = np.bincount(methods, values > 1) == 0
        return np.asarray(small & (whole & (2 * np.bincount(methods, fits) > np.bincount(methods, small)))[methods])
    cells = datasets.astype(np.intp) * (methods.max() + 1) + methods
    near_chance = np.bincount(cells, values < 0)[cells] > 0  # an MCC of 0.5% is then as likely as one of 50%
    return np.asarray((fits | (small & np.isnan(typical) & (values > 0.1))) & ~near_chance)


def _impossible_sds(means: Floats, sds: Floats, low: float, high: float) -> Bools:
    """Mark the SDs that no values between `low` and `high` can have, whatever the rounding.

    The SD of n values with mean m is at most √n times the distance from m to the nearer end, and at most
    √(n/(n − 1) · (high − m)(m − low)).
    """
    mean_slack, sd_slack = rounding_of(means), rounding_of(sds)
    to_low, to_high = (np.maximum(way, 0) + mean_slack for way in (means - low, high - means))
    most = np.minimum(np.sqrt(MOST_RUNS) * np.minimum(to_low, to_high), np.sqrt(2 * to_low * to_high))
    return np.asarray((sds - sd_slack > most * (1 + SLACK)) | (sds < 0))


def _examples(frame: pd.DataFrame, where: Bools, values: Floats, sds: Floats | None = None) -> list[Typed]:
    cells = frame.loc[where, ["dataset", "method"]].assign(
        value=values[where], sd=np.nan if sds is None else sds[where]
    )
    cells = cells.sort_values(["dataset", "method", "value"]).drop_duplicates(["dataset", "method"])
    return [Typed(*cell) for cell in cells.itertuples(index=False)]
