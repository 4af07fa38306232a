"""The table before it has a format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from mccstats.display.table import Column

# For the outcome of the method that the others are tested against. Arrows would mislead where lower is better.
MARKS = {"win": "•", "loss": "◦"}
NOT_TESTED, NARROWER = "?", "†"
_CAPTION_WORDS = 50


@dataclass(frozen=True)
class Content:
    """The cells and the caption of a paper's table, before it has a format.

    The first column names the rows. The last `n_summary` rows sum up the others, and stand under a rule. Of the
    `sentences` that explain it, the first make the `caption`, and those that do not fit there make a `note` below.
    """

    columns: Sequence[Column]
    sentences: Sequence[str]
    n_summary: int = 0

    @property
    def _n_in_caption(self) -> int:
        totals = accumulate(len(sentence.split()) for sentence in self.sentences)
        return max(sum(total <= _CAPTION_WORDS for total in totals), 1)

    @property
    def caption(self) -> str:
        return " ".join(self.sentences[: self._n_in_caption])

    @property
    def note(self) -> str:
        return " ".join(self.sentences[self._n_in_caption :])

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].cells)

    @property
    def n_body(self) -> int:
        return self.n_rows - self.n_summary

    def part(self, rows: range, columns: Sequence[Column], sentences: Sequence[str]) -> "Content":
        """Cut out these rows of these columns, with the column of names before them."""
        cut = slice(rows.start, rows.stop)
        kept = [
            replace(c, cells=c.cells[cut], marks=c.marks[cut], bold=c.bold[cut]) for c in [self.columns[0], *columns]
        ]
        return Content(kept, sentences, max(rows.stop - self.n_body, 0))

    def transposed(self, corner: str) -> "Content":
        names, *others = self.columns
        columns = [Column(corner, [column.heading for column in others], text=True)]
        for row, heading in enumerate(names.cells):
            columns.append(column_of(heading, [column.cell(row) for column in others]))
        return Content(columns, self.sentences)


Cell = tuple[str, str, bool]  # the text, its mark, and whether it is bold


def column_of(heading: str, cells: Sequence[Cell]) -> Column:
    texts, marks, bold = zip(*cells, strict=True)
    return Column(heading, texts, marks=marks if any(marks) else (), bold=bold)
