"""The table as a Word document, with three rules and no grid, as journals set it."""

import io

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt, RGBColor
from docx.table import _Cell, _Row

from mccstats.display.table import Column
from mccstats.reporting.paper_table.content import Content
from mccstats.reporting.paper_table.layout import PAGE_WIDTH, padding, parts, width_of

_FONT, _CAPTION_SIZE, _TABLE_SIZE = "Times New Roman", Pt(9), Pt(8)
_NAMES, _NUMBERS = "Table Names", "Table Numbers"  # paragraph styles, so that an author can change all cells at once
_THICK, _THIN = 8, 4  # eighths of a point
_CELL_MARGIN = 30  # twentieths of a point
_SPARE = 1.3  # of the estimated width, where the page has room: a reader may get a wider font
_DIGIT_SPACE, _MARK_SPACE = "\u2007", "\u2004"


def to_word(content: Content) -> bytes:
    document = _new_document()
    for part in parts(content, width=None):
        document.add_paragraph(f"Table 1. {part.caption or 'Continued.'}", "Caption")
        _add_table(document, part)
        if part.note:
            document.add_paragraph(part.note, _NAMES)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _new_document() -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(1)
    caption = document.styles["Caption"]
    caption.font.name, caption.font.size = _FONT, _CAPTION_SIZE
    caption.font.bold, caption.font.color.rgb = False, RGBColor(0, 0, 0)
    caption.paragraph_format.keep_with_next, caption.paragraph_format.space_before = True, _CAPTION_SIZE
    for name, alignment in ((_NAMES, WD_ALIGN_PARAGRAPH.LEFT), (_NUMBERS, WD_ALIGN_PARAGRAPH.CENTER)):
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.font.name, style.font.size = _FONT, _TABLE_SIZE
        style.paragraph_format.alignment, style.paragraph_format.line_spacing = alignment, 1
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(0.5)
    return document


def _add_table(document: Document, part: Content) -> None:
    table = document.add_table(rows=0, cols=0)
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    margins = "".join(f'<w:{side} w:w="{_CELL_MARGIN}" w:type="dxa"/>' for side in ("left", "right"))
    table._tbl.tblPr.insert_element_before(
        parse_xml(f"<w:tblCellMar {nsdecls('w')}>{margins}</w:tblCellMar>"), "w:tblLook"
    )
    widths = [width_of(part, column) for column in part.columns]
    for width in widths:
        table.add_column(Pt(width * min(_SPARE, PAGE_WIDTH / sum(widths))))
    rows = [table.add_row() for _ in range(part.n_rows + 1)]
    for column, cells in zip(part.columns, zip(*(row.cells for row in rows), strict=True), strict=True):
        _fill(cells, part, column, document.styles[_NAMES if column.text else _NUMBERS].style_id)
    rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # repeated on each page
    _rule(rows[0], top=_THICK, bottom=_THIN)
    if part.n_summary:
        _rule(rows[part.n_body], bottom=_THIN)
    _rule(rows[-1], bottom=_THICK)


def _fill(cells: tuple[_Cell, ...], part: Content, column: Column, style_id: str) -> None:
    heading, *paragraphs = (cell.paragraphs[0] for cell in cells)
    for paragraph in (heading, *paragraphs):
        paragraph._p.style = style_id  # the public setter searches all styles for each cell
    heading.add_run(column.heading)
    for row, (paragraph, (before, after)) in enumerate(zip(paragraphs, padding(part, column), strict=True)):
        text, mark, bold = column.cell(row)
        if not column.text:
            text = _DIGIT_SPACE * before + text.replace(" ", "\u00a0") + _DIGIT_SPACE * after
        paragraph.add_run(text).bold = bold or None
        if any(column.marks):
            paragraph.add_run(f"\u00a0{mark or _MARK_SPACE}")


def _rule(row: _Row, **sizes: int) -> None:
    """Draw rules on these sides of a row. Word keeps borders with the cells, and python-docx has no call for them."""
    sides = "".join(f'<w:{side} w:val="single" w:sz="{size}" w:color="000000"/>' for side, size in sizes.items())
    for cell in row.cells:
        cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {nsdecls('w')}>{sides}</w:tcBorders>"))
