"""From rows that are cut into cells to a `Sheet`."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from mccstats.errors import InputError
from mccstats.limits import MAX_CELLS, within
from mccstats.reading.formats.header import SAMPLE_ROWS, Header, find_header
from mccstats.reading.formats.request import Request
from mccstats.reading.formats.typeset import as_records, with_groups_filled
from mccstats.sheets.numbers import decimal_mark, looks_numeric
from mccstats.sheets.sheet import Sheet, clean_text, make_sheet


def sheet_of_rows(
    request: Request,
    rows: Sequence[Sequence[object]],
    numbers: Sequence[int],
    bold: Collection[tuple[int, int]] | None = None,
) -> Sheet:
    """`numbers` are the rows' numbers in the file. A paper's table gives the places of its `bold` cells."""
    sample = [[clean_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    header = find_header(request.name, sample, request.header_optional)
    width = max([len(header.levels), *map(len, rows[header.end :])])
    within(width * len(rows), MAX_CELLS, "cells", request.name, "Delete the stray cells far from the table.")
    padded = [[*row, *[None] * (width - len(row))] for row in rows[header.end :]]
    for i, j in bold or ():
        if i >= header.end and j and looks_numeric(clean_text(rows[i][j])):
            padded[i - header.end][j] = f"**{rows[i][j]}**"
    body = pd.DataFrame(padded, index=list(numbers[header.end :]), columns=range(width), dtype=object)
    texts = (cell for row in rows[header.end : header.end + 50] for cell in row if isinstance(cell, str))
    return sheet_under(request, header, body.mask(body == ""), decimal_mark(texts), printed=bold is not None)


def sheet_under(request: Request, header: Header, body: pd.DataFrame, decimal: str, *, printed: bool = False) -> Sheet:
    width = len(header.levels)
    if (extra := body.iloc[:, width:].notna().any(axis="columns")).any():
        raise too_many_cells(request.name, extra.idxmax())
    body = body.iloc[:, :width]
    if not request.header_optional and len(body):
        header, body = as_records(header, body, printed=printed)
        body = with_groups_filled(body, printed=printed)
    names = _numbered_where_repeated(header.names) if printed else header.names
    sheet = make_sheet(request.name, request.stem, names, body, decimal).captioned(header.title)
    levels = {name: headings for name, headings in zip(names, header.levels, strict=True) if len(headings) > 1}
    return replace(sheet, levels=levels, printed=printed)


def _numbered_where_repeated(names: list[str]) -> list[str]:
    """The reader of a paper cannot rename its columns."""
    earlier = [names[:j].count(name) for j, name in enumerate(names)]
    return [f"{name} ({n + 1})" if name and n else name for name, n in zip(names, earlier, strict=True)]


def too_many_cells(name: str, row: object) -> InputError:
    return InputError(
        f"{name}, row {row}: there are more cells than the header has names. "
        "Put quotes around a name or a number that holds the separator."
    )
