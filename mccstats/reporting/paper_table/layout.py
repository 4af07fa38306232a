"""Cutting the table into parts that fit a page. Type is 8 points, and may shrink by a tenth to save a part.

Sizes are estimates for LaTeX's two-column article, whose text is 469 by 550 points. Word's page is as wide.
"""

import math
import re
import textwrap
from collections.abc import Iterator

from mccstats.display.table import Column
from mccstats.reporting.drawing.lettering import serif_width
from mccstats.reporting.paper_table.content import Content
from mccstats.reporting.size import text_height

PAGE_WIDTH, COLUMN_WIDTH = 469, 229
_PAGE_HEIGHT = 500  # what the rules and the spaces around them leave
_TYPE, _CAPTION_TYPE, _LINE = 8.0, 10.0, 9.5  # points
_FACE = 1.07  # LaTeX's letters are that many times as wide as the report's
_MARK, _GUTTER = 6.0, 6.0
_LONGEST_NAME, _LONGEST_HEADING, _LONGEST_WORD = 36, 14, 22  # letters on one line
_FEWEST_LINES = 10  # in a part, however long the caption
_BOLD, _SHRINK = 1.12, 1.1


class _NameWrapper(textwrap.TextWrapper):
    """A wrapper that also breaks after the signs in a name such as 'svm(kernel=rbf)'."""

    wordsep_re = re.compile(r"(\s+|(?<=[-_(,=+/]))")


def name_lines(name: str) -> list[str]:
    return [name] if len(name) <= _LONGEST_NAME else _NameWrapper(_LONGEST_NAME).wrap(name)


def heading_lines(column: Column) -> list[str]:
    """Wrap a heading to about the width of its column's cells. Only a very long word is broken."""
    longest_word = max(map(len, _NameWrapper.wordsep_re.split(column.heading)))
    width = max(_LONGEST_HEADING, min(longest_word, _LONGEST_WORD), *map(len, column.cells))
    return _NameWrapper(width).wrap(column.heading) or [""]


def _width(text: str, bold: bool = False) -> float:
    return _FACE * serif_width(text, _TYPE) * (_BOLD if bold else 1)


def width_of(content: Content, column: Column) -> float:
    """Estimate a column's width in points, with the gap beside it."""
    if column.text:
        widths = [_width(line) for name in column.cells for line in name_lines(name)]
    else:
        cells = zip(map(column.cell, range(content.n_rows)), padding(content, column), strict=True)
        for_mark = _MARK if any(column.marks) else 0
        widths = [_width(text, bold) + _width("0" * sum(room)) + for_mark for (text, _, bold), room in cells]
    return max(*widths, *map(_width, heading_lines(column))) + _GUTTER


def fits_a_column(content: Content) -> bool:
    return sum(width_of(content, column) for column in content.columns) <= COLUMN_WIDTH


def _filled(widths: list[float], room: float) -> list[list[int]]:
    """Deal the columns' numbers into blocks in order. A block takes as many as fit in `room`, and at least one."""
    filled, used = list[list[int]](), math.inf
    for place, width in enumerate(widths):
        if used + width > room:
            filled.append([])
            used = 0
        filled[-1].append(place)
        used += width
    return filled


def column_blocks(content: Content) -> list[list[Column]]:
    """Split the columns after the first into as few blocks as fit across the page, of about equal width."""
    names, *widths = (width_of(content, column) for column in content.columns)
    room = _SHRINK * PAGE_WIDTH - names
    fewest = len(_filled(widths, room))
    while fewest > 1 and room > max(widths) and len(_filled(widths, room - _GUTTER)) == fewest:
        room -= _GUTTER
    return [[content.columns[1 + place] for place in block] for block in _filled(widths, room)]


def _row_blocks(content: Content, width: float) -> Iterator[range]:
    """Split the rows into blocks of about equal length that each fit a page. The summary rows stay with the last."""
    caption = text_height(f"{content.caption}\n{content.note}".strip(), _CAPTION_TYPE, _FACE, width)
    heading = max(len(heading_lines(column)) for column in content.columns)
    room = max((_PAGE_HEIGHT - caption) / _LINE - heading, _FEWEST_LINES)
    heights = [len(name_lines(name)) for name in content.columns[0].cells]
    share = sum(heights) / math.ceil(sum(heights) / room)
    start = used = 0
    for row, height in enumerate(heights[: content.n_body]):
        if used >= share:
            yield range(start, row)
            start, used = row, 0
        used += height
    yield range(start, content.n_rows)


def parts(content: Content, width: float | None) -> list[Content]:
    """Split a table into parts that each fit a page, of which only the first has the caption.

    Without the `width` of a float, only the columns are split, and the rows run on over pages.
    """
    rows = list(_row_blocks(content, width)) if width else [range(content.n_rows)]
    pieces = [(own, columns) for columns in column_blocks(content) for own in rows]
    return [content.part(own, columns, () if i else content.sentences) for i, (own, columns) in enumerate(pieces)]


def padding(content: Content, column: Column) -> list[tuple[int, int]]:
    """How many digits' room to leave before and after each cell, so that the points of a centred column line up."""
    sizes = {}
    for row, cell in enumerate(column.cells[: content.n_body]):
        if whole := re.match(r"\D?\d+", cell):
            sizes[row] = whole.end(), len(cell) - whole.end()
    longest_whole = max((whole for whole, _ in sizes.values()), default=0)
    longest_rest = max((rest for _, rest in sizes.values()), default=0)
    found = {row: (longest_whole - whole, longest_rest - rest) for row, (whole, rest) in sizes.items()}
    return [found.get(row, (0, 0)) for row in range(content.n_rows)]
