"""A paper's table as we read it, to hold against the page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.checks.summary_rows import stated_rows
from mccstats.analysis.scores.means import Scores
from mccstats.display.numbers import plain
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import capital
from mccstats.metrics.catalog import Metric
from mccstats.paper_review.own_method import bare
from mccstats.reporting.wording.quoting import quoted_score, quoted_sd
from mccstats.sheets.printed import PrintedTable

_WIDTH = 125  # letters across a page
_WIDEST_NAME = 24  # a longer one is wrapped
_WIDEST_HEADING = 12
_GAP = 3
_MOST_UNREAD_ROWS = 10
_TITLE = "The cells as we read them"
_NOTE = "Bold is the paper's."
_NOTE_WITH_SUMMARIES = "Bold is the paper's, but is not shown on averages, ranks or gains."


def cells_as_read(a: Analysis, table: PrintedTable) -> Iterator[Table]:
    """Give the cells in the paper's order, with the averages and gains that it prints beside them.

    Methods run down, unless there are more datasets than methods.
    """
    by_metric = {scores.metric.name: _cells(a, scores) for scores in a.all_scores}
    for scores, figures in stated_rows(a, a.results.stated):
        for stated in figures:
            place = (stated.label, stated.method) if stated.method else (stated.dataset, stated.label)
            by_metric[scores.metric.name][place] = stated.text or plain(stated.value)
    places = [place for cells in by_metric.values() for place in cells]
    datasets, methods = (_in_printed_order(list(dict.fromkeys(names)), table) for names in zip(*places, strict=True))
    note = _NOTE_WITH_SUMMARIES if a.results.stated else _NOTE

    def column(metric: Metric, heading: str, own: list[tuple[str, str]]) -> Column:
        texts = [by_metric[metric.name].get(place, "") for place in own]
        return Column(heading, texts, bold=[(metric.name, *place) in a.results.bold for place in own])

    if len(datasets) == 1:
        own = [(datasets[0], method) for method in methods]
        columns = [column(metric, capital(metric.label), own) for metric in a.metrics]
        yield from _in_parts(_TITLE, text_column("Method", methods), columns, note)
        return
    for metric in a.metrics:
        if len(a.results.datasets) > len(a.methods):
            names = text_column("Dataset", datasets)
            columns = [column(metric, method, [(d, method) for d in datasets]) for method in methods]
        else:
            names = text_column("Method", methods)
            columns = [column(metric, dataset, [(dataset, m) for m in methods]) for dataset in datasets]
        yield from _in_parts(f"{_TITLE}: {metric.label}", names, columns, note)


def _in_printed_order(names: list[str], table: PrintedTable) -> list[str]:
    """A name may be made of several cells, as 'scaled / Heron' is."""
    cells = dict.fromkeys(bare(cell) for row in table.rows for cell in row)
    places = {cell: place for place, cell in enumerate(cells)}
    return sorted(names, key=lambda name: [places.get(bare(part), len(places)) for part in name.split(" / ")])


def _cells(a: Analysis, scores: Scores) -> dict[tuple[str, str], str]:
    """Map each dataset and method to its score on one metric, written as the paper prints it."""
    places = list(product(a.results.datasets, a.methods))
    rows, columns = (
        index.get_indexer(pd.Index(names))
        for index, names in zip((scores.datasets, scores.methods), zip(*places, strict=True), strict=True)
    )
    means, sds = (np.where(columns < 0, np.nan, values[rows, columns]) for values in (scores.mean, scores.sd))
    texts = {}
    for (dataset, method), mean, sd in zip(places, means, sds, strict=True):
        spread = "" if np.isnan(sd) else f" ± {quoted_sd(a, scores.metric, method, sd)}"
        texts[dataset, method] = quoted_score(a, scores.metric, method, mean) + spread
    return texts


def cells_as_cut(table: PrintedTable) -> Iterator[Table]:
    """The top left of a table whose rows and columns have no sure meaning."""
    if len(rows := table.rows[:_MOST_UNREAD_ROWS]) < 2 or len(rows[0]) < 2:
        return
    names, *columns = (
        Column(heading, cells, text=j == 0, bold=[(i, j) in table.bold for i in range(1, len(rows))])
        for j, (heading, *cells) in enumerate(zip(*rows, strict=True))
    )
    first, *more = _in_parts("The cells as we cut them", names, columns, "")
    yield replace(first, note="Only the first rows and columns." if more or len(rows) < len(table.rows) else "")


def _in_parts(title: str, names: Column, columns: Sequence[Column], note: str) -> Iterator[Table]:
    """As many columns to a part as fit across the page."""
    room = _WIDTH - min(max(map(len, names.cells)), _WIDEST_NAME)
    parts: list[list[Column]] = [[]]
    for column in columns:
        if parts[-1] and sum(map(_width, [*parts[-1], column])) > room:
            parts.append([])
        parts[-1].append(column)
    for i, part in enumerate(parts):
        any_bold = any(any(column.bold) for column in part)
        yield Table(f"{title}{', continued' if i else ''}", [names, *part], note if any_bold else "")


def _width(column: Column) -> int:
    return max(min(len(column.heading), _WIDEST_HEADING), *map(len, column.cells)) + _GAP
