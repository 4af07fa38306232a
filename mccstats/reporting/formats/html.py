"""A `Document` as one self-contained HTML file."""

import base64
import hashlib
import re
from functools import cache
from html import escape
from itertools import compress
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mccstats.display.table import Column, Table
from mccstats.reporting.document import Document
from mccstats.reporting.outline import SCREEN, Look, Outline
from mccstats.reporting.sections.figures.style import styled
from mccstats.reporting.templating import render
from mccstats.reporting.wording.worded import Worded

_UNBROKEN = 16  # letters; a longer name may break anywhere


def _cells(column: Column) -> list[str]:
    """A column's <td> elements. Built here, since a template loop is slow on 100,000 cells."""
    cells = []
    for row in range(len(column.cells)):
        text, mark, bold = column.cell(row)
        opening = _opening(column.text, column.text and len(text) > _UNBROKEN, bool(column.marks and not mark), bold)
        cells.append(f"{opening}{escape(text)}{f'<i>{escape(mark)}</i>' if mark else ''}</td>")
    return cells


@cache
def _opening(*flags: bool) -> str:
    classes = " ".join(compress(("text", "long", "marked", "best"), flags))
    return f'<td class="{classes}">' if classes else "<td>"


def _rows(table: Table) -> list[Markup]:
    return [Markup("".join(cells)) for cells in zip(*map(_cells, table.columns), strict=True)]


def _with_marks(note: str) -> Markup:
    """A note's triangles at the size that they have in the cells."""
    return Markup(re.sub("[▲▼△▽○]", r"<i>\g<0></i>", escape(note)))


def _digest(script: str) -> str:
    """By which the page's security policy admits its own script and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def render_html(document: Document, template: Path | None, *, for_print: bool = False) -> str:
    filters: dict[str, Any] = {"rows": _rows, "marks": _with_marks, "digest": _digest}
    return render("report.html.j2", template, filters, document=document, for_print=for_print)


def of_document(document: Document, template: Path | None) -> bytes:
    return render_html(document, template).encode()


def of_comparison(c: Worded, path: Path, look: Look) -> bytes:
    with styled():
        return of_document(Outline(c, SCREEN, look).document(), look.template)
