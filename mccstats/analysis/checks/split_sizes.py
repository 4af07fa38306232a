"""Whether all methods had the same splits, by their sizes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.check import Check, Severity
from mccstats.analysis.design import Span
from mccstats.analysis.evidence import Evidence

_SEVERITIES: dict[str, Severity] = {"n_test": "fault", "n_train": "warning"}  # a resampler changes the second


@dataclass(frozen=True)
class UnequalSplits(Check):
    kind = "unequal_splits"
    column: str
    datasets: list[str]


@dataclass(frozen=True)
class UnequalResamples(Check):
    kind = "unequal_resamples"
    resamples: Span


def check_split_sizes(e: Evidence) -> Iterator[Check]:
    grid = e.contest.grid
    for column in (column for column in _SEVERITIES if column in e.results.frame):
        sizes = grid.flat(column)
        if (uneven := (np.fmax.reduce(sizes, axis=1) > np.fmin.reduce(sizes, axis=1)).any(axis=1)).any():
            yield UnequalSplits(column, list(e.contest.scores.datasets[uneven]), severity=_SEVERITIES[column])
            break
    if e.resampled and np.ptp(grid.n_resamples):
        yield UnequalResamples(Span.of(grid.n_resamples), severity="note")
