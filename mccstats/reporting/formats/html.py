"""A `Document` as one self-contained HTML file."""

import base64
import hashlib
import math
import re
from functools import cache, partial
from html import escape
from itertools import compress, repeat
from pathlib import Path
from typing import Any

import orjson
from markupsafe import Markup

from mccstats.display.table import Column, Table
from mccstats.reporting.document import Document
from mccstats.reporting.drawing.cells import cell_chart
from mccstats.reporting.drawing.chart import HALF, WIDTH
from mccstats.reporting.drawing.figure import Drawing, Plot
from mccstats.reporting.drawing.lettering import serif_width
from mccstats.reporting.drawing.svg import to_svg
from mccstats.reporting.outline import SCREEN, Look, Outline
from mccstats.reporting.table_widths import column_widths
from mccstats.reporting.templating import render
from mccstats.reporting.wording.worded import Worded

_UNBROKEN = 16  # letters; a longer name may break anywhere
_WIDEST_UNBROKEN = 72.0  # points, for one of wide letters
_TABLE_TYPE = 8.6  # points, as in report.css


def _cells(column: Column, *, for_print: bool) -> list[str]:
    """A column's <td> elements. Built here, since a template loop is slow on 100,000 cells."""
    keys = [] if for_print else ["" if math.isnan(value) else f' data-v="{value:.12g}"' for value in column.values]
    beside = (own or repeat(None) for own in (column.marks, column.bold, column.drawn, keys))
    cells, marked = [], any(column.marks)
    for text, mark, bold, drawn, key in zip(column.cells, *beside, strict=False):
        long = column.text and (len(text) > _UNBROKEN or serif_width(text, _TABLE_TYPE) > _WIDEST_UNBROKEN)
        opening = _opening(column.text, long, marked and not mark, bool(column.drawn), bool(bold))
        picture = to_svg(cell_chart(drawn)) if drawn else ""
        cells.append(f"{opening}{key or ''}>{picture}{escape(text)}{f'<i>{escape(mark)}</i>' if mark else ''}</td>")
    return cells


@cache
def _opening(*flags: bool) -> str:
    classes = " ".join(compress(("text", "long", "marked", "drawn", "best"), flags))
    return f'<td class="{classes}"' if classes else "<td"


def _rows(table: Table, *, for_print: bool) -> list[Markup]:
    columns = (_cells(column, for_print=for_print) for column in table.columns)
    return [Markup("".join(cells)) for cells in zip(*columns, strict=True)]


def _shares(table: Table) -> list[float]:
    """Each column's percentage of the width, if no cell needs a second line. Layout then need not measure the cells."""
    widths = column_widths(table, _TABLE_TYPE)
    wraps = sum(widths) > WIDTH or any(len(name) > _UNBROKEN for name, _ in table.groups)
    return [] if wraps else [round(100 * width / sum(widths), 2) for width in widths]


def _picture(figure: Drawing | Plot, half: bool = False, *, for_print: bool) -> Markup:
    """A screen gets a wide drawing a second time, laid out for a phone."""
    if isinstance(figure, Plot):
        return Markup(f'<div class="picture">{figure.inline_svg()}</div>')
    widths = {"": HALF if half else WIDTH} if half or for_print else {" wide": WIDTH, " narrow": HALF}
    drawn = {kind: to_svg(figure.chart(width), for_print=for_print) for kind, width in widths.items()}
    return Markup("".join(f'<div class="picture{kind}">{svg}</div>' for kind, svg in drawn.items()))


def _with_marks(note: str) -> Markup:
    """A note's triangles at the size that they have in the cells."""
    return Markup(re.sub("[▲▼△▽○]", r"<i>\g<0></i>", escape(note)))


def _unbroken(text: str) -> Markup:
    """A name such as 'svm-imba' stays on one line."""
    return Markup(re.sub(r"(?<!\S)(?=\S*-)\S{1,30}(?!\S)", r'<span class="whole">\g<0></span>', escape(text)))


def _digest(script: str) -> str:
    """By which the page's security policy admits its own script and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _data(numbers: object) -> Markup:
    """JSON that cannot end the element which holds it."""
    return Markup(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c"))


def render_html(document: Document, template: Path | None, *, for_print: bool = False) -> str:
    filters: dict[str, Any] = {
        "marks": _with_marks,
        "unbroken": _unbroken,
        "digest": _digest,
        "data": _data,
        "shares": _shares,
    }
    makers = {"rows": partial(_rows, for_print=for_print), "picture": partial(_picture, for_print=for_print)}
    return render("report.html.j2", template, filters, document=document, for_print=for_print, **makers)


def of_document(document: Document, template: Path | None) -> bytes:
    return render_html(document, template).encode()


def of_comparison(c: Worded, path: Path, look: Look) -> bytes:
    return of_document(Outline(c, SCREEN, look).document(), look.template)
