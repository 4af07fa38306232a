"""What a column's name and values say about it: a feature, an ID, free text or dates, and the order of those."""

import re
import warnings
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats, Ints
from mccstats.metrics.catalog import words_of
from mccstats.sheets.cells import mostly_numbers, read_numbers
from mccstats.sheets.headings import is_unnamed, squash
from mccstats.sheets.numbers import is_missing
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells
from mccstats.sheets.subject_names import CODE_WORDS, ID_WORDS, is_subject_word, names_subjects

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

_DAY, _MONTH, _YEAR = r"[0-3]?\d(st|nd|rd|th)?", r"([01]?\d|[^\W\d_]{3,9}\.?)", r"(\d\d|(1[6-9]|2[01])\d\d)"
_GAP = r"([-./ ]|[.,] )"
_CLOCK = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?"
_FORMS = [(_YEAR, _MONTH, _DAY), (_DAY, _MONTH, _YEAR), (_MONTH, _DAY, _YEAR)]
_DATE = re.compile(
    rf"([^\W\d_]{{3,9}},? )?({'|'.join(map(_GAP.join, _FORMS))})(,?[ t]{_CLOCK})?|(19|20)\d\d[-/][01]\d", re.IGNORECASE
)
_TWO_NUMBERS = re.compile(r"^([0-9]{1,2})[-./ ]+([0-9]{1,2})[-./ ]")  # a day and a month, in some order
_MONTHS = 12
_VERSION = re.compile(r"\d\.\d\d?\.\d\d?")
_DATE_SAMPLE = 200  # rows


class ColumnKind(Enum):
    """What a column holds. Each value is the reason that a run gives for leaving such a column out."""

    FEATURE = ""
    SUBJECT = "a subject's ID"
    ID = "an ID"
    DATES = "dates"
    TEXT = "free text"


@dataclass(frozen=True, eq=False)
class DataColumn:
    """A column of a dataset, and its kind.

    `codes` numbers its values in order, with −1 for a missing one. It is empty unless the column could name subjects:
    if it holds texts, or whole numbers that count up, are long, or stand in runs.
    """

    name: str
    kind: ColumnKind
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
    """Number a column's values. Cells that differ only in spaces get the same number, and a missing one gets −1."""
    if pd.api.types.is_numeric_dtype(cells):
        return pd.factorize(cells, sort=True)[0]
    codes, distinct = distinct_cells(cells)
    labels = pd.Series([None if is_missing(text) else text for text in map(clean_text, distinct)], dtype=object)
    return np.append(pd.factorize(labels, sort=True)[0], -1).take(codes)


def describe_column(sheet: Sheet, name: str) -> DataColumn:
    cells = sheet.cells[name]
    if name in sheet.nominal or names_subjects(name):
        column = _named(name, label_codes(cells))
        distinct = column.kind is ColumnKind.FEATURE and column.nearly_unique and column.n_values > _FEWEST_ROWS
        return replace(column, kind=ColumnKind.ID) if distinct else column
    if holds_dates(cells):
        return DataColumn(name, ColumnKind.DATES)
    return _of_numbers(sheet, name) if mostly_numbers(sheet, name) else _of_text(name, cells)


def _of_text(name: str, cells: "pd.Series[Any]") -> DataColumn:
    """Describe a column of text. It is a categorical feature, unless it seldom repeats: then it is an ID or prose."""
    column = _named(name, label_codes(cells))
    if column.kind is not ColumnKind.FEATURE or column.n_values <= _FEWEST_ROWS:
        return column
    words = np.mean([len(str(cell).split()) for cell in cells.dropna().head(_SAMPLE)])
    if words >= _PROSE_WORDS and column.n_values > _PROSE_SHARE * len(cells):
        return replace(column, kind=ColumnKind.TEXT)
    if 2 * column.n_values > len(cells):
        return replace(column, kind=ColumnKind.ID if column.nearly_unique else ColumnKind.TEXT)
    return column


def _of_numbers(sheet: Sheet, name: str) -> DataColumn:
    cells = sheet.cells[name]
    numbers = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if not _whole(numbers[:_SAMPLE]) or not _whole(numbers):
        return DataColumn(name, ColumnKind.ID if is_row_id(name) else ColumnKind.FEATURE)
    all_read = 0 < np.count_nonzero(~np.isnan(numbers)) == cells.count()
    column = _named(name, label_codes(pd.Series(numbers) if all_read else cells))
    if column.kind is not ColumnKind.FEATURE:
        return column
    if not all_read or column.n_values < FEWEST_IDS:
        return DataColumn(name, ColumnKind.FEATURE)
    dense = _NEARLY_ALL * (np.nanmax(numbers) - np.nanmin(numbers)) <= column.n_values
    long = np.nanmin(numbers) >= _LONG_CODE
    if long and _DATE_WORDS.intersection(words_of(name)[-1:]):  # 20200131, seconds since 1970, or a spreadsheet's days
        return DataColumn(name, ColumnKind.DATES)
    if column.nearly_unique and column.n_values > _FEWEST_ROWS and not pd.api.types.is_float_dtype(cells):
        rising = np.mean(np.diff(numbers) >= 0) >= _NEARLY_ALL
        first = name == sheet.columns[0]
        if dense or (first and rising) or (first and long and name == _FIRST_WITHOUT_HEADER):
            return replace(column, kind=ColumnKind.ID)
    return column if dense or long or column.in_runs else DataColumn(name, ColumnKind.FEATURE)


