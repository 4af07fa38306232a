"""The rule that no dataset, method and resample occurs twice."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.display.words import listing
from mccstats.results.model import KEYS
from mccstats.results.sheet_results import Part


def repeated_keys(frame: pd.DataFrame) -> Bools | None:
    """The rows that share the first key that occurs twice."""
    keys = [frame[key].cat for key in frame.columns.intersection(KEYS)]
    small = math.prod(len(labels.categories) + 1 for labels in keys) < 2**31  # half the memory is twice the speed
    flat: np.ndarray = np.zeros(len(frame), dtype=np.int32 if small else np.int64)
    size = 1
    for labels in keys:
        flat *= len(labels.categories) + 1
        flat += labels.codes.to_numpy()
        flat += 1
        size *= len(labels.categories) + 1
        if size > 8 * len(frame):
            flat, distinct = pd.factorize(flat)
            size = distinct.size
    seen = np.zeros(size, dtype=bool)
    seen[flat] = True
    if np.count_nonzero(seen) == len(frame):
        return None
    same: Bools = flat == flat[pd.Series(flat).duplicated().to_numpy().argmax()]
    return same


def describe_key(frame: pd.DataFrame, rows: Bools) -> str:
    first = frame.iloc[int(rows.argmax())]
    return ", ".join(f"{key} '{first[key]}'" for key in KEYS if key in frame and pd.notna(first[key]))


@dataclass(frozen=True)
class Repeats:
    """Rows with the same key. They are `copies` where all their cells are the same."""

    problem: str
    copies: bool

    @property
    def advice(self) -> str:
        if self.copies:
            return "They are copies: delete all but one."
        return "Add a 'fold' or 'repeat' column, so that scores can be paired, or delete the wrong row."


def describe_repeats(parts: Sequence[Part]) -> Repeats | None:
    for part in parts:
        if (same := repeated_keys(part.frame)) is not None:
            sheet, rows = part.sheet, part.frame.index[same].unique()
            problem = f"{sheet.name}, rows {listing(rows[:1000])}: all have {describe_key(part.frame, same)}."
            return Repeats(problem, len(sheet.cells[same].head(1000).astype(str).drop_duplicates()) == 1)
    return None
