"""Excel workbooks."""

import contextlib
import io
import re
import zipfile
import zlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.files import command_line
from mccstats.limits import MAX_CELLS, MAX_MARKUP_BYTES, within
from mccstats.reading.formats.request import Request
from mccstats.reading.formats.rows import sheet_of_rows
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.sheets.headings import squash
from mccstats.sheets.numbers import looks_numeric
from mccstats.sheets.sheet import Sheet, clean_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_SHARED = 0.7  # of two sheets' columns
_SAVE_AS_CSV = "Save the table as CSV."


def read_workbook(request: Request, content: bytes) -> Sheet:
    """The worksheets that were asked for, or those with a table of numbers. Several must have like columns."""
    name = request.name
    found, several = _worksheets(request, content)
    if not found:
        raise InputError(f"{name} is empty. Check that the file was saved in full.")
    tables = [t for t, w in found.items() if any(looks_numeric(clean_text(c)) for row in w.rows[:50] for c in row[1:])]
    if len(tables) <= 1:
        title = (tables or list(found))[0]
        return found[title].sheet(replace(request, name=f"{name}, sheet '{clean_text(title)}'") if several else request)
    sheets = {}
    for title in tables:
        with contextlib.suppress(InputError):  # it is then offered alone, or not at all
            sheets[title] = found[title].sheet(request)
    groups = _alike(sheets)
    if groups == [tables] and not request.header_optional:
        return _stacked(sheets)
    ways = [Way({"sheet": ",".join(titles)}, points=1) for titles in groups if 1 < len(titles) < len(tables)]
    raise UnclearError(
        f"{name} has tables on the sheets {listing(tables)}.",
        [*ways, *(Way({"sheet": title}) for title in tables)],
        f"Choose one with --sheet {command_line(tables[0])}.",
    )


@dataclass(frozen=True)
class _Worksheet:
    """`first` is the number of the first row. A merged cell stands in each place that it covers."""

    rows: list[list[Any]]
    first: int

    def sheet(self, request: Request) -> Sheet:
        return sheet_of_rows(request, self.rows, range(self.first, self.first + len(self.rows)))


def _worksheets(request: Request, content: bytes) -> tuple[dict[str, _Worksheet], bool]:
    """Those asked for that hold anything, and whether the workbook has several."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        merged = _check_unpacked(request.name, content) if content.startswith(b"PK") else True
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = _asked(request, book.sheet_names)
        ranges = {title: book.get_sheet_by_name(title, load_merged_cells=merged) for title in titles}
        return {title: _unmerged(cells, merged) for title, cells in ranges.items() if cells.height}, len(
            book.sheet_names
        ) > 1
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(f"{request.name} cannot be read as a workbook ({error}). {_SAVE_AS_CSV}") from None


def _asked(request: Request, titles: list[str]) -> list[str]:
    if request.worksheet is None:
        return titles
    by_case = {title.casefold(): title for title in titles}
    wanted = [request.worksheet] if request.worksheet.casefold() in by_case else request.worksheet.split(",")
    if unknown := [title for title in wanted if title.casefold() not in by_case]:
        raise InputError(f"{request.name} has no sheet '{unknown[0]}'. {choices(unknown[0], titles)}")
    return [by_case[title.casefold()] for title in wanted]


def _unmerged(cells: "CalamineSheet", merged: bool) -> _Worksheet:
    rows, (top, left) = cells.to_python(), cells.start or (0, 0)
    for (first_row, first_column), (last_row, last_column) in (merged and cells.merged_cell_ranges) or ():
        covered, start = rows[max(first_row - top, 0) : max(last_row - top + 1, 0)], first_column - left
        if covered and first_row >= top and 0 <= start < len(covered[0]):
            end = min(last_column - left + 1, len(covered[0]))
            for row in covered:
                row[start:end] = [covered[0][start]] * (end - start)
    return _Worksheet(rows, top + 1)


def _alike(sheets: dict[str, Sheet]) -> list[list[str]]:
    """Groups of sheets that share most of their columns with the first of the group."""
    groups: list[list[str]] = []
    for title, sheet in sheets.items():
        own = set(sheet.columns)
        shares = [len(own & set(sheets[first].columns)) / len(own | set(sheets[first].columns)) for first, *_ in groups]
        if max(shares, default=0) >= _SHARED:
            groups[shares.index(max(shares))].append(title)
        else:
            groups.append([title])
    return groups


def _stacked(sheets: dict[str, Sheet]) -> Sheet:
    """One table, with each row's worksheet in a first column."""
    first = next(iter(sheets.values()))
    column = "worksheet" if "sheet" in map(squash, first.columns) else "sheet"
    frames = []
    for title, sheet in sheets.items():
        rows = [f"{row} of sheet '{clean_text(title)}'" for row in sheet.cells.index]
        frames.append(sheet.cells.assign(**{column: title}).set_axis(rows)[[column, *sheet.columns]])
    return replace(first, cells=pd.concat(frames))


def _check_unpacked(name: str, content: bytes) -> bool:
    """The reader holds a sheet's whole rectangle in memory, however few cells are filled. Returns whether any merge."""
    merged = False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        within(sum(member.file_size for member in members), MAX_MARKUP_BYTES, "unpacked bytes", name, _SAVE_AS_CSV)
        for member in members:
            text = archive.read(member)
            merged |= b"mergeCell" in text
            if places := re.findall(rb'c r="([A-Z]{1,7})([0-9]{1,10})"', text):
                letters = max({letters for letters, _ in places}, key=lambda letters: (len(letters), letters))
                width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
                cells = width * max(int(row) for _, row in places)
                within(cells, MAX_CELLS, "cells", name, "Delete the stray cells far from the table.")
    return merged
