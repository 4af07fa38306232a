"""Words such as 'OOM' and 'timeout', which stand in a score's place and record that the run failed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.tabular.cells import categorical
from mccstats.tabular.headings import squash
from mccstats.tabular.numbers import is_missing, looks_numeric
from mccstats.tabular.sheet import Sheet, clean_text, distinct_cells

_WORDS = (
    r"(?:cuda )?(?:oom|out[ _-]of[ _-]memory)|o\.o\.m|mem[ _-]?out|m/o|oot|out[ _-]of[ _-]time|timed?[ _-]?out|t[/.]o"
    r"|tle|dnf|did not (?:finish|converge)|fail(?:ed|ure)?|err|(?:memory|runtime|timeout|value)? ?error|exception"
    r"|crash(?:ed)?|killed|aborted|diverged?|not converged"
)
_MARKS = r"[\s*_†‡()\[\].!]*"
_FAILURE = re.compile(rf"{_MARKS}(?:{_WORDS}){_MARKS}", re.IGNORECASE)
_REMARKS = {"status", "state", "outcome", "error", "errors", "note", "notes", "remark", "remarks", "comment"}
_REMARKS |= {"comments", "message", "info", "reason"}
_SAMPLE = 1_000  # rows
_LONG = 10_000  # rows, beyond which reading each cell as typed text is slow
_SWAP_MARKS = str.maketrans(",.", ".,")


def is_failure(text: str) -> bool:
    return _FAILURE.fullmatch(text) is not None


def with_failures_apart(sheet: Sheet, columns: Iterable[str]) -> Sheet:
    """Move the words for failed runs from these columns' cells to `Sheet.failures`."""
    emptied, failures = {}, {}
    for column in columns:
        if not _may_hold_failures(sheet.cells[column], column):
            continue
        cells = sheet.cells[column].astype(object)
        words = _failure_words(cells)
        if len(words.categories):
            failures[column] = words
            emptied[column] = _as_numbers(cells.where(words.isna()), sheet.decimal)
    return replace(sheet, cells=sheet.cells.assign(**emptied), failures=failures) if failures else sheet


def failures_in(sheet: Sheet, columns: Sequence[str | None]) -> pd.Categorical:
    """The words of these columns, end to end. None stands for a column without any."""
    codes = np.full((len(columns), len(sheet.cells)), -1, dtype=np.int32)
    labels: list[str] = []
    for own, column in zip(codes, columns, strict=True):
        if column in sheet.failures:
            words = sheet.failures[column]
            np.add(words.codes, len(labels), out=own, where=words.codes >= 0, dtype=own.dtype)
            labels += list(words.categories)
    return categorical(codes.ravel(), labels)


def first_failure(columns: Sequence[pd.Categorical]) -> pd.Categorical:
    """For each row, the first word that any of the columns has."""
    codes = np.full(len(columns[0]), -1)
    labels: list[str] = []
    for words in columns:
        found = (codes < 0) & (words.codes >= 0)
        codes[found] = words.codes[found].astype(int) + len(labels)
        labels += list(words.categories)
    return categorical(codes, labels)


def _may_hold_failures(cells: "pd.Series[Any]", heading: str) -> bool:
    """A column of scores has some numbers, or else nothing but failures and gaps."""
    if pd.api.types.is_numeric_dtype(cells):
        return False
    sample = [clean_text(cell) for cell in distinct_cells(cells.head(_SAMPLE))[1]]
    if any(map(looks_numeric, sample)):
        return True
    return squash(heading) not in _REMARKS and all(is_missing(text) or is_failure(text) for text in sample)


def _failure_words(cells: "pd.Series[Any]") -> pd.Categorical:
    codes, distinct = distinct_cells(cells)
    texts = pd.Series(distinct, dtype=object).astype(str)
    places = np.flatnonzero(texts.str.fullmatch(_FAILURE.pattern, case=False))
    recode = np.full(len(distinct) + 1, -1)
    recode[places] = np.arange(places.size)
    return categorical(recode[codes], [clean_text(distinct[place]) for place in places])


def _as_numbers(cells: "pd.Series[Any]", decimal: str) -> "pd.Series[Any]":
    """A long column as floats, if plain numbers are all that is left in it."""
    if len(cells) <= _LONG:
        return cells
    plain = cells
    if decimal == "," and pd.api.types.infer_dtype(cells) in ("string", "mixed", "mixed-integer"):
        swapped = cells.str.translate(_SWAP_MARKS)
        plain = swapped.where(swapped.notna(), cells)
    numbers = pd.to_numeric(plain, errors="coerce")
    return numbers if numbers.count() == cells.count() else cells
