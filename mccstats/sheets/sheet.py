"""A table as the user has it: named columns, and rows under the numbers that the user sees."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.display.words import choices, printable
from mccstats.errors import InputError
from mccstats.limits import MAX_COLUMNS, MAX_ROWS, within
from mccstats.sheets.headings import is_unnamed, joined, squash

_LONG = 10_000  # rows
_LONGEST_CAPTION = 3_000  # characters


@dataclass(frozen=True)
class Sheet:
    """`stem` is the file's name without folder or extension. `decimal` is empty where no cell shows it."""

    name: str
    stem: str
    cells: pd.DataFrame
    decimal: str = "."
    nominal: dict[str, list[str]] = field(default_factory=dict)  # the file's declared categories, by column
    inputs: frozenset[str] = frozenset()  # the columns that the file declares to be the features
    output: str | None = None  # the column that the file declares to be the class
    weighted: bool = False  # whether the file gives its rows weights
    typed: bool = False  # whether the cells are Python's own values, so that '1' is meant as text
    bare: bool = False  # whether the columns are those of a matrix, and so are all features
    caption: str = ""  # the title or caption that the file gives the table
    failures: dict[str, pd.Categorical] = field(default_factory=dict)  # words such as 'OOM', taken out of a column
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # a column's headings, where it has several
    printed: bool = False  # whether it is a paper's table, whose bold scores stand between '**'
    one_of_several: bool = False  # whether other files are read with it

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def refuse(self, problem: str, column: str | None = None, at: Bools | None = None, mend: str = "") -> InputError:
        """An error that names the file, the first row where `at` holds, and the column."""
        row = [] if at is None else [f"row {self.cells.index[int(at.argmax())]}"]
        return InputError(problem, mend, [self.name, *row, *([] if column is None else [f"column '{column}'"])])

    def find(self, wanted: str, flag: str) -> str:
        """The column that a user named, in any letter case."""
        matches = [c for c in self.columns if c == wanted] or [c for c in self.columns if squash(c) == squash(wanted)]
        if len(matches) != 1:
            raise self.refuse(f"there is no column '{wanted}' for {flag}.", mend=choices(wanted, self.columns))
        return matches[0]

    def with_labels(self, columns: list[str]) -> "Sheet":
        """Find these columns' distinct values now, since several steps ask for them."""
        coded = {
            column: distinct_cells(self.cells[column]) for column in columns if self.cells[column].dtype != "category"
        }
        labels = {
            c: pd.Categorical.from_codes(codes, pd.Index(found, dtype=object), validate=False)
            for c, (codes, found) in coded.items()
        }
        return replace(self, cells=self.cells.assign(**labels))

    def with_floats(self) -> "Sheet":
        """With the columns that hold only decimals as arrays of them, which a workbook's and JSON's are not."""
        loose = {column: self.cells[column] for column, kind in self.cells.dtypes.items() if kind == np.object_}
        floats = {c: own.astype(float) for c, own in loose.items() if pd.api.types.infer_dtype(own) == "floating"}
        return replace(self, cells=self.cells.assign(**{str(c): own for c, own in floats.items()})) if floats else self

    def captioned(self, lines: Iterable[str]) -> "Sheet":
        """With these lines added to the caption."""
        return replace(self, caption=clean_text(" ".join([self.caption, *lines])[:_LONGEST_CAPTION]))

    def rows(self, keep: Bools) -> "Sheet":
        if keep.all():
            return self
        failures = {column: words[keep] for column, words in self.failures.items()}
        return replace(self, cells=self.cells[keep], failures=failures)


def clean_text(value: object) -> str:
    """A cell as a name: one line, no stray spaces, accents composed, and 3.0 as '3'."""
    if isinstance(value, str):
        return _clean(value)
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.15g}"
    return "" if value is None else _clean(str(value))


@lru_cache(maxsize=2**14)  # several steps look at the same first rows
def _clean(text: str) -> str:
    return printable(" ".join(normalize("NFC", text).replace("\ufeff", "").split()))


