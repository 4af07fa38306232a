"""CSV and its relatives: any usual separator and decimal mark."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mccstats.errors import InputError
from mccstats.limits import MAX_COLUMNS, MAX_ROWS, within
from mccstats.reading.formats.file import File
from mccstats.reading.formats.header import SAMPLE_ROWS, find_header
from mccstats.reading.formats.request import Request
from mccstats.reading.formats.rows import sheet_under, too_many_cells
from mccstats.sheets.failures import is_failure
from mccstats.sheets.headings import role_of
from mccstats.sheets.numbers import GAPS, MISSING, decimal_mark, is_missing, looks_numeric
from mccstats.sheets.sheet import Sheet, clean_text


def read_delimited(request: Request, file: File) -> Sheet:
    """Settle the dialect on the first rows, then let pandas read the rest. From disk, it can use several cores."""
    name, content, encoding = request.name, file.content, file.encoding
    lines = list(islice(io.TextIOWrapper(io.BytesIO(content), encoding), SAMPLE_ROWS))
    separator = _separator(name, lines)
    rows = [[clean_text(cell) for cell in row] for row in _split(name, lines, separator)]
    header = find_header(name, rows, request.header_optional)
    sample, named = rows[header.end :], len(header.names)
    width = max([named, *map(len, sample)])
    if sample and all(row[:1] == [str(i + 1)] and len(row) == named + 1 for i, row in enumerate(sample[:3])):
        header = replace(header, levels=[("",), *header.levels])  # R's write.table gives the row numbers no heading
    decimal = decimal_mark({cell for row in sample[:50] for cell in row[:100]}) or ("" if separator != "," else ".")
    dialect = {"sep": separator, "decimal": "," if decimal == "," and separator != "," else ".", "encoding": encoding}
    count_rows(name, content)
    counters = {i for i, column in enumerate(header.names) if role_of(column) in ("repeat", "fold")}
    counters = {i for i in counters if all("".join(row[i : i + 1]).isdecimal() for row in sample)}
    texts = request.text_columns(header.names) - counters
    texts |= set() if request.header_optional else _columns_of_words(sample, named)
    missing = MISSING if request.header_optional else GAPS  # among results, 'OOM' says more than a gap
    body = read_body(name, file.path or content, header.end, width, texts, missing, **dialect)
    return sheet_under(request, header, body, decimal)


def _columns_of_words(sample: list[list[str]], width: int) -> set[int]:
    """Find the columns with no numbers. They may hold names, among which 'None' is not a gap."""
    columns = [
        {cell for row in sample for cell in row[j : j + 1] if not is_missing(cell)} for j in range(min(width, 100))
    ]
    return {j for j, cells in enumerate(columns) if cells and not any(looks_numeric(c) or is_failure(c) for c in cells)}


def count_rows(name: str, content: bytes) -> None:
    """Refuse too many rows before any is parsed."""
    if len(content) > MAX_ROWS:
        end = ord("\n" if b"\n" in content[:1_000_000] else "\r")
        blocks = np.array_split(np.frombuffer(content, np.uint8), len(content) // 2**18)
        rows = sum(int(np.count_nonzero(block == end)) for block in blocks) - 1
        within(rows, MAX_ROWS, "rows", name, "Split the file by dataset or by metric.")


def read_body(
    name: str, file: Path | bytes, skip: int, width: int, texts: set[int], missing: list[str] = MISSING, **dialect: Any
) -> pd.DataFrame:
    """Give the rows after the first `skip`, under their numbers in the file. The columns `texts` stay as typed."""
    within(width, MAX_COLUMNS, "columns", name, "Save the table in the long layout.")
    dialect["na_values"] = {i: [""] if i in texts else missing for i in range(width)}
    body = _parse(name, file, skip, width, dialect)
    # Stating the types doubles the time, so it is done only where pandas took a name such as '007' for a number.
    if any(pd.api.types.infer_dtype(body[i]) != "string" and body[i].notna().any() for i in texts):
        del body
        body = _parse(name, file, skip, width, dialect | {"dtype": dict.fromkeys(texts, str)})
    return body


def _parse(name: str, file: Path | bytes, skip: int, width: int, dialect: dict[str, Any]) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            body: pd.DataFrame = pd.read_csv(
                io.BytesIO(file) if isinstance(file, bytes) else file,
                compression=None,
                header=None,
                names=range(width),
                skiprows=skip,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                **dialect,
            )
    except pd.errors.EmptyDataError:
        return pd.DataFrame(columns=range(width))
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise too_many_cells(name, line[1]) from None
        if start := re.search(r"string starting at row (\d+)", str(error)):
            raise InputError(f"{name}, row {int(start[1]) + 1}: a quote is never closed. Add the '\"'.") from None
        raise InputError(f"{name} cannot be read as a table ({str(error).strip()}). Save it as CSV.") from None
    if not isinstance(body.index, pd.RangeIndex):  # pandas takes surplus cells on the first row for an index
        raise too_many_cells(name, skip + 1)
    return body.set_axis(pd.RangeIndex(skip + 1, skip + 1 + len(body)))


def _split(name: str, lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table ({error}). Look for an open quote.") from None


def _separator(name: str, lines: list[str]) -> str:
    """Give the separator that cuts the most lines into the same number of cells. Spaces are a last resort."""

    def evenness(separator: str) -> int:
        widths = Counter(len(row) for row in _split(name, lines[:50], separator) if len(row) > 1)
        return max(widths.values(), default=0)

    scores = {separator: evenness(separator) for separator in "\t;|,"}
    best = max(scores, key=lambda separator: scores[separator])
    return " " if scores[best] < 2 and evenness(" ") > scores[best] else best
