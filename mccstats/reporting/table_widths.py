"""How wide a table's columns are in print, without laying it out."""

import heapq

from mccstats.display.table import Table
from mccstats.reporting.drawing.cells import cell_chart
from mccstats.reporting.drawing.lettering import serif_width

_PADDING, _MARK = 0.85, 1.0  # ems beside a cell's text
_MEASURED = 10  # longest cells of a column


def column_widths(table: Table, size: float) -> list[float]:
    """In points, at this type size, with nothing on a second line."""
    widths = []
    for i, column in enumerate(table.columns):
        texts = [column.heading, *heapq.nlargest(_MEASURED, column.cells, key=len), *(row[i] for row in table.footer)]
        pictures = [cell_chart(one).width for one in column.drawn if one][:1]
        widest = max([*(serif_width(text, size) for text in texts), *pictures])
        widths.append(widest + size * (_PADDING + _MARK * any(column.marks)))
    return widths