def make_sheet(name: str, stem: str, header: Sequence[object], body: pd.DataFrame, decimal: str = ".") -> Sheet:
    """Name the columns, and drop the rows and the unnamed columns that hold nothing."""
    within(len(header), MAX_COLUMNS, "columns", name, "Save the table in the long layout.")
    within(len(body), MAX_ROWS, "rows", name, "Split the file by dataset or by metric.")
    names = [clean_text(cell) or f"column {i + 1}" for i, cell in enumerate(header)]
    if repeated := [column for column, n in Counter(names).items() if n > 1]:
        raise InputError(f"the header has '{repeated[0]}' twice.", "Give each column its own name.", [name])
    body = body.set_axis(names, axis="columns")
    empty = [column for column in names if is_unnamed(column) and _blank(body[column]).all()]
    sheet = Sheet(name, stem, body.drop(columns=empty) if empty else body, decimal)
    # A column of numbers is the quickest to look through, and rules out nearly every row.
    order = sorted(sheet.columns, key=lambda column: not pd.api.types.is_numeric_dtype(sheet.cells[column]))
    idle = np.flatnonzero(_blank(sheet.cells[order[0]], order[0])) if order else np.arange(len(body))
    for column in order[1:] if idle.size else ():  # rows that are empty so far, or that repeat the header
        idle = idle[_blank(sheet.cells[column].iloc[idle], column)]
    keep = np.ones(len(body), dtype=bool)
    keep[idle] = False
    if not keep.any():
        raise sheet.refuse("there are no rows under the header.", mend="Check that the file was saved in full.")
    return sheet.rows(keep)


def _blank(cells: "pd.Series[Any]", also: str = "") -> Bools:
    if pd.api.types.is_numeric_dtype(cells):
        return cells.isna().to_numpy()
    codes, distinct = distinct_cells(cells)
    blank = [code for code, cell in enumerate(distinct) if clean_text(cell) in ("", also, "```")]  # a pasted code fence
    return np.isin(codes, [-1, *blank]) if blank else np.asarray(codes < 0)


def distinct_cells(cells: "pd.Series[Any]") -> tuple[np.ndarray, list[object]]:
    """Each cell's place among the distinct values, −1 for an empty one, and those values."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.cat.codes.to_numpy(), cells.cat.categories.tolist()
    if isinstance(cells.dtype, pd.StringDtype) and len(cells) > _LONG:  # names come in runs: look up one of each
        values = cells.array
        starts = np.r_[True, pd.array(values[1:] != values[:-1], dtype="boolean").to_numpy(bool, na_value=True)]
        codes, distinct = pd.factorize(values[starts])
        small = codes.astype(np.min_scalar_type(-len(distinct) - 2))
        return small.repeat(np.diff(np.flatnonzero(starts), append=len(cells))), distinct.tolist()
    if cells.dtype == np.int64 and len(cells) > _LONG and (counted := _as_counter(cells.to_numpy())):
        return counted
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError:  # dicts and lists, such as a search's parameters
        codes, distinct = pd.factorize(cells.map(str, na_action="ignore"))
    return codes, distinct.tolist()


def _as_counter(numbers: np.ndarray) -> tuple[np.ndarray, list[object]] | None:
    """Folds and repeats count up from 0 or 1, and so are their own codes."""
    low, high = int(numbers.min()), int(numbers.max())
    if low not in (0, 1) or high >= _LONG or np.unique(numbers[: 2 * _LONG]).size <= high - low:
        return None
    codes = numbers.astype(np.min_scalar_type(-high - 2))
    codes -= low
    return codes, list(range(low, high + 1))


def sheet_of_frame(frame: pd.DataFrame, name: str = "DataFrame", stem: str = "") -> Sheet:
    """A DataFrame's rows count from 0. An index that has names, or holds text, becomes the first columns."""
    if isinstance(frame.columns, pd.MultiIndex):
        levels = [tuple(map(clean_text, headings)) for headings in frame.columns]
        sheet = sheet_of_frame(frame.set_axis(list(map(joined, levels)), axis="columns"), name, stem)
        return replace(sheet, levels={joined(headings): headings for headings in levels})
    labelled = any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index)
    if labelled and not set(frame.index.names) <= set(frame.columns):
        index = frame.index.to_frame(index=False)
        header = [*frame.index.names, *frame.columns]
        return make_sheet(name, stem, header, pd.concat([index, frame.reset_index(drop=True)], axis="columns"))
    return make_sheet(name, stem, list(frame.columns), frame.reset_index(drop=True))
