"""Excel workbooks. What Excel hides is left out, with a note."""

import contextlib
import html
import io
import re
import zipfile
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.files import command_line
from mccstats.limits import MAX_CELLS, MAX_MARKUP_BYTES, within
from mccstats.reading.formats.file import DAMAGED, File
from mccstats.reading.formats.grid import letters
from mccstats.reading.formats.request import Request
from mccstats.reading.formats.rows import sheet_of_rows
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.sheets.headings import squash
from mccstats.sheets.numbers import looks_like_a_score, looks_numeric
from mccstats.sheets.sheet import Sheet, clean_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_SHARED = 0.7  # of two sheets' columns
# Raised text right after a run of text that ends in a digit. 'R²' is left as 'R2'.
_RAISED = re.compile(
    rb"([0-9%]</t></r><r><rPr>(?:<[^<>]*/>){0,12}?"
    rb'<vertAlign val="superscript" ?/>(?:<[^<>]*/>){0,12}</rPr><t[^<>]*>)([^<]+)'
)
_SAVE_AS_CSV = "Save the table as CSV."
_SETTINGS_BYTES = 100_000  # at the start of a worksheet, where its columns are described
_ATTRIBUTE = re.compile(r'[\s:](\w+)="([^"]*)"')


def is_workbook(file: File) -> bool:
    return file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(request: Request, file: File) -> Sheet:
    """Read the worksheets that were asked for, or those with a table of numbers. Several must have like columns."""
    name = request.name
    found, several = _worksheets(request, file)
    if not found:
        raise InputError(f"{name} is empty. Check that the file was saved in full.")
    tables = [title for title, worksheet in found.items() if worksheet.has_numbers]
    if len(tables) <= 1:
        title = (tables or list(found))[0]
        return found[title].sheet(replace(request, name=f"{name}, sheet '{clean_text(title)}'") if several else request)
    sheets = {}
    for title in tables:
        with contextlib.suppress(InputError):  # it is then offered alone, or not at all
            sheets[title] = found[title].sheet(request)
    sheets = _spelled_alike(sheets)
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

    @property
    def has_numbers(self) -> bool:
        """Tell whether the first rows hold numbers, apart from a first column that only counts them."""
        rows = [[clean_text(cell) for cell in row] for row in self.rows[:50] if row]
        return any(looks_like_a_score(row[0]) or any(map(looks_numeric, row[1:])) for row in rows)

    def sheet(self, request: Request) -> Sheet:
        return sheet_of_rows(request, self.rows, range(self.first, self.first + len(self.rows)))


