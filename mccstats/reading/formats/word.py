"""The tables in a Word file, as a reader sees them with all tracked changes accepted.

A row's line is its number in its table.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from mccstats.errors import InputError
from mccstats.limits import MAX_FILES, MAX_MARKUP_BYTES, within
from mccstats.reading.formats.file import DAMAGED
from mccstats.reading.formats.grid import (
    MAX_SPAN,
    Cell,
    CellText,
    Row,
    Style,
    numbered,
    printed_table,
    split_label,
    with_places,
    within_cells,
)
from mccstats.sheets.printed import PrintedTable

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNSEEN = {FALLBACK, f"{W}del", f"{W}moveFrom"}

_SKIPPED = {*UNSEEN, f"{W}txbxContent", f"{W}pPr", f"{W}rPr", f"{W}tcPr"}
_CHARACTERS = {f"{W}tab": " ", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}
_SCRIPTS = {"subscript": "_", "superscript": "^", f"{_M}sub": "_", f"{_M}sup": "^"}
# The signs of the Symbol font that differ from ASCII and matter in a table. Word stores them from U+F000 on.
_SYMBOL_FONT = {0xB1: "±", 0x2D: "−", 0xB4: "×", 0xA3: "≤", 0xB3: "≥", 0xAD: "↑", 0xAF: "↓", 0xB7: "•", 0xBB: "≈"}
_SYMBOL_FONT |= dict(zip(range(ord("a"), ord("z") + 1), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)) | {ord("D"): "Δ"}
_FROM_SYMBOL_FONT = {0xF000 + code: _SYMBOL_FONT.get(code, chr(code)) for code in range(0x20, 0x100)}
_LONGEST_CHAIN = 20  # of styles that are based on each other
MAX_WORD_TEXT_BYTES = 50_000_000  # of unpacked XML
_WRAPPERS = {f"{W}sdt", f"{W}sdtContent", f"{W}customXml", f"{W}ins"}
_NEARBY = 6  # elements in which a caption is sought, with empty paragraphs and bookmarks

_Caption = tuple[str, str, Any]  # the number, the text and the paragraph


def value(element: Any, path: str) -> str | None:
    """Give the value of a property such as 'tcPr/gridSpan': None if it is absent, and '' if it has none."""
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(f"{W}val", "")


def _is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


class WordText:
    def __init__(self, styles: Any) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._inherited: dict[tuple[str | None, str], str | None] = {}

    def style_name(self, paragraph: Any) -> str:
        return self._of_style(value(paragraph, "pPr/pStyle"), "name") or ""

    def _of_style(self, key: str | None, path: str) -> str | None:
        if (key, path) not in self._inherited:
            style, found = self._styles.get(key), None
            for _ in range(_LONGEST_CHAIN):
                if style is None or (found := value(style, path)) is not None:
                    break
                style = self._styles.get(value(style, "basedOn"))
            self._inherited[key, path] = found
        return self._inherited[key, path]

    def read(self, paragraphs: Iterable[Any]) -> Cell:
        text, doubt = CellText(), ""
        for paragraph in paragraphs:
            self._size: str | None = None
            self._paragraph_style = value(paragraph, "pPr/pStyle")
            self._walk(paragraph, text, Style())
            text.add(" ", Style())
            if next(paragraph.iter(f"{W}object"), None) is not None:
                doubt = "has an embedded object, such as an old equation, whose text cannot be read"
        return Cell(str(text), text.bold, doubt=doubt)

    def _walk(self, parent: Any, text: CellText, style: Style) -> None:
        for element in parent:
            tag = element.tag
            if tag in (f"{W}t", f"{_M}t"):
                text.add((element.text or "").translate(_FROM_SYMBOL_FONT), style)
            elif tag in _CHARACTERS:
                text.add(_CHARACTERS[tag], style)
            elif tag == f"{W}sym":
                text.add(_symbol(element), style)
            elif tag in (f"{W}r", f"{_M}r"):
                self._run(element, text, style)
            elif tag == f"{_M}d":
                opening, closing = (element.find(f"{_M}dPr/{_M}{edge}Chr") for edge in ("beg", "end"))
                text.add("(" if opening is None else opening.get(f"{_M}val", ""), style)
                self._walk(element, text, style)
                text.add(")" if closing is None else closing.get(f"{_M}val", ""), style)
            elif tag not in _SKIPPED:
                text.add("/" if tag == f"{_M}den" else "", style)
                if tag in (f"{_M}e", f"{_M}oMath"):
                    text.seam()
                self._walk(element, text, style._replace(script=_SCRIPTS.get(tag, style.script)))

    def _run(self, run: Any, text: CellText, style: Style) -> None:
        """Write a run of text. Word cuts numbers into runs at will, so only a change of size or height parts two."""
        settings = run.find(f"{W}rPr")
        own = {} if settings is None else {setting.tag: setting.get(f"{W}val", "") for setting in settings}

        def setting(name: str) -> str | None:
            inherited = (self._of_style(key, f"rPr/{name}") for key in (own.get(f"{W}rStyle"), self._paragraph_style))
            return next((found for found in (own.get(W + name), *inherited) if found is not None), None)

        if any(_is_on(setting(name)) for name in ("vanish", "strike", "dstrike")):
            return
        size = f"{setting('sz')} {setting('position')}"
        if size != self._size:
            text.seam()
        self._size = size
        maths = run.find(f"{_M}rPr/{_M}sty") if run.tag == f"{_M}r" else None
        bold = _is_on(setting("b")) or (maths is not None and maths.get(f"{_M}val") in ("b", "bi"))
        self._walk(run, text, Style(bold, _SCRIPTS.get(setting("vertAlign") or "", style.script)))


def _symbol(element: Any) -> str:
    try:
        code = int(element.get(f"{W}char", ""), 16) | 0xF000
    except ValueError:
        return "?"
    return _FROM_SYMBOL_FONT.get(code, "?") if element.get(f"{W}font") == "Symbol" else "•"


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
    except (*DAMAGED, OpcError, AttributeError, LookupError, SyntaxError, TypeError, ValueError):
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
            cell = text.read(_children(typed, "p"))._replace(across=_count(typed, "tcPr/gridSpan", 1))
            if value(typed, "tcPr/vMerge") in ("", "continue") and len(cells) < len(over):
                cell = over[len(cells)]
            elif value(typed, "tcPr/hMerge") in ("", "continue") and cells:
                cell = cells[-1]
            elif cell.text and typed.find(f"{W}tbl") is not None:
                cell = cell._replace(doubt="has a table inside a cell")
            cells += with_places(cell)
            within_cells(name, count + len(cells))
        count += len(cells)
        rows.append(Row(len(rows) + 1, cells, f"Row {len(rows) + 1}"))
    return _without_slivers(rows)


def _without_slivers(rows: list[Row]) -> list[Row]:
    """Drop the thin columns that Word adds where rows are of slightly different widths.

    If every row has as many cells as the others, each cell is one column.
    """
    typed = [list(_own_cells(row.cells)) for row in rows]
    if len({len(cells) for cells in typed}) > 1:
        return rows
    return [replace(row, cells=cells) for row, cells in zip(rows, typed, strict=True)]


def _own_cells(cells: list[Cell]) -> Iterator[Cell]:
    j = 0
    while j < len(cells):
        yield cells[j]._replace(across=1)
        j += cells[j].across


def _caption(table: Any, text: WordText, preceding: bool) -> _Caption | None:
    """Find a paragraph beside the table with a caption's label or style. Above it, the label may have its own line."""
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
