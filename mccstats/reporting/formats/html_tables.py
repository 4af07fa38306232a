"""A table's body as HTML. It is built here, since a template loop is slow on 100,000 cells."""

import math
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import compress, repeat, takewhile

from markupsafe import Markup

from mccstats.display.table import Column, Table
from mccstats.reporting.document import Links
from mccstats.reporting.drawing.cells import cell_chart
from mccstats.reporting.drawing.chart import WIDTH
from mccstats.reporting.drawing.lettering import serif_width
from mccstats.reporting.drawing.svg import to_svg
from mccstats.reporting.size import column_widths

_MOST_IN_SHORT = 16  # rows
_UNBROKEN, _WIDEST_UNBROKEN = 16, 72.0  # letters and points; a longer name may break anywhere
_TABLE_TYPE = 8.6  # points, as in report.css
_MOST_STRETCH = 1.1  # WeasyPrint draws a tab 2% too wide, which would show after a long one
_PIXEL = 0.75  # points
_FIGURE_SPACE = "\u2007"


@dataclass(frozen=True)
class TableBody:
    """A table's rows as HTML.

    A long table in print has its columns' `widths` in points, so that layout need not measure its cells. Its last
    `n_tabbed` columns then share one cell in each row, between tab stops. WeasyPrint's time grows with the number of
    cells, so that halves it.
    """

    rows: list[Markup]
    short: bool
    widths: list[float]
    n_tabbed: int


def body_of(table: Table, *, for_print: bool, own_style: bool) -> TableBody:
    """Write a table's rows as HTML.

    Measured widths hold only in the report's `own_style`, so a user's style gets plain cells.
    """
    short = table.n_rows <= _MOST_IN_SHORT
    widths, n_tabbed = _measured(table) if for_print and own_style and not short else ([], 0)
    n_plain = len(table.columns) - n_tabbed
    columns = [_cells(column, for_print=for_print) for column in table.columns[:n_plain]]
    if n_tabbed:
        opening = f'<td colspan="{n_tabbed}" class="tabbed">'
        columns += [[opening] * table.n_rows, *map(_tabbed, table.columns[n_plain:]), ["</td>"] * table.n_rows]
    return TableBody([Markup("".join(cells)) for cells in zip(*columns, strict=True)], short, widths, n_tabbed)


def _measured(table: Table) -> tuple[list[float], int]:
    """Give the columns' widths, and how many of the last columns can share one width.

    There are no widths if a cell would need a second line.
    """
    widths = column_widths(table, _TABLE_TYPE)
    n_scores = len(list(takewhile(lambda column: column.bold and not column.text, reversed(table.columns[1:]))))
    even = [*widths[:-n_scores], *[max(widths[-n_scores:])] * n_scores]
    n_tabbed = n_scores if n_scores > 1 and sum(even) <= WIDTH else 0
    widths = even if n_tabbed else widths
    if sum(widths) > WIDTH or any(len(name) > _UNBROKEN for name, _ in table.groups):
        return [], 0
    stretch = min(WIDTH / sum(widths), _MOST_STRETCH if n_tabbed else math.inf)
    return [_PIXEL * int(stretch * width / _PIXEL) for width in widths], n_tabbed  # stops are whole pixels


def _tabbed(column: Column) -> list[str]:
    """Write a column's cells so that each ends at a tab stop.

    A bold cell has the tab inside its span, since stops are counted from the span's start.
    """
    longest, cells = max(map(len, column.cells)), []
    for row in range(len(column.cells)):
        text, mark, bold = column.cell(row)
        text = escape(f"{text.rjust(longest, _FIGURE_SPACE)} {mark}".rstrip())
        cells.append(f"<b>{text}\t</b>" if bold else f"{text}\t")
    return cells


def _cells(column: Column, *, for_print: bool) -> list[str]:
    keys = [] if for_print else ["" if math.isnan(value) else f' data-v="{value:.12g}"' for value in column.values]
    beside = (own or repeat(None) for own in (column.marks, column.bold, column.drawn, keys))
    sections = column.sections if isinstance(column, Links) else repeat(0)
    cells, marked = [], any(column.marks)
    for text, section, mark, bold, drawn, key in zip(column.cells, sections, *beside, strict=False):
        long = column.text and (len(text) > _UNBROKEN or serif_width(text, _TABLE_TYPE) > _WIDEST_UNBROKEN)
        opening = _opening(column.text, long, marked and not mark, bool(column.drawn), bool(bold))
        picture = to_svg(cell_chart(drawn)) if drawn else ""
        words = f'<a href="#section-{section}">{escape(text)}</a>' if section else escape(text)
        cells.append(f"{opening}{key or ''}>{picture}{words}{f'<i>{escape(mark)}</i>' if mark else ''}</td>")
    return cells


@cache
def _opening(*flags: bool) -> str:
    classes = " ".join(compress(("text", "long", "marked", "drawn", "best"), flags))
    return f'<td class="{classes}"' if classes else "<td"
