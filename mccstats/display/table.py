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
    """One column of a `Table`. `numbers` and `text_column` make the usual kinds.

    Parameters
    ----------
    heading : str
        The text above the column.
    cells : sequence of str
        The finished text of each row.
    text : bool, default False
        Whether the cells are words, which are set flush left.
    group : str, optional
        A heading above this one, which neighbouring columns share.
    marks, bold : sequence, optional
        For each cell, a sign to put after it, and whether it is bold.
    values : sequence of float, optional
        For each cell, the unrounded number by which a screen sorts it.
    drawn : sequence, optional
        For each cell, an interval or counts, for the formats that can draw them.

    Examples
    --------
    >>> from mccstats.compose import Column
    >>> Column("MCC", ["0.81", "0.70"], marks=["▲", ""], bold=[True, False]).cell(0)
    ('0.81', '▲', True)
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
        """Cut the column to its first `n` rows."""
        beside = {name: getattr(self, name)[:n] for name in ("cells", "marks", "bold", "values", "drawn")}
        return replace(self, **beside)

    def cell(self, row: int) -> tuple[str, str, bool]:
        """The text of a cell, its mark, and whether it is bold."""
        return self.cells[row], self.marks[row] if self.marks else "", bool(self.bold and self.bold[row])


def text_column(heading: str, values: Iterable[object]) -> Column:
    """Make a `Column` of names or words, which is set flush left.

    Parameters
    ----------
    heading : str
        The text above the column.
    values : iterable
        A value for each row, which is written with `str`.

    Examples
    --------
    >>> from mccstats.compose import text_column
    >>> text_column("Fold", [1, 2, "all"]).cells
    ['1', '2', 'all']
    """
    return Column(heading, [str(value) for value in values], text=True)


@dataclass(frozen=True)
class Table:
    """A table in a `Document`. It prints its columns as plain text.

    Parameters
    ----------
    title : str
        The table's title.
    columns : sequence of Column
        The columns, which are equally long.
    note : str, optional
        How to read the table.
    paper_note : str, optional
        The note for LaTeX, where it should differ, as by leaving out advice on flags.
    footer : sequence of sequences of str, optional
        Rows that sum the table up, each with a text for every column.

    Examples
    --------
    >>> from mccstats.compose import Table, numbers, text_column
    >>> print(Table("Scores", [text_column("Method", ["svm", "knn"]), numbers("MCC", [0.812, 0.7], 2)]))
    Method   MCC
    svm     0.81
    knn     0.70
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
