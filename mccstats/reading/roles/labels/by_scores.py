"""What the scores say of which column holds the datasets, and of whether headings are metrics."""

import itertools
import math
import re

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats, Ints
from mccstats.display.numbers import rounding_of
from mccstats.metrics.catalog import names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.caption import metric_named_in
from mccstats.reading.roles.familiar_names import share_of
from mccstats.reading.roles.labels.keys import labels_of
from mccstats.reading.roles.labels.reading import CLEAR
from mccstats.reading.roles.names import is_a_cost
from mccstats.reading.roles.sheet_results import AS_PRINTED
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import read_labels, read_numbers

# Points that headings are metrics.
_METRIC_IS_NAMED, _CLOSE_TOGETHER, _NAMED_AS_METRICS, _WITH_AN_F_SCORE = -3, 1.5, 2, 4
# Points that a column holds the datasets.
_MOST_BY_SPREAD, _MOST_BY_SPREAD_IN_PRINT, _LONGEST, _FAR_LONGEST, _ENDS_IN_A_MEAN = 2, 1.5, 0.5, 1.5, 3

_MOSTLY_MARKED, _SELDOM_MARKED = 0.7, 0.6
_MOST_METRICS = 6
_MOST_CELLS = 10_000
_MANY_DATASETS = 15


def weigh_as_metrics(view: View, options: ReadOptions) -> float:
    """Metrics of one run lie close together, and one may be the harmonic mean of two others, as F1 is."""
    labels = [label for label in read_labels(view.sheet, view.headers).categories if not is_a_cost(label)]
    if options.metric:
        return _METRIC_IS_NAMED
    if share_of(labels, lambda label: re.search("[↑↓]", label) or names_a_metric(label)) >= 1 / 4:
        return _NAMED_AS_METRICS
    if metric_named_in(view.sheet.caption):
        return _METRIC_IS_NAMED
    if not 1 < view.across <= _MOST_METRICS:
        return 0
    table = _by_label(view, view.headers[0], view.others[0])
    if table.shape[1] < 3:
        return 0
    if any(itertools.starmap(_is_harmonic_mean, itertools.permutations(table, 3))):
        return _WITH_AN_F_SCORE
    closest = min((np.abs(a - b).mean() for a, b in itertools.combinations(table, 2)), default=math.inf)
    close = table.shape[1] > 3 and closest < np.median(table.std(axis=1)) / 4
    return _CLOSE_TOGETHER if close and not view.sheet.printed else 0


def _is_harmonic_mean(a: Floats, b: Floats, mean: Floats) -> bool:
    differ = (a + b > 0).all() and (np.abs(a - b) > 0.05 * mean).any()
    return bool(differ and np.allclose(2 * a * b / (a + b), mean, rtol=0.003))


def _by_label(view: View, column: str, score: str) -> Floats:
    """A row of scores for each label, in the file's order, where all labels have one."""
    scores = pd.Series(read_numbers(view.sheet, [score]).values)
    rows = [own.reset_index(drop=True) for _, own in scores.groupby(labels_of(view.sheet, column))]
    return pd.DataFrame(rows).dropna(axis="columns").to_numpy()


def weigh_last_line(view: View, columns: list[str], score: str) -> dict[str, float]:
    """A mean is listed after the datasets that it is taken over, under any name."""
    if not view.across or len(columns) != 2 or len(view.sheet.cells) > _MOST_CELLS:
        return {}
    return {column: _ENDS_IN_A_MEAN for column in columns if _ends_in_a_mean(_by_label(view, column, score))}


def _ends_in_a_mean(table: Floats) -> bool:
    if table.shape[0] < 3 or table.shape[1] < 2:
        return False
    slack = 2 * rounding_of(table[-1])
    return bool(np.abs(table[:-1].mean(axis=0) - table[-1]).max() <= slack < table[:-1].std(axis=0).min() / 5)


def weigh_spread(view: View, columns: list[str], score: str) -> dict[str, float]:
    """Scores follow the dataset more than the method, and a file has more datasets than methods."""
    values = pd.Series(read_numbers(view.sheet, [score]).values)
    medians = {column: values.groupby(labels_of(view.sheet, column)).median().dropna() for column in columns}
    sizes = {column: len(own) for column, own in medians.items() if len(own) > 1}
    if len(sizes) < 2:
        return {}
    spreads = {column: float((medians[column] - medians[column].median()).abs().median()) for column in sizes}
    widest, second = sorted(spreads, key=lambda column: -spreads[column])[:2]
    points = dict.fromkeys(sizes, 0.0)
    if spreads[widest]:
        doublings = math.log2(spreads[widest] / max(spreads[second], spreads[widest] / 100))
        by_chance = 0.5 if sizes[second] == 2 else 0
        most = _MOST_BY_SPREAD_IN_PRINT if view.sheet.printed else _MOST_BY_SPREAD
        points[widest] = min(max(doublings - by_chance, 0), most)
    longest, shorter = sorted(sizes, key=lambda column: -sizes[column])[:2]
    if sizes[longest] > sizes[shorter] and not view.sheet.printed:
        points[longest] += _FAR_LONGEST if sizes[longest] >= max(_MANY_DATASETS, 3 * sizes[shorter]) else _LONGEST
    return points


def weigh_bold(view: View, columns: list[str], score: str) -> dict[str, float]:
    """Bold marks the best cell on each dataset, and not that of each method."""
    sheet = view.sheet
    if score + AS_PRINTED not in sheet.cells or len(columns) < 2:
        return {}
    values = pd.Series(read_numbers(sheet, [score]).values)
    bold = np.array([str(cell).startswith("**") for cell in sheet.cells[score + AS_PRINTED]])
    marked = {column: _best_in_bold(values, bold, labels_of(sheet, column)) for column in columns}
    if len(columns) > 2 and len(view.headers) == 1 and view.headers[0] in marked:  # several columns name a row
        by_row, by_column = _best_in_bold(values, bold, pd.factorize(sheet.cells.index)[0]), marked[view.headers[0]]
        if by_row >= _MOSTLY_MARKED and by_column < by_row:
            return {view.headers[0]: -CLEAR}
    most, second = sorted(columns, key=lambda column: -marked[column])[:2]
    return {most: CLEAR} if marked[most] >= _MOSTLY_MARKED and marked[second] < _SELDOM_MARKED else {}


def _best_in_bold(values: "pd.Series[float]", bold: Bools, groups: Ints) -> float:
    """The share of the groups whose highest score is in bold, or whose lowest."""
    grouped = values.groupby(groups)
    ends = [(values == grouped.transform(end)) & bold for end in ("max", "min")]
    return float(max(end.groupby(groups).any().mean() for end in ends))
