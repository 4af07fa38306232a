"""Checks for numbers that their metric cannot take."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.analysis.checks import Check
from mccstats.analysis.scale import SLACK, is_share, scale_of
from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import plain, rounding_of
from mccstats.display.words import count
from mccstats.metrics.catalog import Metric, bounds_of
from mccstats.results.model import sd_column

_MOST_RUNS = 100  # behind a typed mean ± SD; with more, a single stray run could explain a larger SD


def check_ranges(frame: pd.DataFrame, metrics: tuple[Metric, ...]) -> Iterator[Check]:
    for metric in map(bounds_of, metrics):
        values = frame[metric.name].to_numpy()
        scale = scale_of(metric, values)
        low, high = scale * metric.low, scale * metric.high
        outside = (values < low - SLACK * scale * abs(metric.low)) | (values > high * (1 + SLACK))
        mixed = np.zeros_like(outside)
        if scale == 100:
            mixed = _fractions_among_percentages(frame, metric, values)
        elif is_share(metric) and outside.any():
            mixed = (values > 1.5) & (values <= 100)
        if mixed.any():
            odd, rest = ("a fraction", "percentages") if scale == 100 else ("a percentage", "fractions")
            problem = f"looks like {odd} among {rest}"
            found = _fault("mixed_scale", frame, metric, mixed, values, problem, "Put all on one scale.")
            near_chance = scale == 100 and metric.low < 0 and len({place[0] for place in found.places}) == 1
            yield replace(found, severity="warning") if near_chance else found  # one dataset's MCC can be 0.5%
        if (outside := outside & ~mixed).any():
            problem = "is negative" if low == 0 and np.isinf(high) else f"lies outside [{plain(low)}, {plain(high)}]"
            mend = "Check that the column holds what its name says."
            yield _fault("out_of_range", frame, metric, outside, values, problem, mend)
        if sd_column(metric.name) in frame:
            sds = frame[sd_column(metric.name)].to_numpy()
            if (impossible := _impossible_sds(values, sds, low, high) & ~outside & ~mixed).any():
                problem = f"has an SD that is impossible for that mean and range (with up to {_MOST_RUNS} runs)"
                yield _fault("impossible_sd", frame, metric, impossible, values, problem, "Check the SDs.", sds)


def _fractions_among_percentages(frame: pd.DataFrame, metric: Metric, values: Floats) -> Bools:
    """A value up to 1 is suspect where a hundred times it would fit its dataset, or where the whole dataset is so.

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
    """The SD of n values with mean m is at most √n · the way to the nearer end, and √(n/(n − 1) · (high − m)(m − low)).

    Mean and SD each get the benefit of their rounding.
    """
    mean_slack, sd_slack = rounding_of(means), rounding_of(sds)
    to_low, to_high = (np.maximum(way, 0) + mean_slack for way in (means - low, high - means))
    most = np.minimum(np.sqrt(_MOST_RUNS) * np.minimum(to_low, to_high), np.sqrt(2 * to_low * to_high))
    return np.asarray((sds - sd_slack > most * (1 + SLACK)) | (sds < 0))


def _fault(
    kind: str,
    frame: pd.DataFrame,
    metric: Metric,
    where: Bools,
    values: Floats,
    problem: str,
    mend: str,
    sds: Floats | None = None,
) -> Check:
    cells = frame.loc[where, ["dataset", "method"]].assign(
        value=values[where], sd=np.nan if sds is None else sds[where]
    )
    cells = cells.sort_values(["dataset", "method", "value"]).drop_duplicates(["dataset", "method"])
    places = []
    for dataset, method, value, sd in cells.itertuples(index=False):
        typed = plain(value) + ("" if np.isnan(sd) else f" ± {plain(sd)}")
        places.append((dataset, method, f"The {metric.label} of {method} on {dataset}, {typed}, {problem}."))
    others = f" The same goes for {count(where.sum() - 1, 'more value')}." if where.sum() > 1 else ""
    return Check("fault", kind, f"{places[0][2]}{others} {mend}", places)
