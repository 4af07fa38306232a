"""Open a PDF and find its tables."""

import re
import threading
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from mccstats.errors import InputError
from mccstats.limits import within
from mccstats.reading.formats.grid import TABLE_WORD
from mccstats.reading.formats.pdf.characters import runs_of
from mccstats.reading.formats.pdf.document import printed_tables
from mccstats.reading.formats.pdf.geometry import Box
from mccstats.reading.formats.pdf.lines import lines_of
from mccstats.reading.formats.pdf.page import Found, tables_on_page
from mccstats.reading.formats.pdf.rules import shapes_of, strokes_of, unseen_text
from mccstats.reading.formats.pdf.words import words_of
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


def tables_in_pdf(name: str, content: bytes) -> list[PrintedTable]:
    """Every table, in the order of the pages. A caption whose table is a picture gives one with no rows."""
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
