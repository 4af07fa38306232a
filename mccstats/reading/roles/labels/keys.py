"""Which columns tell the rows apart: a key makes them unique, and its columns cross with each other."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.sheets.sheet import Sheet, distinct_cells

_BEAM = 6
_LONGEST_KEY = 6  # columns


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
