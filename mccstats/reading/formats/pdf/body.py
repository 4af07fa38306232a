"""The rows beneath a table's headings: wrapped cells are joined, and labels reach the rows that they stand for."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from mccstats.reading.formats.pdf.cells import PdfRow
from mccstats.reading.formats.pdf.columns import Columns
from mccstats.reading.formats.pdf.groups import is_centred_in_bands, spread_labels
from mccstats.reading.formats.pdf.headings import PdfHeadings
from mccstats.reading.formats.pdf.phrases import Level, Phrase, height_of
from mccstats.reading.formats.pdf.rules import Rules

_OWN_LINE = 0.85  # lines that are closer than this overlap, so only one of them is a row
_DENSE = 0.6  # of the fullest column
_SPREAD = re.compile(r"±|[(\[][-−+±]? ?[0-9.]")


@dataclass
class Body:
    """`value_columns` are those that hold mostly numbers, and `unclear` those whose labels fit no groups of rows."""

    levels: list[Level]
    columns: Columns
    rules: Rules
    value_columns: list[int] = field(init=False)
    unclear: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.levels = [self.columns.place(level) for level in self.levels]
        single = [phrase for level in self.levels for phrase in level if len(phrase.columns) == 1]
        single = [phrase for phrase in single if not _SPREAD.match(phrase.text)]
        filled = Counter(phrase.columns[0] for phrase in single)
        values = Counter(phrase.columns[0] for phrase in single if phrase.is_value)
        self.value_columns = sorted(column for column in values if 2 * values[column] > filled[column])
        fullest = max([*values.values(), 0.5 * sum(len(level) > 1 for level in self.levels)])
        self._dense = {column for column in self.value_columns if values[column] >= _DENSE * fullest}
        self._capitalised = all(phrase.text[0].isupper() for phrase in self.levels[0])
        self._em = median(phrase.size for level in self.levels for phrase in level)

    @property
    def first_value(self) -> int:
        return min(self._dense - {0}, default=1)

    def rows(self, sideways: list[Phrase]) -> list[PdfRow]:
        main = self._main_levels()
        rows = [self._row(level) for level in main]
        others = [level for level in self.levels if not any(level is one for one in main)]
        for phrase in sideways:
            nearest = self.columns.nearest(phrase.box)
            phrase.columns = range(nearest, nearest + 1)
        grouping = self._grouping_columns(rows, [*others, sideways])
        labels: dict[int, list[Phrase]] = {column: [] for column in grouping}
        sections, loose = [], list(sideways)
        for level in others:
            if self._is_section(level, rows, grouping):
                sections.append(self._section(level))
            else:
                loose += level
        for phrase in sorted(loose, key=lambda phrase: phrase.box.y):
            if len(phrase.columns) == 1 and phrase.columns[0] in grouping:
                labels[phrase.columns[0]].append(phrase)
            else:
                for row in self._owners(phrase, rows):
                    row.put(phrase)
        rows = sorted(rows + sections, key=lambda row: row.y)
        for column, phrases in labels.items():
            self._spread(rows, column, phrases)
        return rows

    def _main_levels(self) -> list[Level]:
        """The one level of each row that has its values, or in a table of text its first cell."""
        pairs = pairwise([[], *self.levels])
        full = [level for above, level in pairs if self._may_be_main(level) and not _goes_on(above, level)]
        scores = [level for level in full if not self._has_spreads_alone(level)]
        if 2 * (len(full) - len(scores)) >= len(scores):  # a lone named row in brackets is a row like any other
            full = scores
        full = full or self.levels
        heights: list[float] = []
        main = []
        for level in sorted(full, key=lambda level: -len(level)):
            at = bisect_left(heights, y := height_of(level))
            if all(abs(y - other) > _OWN_LINE * self._em for other in heights[max(at - 1, 0) : at + 1]):
                heights.insert(at, y)
                main.append(level)
        return sorted(main, key=height_of)

    def _may_be_main(self, level: Level) -> bool:
        if not self._dense:
            goes_on = self._capitalised and all(phrase.text[0].islower() for phrase in level)
            return len(level) > 1 and level[0].columns[0] <= self._first_full_column() and not goes_on
        if all(_SPREAD.match(phrase.text) for phrase in level):
            return False
        if not self._in_values(level):
            return len(level) > max(2, len(self.columns) / 2)
        return len(level) > 1 or (level[0].is_value and len(level[0].columns) == 1)

    def _in_values(self, level: Level) -> Level:
        return [phrase for phrase in level if not self._dense.isdisjoint(phrase.columns)]

    def _has_spreads_alone(self, level: Level) -> bool:
        return bool(self._dense) and all(_SPREAD.match(phrase.text) for phrase in self._in_values(level))

    def _first_full_column(self) -> int:
        """Of three columns or more, the first may hold the labels of groups."""
        return int(len(self.columns) > 2)

    def _row(self, level: Level) -> PdfRow:
        row = PdfRow(height_of(level))
        if len(level) < len(self.columns) and not any(phrase.is_value for phrase in level) and self._dense:
            self._widen_headings(level)
        for phrase in level:
            row.put(phrase)
        return row

    def _widen_headings(self, level: Level) -> None:
        """Headings may come again among the rows, over a second block of them."""
        after = next((other for other in self.levels if height_of(other) > height_of(level)), [])
        if after and (len(self._in_values(level)) > 1 or not any(phrase.is_value for phrase in after)):
            below = [next((one for one in after if at in one.columns), None) for at in range(len(self.columns))]
            level[:] = PdfHeadings(self.columns, self.rules, self.first_value).place(level, below, height_of(after))

    def _grouping_columns(self, rows: list[PdfRow], others: list[Level]) -> list[int]:
        """Columns with labels for just some rows: before the one that names each row, or centred on several."""
        between = {phrase.columns[0] for level in others for phrase in level if self._overlaps(phrase, rows)}
        grouping = []
        for column in range(len(self.columns)):
            cells = [row.cells[column][0] for row in rows if column in row.cells]
            own = [phrase for phrase in cells if len(phrase.columns) == 1]
            named = all(any(map(str.isalnum, phrase.text)) for phrase in own)
            x = self.columns.centre(range(column, column + 1))
            floats = column not in self._dense and (column in between or is_centred_in_bands(rows, own, self.rules, x))
            leads = column == 0 or column < self.first_value - 1 or floats
            if leads and named and len(cells) < len(rows) and (len(cells) <= 0.7 * len(rows) or column in between):
                grouping.append(column)
        return grouping

    def _overlaps(self, phrase: Phrase, rows: list[PdfRow]) -> bool:
        return any(abs(row.y - phrase.box.y) < _OWN_LINE * self._em for row in _around(phrase, rows))

    def _is_section(self, level: Level, rows: list[PdfRow], grouping: list[int]) -> bool:
        """Whether a level with no values is a row of its own, and no part of a row beside it."""
        phrase = level[0]
        if self._overlaps(phrase, rows) or _SPREAD.match(level[-1].text):
            return False
        reachable = self._reachable(phrase, rows)
        if not reachable or (len(level) == 1 and len(phrase.columns) > 1):
            return True
        if phrase.columns[0] in grouping:
            return False
        if len(level) == 1 and phrase.columns[0] in self._dense:
            return True
        return not any(self._wraps(phrase, row, rows) for row in reachable)

    def _reachable(self, phrase: Phrase, rows: list[PdfRow]) -> list[PdfRow]:
        y, x = phrase.box.y, phrase.box.x
        return [row for row in _around(phrase, rows) if not self.rules.part_rows(min(y, row.y), max(y, row.y), x)]

    def _wraps(self, phrase: Phrase, row: PdfRow, rows: list[PdfRow]) -> bool:
        column = phrase.columns[0]
        if column not in row.cells or not self._dense or self._is_boxed(row, rows, phrase.box.x):
            return True
        own = row.cells[column][0]
        if row.y > phrase.box.y:
            return phrase.text.endswith("-") or own.text.startswith("(")
        room = self.columns.rights[column] - self.columns.lefts[column] - own.box.width
        goes_on = row.text(column)[-1] in "-+,&/" or phrase.text[0] in "([+" or phrase.text[0].islower()
        closer = all(phrase.box.y - row.y < 0.9 * (other.y - phrase.box.y) for other in _around(phrase, rows)[1:])
        return own.bold == phrase.bold and (goes_on or (closer and phrase.words[0].box.width > room))

    def _is_boxed(self, row: PdfRow, rows: list[PdfRow], x: float) -> bool:
        at = bisect_left(rows, row.y, key=lambda other: other.y)
        near = rows[max(at - 1, 0) : at + 2]
        return len(near) > 1 and all(self.rules.part_rows(upper.y, lower.y, x) for upper, lower in pairwise(near))

    def _section(self, level: Level) -> PdfRow:
        row = PdfRow(height_of(level), is_section=True)
        if len(level) == 1 and (level[0].columns != range(1)):
            level[0].columns = range(len(self.columns))
        for phrase in level:
            row.put(phrase)
        return row

    def _owners(self, phrase: Phrase, rows: list[PdfRow]) -> list[PdfRow]:
        """The row of a wrapped line, or the two rows that a value stands between."""
        y, column = phrase.box.y, phrase.columns[0]
        near = self._reachable(phrase, rows) or _around(phrase, rows)
        if len(near) == 1:
            return near
        upper, lower = near
        midway = abs((y - upper.y) - (lower.y - y)) < 0.3 * self._em
        if midway and self._overlaps(phrase, rows) and column not in upper.cells and column not in lower.cells:
            return near
        if self._overlaps(phrase, rows) or (column not in lower.cells and not _SPREAD.match(phrase.text)):
            return [upper if y - upper.y < lower.y - y + 0.1 * self._em else lower]
        return (
            [lower]
            if self._dense and not _SPREAD.match(phrase.text) and not self._wraps(phrase, upper, rows)
            else [upper]
        )

    def _spread(self, rows: list[PdfRow], column: int, phrases: list[Phrase]) -> None:
        for row in rows:
            if not row.is_section and column in row.cells and row.cells[column][0].columns[0] == column:
                phrases += row.cells.pop(column)
        if not spread_labels(rows, column, phrases, self.rules, self.columns.centre(range(column, column + 1))):
            self.unclear.append(column)


def _goes_on(above: Level, level: Level) -> bool:
    """Whether each cell of a level continues a list or a ± that the level above left open."""
    left_open = {phrase.columns for phrase in above if phrase.text.endswith((",", "±"))}
    return all(phrase.columns in left_open for phrase in level)


def _around(phrase: Phrase, rows: list[PdfRow]) -> list[PdfRow]:
    """The row above a phrase and the row below, where there are such."""
    at = bisect_left(rows, phrase.box.y, key=lambda row: row.y)
    return rows[max(at - 1, 0) : at + 1]
