"""What a column's name and values say about it: a feature, an ID, dates or free text."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats, Ints
from mccstats.experiment.data.dates import holds_dates
from mccstats.metrics.catalog import words_of
from mccstats.tabular.cells import mostly_numbers
from mccstats.tabular.headings import is_unnamed, squash
from mccstats.tabular.numbers import is_missing
from mccstats.tabular.sheet import Sheet, clean_text, distinct_cells
from mccstats.tabular.subject_names import CODE_WORDS, ID_WORDS, is_subject_word, names_subjects

FEWEST_IDS = 10  # a column with fewer values is a category, even if it is called 'region_id'
FEWEST_SUBJECTS = 3  # a column 'patient' with two values says yes or no
_FEWEST_ROWS = 20  # to judge a column by its values
_NEARLY_ALL = 0.9
_LONG_CODE = 10_000
_FIRST_WITHOUT_HEADER = "x1"
_PROSE_WORDS, _PROSE_SHARE = 3, 0.2  # words to a cell, and distinct cells to a row
_SAMPLE = 1_000  # cells

_ROW_ID = re.compile(r"id|index|rowid|sampleid")
_DATE_WORDS = {"date", "datetime", "timestamp"}


class Kind(Enum):
    """The value says why such a column is no feature."""

    FEATURE = ""
    SUBJECT = "a subject's ID"
    ID = "an ID"
    DATES = "dates"
    TEXT = "free text"


@dataclass(frozen=True, eq=False)
class Column:
    """`codes` number its values in order, with −1 for a missing one. Only a column that could name subjects has them:
    short texts, or whole numbers that count up, are long, or stand in runs."""

    name: str
    kind: Kind
    codes: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))

    @property
    def n_values(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @property
    def in_runs(self) -> bool:
        """Whether the rows with one value stand together."""
        return _NEARLY_ALL * int(np.count_nonzero(np.diff(self.codes))) <= self.n_values

    @property
    def nearly_unique(self) -> bool:
        return self.n_values >= _NEARLY_ALL * int(np.count_nonzero(self.codes >= 0)) > 0


def is_row_id(name: str) -> bool:
    return is_unnamed(name) or _ROW_ID.fullmatch(squash(name)) is not None


def label_codes(cells: "pd.Series[Any]") -> Ints:
    """The same code for cells that differ only in spaces, and −1 for a missing one."""
    if pd.api.types.is_numeric_dtype(cells):
        return pd.factorize(cells, sort=True)[0]
    codes, distinct = distinct_cells(cells)
    labels = pd.Series([None if is_missing(text) else text for text in map(clean_text, distinct)], dtype=object)
    return np.append(pd.factorize(labels, sort=True)[0], -1).take(codes)


def describe_column(sheet: Sheet, name: str) -> Column:
    cells = sheet.cells[name]
    if name in sheet.nominal or names_subjects(name):
        column = _named(name, label_codes(cells))
        distinct = column.kind is Kind.FEATURE and column.nearly_unique and column.n_values > _FEWEST_ROWS
        return replace(column, kind=Kind.ID) if distinct else column
    if holds_dates(cells):
        return Column(name, Kind.DATES)
    return _of_numbers(sheet, name) if mostly_numbers(sheet, name) else _of_text(name, cells)


def _of_text(name: str, cells: "pd.Series[Any]") -> Column:
    """Text that seldom repeats teaches nothing as a category."""
    column = _named(name, label_codes(cells))
    if column.kind is not Kind.FEATURE or column.n_values <= _FEWEST_ROWS:
        return column
    words = np.mean([len(str(cell).split()) for cell in cells.dropna().head(_SAMPLE)])
    if words >= _PROSE_WORDS and column.n_values > _PROSE_SHARE * len(cells):
        return replace(column, kind=Kind.TEXT)
    if 2 * column.n_values > len(cells):
        return replace(column, kind=Kind.ID if column.nearly_unique else Kind.TEXT)
    return column


def _of_numbers(sheet: Sheet, name: str) -> Column:
    cells = sheet.cells[name]
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if not _whole(numbers[:_SAMPLE]) or not _whole(numbers):
        return Column(name, Kind.ID if is_row_id(name) else Kind.FEATURE)
    all_read = 0 < np.count_nonzero(~np.isnan(numbers)) == cells.count()
    column = _named(name, label_codes(pd.Series(numbers) if all_read else cells))
    if column.kind is not Kind.FEATURE:
        return column
    if not all_read or column.n_values < FEWEST_IDS:
        return Column(name, Kind.FEATURE)
    dense = _NEARLY_ALL * (np.nanmax(numbers) - np.nanmin(numbers)) <= column.n_values
    long = np.nanmin(numbers) >= _LONG_CODE
    if long and _DATE_WORDS.intersection(words_of(name)[-1:]):  # 20200131, seconds since 1970, or a spreadsheet's days
        return Column(name, Kind.DATES)
    if column.nearly_unique and column.n_values > _FEWEST_ROWS and not pd.api.types.is_float_dtype(cells):
        rising = np.mean(np.diff(numbers) >= 0) >= _NEARLY_ALL
        first = name == sheet.columns[0]
        if dense or (first and rising) or (first and long and name == _FIRST_WITHOUT_HEADER):
            return replace(column, kind=Kind.ID)
    return column if dense or long or column.in_runs else Column(name, Kind.FEATURE)


def _whole(numbers: Floats) -> bool:
    return not (np.floor(numbers) < numbers).any()


def _named(name: str, codes: Ints) -> Column:
    """The column, of the kind that its name says."""
    column, words = Column(name, Kind.FEATURE, codes), words_of(name)
    if names_subjects(name) and column.n_values >= FEWEST_SUBJECTS:
        sure = column.n_values >= FEWEST_IDS or column.in_runs or not is_subject_word(name)
        return replace(column, kind=Kind.SUBJECT) if sure else column
    tagged = ID_WORDS.intersection(words[-1:]) or words[:1] == ["id"]
    numbered = CODE_WORDS.intersection(words[-1:]) and (column.nearly_unique or any(map(is_subject_word, words)))
    is_id = is_row_id(name) or ((tagged or numbered) and column.n_values >= FEWEST_IDS)
    return replace(column, kind=Kind.ID) if is_id else column