def _whole(numbers: Floats) -> bool:
    return not (np.floor(numbers) < numbers).any()


def _named(name: str, codes: Ints) -> DataColumn:
    """Describe a column by its name, as a subject's ID, another ID or a feature."""
    column, words = DataColumn(name, ColumnKind.FEATURE, codes), words_of(name)
    if names_subjects(name) and column.n_values >= FEWEST_SUBJECTS:
        sure = column.n_values >= FEWEST_IDS or column.in_runs or not is_subject_word(name)
        return replace(column, kind=ColumnKind.SUBJECT) if sure else column
    tagged = ID_WORDS.intersection(words[-1:]) or words[:1] == ["id"]
    numbered = CODE_WORDS.intersection(words[-1:]) and (column.nearly_unique or any(map(is_subject_word, words)))
    is_id = is_row_id(name) or ((tagged or numbered) and column.n_values >= FEWEST_IDS)
    return replace(column, kind=ColumnKind.ID) if is_id else column


def holds_dates(cells: "pd.Series[Any]") -> bool:
    if pd.api.types.is_numeric_dtype(cells):
        return False
    texts = [text for text in map(clean_text, cells.dropna().head(_DATE_SAMPLE)) if not is_missing(text)]
    return 2 * sum(bool(_DATE.fullmatch(text) and not _VERSION.fullmatch(text)) for text in texts) > len(texts)


def read_times(sheet: Sheet, column: str) -> Floats:
    """Read a column of times. Numbers stay as they are, and dates become their ranks in time."""
    cells = sheet.cells[column]
    if holds_dates(cells) or not mostly_numbers(sheet, column):
        codes, distinct = distinct_cells(cells)
        times = np.append(_places_in_time(sheet, column, codes, [clean_text(cell) for cell in distinct]), np.nan)[codes]
    else:
        times = read_numbers(sheet, [column], mend="--time takes numbers, or dates such as 2020-01-31.").values
    if (blank := np.isnan(times)).any():
        raise sheet.refuse("the time is missing. Fill it in, or delete the row.", column, blank)
    return np.asarray(times)


def _places_in_time(sheet: Sheet, column: str, codes: np.ndarray, texts: list[str]) -> Floats:
    """The dates' ranks. Day and month may stand either way round, as long as that leaves no doubt of the order."""
    given = pd.Series([None if is_missing(text) else text for text in texts], dtype=object)
    first = given.dropna().iloc[0]
    readings = [_read_dates(given, day_first=way) for way in ([True, False] if _TWO_NUMBERS.match(first) else [False])]
    unread = [(dates.isna() & given.notna()).to_numpy() for dates in readings]
    ranks = [dates.rank(method="dense") for dates, bad in zip(readings, unread, strict=True) if not bad.any()]
    mend = "Write the dates as 2020-01-31."
    if not ranks:
        bad = int(min(unread, key=np.count_nonzero).argmax())
        raise sheet.refuse(f"'{texts[bad]}' is not a date like the others. {mend}", column, codes == bad)
    if not ranks[0].equals(ranks[-1]):
        raise sheet.refuse(f"in dates such as '{first}' the day or the month could come first. {mend}", column)
    return ranks[0].to_numpy(dtype=float)


def _read_dates(texts: "pd.Series[Any]", *, day_first: bool) -> "pd.Series[Any]":
    """Read dates with the day or the month first.

    A date that does not fit that order becomes NaT, where pandas alone would swap its day and month.
    """
    numbers = texts.str.extract(_TWO_NUMBERS).astype(float)
    leading, month = numbers[0], numbers[int(day_first)]
    possible = texts.mask(month > _MONTHS)
    with warnings.catch_warnings(action="ignore"):  # that the first date's form cannot be told
        dates = pd.to_datetime(possible, dayfirst=day_first, errors="coerce", utc=True)
    if (dates.isna() & possible.notna()).any():  # the dates differ in form, and are read one by one, which is slow
        dates = pd.to_datetime(possible, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    return dates.where(leading.isna() | (leading == (dates.dt.day if day_first else dates.dt.month)))
