"""Whether a table's averages fit its printed numbers, where they do not fit the cells that we read."""

import re
from collections.abc import Sequence

import numpy as np

from mccstats.analysis.checks.rounding import could_print, rounding_of_row
from mccstats.display.numbers import rounding_of
from mccstats.results.model import Stated
from mccstats.tabular.printed import PrintedTable

_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_FEWEST_FIGURES = 3  # fewer may fit by chance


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
