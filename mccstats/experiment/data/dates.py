"""Columns of dates: telling them from categories, and putting them in order."""

import re
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats
from mccstats.tabular.cells import mostly_numbers, read_numbers
from mccstats.tabular.numbers import is_missing
from mccstats.tabular.sheet import Sheet, clean_text, distinct_cells

_DAY, _MONTH, _YEAR = r"[0-3]?\d(st|nd|rd|th)?", r"([01]?\d|[^\W\d_]{3,9}\.?)", r"(\d\d|(1[6-9]|2[01])\d\d)"
_GAP = r"([-./ ]|[.,] )"
_CLOCK = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?"
_FORMS = [(_YEAR, _MONTH, _DAY), (_DAY, _MONTH, _YEAR), (_MONTH, _DAY, _YEAR)]
_DATE = re.compile(
    rf"([^\W\d_]{{3,9}},? )?({'|'.join(map(_GAP.join, _FORMS))})(,?[ t]{_CLOCK})?|(19|20)\d\d[-/][01]\d", re.IGNORECASE
)
_TWO_NUMBERS = re.compile(r"^(\d\d?)[-./ ]+\d\d?[-./ ]")  # a day and a month, in some order
_VERSION = re.compile(r"\d\.\d\d?\.\d\d?")
_SAMPLE = 200  # rows


def holds_dates(cells: "pd.Series[Any]") -> bool:
    if pd.api.types.is_numeric_dtype(cells):
        return False
    texts = [text for text in map(clean_text, cells.dropna().head(_SAMPLE)) if not is_missing(text)]
    return 2 * sum(bool(_DATE.fullmatch(text) and not _VERSION.fullmatch(text)) for text in texts) > len(texts)


def read_times(sheet: Sheet, column: str) -> Floats:
    """Numbers as they are, and dates as their places in time."""
    cells = sheet.cells[column]
    if holds_dates(cells) or not mostly_numbers(sheet, column):
        codes, distinct = distinct_cells(cells)
        times = np.append(_places(sheet, column, codes, [clean_text(cell) for cell in distinct]), np.nan)[codes]
    else:
        times = read_numbers(sheet, [column], mend="--time takes numbers, or dates such as 2020-01-31.").values
    if (blank := np.isnan(times)).any():
        raise sheet.refuse("the time is missing. Fill it in, or delete the row.", column, blank)
    return np.asarray(times)


def _places(sheet: Sheet, column: str, codes: np.ndarray, texts: list[str]) -> Floats:
    """The dates' ranks. Day and month may stand either way round, as long as that leaves no doubt of the order."""
    given = pd.Series([None if is_missing(text) else text for text in texts], dtype=object)
    first = given.dropna().iloc[0]
    readings = [_read(given, day_first=way) for way in ([True, False] if _TWO_NUMBERS.match(first) else [False])]
    unread = [(dates.isna() & given.notna()).to_numpy() for dates in readings]
    ranks = [dates.rank(method="dense") for dates, bad in zip(readings, unread, strict=True) if not bad.any()]
    mend = "Write the dates as 2020-01-31."
    if not ranks:
        bad = int(min(unread, key=np.count_nonzero).argmax())
        raise sheet.refuse(f"'{texts[bad]}' is not a date like the others. {mend}", column, codes == bad)
    if not ranks[0].equals(ranks[-1]):
        raise sheet.refuse(f"in dates such as '{first}' the day or the month could come first. {mend}", column)
    return ranks[0].to_numpy(dtype=float)


def _read(texts: "pd.Series[Any]", *, day_first: bool) -> "pd.Series[Any]":
    """NaT where a date does not fit this reading. pandas alone would turn it round."""
    dates = pd.to_datetime(texts, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    leading = pd.to_numeric(texts.str.extract(_TWO_NUMBERS, expand=False))
    return dates.where(leading.isna() | (leading == (dates.dt.day if day_first else dates.dt.month)))
