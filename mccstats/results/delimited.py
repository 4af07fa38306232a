"""CSV and its relatives: any usual separator, encoding and decimal mark."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes

from mccstats.errors import InputError
from mccstats.results.header import SAMPLE_ROWS, find_header
from mccstats.results.limits import MAX_COLUMNS, MAX_ROWS, within
from mccstats.results.numbers import MISSING, decimal_mark
from mccstats.results.sheet import Sheet, clean_text, make_sheet

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]

TextColumns = Callable[[list[str]], set[int]]


def encoding_of(name: str, content: bytes) -> str:
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as 'CSV UTF-8'.")
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding


def read_delimited(name: str, stem: str, content: bytes, encoding: str, text_columns: TextColumns) -> Sheet:
    """Settle the dialect on the first rows, then let pandas read the rest.

    `text_columns` picks from the header the columns of names, in which 'NA' and '1e3' stay as typed.
    """
    lines = list(islice(io.TextIOWrapper(io.BytesIO(content), encoding), SAMPLE_ROWS))
    if any("\0" in line for line in lines):
        raise InputError(f"{name} is not a text file. Save the table as 'CSV UTF-8'.")
    separator = _separator(name, lines)
    rows = [[clean_text(cell) for cell in row] for row in _split(name, lines, separator)]
    top = find_header(name, rows)
    width = max(map(len, rows[top:]))
    within(width, MAX_COLUMNS, "columns", name, "Save the table in the long layout.")
    header, sample = rows[top], rows[top + 1 :]
    if sample and all(row[:1] == [str(i + 1)] and len(row) == len(header) + 1 for i, row in enumerate(sample[:3])):
        header = ["", *header]  # R's write.table gives the row numbers no heading
    decimal = decimal_mark({cell for row in sample[:50] for cell in row[:100]}) or ("" if separator != "," else ".")
    texts = text_columns(header)
    dialect: dict[str, Any] = {
        "sep": separator,
        "encoding": encoding,
        "decimal": "," if decimal == "," and separator != "," else ".",
        "dtype": dict.fromkeys(texts, "category"),
        "na_values": {i: [""] if i in texts else MISSING for i in range(width)},
    }
    body = _read_body(name, content, top + 1, width, dialect)
    if (extra := body.iloc[:, len(header) :].notna().any(axis="columns")).any():
        raise _too_many_cells(name, extra.idxmax())
    return make_sheet(name, stem, header, body.iloc[:, : len(header)], decimal)


def _read_body(name: str, content: bytes, skip: int, width: int, dialect: dict[str, Any]) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            body: pd.DataFrame = pd.read_csv(
                io.BytesIO(content),
                header=None,
                names=range(width),
                skiprows=skip,
                nrows=MAX_ROWS + 1,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                **dialect,
            )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise _too_many_cells(name, line[1]) from None
        if start := re.search(r"string starting at row (\d+)", str(error)):
            raise InputError(f"{name}, row {int(start[1]) + 1}: a quote is never closed. Add the '\"'.") from None
        raise InputError(f"{name} cannot be read as a table ({str(error).strip()}). Save it as CSV.") from None
    return body.set_axis(pd.RangeIndex(skip + 1, skip + 1 + len(body)))


def _too_many_cells(name: str, row: object) -> InputError:
    return InputError(
        f"{name}, row {row}: there are more cells than the header has names. "
        "Put quotes around a name or a number that holds the separator."
    )


def _split(name: str, lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table ({error}). Look for an open quote.") from None


def _separator(name: str, lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells. Spaces are a last resort."""

    def evenness(separator: str) -> int:
        widths = Counter(len(row) for row in _split(name, lines[:50], separator) if len(row) > 1)
        return max(widths.values(), default=0)

    scores = {separator: evenness(separator) for separator in "\t;|,"}
    best = max(scores, key=lambda separator: scores[separator])
    return " " if scores[best] < 2 and evenness(" ") > scores[best] else best
