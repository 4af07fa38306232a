"""A row of cells in the making."""

from dataclasses import dataclass, field

from mccstats.reading.formats.pdf.captions import joined
from mccstats.reading.formats.pdf.phrases import Phrase


@dataclass(eq=False)
class PdfRow:
    """`y` is the middle of its main line. A section row has one text for the whole table's width."""

    y: float
    cells: dict[int, list[Phrase]] = field(default_factory=dict)
    is_section: bool = False

    def put(self, phrase: Phrase) -> None:
        for column in phrase.columns:
            self.cells.setdefault(column, []).append(phrase)

    def text(self, column: int) -> str:
        return joined([phrase.text for phrase in self._in_reading_order(column)])

    def is_bold(self, column: int) -> bool:
        return column in self.cells and self._in_reading_order(column)[0].bold

    def _in_reading_order(self, column: int) -> list[Phrase]:
        phrases = self.cells.get(column, [])
        if len(phrases) < 2:
            return phrases
        top = min(phrase.box.y for phrase in phrases)
        return sorted(phrases, key=lambda phrase: round(2 * (phrase.box.y - top) / phrases[0].size))
