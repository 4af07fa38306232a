"""Checks of a table's own summary rows, such as 'Average' and 'Wins', against its cells.

A row is held to whichever usual definition gives most of its figures. The others are a fault only where the row
itself shows that this is its definition, and that it speaks of these cells.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check, fault_if
from mccstats.analysis.checks.rounding import could_print, rounding_by_method, rounding_of_row
from mccstats.analysis.checks.summary_definitions import DEFINITIONS, Extent
from mccstats.analysis.scores.means import Scores
from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import rounding_of
from mccstats.metrics.catalog import Metric
from mccstats.results import Stated

_BY_LABEL = {"rank": re.compile(r"\W*rank(s|ing)?\W*", re.I), "median": re.compile(r"\W*median\W*", re.I)}
_RANKS = ("mean_rank", "rank")
_SPARE_FIGURES = 2
_WEIGHT_SLACK = 0.02


@dataclass(frozen=True)
class Unsupported:
    """A stated figure, and the least and the most that the cells give. `kind` is a key of DEFINITIONS."""

    stated: Stated
    kind: str
    metric: Metric
    low: float
    high: float


@dataclass(frozen=True)
class UnsupportedSummary(Check):
    kind = "unsupported_summary"
    figures: list[Unsupported]


@dataclass(frozen=True)
class ReversedSummary(Check):
    """The stated ranks or wins fit the scores only if the metric's other direction is the better one."""

    kind = "reversed_summary"
    metric: Metric
    label: str


@dataclass(frozen=True)
class _Row:
    """A row of stated figures under one label, such as 'Average', with the scores that they sum up."""

    kind: str
    stated: list[Stated]
    scores: Scores

    @property
    def values(self) -> Floats:
        return np.array([stated.value for stated in self.stated])

    @property
    def columns(self) -> np.ndarray:
        return self.scores.methods.get_indexer(pd.Index([stated.method for stated in self.stated]))

    def closest(self) -> tuple[Extent, Bools]:
        """Find the definition that fits the most figures, and mark those. An unusual definition must fit them all."""
        values, columns = self.values, self.columns
        rounding = 0 * values if self.kind == "wins" else rounding_of_row(self.stated)
        are_places = not (2 * values % 1).any()
        ranges = [one for one in DEFINITIONS[self.kind](self.scores) if are_places or not one.whole]
        fits = [could_print(values, rounding, one.low[columns], one.high[columns]) for one in ranges]
        merits = [fit.sum() if one.usual or fit.all() else -1 for one, fit in zip(ranges, fits, strict=True)]
        return ranges[np.argmax(merits)], fits[np.argmax(merits)]


def turned(scores: Scores) -> Scores:
    """Give the same scores with the metric's direction reversed."""
    return replace(scores, metric=replace(scores.metric, higher_is_better=not scores.metric.higher_is_better))


def stated_rows(a: Analysis, figures: Iterable[Stated]) -> Iterator[tuple[Scores, list[Stated]]]:
    """Group the stated figures by metric and label, and yield each group with its metric's scores.

    With several inputs there are none, since it is not known which cells the figures speak of.
    """
    if len(a.results.origins) > 1:
        return
    by_name = {scores.metric.name: scores for scores in a.all_scores}
    if len(a.results.metrics) == 1:
        by_name[""] = a.paired.scores
    rows = defaultdict(list)
    for stated in figures:
        rows[stated.metric, stated.label].append(stated)
    yield from ((by_name[metric], row) for (metric, _), row in rows.items() if metric in by_name)


def check_summary_rows(a: Analysis) -> Iterator[Check]:
    found = defaultdict(list)
    for scores, figures in stated_rows(a, filter(_kind, a.results.stated)):
        if not (figures := [stated for stated in figures if stated.method in scores.methods]):
            continue
        row = _Row(_kind(figures[0]), figures, scores)
        given, fits = row.closest()
        if fits.all() or (row.kind == "mean" and _is_weighted(row)):
            continue
        fits_turned = replace(row, scores=turned(scores)).closest()[1]
        if fits_turned.all():
            yield ReversedSummary(scores.metric, figures[0].label)
            continue
        certain = _certain(row, given, fits) & (fits.sum() >= fits_turned.sum())
        for i in np.flatnonzero(~fits):
            ends = float(given.low[row.columns[i]]), float(given.high[row.columns[i]])
            found[bool(certain[i]), row.kind].append(Unsupported(figures[i], row.kind, scores.metric, *ends))
    yield from (UnsupportedSummary(own, severity=fault_if(sure)) for (sure, _), own in found.items())


def _kind(stated: Stated) -> str:
    if stated.kind in DEFINITIONS:
        return stated.kind
    return next((kind for kind, label in _BY_LABEL.items() if label.fullmatch(stated.label)), "")


def _is_weighted(row: _Row) -> bool:
    """Whether one weight for each dataset gives every figure. With few methods, some weights always would."""
    cells = row.scores.mean[:, row.columns].T
    if np.isnan(cells).any() or len(cells) < cells.shape[1] + _SPARE_FIGURES:
        return False
    weights = np.linalg.lstsq(cells, row.values)[0]
    means, rounding = cells @ weights, rounding_by_method(row.scores)[row.columns]
    fits = could_print(row.values, rounding_of_row(row.stated), means - rounding, means + rounding)
    return bool(fits.all() and weights.min() > -_WEIGHT_SLACK and abs(weights.sum() - 1) < _WEIGHT_SLACK)


def _certain(row: _Row, given: Extent, fits: Bools) -> Bools:
    """Mark the figures that are surely a fault if they do not fit.

    Half the row must show how it is worked out, and zeros show nothing, since they fit most definitions. A figure is
    excused by a missing score, which may be a cell that was not read, or by a last 0 that may be padding.
    """
    coarse = np.maximum(rounding_of_row(row.stated), [rounding_of(value) for value in row.values])
    padded = could_print(row.values, coarse, given.low[row.columns], given.high[row.columns]) & (row.kind == "mean")
    telling = row.values != 0
    shown = 2 * fits[telling].sum() >= telling.sum() > 0 or (row.kind in _RANKS and _ranks_these_cells(row))
    gaps = np.asarray(np.isnan(row.scores.mean).any(axis=0))
    touched = gaps[row.columns] if row.kind in ("mean", "median") else np.full(fits.size, gaps.any())
    return np.asarray(shown & ~touched & ~padded)


def _ranks_these_cells(row: _Row) -> bool:
    """Whether the figures look like mean ranks of this very table.

    Mean ranks of k methods add up to k(k + 1)/2, and over n datasets each is a multiple of 1/(2n).
    """
    (n, k), values, rounding = row.scores.mean.shape, row.values, rounding_of_row(row.stated)
    nearest = np.round(2 * n * values) / (2 * n)
    on_grid = could_print(values, rounding, nearest, nearest).all() and 2 * n * rounding.max() < 1 / 2
    return bool(len(values) == k and on_grid and np.isclose(nearest.sum(), k * (k + 1) / 2))
