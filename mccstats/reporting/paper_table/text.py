"""The table as LaTeX floats for booktabs, and as Markdown that also reads well in a terminal."""

import re
from collections.abc import Callable
from typing import Any

from mccstats.display.numbers import ABSENT
from mccstats.display.table import Column
from mccstats.reporting.formats.latex import escape
from mccstats.reporting.formats.markdown import escape as escape_markdown
from mccstats.reporting.paper_table.content import MARKS, NARROWER, Content
from mccstats.reporting.paper_table.layout import (
    COLUMN_WIDTH,
    PAGE_WIDTH,
    fits_a_column,
    heading_lines,
    name_lines,
    padding,
    parts,
)
from mccstats.reporting.templating import render

_SYMBOLS = {MARKS["win"]: r"$\bullet$", MARKS["loss"]: r"$\circ$"}
_IN_NUMBERS = str.maketrans({" ": r"\,", "<": "$<$"} | {sign: escape(sign) for sign in f"±−∞{ABSENT}{NARROWER}"})
_NARROWEST = 3  # the rule under a heading


def _prose(text: str) -> str:
    return "".join(_SYMBOLS.get(piece) or escape(piece) for piece in re.split(f"([{''.join(_SYMBOLS)}])", text))


def _stacked(lines: list[str], align: str, anchor: str) -> str:
    text = r" \\ ".join(map(escape, lines))
    return text if len(lines) == 1 else f"\\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}{text}\\end{{tabular}}"


def _room(digits: int) -> str:
    return f"\\phantom{{{'0' * digits}}}" if digits else ""


def _cells(part: Content, column: Column) -> list[str]:
    if column.text:
        return [_stacked(name_lines(name), "l", "t") for name in column.cells]
    cells, no_mark = [], r"\phantom{\,$\circ$}" if any(column.marks) else ""
    for row, (before, after) in enumerate(padding(part, column)):
        text, mark, bold = column.cell(row)
        text = text.translate(_IN_NUMBERS)
        text = f"\\textbf{{{text}}}" if bold else text
        after_it = f"\\,{_SYMBOLS.get(mark, mark)}" if mark else no_mark
        cells.append(_room(before) + text + _room(after) + after_it if text else "")
    return cells


def _lines(part: Content) -> list[str]:
    """Write the line of headings, and then each row, as LaTeX."""
    headings = [_stacked(heading_lines(column), "c", "b") for column in part.columns]
    rows = zip(*(_cells(part, column) for column in part.columns), strict=True)
    return [" & ".join(cells) for cells in [headings, *rows]]


def to_latex(content: Content, label: str) -> str:
    wide = not fits_a_column(content)
    pieces = parts(content, PAGE_WIDTH if wide else COLUMN_WIDTH)
    filters: dict[str, Callable[..., Any]] = {"prose": _prose, "lines": _lines}
    return render("paper_table.tex.j2", None, filters, parts=pieces, wide=wide, label=label)


def _markdown_lines(column: Column) -> list[str]:
    cells = [escape_markdown(column.heading)]
    for text, mark, bold in map(column.cell, range(len(column.cells))):
        cell = f"**{escape_markdown(text)}**" if bold else escape_markdown(text)
        cells.append(f"{cell} {mark:1}" if any(column.marks) else cell)
    width = max(_NARROWEST, *map(len, cells))
    if column.text:
        return [cells[0].ljust(width), ":".ljust(width, "-"), *(cell.ljust(width) for cell in cells[1:])]
    return [cells[0].rjust(width), ":".rjust(width, "-"), *(cell.rjust(width) for cell in cells[1:])]


def to_markdown(content: Content) -> str:
    rows = [f"| {' | '.join(cells)} |" for cells in zip(*map(_markdown_lines, content.columns), strict=True)]
    note = [escape_markdown(content.note), ""] if content.note else []
    return "\n".join([escape_markdown(content.caption), "", *rows, "", *note])
