"""One metric's means, with a line for each dataset or for each method, in the file's order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import rounding_of
from mccstats.reading.roles.familiar_names import is_like_a_dataset, is_like_a_method
from mccstats.reading.roles.names import summary_kind
from mccstats.results import sd_column

_NUMERALS = 1e-9  # what floats lose of a typed number


@dataclass(frozen=True, eq=False)
class Lines:
    """`scores` and `sds` have a row for each of `names`, which are datasets or methods as `role` says.

    `resampled` marks the lines that have several rows to a cell.
    """

    role: str
    names: list[str]
    scores: Floats
    sds: Floats
    resampled: Bools

    @cached_property
    def labels(self) -> list[str]:
        """Each name without its group, as 'Average' is of 'deep / Average'."""
        return [next(filter(summary_kind, name.split(" / ")), name.split(" / ")[-1]) for name in self.names]

    def is_familiar(self, line: int) -> bool:
        """Whether it has a name that methods, or datasets, often have."""
        return (is_like_a_method if self.role == "method" else is_like_a_dataset)(self.labels[line])

    def rounding(self, rows: int | Bools) -> float:
        return rounding_of(self.scores[rows]) + _NUMERALS

    def alone_lacks_sds(self, line: int, body: Bools) -> bool:
        others = self.sds[body][~np.isnan(self.scores[body])]
        lacks = np.isnan(self.sds[line]).all() and not np.isnan(self.scores[line]).all()
        return bool(lacks and not np.isnan(others).any())

    def is_off_scale(self, line: int, body: Bools) -> bool:
        """Whether most of its cells are under half the least of the others, or over twice the most."""
        own, others = self.scores[line], np.abs(self.scores[body])
        if not others.size:
            return False
        low, high = np.fmin.reduce(others), np.fmax.reduce(others)
        bound = top_of_scale(np.fmax.reduce(high))
        outside = (np.abs(own) < low / 2) | (np.abs(own) > np.minimum(2 * high, bound))
        return bool(2 * outside.sum() > np.count_nonzero(~np.isnan(own + low)))


def top_of_scale(largest: float) -> float:
    """1 for shares, 100 for percentages, and infinity for other scores."""
    return next((top for top in (1, 100) if largest <= top), np.inf)


def lines_of(frame: pd.DataFrame, metric: str, role: str) -> Lines:
    across = "method" if role == "dataset" else "dataset"
    (down, first), (along, others) = (pd.factorize(frame[key].cat.codes.to_numpy()) for key in (role, across))
    cells, shape = down * others.size + along, (first.size, others.size)

    def means(column: str) -> Floats:
        values = frame[column].to_numpy(dtype=float) if column in frame else np.full(len(frame), np.nan)
        filled = ~np.isnan(values)
        counts = np.bincount(cells[filled], minlength=first.size * others.size)
        totals = np.bincount(cells[filled], values[filled], minlength=counts.size)
        return np.where(counts > 0, totals / np.maximum(counts, 1), np.nan).reshape(shape)

    resampled = np.bincount(cells, minlength=first.size * others.size).reshape(shape).max(axis=1) > 1
    return Lines(role, list(frame[role].cat.categories[first]), means(metric), means(sd_column(metric)), resampled)
