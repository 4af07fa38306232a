"""A sheet's columns as numbers or as labels. Each distinct text is read once."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats
from mccstats.display.words import natural_order
from mccstats.limits import MAX_NAME
from mccstats.sheets.numbers import (
    AmbiguousNumberError,
    ParsedNumber,
    is_bare_number,
    is_missing,
    looks_numeric,
    parse_cell,
)
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells

_GUARD = re.compile(r"^'(?=[=+@-])")  # keeps a spreadsheet from running a name as a formula
_TYPE_A_SCORE = "Type one such as 0.68 or 0.68 ± 0.07, or leave the cell empty."
_LARGEST_SD = 0.7  # of its mean
_LARGEST = 1e150  # its square is still a float


@dataclass(frozen=True)
class Numbers:
    """Scores, and the SDs typed beside them if there are any. `other_brackets` where brackets hold something else."""

    values: Floats
    sds: Floats | None
    other_brackets: bool = False


def is_text(sheet: Sheet, column: str) -> bool:
    """Tell whether the column holds words or flags, and no numbers."""
    cells = sheet.cells[column]
    if pd.api.types.is_numeric_dtype(cells):
        return pd.api.types.is_bool_dtype(cells)
    if len(cells) and looks_numeric(clean_text(cells.iloc[0])):
        return False
    sample = distinct_cells(cells.head(10_000))[1][:1000]
    return not any(map(looks_numeric, map(clean_text, sample))) and not all(map(is_missing, map(clean_text, sample)))


def mostly_numbers(sheet: Sheet, column: str) -> bool:
    """Tell whether numbers are the rule, so that any other cell is a fault. Tags may include the odd number."""
    cells = sheet.cells[column]
    if pd.api.types.is_numeric_dtype(cells):
        return True
    texts = list(filterfalse(is_missing, map(clean_text, cells.dropna().head(1000).tolist())))
    return 2 * sum(map(is_bare_number, texts)) >= len(texts)


def read_numbers(sheet: Sheet, columns: Sequence[str], *, mend: str = _TYPE_A_SCORE) -> Numbers:
    """Read columns on one scale, end to end.

    Percentages stay as typed, unless they stand among plain fractions, whose scale they then take.
    `mend` is the advice for a cell that is no number.
    """
    read = [_read_column(sheet, column, mend) for column in columns]
    if all(len(fields) == 1 for fields in read):
        return Numbers(read[0][0] if len(read) == 1 else np.concatenate([f[0] for f in read]), None)
    blank = np.full(len(sheet.cells), np.nan)
    values, sds, percent, bracketed = np.hstack([f if len(f) > 1 else [f[0], blank, blank, blank] for f in read])
    if other_brackets := not _brackets_hold_sds(values, sds, bracketed == 1):
        sds[bracketed == 1] = np.nan
    plain = np.abs(values[(percent != 1) & ~np.isnan(values)])
    if plain.any() and plain.max() <= 1:
        values, sds = np.where(percent == 1, np.array([values, sds]) / 100, [values, sds])
    return Numbers(values, None if np.isnan(sds).all() else sds, other_brackets)


def _brackets_hold_sds(values: Floats, sds: Floats, bracketed: Bools) -> bool:
    """Tell whether brackets hold SDs, and not figures as large as the scores, or ranks or counts."""
    scores, inside = values[bracketed], sds[bracketed]
    if not inside.size:
        return True
    in_halves = not (inside % 0.5).any() and inside.min() >= 1 and (scores % 0.5).any()
    counts = in_halves and (np.ptp(inside) > 0 or not (inside % 1).any())
    return not counts and bool(2 * (inside > _LARGEST_SD * np.abs(scores)).sum() <= inside.size)


def _read_column(sheet: Sheet, column: str, mend: str) -> Floats:
    """Give one row of values, or one for each field of a `ParsedNumber`."""
    cells = sheet.cells[column]
    fields: Floats
    if pd.api.types.is_numeric_dtype(cells):
        fields = cells.to_numpy(dtype=float, na_value=np.nan)[None]
    else:
        codes, distinct = distinct_cells(cells)
        parsed = [ParsedNumber(np.nan)] * (len(distinct) + 1)  # the last is for the code of an empty cell
        for code in pd.unique(codes[codes >= 0]).tolist():
            cell = distinct[code]
            try:
                parsed[code] = (
                    ParsedNumber(cell) if isinstance(cell, float) else parse_cell(clean_text(cell), sheet.decimal)
                )
            except ValueError as error:
                problem, advice = _complaint(clean_text(cell), error, mend)
                raise sheet.refuse(problem, column, codes == code, advice) from None
        fields = np.array(list(zip(*parsed, strict=True)), dtype=float)[:, codes]
    if (huge := (fields[0] > _LARGEST) | (fields[0] < -_LARGEST)).any():
        problem = f"{fields[0][huge][0]:g} is too large for a mean."
        raise sheet.refuse(problem, column, huge, "Type a finite number, or leave the cell empty.")
    return fields


def _complaint(text: str, error: ValueError, mend: str) -> tuple[str, str]:
    """Give the problem with a cell and its mend."""
    if isinstance(error, AmbiguousNumberError):
        return f"in '{text}' the comma could mark decimals or thousands.", "Save the file with decimal points."
    shown = text if len(text) <= 60 else text[:60] + "…"
    return f"'{shown}' is not a number.", mend


def resample_label(text: str) -> str:
    """Spell a fold's name in one way, so that '01' and '1.0' are '1'."""
    if whole := re.fullmatch(r"0*([0-9]+)(?:[.,]0*)?", text):
        return whole[1]
    return "" if is_missing(text) else text


