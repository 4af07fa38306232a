"""Excel workbooks and Parquet files."""

import io
import re
import zipfile
import zlib
from dataclasses import replace

from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.results.containers.header import sheet_of_rows
from mccstats.results.containers.request import Request
from mccstats.results.limits import MAX_BYTES, MAX_CELLS, MAX_MARKUP_BYTES, MAX_ROWS, within
from mccstats.results.numbers import looks_numeric
from mccstats.results.sheet import Sheet, clean_text, sheet_of_frame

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


def read_parquet(request: Request, content: bytes) -> Sheet:
    name = request.name
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise InputError(
            f"{name} is a Parquet file, which needs pyarrow. Install it with: pip install pyarrow"
        ) from None
    try:
        facts = pq.read_metadata(pa.BufferReader(content))
        within(facts.num_rows, MAX_ROWS, "rows", name, "Split the file by dataset or by metric.")
        stored = sum(facts.row_group(i).total_byte_size for i in range(facts.num_row_groups))
        unpacked = max(stored, 8 * facts.num_rows * facts.num_columns)
        within(unpacked, MAX_BYTES, "unpacked bytes", name, "Save fewer rows or columns.")
        texts = [column.name for column in facts.schema if column.physical_type == "BYTE_ARRAY"]
        frame = pq.ParquetFile(pa.BufferReader(content), read_dictionary=texts).read().to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:  # or damaged pandas metadata
        raise InputError(f"{name} cannot be read as Parquet ({error}). Check that it was saved in full.") from None
    return sheet_of_frame(frame, name, request.stem)
