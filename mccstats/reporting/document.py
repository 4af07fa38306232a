"""A report before it has a format: sections of text, tables and figures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from mccstats.display.table import Table

if TYPE_CHECKING:  # text formats need no matplotlib
    from mccstats.reporting.sections.figures.style import Plot

_LINES_ON_A_PAGE = 58
_LETTERS_ON_A_LINE = 125


@dataclass(frozen=True)
class Items:
    """A list. `kind` is its CSS class; the `stressed` items stand out."""

    items: Sequence[str]
    kind: str = ""
    title: str = ""
    stressed: Sequence[str] = ()


@dataclass(frozen=True)
class Headline:
    """The answer, in one sentence."""

    text: str


@dataclass(frozen=True)
class Switch:
    """Views by name, of which a screen shows one at a time."""

    title: str
    views: "Mapping[str, Sequence[Block]]"


Block: TypeAlias = "str | Headline | Items | Table | Plot | Switch"


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    """`front` must stand alone on page one, where its text is set at `scale`."""

    title: str
    subtitle: str
    front: Sequence[Block]
    sections: Sequence[Section]
    scale: float = 1.0

    @property
    def blocks(self) -> list[Block]:
        return [*self.front, *(block for section in self.sections for block in section.blocks)]


def within_pages(tables: Iterable[Table], pages: float, elsewhere: str) -> list[Block]:
    """As many whole tables as fit in about this many pages, or the top of the first, and where the rest is."""
    room = pages * _LINES_ON_A_PAGE
    kept: list[Block] = []
    for table in tables:
        heights = _row_heights(table)
        room -= 8
        if sum(heights) <= room:
            room -= sum(heights)
            kept += [table] if heights else []
        elif kept:
            return [*kept, f"The remaining tables of this kind are in {elsewhere}."]
        else:
            n = next(i for i in range(len(heights)) if (room := room - heights[i]) < 0) or 1
            columns = [replace(c, cells=c.cells[:n], marks=c.marks[:n], bold=c.bold[:n]) for c in table.columns]
            cut = f"The first {n:,} of {table.n_rows:,} rows; the rest is in {elsewhere}."
            return [Table(table.title, columns, f"{cut} {table.note}", f"{cut} {table.paper_note or table.note}")]
    return kept


def _row_heights(table: Table) -> list[int]:
    """An estimate in lines: numbers keep their width, and the texts share what is left."""
    if not table.n_rows:
        return []
    texts = [column for column in table.columns if column.text]
    taken = sum(max(map(len, column.cells)) + 3 for column in table.columns if not column.text)
    widths = [max(map(len, column.cells)) + 3 for column in texts]
    rooms = [max((_LETTERS_ON_A_LINE - taken) * width / sum(widths), 8) for width in widths]
    return [
        max(math.ceil((len(column.cells[row]) + 1) / room) for column, room in zip(texts, rooms, strict=True))
        for row in range(table.n_rows)
    ]
