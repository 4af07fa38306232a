"""The rule that no dataset, method and resample occurs twice."""

import math

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.results.model import KEYS
from mccstats.results.sheet_results import Part
from mccstats.tabular.headings import is_unnamed, role_of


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


def refuse_repeats(part: Part) -> None:
    """Refuse rows with the same key, and name the column that tells them apart."""
    if (same := repeated_keys(part.frame)) is None:
        return
    sheet, rows = part.sheet, part.frame.index[same].unique()
    as_read = (sheet.cells[same] if same.size == len(sheet.cells) else sheet.cells.loc[rows]).head(1000)
    cells = as_read.astype(str)
    telling = [
        column
        for column in sheet.columns
        if cells[column].nunique(dropna=False) > 1 and column not in part.metrics and not is_unnamed(column)
        if column not in part.frame["method"].cat.categories and column not in part.frame["dataset"].cat.categories
    ]
    if telling:
        column = min(telling, key=lambda c: (-cells[c].nunique(), sheet.cells[c].head(10_000).astype(str).nunique(), c))
        example = cells[column][as_read[column].notna().to_numpy()].iloc[0]
        second_factor = f" If it is a second factor, use --within '{column}'." * (role_of(column) not in KEYS)
        mend = (
            f"Column '{column}' tells them apart. Keep one value with --where '{column}={example}', "
            f"or add the column to {_flag_for(column)}.{second_factor}"
        )
    elif len(cells.drop_duplicates()) == 1:
        mend = "They are copies: delete all but one."
    else:
        mend = "Add a 'fold' or 'repeat' column, so that scores can be paired, or delete the wrong row."
    raise InputError(f"{sheet.name}, rows {listing(rows[:1000])}: all have {describe_key(part.frame, same)}. {mend}")


def _flag_for(column: str) -> str:
    role = role_of(column)
    if role in KEYS:
        return f"--{role}-col (which takes several, with commas)"
    return "--method-col, --dataset-col or --repeat-col (each takes several, with commas)"