def class_label(text: str) -> str:
    """Spell a class's name, so that '1.0' is '1'. 'None' can be a class, but '?' and 'NA' cannot."""
    return "" if text in ("?", "NA", "NaN", "nan", "<null>") else text.removesuffix(".0")


def categorical(codes: np.ndarray, labels: Sequence[str]) -> pd.Categorical:
    """Give labels in natural order, those in use only. An empty label, or the code −1, is a missing one."""
    used = np.zeros(len(labels) + 1, dtype=bool)
    used[codes[::97]] = True  # on a large table that finds them all
    if not used[:-1].all():
        used[codes] = True
    names = sorted({label for label, use in zip(labels, used, strict=False) if use} - {""}, key=natural_order)
    place = {name: i for i, name in enumerate(names)}
    recode = np.array([place.get(label, -1) for label in labels] + [-1], dtype=np.min_scalar_type(-len(names) - 2))
    categories: pd.Index[Any] = pd.Index(names, dtype=str)
    same = list(labels) == names
    return pd.Categorical.from_codes(codes if same else recode.take(codes), categories, validate=False)


def constant(label: str, n: int) -> pd.Categorical:
    return categorical(np.zeros(n, dtype=np.int8), [label])


def read_labels(sheet: Sheet, columns: Sequence[str], tidy: Callable[[str], str] = str) -> pd.Categorical:
    """Give the names in a column, or in several columns joined."""
    codes, distinct = distinct_cells(sheet.cells[columns[0]])
    labels = [tidy(_GUARD.sub("", clean_text(cell))) for cell in distinct]
    if too_long := [code for code, label in enumerate(labels) if len(label) > MAX_NAME]:
        problem = f"a name is longer than {MAX_NAME:,} characters. Shorten it, or close an open quote."
        raise sheet.refuse(problem, columns[0], codes == too_long[0])
    if len(columns) > 1:
        rest = read_labels(sheet, columns[1:], tidy)
        tails, heads = ["", *rest.categories], ["", *labels]
        codes, pairs = pd.factorize((codes.astype(np.int64) + 1) * len(tails) + rest.codes + 1)
        labels = [" / ".join(filter(None, (heads[pair // len(tails)], tails[pair % len(tails)]))) for pair in pairs]
    return categorical(codes, labels)


def rows_labelled(labels: pd.Categorical, test: Callable[[str], object]) -> Bools:
    """Mark the rows whose label passes the test. A missing label is tested as ''."""
    passed: Bools = np.array([bool(test(label)) for label in [*labels.categories, ""]])[labels.codes]
    return passed