def _worksheets(request: Request, file: File) -> tuple[dict[str, _Worksheet], bool]:
    """Give the worksheets that were asked for and hold anything, and whether the workbook has several."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    is_zipped = file.content.startswith(b"PK")
    try:
        content, merged = _checked(request.name, file.content) if is_zipped else (file.content, True)
        hidden_columns = _hidden_columns(file.content) if is_zipped else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        hidden = [sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible]
        titles = _asked(request, book.sheet_names) or [title for title in book.sheet_names if title not in hidden]
        ranges = {title: book.get_sheet_by_name(title, load_merged_cells=merged) for title in titles}
    except (*DAMAGED, CalamineError) as error:
        raise InputError(f"{request.name} cannot be read as a workbook ({error}). {_SAVE_AS_CSV}") from None
    file.notes.clear()
    file.notes.update(
        f"The hidden sheet '{clean_text(title)}' was left out." for title in hidden if title not in titles
    )
    found = {}
    for title, cells in ranges.items():
        if cells.height:
            found[title], left_out = _as_shown(cells, merged, hidden_columns.get(title, []))
            file.notes.update(
                f"The hidden column {own} of sheet '{clean_text(title)}' was left out." for own in left_out
            )
    return found, len(book.sheet_names) > 1


def _hidden_columns(content: bytes) -> dict[str, list[range]]:
    """Find the stretches of hidden columns of each worksheet, counted from 0. Only an .xlsx file gives any."""
    hidden: dict[str, list[range]] = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive, contextlib.suppress(KeyError, ValueError):
        relations = _elements(archive.read("xl/_rels/workbook.xml.rels"), "Relationship")
        members = {own["Id"]: "xl/" + own["Target"].removeprefix("/xl/") for own in relations}
        for sheet in _elements(archive.read("xl/workbook.xml"), "sheet"):
            with archive.open(members[sheet["id"]]) as member:
                columns = _elements(member.read(_SETTINGS_BYTES), "col")
            hidden[sheet["name"]] = [
                range(int(own["min"]) - 1, int(own["max"])) for own in columns if own.get("hidden") in ("1", "true")
            ]
    return hidden


def _elements(xml: bytes, tag: str) -> list[dict[str, str]]:
    """Give the attributes of each element with this tag, in XML that may be cut short."""
    elements = re.findall(rf"<(?:\w+:)?{tag}(\s[^<>]*)", xml.decode(errors="replace"))
    return [{key: html.unescape(value) for key, value in _ATTRIBUTE.findall(element)} for element in elements]


def _asked(request: Request, titles: list[str]) -> list[str]:
    if request.worksheet is None:
        return []
    by_case = {title.casefold(): title for title in titles}
    wanted = [request.worksheet] if request.worksheet.casefold() in by_case else request.worksheet.split(",")
    if unknown := [title for title in wanted if title.casefold() not in by_case]:
        raise InputError(f"{request.name} has no sheet '{unknown[0]}'. {choices(unknown[0], titles)}")
    return [by_case[title.casefold()] for title in wanted]


def _as_shown(cells: "CalamineSheet", merged: bool, hidden: list[range]) -> tuple[_Worksheet, list[str]]:
    """Spread the merged cells and drop the hidden columns. Also give the letters of those that held anything."""
    rows, (top, left) = cells.to_python(), cells.start or (0, 0)
    for (first_row, first_column), (last_row, last_column) in (merged and cells.merged_cell_ranges) or ():
        covered, start = rows[max(first_row - top, 0) : max(last_row - top + 1, 0)], first_column - left
        if covered and first_row >= top and 0 <= start < len(covered[0]):
            end = min(last_column - left + 1, len(covered[0]))
            for row in covered:
                row[start:end] = [covered[0][start]] * (end - start)
    unseen = [j for j in range(cells.width) if any(left + j in stretch for stretch in hidden)]
    left_out = [letters(left + j + 1).upper() for j in unseen if any(row[j] != "" for row in rows)]
    for row in rows:
        for j in reversed(unseen):
            del row[j]
    return _Worksheet(rows, top + 1), left_out


def _spelled_alike(sheets: dict[str, Sheet]) -> dict[str, Sheet]:
    """Give a column the spelling of the first sheet that has it, where they differ only in letter case."""
    first = {column.casefold(): column for sheet in reversed(sheets.values()) for column in sheet.columns}
    respelled = {}
    for title, sheet in sheets.items():
        cells = sheet.cells.rename(columns=lambda column: first[column.casefold()])
        respelled[title] = replace(sheet, cells=cells) if cells.columns.is_unique and not sheet.levels else sheet
    return respelled


def _alike(sheets: dict[str, Sheet]) -> list[list[str]]:
    """Find groups of sheets that share most of their columns with the first of the group."""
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
    """Stack the sheets as one table, with each row's worksheet in a first column."""
    first = next(iter(sheets.values()))
    column = "worksheet" if "sheet" in map(squash, first.columns) else "sheet"
    frames = []
    for title, sheet in sheets.items():
        rows = [f"{row} of sheet '{clean_text(title)}'" for row in sheet.cells.index]
        frames.append(sheet.cells.assign(**{column: title}).set_axis(rows)[[column, *sheet.columns]])
    return replace(first, cells=pd.concat(frames))


def _checked(name: str, content: bytes) -> tuple[bytes, bool]:
    """Give the workbook with its raised text marked, as in '70.4^{9}', and tell whether any cells are merged.

    A sheet whose rectangle of cells would not fit in memory is refused.
    """
    merged, marked = False, io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(marked, "w") as copy:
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
            copy.writestr(member.filename, _RAISED.sub(rb"\1^{\2}", text) if b'"superscript"' in text else text)
    return marked.getvalue(), merged
