"""A report before it has a format: sections of text, tables and figures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from mccstats.display.table import Column, Table
from mccstats.reporting.drawing.figure import Drawing, Plot

_LINES_ON_A_PAGE = 58
_LETTERS_ON_A_LINE = 125


@dataclass(frozen=True)
class Items:
    """A list in a `Document`.

    Parameters
    ----------
    items : sequence of str
        The text of each item.
    kind : str, optional
        The list's CSS class.
    title, note : str, optional
        A heading above the list, and a remark below it.
    stressed : sequence of str, optional
        Those of the items that should stand out.
    leads : sequence of str, optional
        For each item, the words in bold with which it opens.

    Examples
    --------
    >>> from mccstats.compose import Items
    >>> limits = Items(["One seed was run.", "Two fits failed."], title="Limits")
    >>> limits.items[1]
    'Two fits failed.'
    """

    items: Sequence[str]
    kind: str = ""
    title: str = ""
    stressed: Sequence[str] = ()
    leads: Sequence[str] = ()
    note: str = ""


@dataclass(frozen=True)
class Headline:
    """The answer of a `Document`, which is set in large type.

    Parameters
    ----------
    text : str
        A sentence or two, such as `Comparison.headline`.

    Examples
    --------
    >>> from mccstats.compose import Headline
    >>> Headline("A is better than B.").text
    'A is better than B.'
    """

    text: str


@dataclass(frozen=True)
class Passage:
    """A paragraph under a heading of its own."""

    title: str
    text: str


@dataclass(frozen=True)
class Links(Column):
    """A column whose cells each lead to one of the document's `sections`, counted from 1, or with 0 to none."""

    sections: Sequence[int] = ()


@dataclass(frozen=True)
class Panels:
    """Two figures side by side, each at half the width."""

    figures: Sequence[Drawing]


@dataclass(frozen=True)
class Switch:
    """A view for each of the document's `choices`, of which a screen shows one at a time."""

    views: "Sequence[Sequence[Block]]"


@dataclass(frozen=True)
class SideBySide:
    """The numbers from which a screen sets any two methods side by side, for each of the document's `choices`."""

    numbers: Mapping[str, Any]


Block: TypeAlias = "str | Headline | Passage | Items | Table | Plot | Drawing | Panels | Switch | SideBySide"


@dataclass(frozen=True)
class Section:
    """A part of a `Document` under its own heading.

    Parameters
    ----------
    title : str
        The heading.
    blocks : sequence
        What stands under it. A `str` is a paragraph; other blocks are `Items`, `Table`, `Drawing` and `Plot`.
    first_choice_only : bool, default False
        Whether it holds only for the first of the document's `choices`, so that a screen hides it under the others.

    Examples
    --------
    >>> from mccstats.compose import Items, Section
    >>> section = Section("Data", ["We used two datasets.", Items(["ecoli", "yeast"])])
    >>> section.title, len(section.blocks)
    ('Data', 2)
    """

    title: str
    blocks: Sequence[Block]
    first_choice_only: bool = False


@dataclass(frozen=True)
class Document:
    """A report before it has a format. `write_document` writes it as HTML or PDF.

    Parameters
    ----------
    title, subtitle : str
        The lines at the top.
    front : sequence
        The blocks before the first page break. A `str` is a paragraph; other blocks are `Headline`, `Items`,
        `Table`, `Drawing` and `Plot`.
    sections : sequence of Section
        The rest of the document.
    choices : sequence of (str, str), optional
        A key and a label for each view that a screen can switch to, as the report does between metrics.
    numbered : bool, default True
        Whether the sections and their tables and figures are numbered.

    Examples
    --------
    >>> from mccstats.compose import Document, Headline, Section
    >>> document = Document("Our study", "A first look", [Headline("A wins.")], [Section("Data", ["Six datasets."])])
    >>> document.blocks
    [Headline(text='A wins.'), 'Six datasets.']
    """

    title: str
    subtitle: str
    front: Sequence[Block]
    sections: Sequence[Section]
    choices: Sequence[tuple[str, str]] = ()
    numbered: bool = True

    @property
    def blocks(self) -> list[Block]:
        return [*self.front, *(block for section in self.sections for block in section.blocks)]


def within_pages(tables: Iterable[Table], pages: float, elsewhere: str) -> list[Block]:
    """Keep as many whole tables as fit in about this many pages, or the top of the first, and say where the rest is."""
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
            cut = f"The first {n:,} of {table.n_rows:,} rows; the rest is in {elsewhere}."
            notes = {"note": f"{cut} {table.note}", "paper_note": f"{cut} {table.paper_note or table.note}"}
            return [replace(table, columns=[column.top(n) for column in table.columns], **notes)]
    return kept


def _row_heights(table: Table) -> list[int]:
    """Estimate each row's height in lines. Numbers keep their width, and the texts share what is left."""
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
