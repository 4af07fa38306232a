"""A table as a paper prints it, before anything is known of what its rows and columns mean."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PrintedTable:
    """A table found in a document.

    `number` is as printed ('3', 'II', '9.1'), or else the table's position. `page` is known for a PDF alone.

    `rows` are of one length, with the headings first. A cell that spans several columns or rows stands in each of
    them. A subscript or a superscript beside a number is written as '84.1_{1.4}' or '84.1^{*}'. `lines` has each
    row's number for messages, and `bold` the row and column of each cell in bold, counted from 0. `rules` has the rows
    with a rule above them, which LaTeX and PDF give. A mark such as † stays in its cell's text.

    `doubts` are sentences on where the cutting into cells may be wrong.
    """

    number: str
    caption: str
    page: int | None
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[int, ...]
    bold: frozenset[tuple[int, int]] = frozenset()
    doubts: tuple[str, ...] = ()
    rules: frozenset[int] = frozenset()
