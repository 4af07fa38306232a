"""The tables in a Word file. A row's line is its number in its table."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from mccstats.errors import InputError
from mccstats.limits import MAX_FILES, MAX_MARKUP_BYTES, within
from mccstats.reading.formats.cell import Cell
from mccstats.reading.formats.grid import MAX_SPAN, Row, numbered, printed_table, split_label, with_places, within_cells
from mccstats.reading.formats.word_text import UNSEEN, W, WordText, value
from mccstats.sheets.printed import PrintedTable

MAX_WORD_TEXT_BYTES = 50_000_000  # of unpacked XML
_WRAPPERS = {f"{W}sdt", f"{W}sdtContent", f"{W}customXml", f"{W}ins"}
_NEARBY = 6  # elements in which a caption is sought, with empty paragraphs and bookmarks

_Caption = tuple[str, str, Any]  # the number, the text and the paragraph


def is_word(content: bytes) -> bool:
    if not content.startswith(b"PK\x03\x04"):
        return False
    try:
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    except (zipfile.BadZipFile, RuntimeError, ValueError):
        return b"word/document" in content  # a damaged one, for `tables_in_word` to refuse
    return any(re.fullmatch(r"word/document[0-9]?\.xml", name) for name in names)


def tables_in_word(name: str, content: bytes) -> list[PrintedTable]:
    body, styles = _open(name, content)
    text = WordText(styles)
    elements = [table for table in body.iter(f"{W}tbl") if not any(up.tag in UNSEEN for up in table.iterancestors())]
    above = [_caption(table, text, preceding=True) for table in elements]
    below = [_caption(table, text, preceding=False) for table in elements]
    # A caption between two tables goes with the side that the document's other captions take.
    usual, other = (below, above) if sum(map(bool, below)) > sum(map(bool, above)) else (above, below)
    taken = {caption[2] for caption in usual if caption}
    tables = []
    for element, first, second in zip(elements, usual, other, strict=True):
        number, caption, _ = first or (second if second and second[2] not in taken else ("", "", None))
        tables.append(replace(printed_table(name, _rows(name, element, text)), number=number, caption=caption))
    return numbered(table for table in tables if table.rows and len(table.rows[0]) > 1)


def _open(name: str, content: bytes) -> tuple[Any, Any]:
    import docx
    from docx.opc.exceptions import OpcError

    mend = "Copy the tables to a document of their own."
    try:
        entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
        within(len(entries), MAX_FILES, "files", name, mend)
        within(sum(entry.file_size for entry in entries), MAX_MARKUP_BYTES, "unpacked bytes", name, mend)
        size = sum(entry.file_size for entry in entries if entry.filename.endswith(".xml"))
        within(size, MAX_WORD_TEXT_BYTES, "bytes of unpacked text", name, mend)
        document = docx.Document(io.BytesIO(content))
        return document.element, document.styles.element
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        OpcError,
        AttributeError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        SyntaxError,
        TypeError,
        ValueError,
    ):
        raise InputError(f"{name} cannot be read as a Word file. Open it in Word, and save it as .docx.") from None


def _children(parent: Any, tag: str) -> Iterator[Any]:
    for child in parent:
        if child.tag == W + tag:
            yield child
        elif child.tag in _WRAPPERS:
            yield from _children(child, tag)


def _count(element: Any, path: str, default: int) -> int:
    typed = value(element, path) or ""
    return min(int(typed), MAX_SPAN) if re.fullmatch("[1-9][0-9]{0,8}", typed) else default


def _rows(name: str, table: Any, text: WordText) -> list[Row]:
    rows: list[Row] = []
    count = 0
    for element in _children(table, "tr"):
        if value(element, "trPr/del") is not None:
            continue
        cells = [Cell()] * _count(element, "trPr/gridBefore", 0)
        over = rows[-1].cells if rows else []
        for typed in _children(element, "tc"):
            cell = replace(text.read(_children(typed, "p")), across=_count(typed, "tcPr/gridSpan", 1))
            if value(typed, "tcPr/vMerge") in ("", "continue") and len(cells) < len(over):
                cell = over[len(cells)]
            elif value(typed, "tcPr/hMerge") in ("", "continue") and cells:
                cell = cells[-1]
            elif cell.text and typed.find(f"{W}tbl") is not None:
                cell = replace(cell, doubt="has a table inside a cell")
            cells += with_places(cell)
            within_cells(name, count + len(cells))
        count += len(cells)
        rows.append(Row(len(rows) + 1, cells, f"Row {len(rows) + 1}"))
    return _without_slivers(rows)


def _without_slivers(rows: list[Row]) -> list[Row]:
    """Where rows are of slightly different widths, Word adds columns that no row fills by themselves.

    If every row has as many cells as the others, each cell is one column.
    """
    typed = [list(_own_cells(row.cells)) for row in rows]
    if len({len(cells) for cells in typed}) > 1:
        return rows
    return [replace(row, cells=cells) for row, cells in zip(rows, typed, strict=True)]


def _own_cells(cells: list[Cell]) -> Iterator[Cell]:
    j = 0
    while j < len(cells):
        yield replace(cells[j], across=1)
        j += cells[j].across


def _caption(table: Any, text: WordText, preceding: bool) -> _Caption | None:
    """The next paragraph, if it is labelled or styled as a caption. Above a table, the label may have its own line."""
    title = ""
    for element in islice(table.itersiblings(preceding=preceding), _NEARBY):
        if element.tag == f"{W}tbl":
            break
        words = text.read([element]).text if element.tag == f"{W}p" else ""
        if not words:
            continue
        number, caption = split_label(words)
        if number and not (title and caption and len(title) > len(caption)):
            return number, f"{caption} {title}".strip(), element
        if title:
            break
        if re.search(r"(?i)caption|table ?(?:title|head)", text.style_name(element)) and words[:3].lower() != "fig":
            return "", words, element
        if not preceding:
            break
        title = words
    return None
