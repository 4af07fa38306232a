"""Open a PDF and search each page. Then join the tables that run over pages, and give each its number."""

import re
import threading
from collections import Counter
from contextlib import closing
from itertools import count, pairwise
from string import ascii_lowercase

import pypdfium2
import pypdfium2.raw as pdfium

from mccstats.errors import InputError
from mccstats.limits import within
from mccstats.reading.formats.grid import TABLE_WORD
from mccstats.reading.formats.pdf.characters import runs_of
from mccstats.reading.formats.pdf.geometry import Box, shapes_of, strokes_of, unseen_text
from mccstats.reading.formats.pdf.grid import PdfGrid
from mccstats.reading.formats.pdf.lines import lines_of, words_of
from mccstats.reading.formats.pdf.page import Found, tables_on_page
from mccstats.sheets.printed import PrintedTable

MAX_BYTES = 200_000_000
MAX_PAGES = 2_000
MAX_CHARACTERS = 10_000_000
MAX_PAGE_CHARACTERS = 50_000
_FEWEST_CHARACTERS = 20  # a page, on average; a scan may have a stamp or page numbers
_CAPTION = re.compile(rf"(?:{TABLE_WORD})\s*[0-9A-ZⅠ-Ⅻ]")
_NUMBERS_IN_A_ROW = re.compile(r"[0-9][%)*]?\s+[-−]?[0-9]*[.,]?[0-9]")
_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_ONE_AT_A_TIME = threading.Lock()  # PDFium crashes when two threads call it
_FEWER_PAGES = "Save just the pages with the tables."
_OTHER_SOURCE = "or give the paper's LaTeX or Word file"
NO_CELLS = "No rows and columns of text were found beside this caption. The table may be a picture."


def tables_in_pdf(name: str, content: bytes) -> list[PrintedTable]:
    """Find every table, in the order of the pages. A caption whose table is a picture gives one with no rows."""
    within(len(content), MAX_BYTES, "bytes", name, _FEWER_PAGES)
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(content)) as document:
            return printed_tables(_search(name, document))
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError(f"{name}: this PDF is locked. Save a copy with no password, {_OTHER_SOURCE}.") from None
        raise InputError(f"{name}: this PDF is damaged. Download or export it again, {_OTHER_SOURCE}.") from None


def _search(name: str, document: pypdfium2.PdfDocument) -> list[Found]:
    within(len(document), MAX_PAGES, "pages", name, _FEWER_PAGES)
    found: list[Found] = []
    characters = 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
            count = text.count_chars()
            within(
                count, MAX_PAGE_CHARACTERS, "characters", f"{name}, page {number}", "Save the PDF without this page."
            )
            characters += count
            within(characters, MAX_CHARACTERS, "characters", name, _FEWER_PAGES)
            if not _may_hold_a_table(text.get_text_range()):
                continue
            left, bottom, right, top = page.get_bbox()
            shapes = shapes_of(page.raw)
            if runs := runs_of(text.raw, count, Box(left, -top, right, -bottom), unseen_text(shapes)):
                found += tables_on_page(number, lines_of(words_of(runs)), strokes_of(shapes))
    if not found and characters < _FEWEST_CHARACTERS * len(document):
        raise InputError(
            f"{name}: this PDF has no text, so it is probably a scan. Ask for a PDF with text, {_OTHER_SOURCE}."
        )
    return found


def _may_hold_a_table(text: str) -> bool:
    return _CAPTION.search(text) is not None or len(_NUMBERS_IN_A_ROW.findall(text)) > 2


def printed_tables(found: list[Found]) -> list[PrintedTable]:
    tables = [
        table
        for table in _joined(_with_captions_across_pages(found))
        if table.caption or (table.grid and table.grid.speaks_for_itself)
    ]
    read = {table.caption.number for table in tables if table.caption and table.grid}
    tables = [table for table in tables if table.grid or (table.caption and table.caption.number not in read)]
    return [_printed(table, number) for table, number in zip(tables, _numbers(tables), strict=True)]


def _with_captions_across_pages(found: list[Found]) -> list[Found]:
    """Join a caption with no table to a table with no caption, where only a page break parts them."""
    joined = set()
    for before, after in pairwise(found):
        if after.page == before.page + 1 and before.closes and after.opens and before not in joined:
            lone, table = (after, before) if before.grid else (before, after)
            if table.grid and table.grid.values and not table.caption and not lone.grid:
                table.caption = lone.caption
                joined.add(lone)
    return [one for one in found if one not in joined]


def _joined(found: list[Found]) -> list[Found]:
    tables: list[Found] = []
    last: Found | None = None  # the latest piece of the latest table
    for piece in found:
        whole = next((table for table in reversed(tables) if table.grid), None)
        if whole and whole.grid and last and piece.grid and _continues(whole, last, piece):
            _append(whole.grid, piece.grid)
            whole.caption = whole.caption or piece.caption
            last = piece
            continue
        tables.append(piece)
        if piece.grid and (piece.caption or piece.grid.speaks_for_itself):
            last = piece
        elif piece.grid:
            tables.pop()
    return tables


def _continues(whole: Found, last: Found, piece: Found) -> bool:
    if not whole.grid or not piece.grid or piece.page != last.page + 1 or piece.grid.width != whole.grid.width:
        return False
    if piece.caption and whole.caption:
        return piece.caption.number == whole.caption.number
    headed_alike = piece.grid.rows[: piece.grid.depth] == whole.grid.rows[: whole.grid.depth]
    return last.closes and piece.opens and (headed_alike or not piece.grid.depth)


def _append(whole: PdfGrid, piece: PdfGrid) -> None:
    repeated = piece.depth if piece.rows[: piece.depth] == whole.rows[: whole.depth] else 0
    whole.bold |= {(row - repeated + len(whole.rows), column) for row, column in piece.bold if row >= repeated}
    whole.rules |= {row - repeated + len(whole.rows) for row in piece.rules if row > repeated}
    whole.rows += piece.rows[repeated:]
    whole.doubts += [doubt for doubt in piece.doubts if doubt not in whole.doubts]


def _numbers(tables: list[Found]) -> list[str]:
    """The parts under one caption are 3a and 3b. A table with no caption gets its position, or the next free number."""
    parts = Counter(table.caption for table in tables)
    seen: Counter[object] = Counter()
    used = {table.caption.number for table in tables if table.caption}
    numbers = []
    for position, table in enumerate(tables, 1):
        if not table.caption:
            number = next(str(free) for free in count(position) if str(free) not in used)
            used.add(number)
        elif 1 < parts[table.caption] <= len(ascii_lowercase):
            number = table.caption.number + ascii_lowercase[seen[table.caption]]
            seen[table.caption] += 1
        else:
            number = table.caption.number
        numbers.append(number)
    return numbers


def _printed(table: Found, number: str) -> PrintedTable:
    caption, grid = f"{table.caption.text if table.caption else ''} {table.title}".strip(), table.grid
    if grid is None:
        return PrintedTable(number, caption, table.page, (), (), doubts=(NO_CELLS,))
    if not grid.depth:
        grid.doubts.append("No headings were found over the columns.")
    lines = tuple(range(1, len(grid.rows) + 1))
    bold, rules = frozenset(grid.bold), frozenset(grid.rules)
    return PrintedTable(number, caption, table.page, tuple(grid.rows), lines, bold, tuple(grid.doubts), rules)
