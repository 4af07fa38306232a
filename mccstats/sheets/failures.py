"""Words such as 'OOM' and 'timeout', which stand in a score's place and record that the run failed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.sheets.cells import categorical
from mccstats.sheets.headings import squash
from mccstats.sheets.numbers import is_missing, looks_like_a_score, looks_numeric
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells

_WORDS = (
    r"(?:cuda )?(?:oom|out[ _-]of[ _-]memory)|o\.o\.m|mem[ _-]?out|m/o|oot|out[ _-]of[ _-]time|timed?[ _-]?out|t[/.]o"
    r"|tle|dnf|did not (?:finish|converge)|fail(?:ed|ure)?|err|(?:memory|runtime|timeout|value)? ?error|exception"
    r"|crash(?:ed)?|killed|aborted|diverged?|not converged"
)
_MARKS = r"[\s*_†‡()\[\].!]*"
_FAILURE = re.compile(rf"{_MARKS}(?:{_WORDS}){_MARKS}", re.IGNORECASE)
# Among scores, any short token that is no mistyped number is one too, such as 'OOR' and '>3days'.
_OTHER_TOKEN = r"(?=.*[^\W\d_])\D{1,24}|[>≥] ?\d.{0,12}|\d+ ?(?:h|hrs?|hours?|d|days?)\+?"
_NUMBER = re.compile(r"[-+*]*\d*[.,]\d")
_SIGN_FOR_A_GAP = re.compile(r"[\W_]{1,5}")
_REMARKS = {"status", "state", "outcome", "error", "errors", "note", "notes", "remark", "remarks", "comment"}
_REMARKS |= {"comments", "message", "info", "reason"}
_MOST_TOKENS = 5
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
        if all(map(_NUMBER.match, map(str, cells.to_numpy()))):
            continue
        words, gaps = _failure_words(cells, _holds_scores(cells))
        if len(words.categories):
            failures[column] = words
        if len(words.categories) or gaps.any():
            emptied[column] = _as_numbers(cells.where(words.isna() & ~gaps), sheet.decimal)
    return replace(sheet, cells=sheet.cells.assign(**emptied), failures=failures) if emptied else sheet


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
    sample = distinct_cells(cells.head(_SAMPLE))[1]
    if any(map(looks_numeric, map(clean_text, sample))):
        return True
    return squash(heading) not in _REMARKS and all(is_missing(t) or is_failure(t) for t in map(clean_text, sample))


def _holds_scores(cells: "pd.Series[Any]") -> bool:
    """Whether a good part are scores, and the rest not many different names."""
    texts = [text for text in map(clean_text, cells.head(_SAMPLE)) if not is_missing(text)]
    words = {text for text in texts if not looks_numeric(text)}
    return 4 * sum(map(looks_like_a_score, texts)) >= len(texts) > 0 and len(words) <= _MOST_TOKENS


def _failure_words(cells: "pd.Series[Any]", among_scores: bool) -> tuple[pd.Categorical, Bools]:
    """Each cell's word for a failure, and the cells with a mere sign, such as '/'."""
    codes, distinct = distinct_cells(cells)
    texts = {place: cell.strip() for place, cell in enumerate(distinct) if isinstance(cell, str)}
    kinds = {place: _kind_of(text, among_scores) for place, text in texts.items() if not _NUMBER.match(text)}
    places = [place for place, kind in kinds.items() if kind == "failure"]
    recode = np.full(len(distinct) + 1, -1)
    recode[places] = np.arange(len(places))
    gaps = np.isin(codes, [place for place, kind in kinds.items() if kind == "gap"])
    return categorical(recode[codes], [clean_text(distinct[place]) for place in places]), gaps


def _kind_of(text: str, among_scores: bool) -> str | None:
    if is_failure(text):
        return "failure"
    if not among_scores or all(is_missing(half.strip(" *")) for half in text.split("±")):
        return None
    if _SIGN_FOR_A_GAP.fullmatch(text):
        return "gap"
    return "failure" if re.fullmatch(_OTHER_TOKEN, text) else None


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
