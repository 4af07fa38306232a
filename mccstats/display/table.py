"""A table of finished text, which every output format sets in its own way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby


@dataclass(frozen=True)
class Range:
    """An estimate and its interval, to be drawn on the `scale` that its column shares."""

    low: float
    estimate: float
    high: float
    scale: tuple[float, float]
    outcome: str


@dataclass(frozen=True)
class Shares:
    """Counts, to be drawn as one bar."""

    wins: int
    ties: int
    losses: int


@dataclass(frozen=True)
class Column:
    """One column. `group` is a heading that neighbours share.

    The other sequences run beside `cells`, if they are given. `values` are the unrounded numbers, to sort by, and
    `drawn` is for the formats that can draw.
    """

    heading: str
    cells: Sequence[str]
    text: bool = False
    group: str = ""
    marks: Sequence[str] = ()
    bold: Sequence[bool] = ()
    values: Sequence[float] = ()
    drawn: Sequence[Range | Shares | None] = ()

    def top(self, n: int) -> "Column":
        """Its first rows."""
        beside = {name: getattr(self, name)[:n] for name in ("cells", "marks", "bold", "values", "drawn")}
        return replace(self, **beside)

    def cell(self, row: int) -> tuple[str, str, bool]:
        """The text of a cell, its mark, and whether it is bold."""
        return self.cells[row], self.marks[row] if self.marks else "", bool(self.bold and self.bold[row])


def text_column(heading: str, values: Iterable[object]) -> Column:
    """A column of names or words, set flush left."""
    return Column(heading, [str(value) for value in values], text=True)


@dataclass(frozen=True)
class Table:
    """A titled table, with a note that says how to read it. `paper_note` is the same without advice on flags.

    `footer` has rows that sum the table up, each with a text for every column.
    """

    title: str
    columns: Sequence[Column]
    note: str = ""
    paper_note: str | None = None
    footer: Sequence[Sequence[str]] = ()

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].cells)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The shared headings and how many columns each spans; empty where there are none."""
        runs = [(name, len(list(run))) for name, run in groupby(column.group for column in self.columns)]
        return runs if any(name for name, _ in runs) else []

    def __str__(self) -> str:
        blocks = []
        for group, run in groupby(self.columns, key=lambda column: column.group):
            lines = ["  ".join(cells) for cells in zip(*map(_padded, run), strict=True)]
            width = max(len(group), len(lines[0]))
            heading = [group.center(width)] if self.groups else []
            blocks.append(heading + [line.rjust(width) for line in lines])
        return "\n".join("  ".join(cells).rstrip() for cells in zip(*blocks, strict=True))


def _padded(column: Column) -> list[str]:
    marks = [f" {mark:1}" for mark in column.marks] or [""] * len(column.cells)
    cells = [column.heading, *(cell + mark for cell, mark in zip(column.cells, marks, strict=True))]
    width = max(map(len, cells))
    return [cell.ljust(width) if column.text else cell.rjust(width) for cell in cells]
