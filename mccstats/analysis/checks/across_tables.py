"""Checks across a paper's tables: scores that recur under another metric, and one result with two values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.display.numbers import rounding_of
from mccstats.metrics.catalog import Metric, words_of
from mccstats.results import UNNAMED_DATASET, UNNAMED_METRIC

_FEWEST_ALIKE = 3  # cells, or tables; fewer may agree by chance
_AGREEING_TO_EACH = 3  # cells that agree for each that differs
_FINEST_SHARE = 0.005  # of a score; one that is rounded more coarsely has under three digits
_MAY_COINCIDE = {"accuracy", "balanced_accuracy", "recall", "roc_auc"}  # on balanced classes, or from labels


class Cell(NamedTuple):
    """A printed score. `rounding` is how far it may lie from the true one, and `sd` is 0 where it has no spread."""

    table: str
    metric: Metric
    dataset: str
    method: str
    mean: float
    sd: float
    rounding: float

    @property
    def is_distinctive(self) -> bool:
        """Whether it has enough digits not to recur by chance, and is no perfect score."""
        return self.rounding <= _FINEST_SHARE * abs(self.mean) and self.mean not in (1, 100)


class Twins(NamedTuple):
    """The cells of one dataset and method in two tables."""

    first: Cell
    second: Cell


class Disagreement(NamedTuple):
    """A result with two values, although `n_agreeing` other scores of its method are the same in both tables."""

    twins: Twins
    n_agreeing: int


def cells_of(tables: Mapping[str, Analysis]) -> list[Cell]:
    """List the printed scores of these tables, which are given by their numbers."""
    cells = []
    for number, a in tables.items():
        for scores in (scores for scores in a.all_scores if not scores.resampled):
            datasets, methods, rounding = list(scores.datasets), list(scores.methods), rounding_of(scores.mean)
            means, sds = scores.mean.tolist(), np.nan_to_num(scores.sd).tolist()
            for i, j in np.argwhere(~np.isnan(scores.mean)).tolist():
                cells.append(Cell(number, scores.metric, datasets[i], methods[j], means[i][j], sds[i][j], rounding))
    return cells


def _recurrences(cells: list[Cell]) -> list[list[Cell]]:
    """Group the cells of one dataset and method that have the same distinctive mean and the same SD."""
    alike = defaultdict(list)
    for cell in cells:
        if cell.sd and cell.is_distinctive and cell.dataset != UNNAMED_DATASET and not cell.metric.assumed:
            alike[cell.dataset, cell.method, cell.mean, cell.sd].append(cell)
    return [group for group in alike.values() if len({cell.metric.label for cell in group}) > 1]


def recurring_rows(cells: list[Cell]) -> Iterator[list[Twins]]:
    """Find the datasets on which several methods have the same mean and SD under two metrics, in two tables.

    Where that holds for most of a table's cells, the two metrics are one under two names.
    """
    rows = defaultdict(list)
    for group in _recurrences(cells):
        for first, second in combinations(group, 2):
            if first.table != second.table and _differ(first.metric, second.metric):
                rows[first.table, first.metric, second.table, second.metric, first.dataset].append(Twins(first, second))
    n_cells = Counter((cell.table, cell.metric) for cell in cells)
    n_recurring: Counter[object] = Counter()
    for key, row in rows.items():
        n_recurring[key[:-1]] += len(row)
    for key, row in rows.items():
        is_rare = 2 * n_recurring[key[:-1]] < min(n_cells[key[:2]], n_cells[key[2:4]])
        if is_rare and len({twins.first.mean for twins in row}) >= _FEWEST_ALIKE:
            yield row


def _differ(first: Metric, second: Metric) -> bool:
    may_coincide = all(metric.key in _MAY_COINCIDE or "micro" in words_of(metric.name) for metric in (first, second))
    return first.label != second.label and not may_coincide


def recurring_cells(cells: list[Cell]) -> Iterator[list[Cell]]:
    """Find a mean and SD that stand in several tables, under metrics of which some rise and some fall with quality."""
    for group in _recurrences(cells):
        n_tables, n_metrics = len({cell.table for cell in group}), len({cell.metric.label for cell in group})
        if min(n_tables, n_metrics) >= _FEWEST_ALIKE and len({cell.metric.sign for cell in group}) > 1:
            yield group


def reprints(cells: list[Cell]) -> Iterator[tuple[list[Twins], list[Twins]]]:
    """For each method whose scores two tables share for the most part, give those that agree and those that differ."""
    by_method: dict[str, dict[str, dict[tuple[str, str], Cell]]] = defaultdict(lambda: defaultdict(dict))
    for cell in cells:
        if cell.metric.name != UNNAMED_METRIC:
            by_method[cell.method][cell.table][cell.dataset.casefold(), cell.metric.label.casefold()] = cell
    for tables in by_method.values():
        for one, other in combinations(tables.values(), 2):
            agreeing, differing = [], []
            for key in filter(other.__contains__, one):
                first, second = one[key], other[key]
                if first.mean == second.mean and first.is_distinctive:
                    agreeing.append(Twins(first, second))
                elif abs(first.mean - second.mean) > 2.01 * max(first.rounding, second.rounding):  # it may be cut off
                    differing.append(Twins(first, second))
            if agreeing and len({twins.first.mean for twins in agreeing}) >= _AGREEING_TO_EACH * len(differing):
                yield agreeing, differing


def disagreements(cells: list[Cell]) -> Iterator[Disagreement]:
    """Find the results that have two values in two tables which otherwise agree on their method."""
    return (Disagreement(twins, len(agreeing)) for agreeing, differing in reprints(cells) for twins in differing)


def spreads_elsewhere(cells: list[Cell]) -> dict[str, str]:
    """For each table without spreads, find another that gives the same means with them."""
    twins = (one for agreeing, _ in reprints(cells) for one in agreeing if bool(one.first.sd) != bool(one.second.sd))
    shared = Counter(tuple(cell.table for cell in sorted(one, key=lambda cell: cell.sd)) for one in twins)
    n_cells = Counter(cell.table for cell in cells)
    return {bare: other for (bare, other), n in shared.items() if n >= _FEWEST_ALIKE and 2 * n > n_cells[bare]}
