"""What is missing from the results or uneven in them, and what was left out because of it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check, Severity
from mccstats.analysis.scores.design import Span, summarised_runs
from mccstats.analysis.scores.means import Scores
from mccstats.metrics.catalog import Metric

_PATCHY_SHARE = 0.1  # of the datasets
_SEVERITIES: dict[str, Severity] = {"n_test": "fault", "n_train": "warning"}  # a resampler changes the second


class ScoreCell(NamedTuple):
    dataset: str
    method: str


@dataclass(frozen=True)
class EmptyMethods(Check):
    kind = "empty_method"
    methods: list[str]


@dataclass(frozen=True)
class MissingCells(Check):
    kind = "missing_cell"
    cells: list[ScoreCell]


@dataclass(frozen=True)
class PatchyMethod(Check):
    """The missing scores of one method alone keep `n` datasets out of the ranking."""

    kind = "patchy_method"
    method: str
    n: int


@dataclass(frozen=True)
class PartialCells(Check):
    """Some methods lack resamples on a dataset. `cells` has how many each has, and how many its dataset has."""

    kind = "partial_cell"
    cells: dict[ScoreCell, tuple[int, int]]


@dataclass(frozen=True)
class MissingSpreads(Check):
    """Means with no SD or no number of runs, among others that have both."""

    kind = "missing_spread"
    cells: list[ScoreCell]


@dataclass(frozen=True)
class NearNames(Check):
    kind = "near_names"
    names: list[str]


@dataclass(frozen=True)
class UnpairedResamples(Check):
    """A pair shares fewer than two resamples on a dataset.

    `datasets` has an entry for each such pair, and `example` is the first of them.
    """

    kind = "unpaired"
    datasets: list[str]
    example: tuple[str, str]


@dataclass(frozen=True)
class FailedFits(Check):
    kind = "failed_fit"
    by_method: dict[str, int]


@dataclass(frozen=True)
class ReaderWarning(Check):
    """One of `Results.warnings`."""

    kind = "input"
    warning: str


@dataclass(frozen=True)
class UndefinedScores(Check):
    """Some of a metric's `n_scores` divided by zero, and were counted as 0."""

    kind = "undefined"
    metric: Metric
    by_method: dict[str, int]
    n_scores: int


@dataclass(frozen=True)
class Selection(Check):
    kind = "selection"
    options: Sequence[str]


@dataclass(frozen=True)
class MissingRatios(Check):
    kind = "missing_ratio"
    datasets: list[str]


def check_missing(a: Analysis) -> Iterator[Check]:
    scores, frame = a.paired.scores, a.results.frame
    if empty := [method for method in a.results.methods if method not in scores.methods]:
        yield EmptyMethods(empty)
    yield from _missing_cells(scores)
    yield from _partial_cells(a)
    if a.design.summarised and (runs := summarised_runs(a.paired.grid, a.metric.name)) is not None:
        bare = (scores.n > 0) & np.isnan(runs[:, scores.columns])
        yield from [MissingSpreads(_cells(scores, bare))] if bare.any() else []
    yield from _near_names(a)
    yield from _unpaired(a)
    if "failure" in frame and (failed := _tally(frame["method"][frame["failure"].notna()])):
        yield FailedFits(failed)
    yield from map(ReaderWarning, a.results.warnings)
    yield from _undefined_scores(a)
    if asked := [name for name in ("where", "include", "exclude") if name in a.results.options]:
        yield Selection(asked)
    if 0 < (unknown := np.isnan(a.paired.ratios)).sum() < unknown.size:
        yield MissingRatios(list(scores.datasets[unknown]))


def _cells(scores: Scores, where: np.ndarray) -> list[ScoreCell]:
    dataset, method = np.nonzero(where)
    return list(map(ScoreCell, scores.datasets[dataset].tolist(), scores.methods[method].tolist()))


def _missing_cells(scores: Scores) -> Iterator[Check]:
    if not (missing := scores.n == 0).any():
        return
    yield MissingCells(_cells(scores, missing))
    cost = missing[missing.sum(axis=1) == 1].sum(axis=0)
    if cost.max() >= max(2, _PATCHY_SHARE * len(scores.datasets)) and len(scores.methods) > 2:
        yield PatchyMethod(scores.methods[cost.argmax()], cost.max())


def _partial_cells(a: Analysis) -> Iterator[Check]:
    scores, grid = a.paired.scores, a.paired.grid
    if scores.resampled and (partial := scores.partial(grid)).any():
        full = np.broadcast_to(grid.n_resamples[:, None], scores.n.shape)
        sizes = zip(scores.had[partial].astype(int).tolist(), full[partial].tolist(), strict=True)
        yield PartialCells(dict(zip(_cells(scores, partial), sizes, strict=True)))


def _unpaired(a: Analysis) -> Iterator[Check]:
    rows = a.per_dataset[a.per_dataset["n"] < 2] if a.resampled and a.paired.scores.resampled else a.per_dataset[:0]
    if len(rows := rows[rows["test"] == "corrected"]):
        yield UnpairedResamples(list(rows["dataset"]), (rows["method_a"].iloc[0], rows["method_b"].iloc[0]))


def _near_names(a: Analysis) -> Iterator[Check]:
    """Where scores are missing, find names such as 'svm' and 'SVM' that are likely one name spelt in two ways."""
    for names in (a.methods, a.results.datasets) if a.n_ranked < len(a.datasets) else ():
        spellings = defaultdict(list)
        for name in names:
            spellings[re.sub(r"[\s_-]", "", name.casefold())].append(name)
        if twins := next((group for group in spellings.values() if len(group) > 1), None):
            yield NearNames(twins)


def _undefined_scores(a: Analysis) -> Iterator[Check]:
    """Count the scores that divided by zero. That is a warning for the main metric, and a note for any other."""
    frame = a.results.frame
    for metric in a.metrics if "undefined" in frame else ():
        labels = [label for label in frame["undefined"].cat.categories if metric.key in label.split()]
        if by_method := _tally(frame["method"][frame["undefined"].isin(labels)]):
            n_scores = frame[metric.name].count()
            yield UndefinedScores(metric, by_method, n_scores, severity="warning" if metric == a.metric else "note")


def _tally(methods: "pd.Series[str]") -> dict[str, int]:
    """Count how often each method occurs, the commonest first."""
    counts = methods.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    return {str(method): n for method, n in counts.items() if n}


@dataclass(frozen=True)
class UnequalSplits(Check):
    kind = "unequal_splits"
    column: str
    datasets: list[str]


@dataclass(frozen=True)
class UnequalResamples(Check):
    kind = "unequal_resamples"
    resamples: Span


def check_split_sizes(a: Analysis) -> Iterator[Check]:
    grid = a.paired.grid
    for column in (column for column in _SEVERITIES if column in a.results.frame):
        sizes = grid.flat(column)
        if (uneven := (np.fmax.reduce(sizes, axis=1) > np.fmin.reduce(sizes, axis=1)).any(axis=1)).any():
            yield UnequalSplits(column, list(a.paired.scores.datasets[uneven]), severity=_SEVERITIES[column])
            break
    if a.resampled and np.ptp(grid.n_resamples):
        yield UnequalResamples(Span.of(grid.n_resamples), severity="note")
