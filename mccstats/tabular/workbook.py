"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from dataclasses import replace

from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.limits import MAX_CELLS, MAX_MARKUP_BYTES, within
from mccstats.tabular.header import sheet_of_rows
from mccstats.tabular.numbers import looks_numeric
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet, clean_text

_SAVE_AS_CSV = "Save the table as CSV."


def read_workbook(request: Request, content: bytes) -> Sheet:
    """The worksheet that was asked for, or the only one with a table of numbers."""
    from python_calamine import CalamineError, CalamineWorkbook

    name = request.name
    try:
        if content.startswith(b"PK"):
            _check_unpacked(name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [
            t for t in book.sheet_names if request.worksheet is None or t.casefold() == request.worksheet.casefold()
        ]
        if not titles:
            wanted = request.worksheet or ""
            raise InputError(f"{name} has no sheet '{wanted}'. {choices(wanted, book.sheet_names)}")
        ranges = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
        found = {title: cells.to_python() for title, cells in ranges.items() if cells.height}
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}). {_SAVE_AS_CSV}") from None
    tables = [t for t, rows in found.items() if any(looks_numeric(clean_text(c)) for row in rows[:50] for c in row[1:])]
    if len(tables) > 1:
        raise InputError(f"{name} has tables on the sheets {listing(tables)}. Choose one with --sheet '{tables[0]}'.")
    if not found:
        raise InputError(f"{name} is empty. Check that the file was saved in full.")
    title = (tables or list(found))[0]
    first = (ranges[title].start or (0, 0))[0] + 1
    rows = found[title]
    sheet = sheet_of_rows(name, request.stem, rows, range(first, first + len(rows)), request.header_optional)
    return replace(sheet, name=f"{name}, sheet '{clean_text(title)}'") if len(book.sheet_names) > 1 else sheet


def _check_unpacked(name: str, content: bytes) -> None:
    """The reader holds a sheet's whole rectangle in memory, however few cells are filled."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        within(sum(member.file_size for member in members), MAX_MARKUP_BYTES, "unpacked bytes", name, _SAVE_AS_CSV)
        for member in members:
            if places := re.findall(rb'c r="([A-Z]{1,7})([0-9]{1,10})"', archive.read(member)):
                letters = max({letters for letters, _ in places}, key=lambda letters: (len(letters), letters))
                width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
                cells = width * max(int(row) for _, row in places)
                within(cells, MAX_CELLS, "cells", name, "Delete the stray cells far from the table.")
