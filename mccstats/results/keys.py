"""The key of a row of results, which may not occur twice."""

import math

import numpy as np
import pandas as pd

from mccstats.arrays import Bools

KEYS = ["dataset", "method", "repeat", "fold"]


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
