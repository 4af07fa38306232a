"""Signs that a table was read wrongly, although the reader saw only one way."""

import re
from collections.abc import Sequence

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.checks import bold, ranges, summary_rows
from mccstats.analysis.checks.registry import checks_of_input
from mccstats.analysis.checks.rounding import could_print, rounding_of_row
from mccstats.display.numbers import rounding_of
from mccstats.display.words import listing
from mccstats.metrics.catalog import names_a_metric
from mccstats.reporting.wording.remark import remark_on
from mccstats.results import UNNAMED_METRIC, Stated
from mccstats.sheets.printed import PrintedTable

_MOST_SLIPS = 2
_MOST_SLIPPED_SHARE = 0.2
RUNS = re.compile(r"\b(runs?|seeds?|trials?|times|splits?|repe[at]\w+|reps?)(\b|[0-9_])|fold", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_FEWEST_FIGURES = 3  # fewer may fit by chance


def all_text(table: PrintedTable) -> str:
    return "\n".join([table.caption, *(cell for row in table.rows for cell in row)])


def doubt_about(a: Analysis, table: PrintedTable) -> str | None:
    if a.metric.assumed and not a.reference:
        if a.metric.name == UNNAMED_METRIC:
            return "We do not know what its numbers measure, or which way is better."
        return f"We do not know whether a higher or a lower '{a.metric.label}' is better."
    if 2 * len(metrics := list(filter(names_a_metric, a.results.datasets))) > len(a.results.datasets):
        return f"What we took for datasets may be metrics: {listing(metrics, 3)}."
    if a.paired.scores.resampled and not RUNS.search(all_text(table)):
        return "We took some of its rows or columns for runs or folds, but it does not call them so."
    if any(_lost_cells(check, a, table) for check in checks_of_input(a)):
        return "Its averages fit its printed numbers but not the cells that we read, so we have lost or added some."
    return next(
        (remark_on(check, a).message for check in checks_of_input(a) if _speaks_against_reading(check, a)), None
    )


def _lost_cells(check: Check, a: Analysis, table: PrintedTable) -> bool:
    if not isinstance(check, summary_rows.UnsupportedSummary) or check.figures[0].kind != "mean":
        return False
    first = check.figures[0].stated
    return fit_printed_numbers(
        [s for s in a.results.stated if (s.label, s.metric) == (first.label, first.metric)], table
    )


def _speaks_against_reading(check: Check, a: Analysis) -> bool:
    match check:
        case ranges.ImpossibleValues():  # authors mistype a value or two, or those of one dataset
            scattered = check.n > _MOST_SLIPS and len({typed.dataset for typed in check.examples}) > 1
            return bool(scattered or check.n > _MOST_SLIPPED_SHARE * len(a.results.frame))
        case bold.UnexplainedBold():
            return check.fits_swapped
        case bold.ReversedBold():
            return not check.metric.assumed
    return False


def fit_printed_numbers(averages: Sequence[Stated], table: PrintedTable) -> bool:
    """Whether each is the mean of the same count of numbers to its left, or above it."""
    if len(averages) < _FEWEST_FIGURES:
        return False
    lines = [*table.rows, *zip(*table.rows, strict=True)]
    return bool(set.intersection(*(_fitting_counts(average, lines) for average in averages)))


def _fitting_counts(average: Stated, lines: Sequence[Sequence[str]]) -> set[int]:
    counts: set[int] = set()
    for cells in (line[:i] for line in lines for i, cell in enumerate(line) if cell == average.text):
        before = np.array([float(number[0]) for cell in cells[::-1] if (number := _NUMBER.match(cell))])
        sizes = np.arange(1, before.size + 1)
        means, rounding = before.cumsum() / sizes, rounding_of(before[:2])
        fits = could_print(np.array(average.value), rounding_of_row([average]), means - rounding, means + rounding)
        counts.update(sizes[fits & (sizes > 1)].tolist())
    return counts
