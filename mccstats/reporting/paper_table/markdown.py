"""The table as Markdown, padded so that it also reads well in a terminal."""

from mccstats.display.table import Column
from mccstats.reporting.formats.markdown import escape
from mccstats.reporting.paper_table.content import Content

_NARROWEST = 3  # the rule under a heading


def _lines(column: Column) -> list[str]:
    cells = [escape(column.heading)]
    for text, mark, bold in map(column.cell, range(len(column.cells))):
        cell = f"**{escape(text)}**" if bold else escape(text)
        cells.append(f"{cell} {mark:1}" if any(column.marks) else cell)
    width = max(_NARROWEST, *map(len, cells))
    if column.text:
        return [cells[0].ljust(width), ":".ljust(width, "-"), *(cell.ljust(width) for cell in cells[1:])]
    return [cells[0].rjust(width), ":".rjust(width, "-"), *(cell.rjust(width) for cell in cells[1:])]


def to_markdown(content: Content) -> str:
    rows = [f"| {' | '.join(cells)} |" for cells in zip(*map(_lines, content.columns), strict=True)]
    return "\n".join([escape(content.caption), "", *rows, ""])
