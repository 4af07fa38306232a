"""How many words and how much room text, tables and figures take in print, without laying them out.

The sizes follow `report.css`, generously. Page one, a review and the table for a paper are all fitted with them.
"""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from mccstats.display.table import Table
from mccstats.reporting.document import Block, Headline, Items, Panels
from mccstats.reporting.drawing.cells import cell_chart
from mccstats.reporting.drawing.chart import HALF, WIDTH
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import serif_width, text_width

MOST_WORDS = 330
HEIGHT = 739.0  # points of the text block
_HEADLINE, _TEXT, _LIST, _TABLE, _TITLE, _NOTE = 16.0, 11.0, 10.0, 9.0, 8.6, 8.5  # type sizes
_BOLD_SERIF, _BOLD_SANS = 1.06, 1.14  # times as wide
_LEADING, _FALLBACK_LEADING = 1.25, 1.45  # the second for letters from another font
_GAP, _PARAGRAPH_GAP, _ROW, _HEAD, _BOX = 11.0, 5.0, 23.0, 30.0, 30.0
_NAME_COLUMN, _SHORT_TEXT, _BOX_INDENT, _ROW_PADDING = 82.0, 100.0, 30.0, 4.0
_OTHER_SCRIPT = re.compile("[\u0530-\u1fff\u2e80-\U0010ffff]")
_PADDING, _MARK = 0.85, 1.0  # ems beside a cell's text
_MEASURED = 10  # longest cells of a column


def fits(title: str, subtitle: str, blocks: Sequence[Block]) -> bool:
    return n_words([title, subtitle, *blocks]) <= MOST_WORDS and height(title, subtitle, blocks) <= HEIGHT


def n_words(blocks: Iterable[Block]) -> int:
    """Count the words in these blocks. Anything between spaces counts, as do the labels in figures."""
    return sum(len(text.split()) for block in blocks for text in _texts(block))


def _texts(block: Block, width: float = WIDTH) -> Iterator[str]:
    match block:
        case str():
            yield block
        case Headline():
            yield block.text
        case Items():
            yield from (block.title, *block.leads, *(f"• {item}" for item in block.items), block.note)
        case Table():
            yield from (block.title, block.note, *(name for name, _ in block.groups))
            yield from (text for column in block.columns for text in (column.heading, *column.cells))
        case Drawing():
            yield from (block.title, block.note, *block.chart(width).texts)
        case Panels():
            yield from (text for figure in block.figures for text in _texts(figure, HALF))


def height(title: str, subtitle: str, blocks: Iterable[Block]) -> float:
    return _sans_lines(title, _LIST, WIDTH) + text_height(subtitle, _LIST) + sum(map(_height, blocks))


def _n_lines(text: str, widths: list[float], room: float) -> int:
    """Count the lines from the width of each word with its space. A word that is wider than a line is broken."""
    n, used = int(bool(text)), 0.0
    for width in widths:
        if used and used + width > room:
            n, used = n + 1, 0.0
        more, used = divmod(used + width, room)
        n += int(more)
    return n


def text_height(text: str, size: float, face: float = 1.0, width: float = WIDTH) -> float:
    """Estimate a text's height in points, for letters that are `face` times as wide as those of the report's text."""
    widths = [face * serif_width(f"{word} ", size) for word in text.split(" ")]
    return _n_lines(text, widths, width) * size * (_FALLBACK_LEADING if _OTHER_SCRIPT.search(text) else _LEADING)


def _sans_lines(text: str, size: float, width: float) -> float:
    widths = [_BOLD_SANS * text_width(f"{word} ", size) for word in text.split(" ")]
    return _n_lines(text, widths, width) * size * _FALLBACK_LEADING


def _height(block: Block, width: float = WIDTH) -> float:
    """Estimate a block's height in points, with the space above it."""
    match block:
        case str():
            return _PARAGRAPH_GAP + text_height(block, _TEXT)
        case Headline():
            return _PARAGRAPH_GAP + text_height(block.text, _HEADLINE, _BOLD_SERIF)
        case Items():
            texts = [f"{lead.upper()}. {item}" for lead, item in zip_longest(block.leads, block.items, fillvalue="")]
            lines = sum(text_height(text, _LIST, width=WIDTH - _BOX_INDENT) + 2 for text in [*texts, block.note])
            return _GAP + lines + (_BOX if block.title else 0)
        case Table():
            return _captions(block, width) + _HEAD + sum(_row_heights(block))
        case Drawing():
            return _captions(block, width) + block.chart(width).full_height
        case Panels():
            return max(_height(figure, HALF) for figure in block.figures)
    raise TypeError(block)


def _row_heights(table: Table) -> list[float]:
    """Estimate each row's height in points.

    Numbers and short texts keep their width, and the long texts share what is left in proportion to theirs.
    """
    widths = column_widths(table, _TABLE)
    long = [i for i, column in enumerate(table.columns) if column.text and (i == 0 or widths[i] > _SHORT_TEXT)]
    left = WIDTH - sum(width for i, width in enumerate(widths) if i not in long)
    least = _ROW if any(column.drawn for column in table.columns) else 0.0
    heights = [least] * table.n_rows
    for i in long:
        room = max(left * widths[i] / sum(widths[j] for j in long) - 2 * _TABLE, min(widths[i], _NAME_COLUMN) / 2)
        face = _BOLD_SERIF if any(table.columns[i].bold) else 1.0
        own = (text_height(cell, _TABLE, face, room) + _ROW_PADDING for cell in table.columns[i].cells)
        heights = list(map(max, heights, own))
    return heights


def has_room_for_names(table: Table) -> bool:
    """Whether the first column has room beside the others."""
    names, *others = column_widths(table, _TABLE)
    return WIDTH - sum(others) >= min(names, _NAME_COLUMN)


def _captions(block: Table | Drawing, width: float) -> float:
    return _GAP + _sans_lines(block.title, _TITLE, width) + _PARAGRAPH_GAP + text_height(block.note, _NOTE, width=width)


def column_widths(table: Table, size: float) -> list[float]:
    """Estimate each column's width in points at this type size, if no cell is wrapped."""
    widths = []
    for i, column in enumerate(table.columns):
        texts = [column.heading, *heapq.nlargest(_MEASURED, column.cells, key=len), *(row[i] for row in table.footer)]
        pictures = [cell_chart(one).width for one in column.drawn if one][:1]
        widest = max([*(serif_width(text, size) for text in texts), *pictures])
        widths.append(widest + size * (_PADDING + _MARK * any(column.marks)))
    return widths
