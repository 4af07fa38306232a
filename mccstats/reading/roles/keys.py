"""Which columns tell the rows apart: a key makes them unique, and its columns cross with each other."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.display.words import listing
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.roles.model import CONDITION
from mccstats.reading.roles.named_columns import ROW_ORDER
from mccstats.reading.roles.sheet_results import Part
from mccstats.reading.roles.view import View
from mccstats.results import KEYS, describe_key, repeated_keys
from mccstats.sheets.headings import is_unnamed
from mccstats.sheets.sheet import Sheet, distinct_cells

_BEAM = 6
_LONGEST_KEY = 8  # columns


@dataclass(frozen=True)
class Key:
    """Columns to add to those with a role. `density` is the share of their labels' combinations that occur, and
    `most_alike` the most rows that still have one key."""

    columns: tuple[str, ...]
    density: float
    most_alike: int


def labels_of(sheet: Sheet, column: str) -> Ints:
    """A code from 0 for each row's label, or for its lack of one."""
    return np.asarray(pd.factorize(distinct_cells(sheet.cells[column])[0])[0])


def combined(columns: Sequence[Ints], n: int) -> Ints:
    """A code from 0 for each row's combination of labels."""
    codes = np.zeros(n, dtype=np.intp)
    for own in columns:
        codes = pd.factorize(codes * (int(own.max()) + 1) + own)[0]
    return codes


def is_unique(columns: Sequence[Ints]) -> bool:
    return bool(combined(columns, columns[0].size).max() + 1 == columns[0].size)


def find_keys(given: Sequence[Ints], candidates: Mapping[str, Ints], n: int) -> Iterator[Key]:
    """Sets of candidates that each tell more rows apart, with no column to spare. Of equal columns, the first."""
    distinct = {own.tobytes(): name for name, own in reversed([*candidates.items()])}
    names = [name for name in candidates if name in distinct.values()]
    base = combined(given, n)
    room = math.prod(int(own.max()) + 1 for own in given)
    filled = (int(base.max()) + 1) / room

    def count(columns: Sequence[str]) -> int:
        return int(combined([base, *(candidates[column] for column in columns)], n).max()) + 1

    def key(columns: tuple[str, ...]) -> Key:
        sizes = np.bincount(combined([base, *(candidates[column] for column in columns)], n))
        combinations = room * math.prod(int(candidates[column].max()) + 1 for column in columns)
        return Key(columns, sizes.size / combinations / filled, int(sizes.max()))

    level = [key(())]
    for _ in range(_LONGEST_KEY + 1):
        for found in level:
            if all(count([c for c in found.columns if c != spare]) < count(found.columns) for spare in found.columns):
                yield found
        longer = {
            tuple(name for name in names if name == added or name in found.columns)
            for found in level
            if found.most_alike > 1
            for added in names
            if count([*found.columns, added]) > count(found.columns)
        }
        level = sorted(map(key, sorted(longer)), key=lambda k: (k.most_alike > 1, -k.density, k.most_alike))
        whole = [found for found in level if found.most_alike == 1]
        level = whole[:_BEAM] + level[len(whole) :][:_BEAM]


def with_row_order(view: View, metric_column: str | None) -> View:
    """Add a column that numbers the rows of each key."""
    keys = [column for role in (*KEYS, CONDITION) for column in view.roles.get(role, [])] + [metric_column or ""]
    codes = combined([labels_of(view.sheet, key) for key in keys if key], len(view.sheet.cells))
    return view.with_columns({ROW_ORDER: pd.Series(codes).groupby(codes).cumcount().to_numpy() + 1})


@dataclass(frozen=True)
class Repeats:
    """Rows with the same key. They are `copies` where all their cells are the same."""

    problem: str
    place: tuple[str, ...]
    copies: bool

    def error(self, ways: Sequence[Way] = ()) -> UnclearError:
        advice = "Add a 'fold' or 'repeat' column, so that scores can be paired, or delete the wrong row."
        if self.copies:
            advice = "They are copies: delete all but one."
        return UnclearError(self.problem, () if self.copies else ways, advice, self.place)


def describe_repeats(parts: Sequence[Part]) -> Repeats | None:
    for part in parts:
        if (same := repeated_keys(part.frame)) is not None:
            sheet, rows = part.sheet, part.frame.index[same].unique()
            problem, place = f"all have {describe_key(part.frame, same)}.", (sheet.name, f"rows {listing(rows[:1000])}")
            cells = sheet.cells[same].head(1000)
            cells = cells[[column for column in sheet.columns if not is_unnamed(column)]]  # row numbers always differ
            return Repeats(problem, place, len(cells.astype(str).drop_duplicates()) == 1)
    return None
