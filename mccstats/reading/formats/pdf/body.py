"""Step 7: the levels beneath the headings become rows.

Wrapped cells are joined. A label that is written once, at the top or in the middle of a group, reaches all its rows.
"""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.geometry import Rules, around
from mccstats.reading.formats.pdf.phrases import Columns, Level, PdfRow, Phrase, height_of

_SPREAD = re.compile(r"±|[(\[][-−+±]? ?[0-9.]")
Label = list[Phrase]  # its lines
_MOST_LINES = 4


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
        fullest = max([*values.values(), sum(len(level) > 1 for level in self.levels) / 2])
        self._dense = {column for column in self.value_columns if values[column] >= tol.MOST * fullest}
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
        """Give the one level of each row that has its values, or in a table of text its first cell."""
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
            if all(abs(y - other) > tol.OWN_LINE * self._em for other in heights[max(at - 1, 0) : at + 1]):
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
        """Give the first column that every row must fill. Of three or more, the first may label groups instead."""
        return int(len(self.columns) > 2)

    def _row(self, level: Level) -> PdfRow:
        row = PdfRow(height_of(level))
        for phrase in level:
            row.put(phrase)
        return row

    def _grouping_columns(self, rows: list[PdfRow], others: list[Level]) -> list[int]:
        """Find columns with labels for just some rows: before the one that names each row, or centred on several."""
        between = {phrase.columns[0] for level in others for phrase in level if self._overlaps(phrase, rows)}
        grouping = []
        for column in range(len(self.columns)):
            cells = [row.cells[column][0] for row in rows if column in row.cells]
            own = [phrase for phrase in cells if len(phrase.columns) == 1]
            named = all(any(map(str.isalnum, phrase.text)) for phrase in own)
            x = self.columns.centre(range(column, column + 1))
            floats = column not in self._dense and (column in between or is_centred_in_bands(rows, own, self.rules, x))
            leads = column == 0 or column < self.first_value - 1 or floats
            sparse = len(cells) <= tol.FEW_LABELS * len(rows) or column in between
            if leads and named and len(cells) < len(rows) and sparse:
                grouping.append(column)
        return grouping

    def _overlaps(self, phrase: Phrase, rows: list[PdfRow]) -> bool:
        return any(abs(row.y - phrase.box.y) < tol.OWN_LINE * self._em for row in _around(phrase, rows))

    def _is_section(self, level: Level, rows: list[PdfRow], grouping: list[int]) -> bool:
        """Tell whether a level with no values is a row of its own, and no part of a row beside it."""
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
        goes_on = row.text(column)[-1] in "-+,&/±" or phrase.text[0] in "([+" or phrase.text[0].islower()
        y = phrase.box.y
        closer = all(y - row.y < tol.CLOSER * (other.y - y) for other in _around(phrase, rows)[1:])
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
        """Give the row of a wrapped line, or the two rows that a value stands between."""
        y, column = phrase.box.y, phrase.columns[0]
        near = self._reachable(phrase, rows) or _around(phrase, rows)
        if len(near) == 1:
            return near
        upper, lower = near
        midway = abs((y - upper.y) - (lower.y - y)) < tol.SAME_LEVEL * self._em
        if midway and self._overlaps(phrase, rows) and column not in upper.cells and column not in lower.cells:
            return near
        if self._overlaps(phrase, rows) or (column not in lower.cells and not _SPREAD.match(phrase.text)):
            return [upper if y - upper.y < lower.y - y + tol.SAME_BASELINE * self._em else lower]
        goes_down = self._dense and not _SPREAD.match(phrase.text) and not self._wraps(phrase, upper, rows)
        return [lower if goes_down else upper]

    def _spread(self, rows: list[PdfRow], column: int, phrases: list[Phrase]) -> None:
        for row in rows:
            if not row.is_section and column in row.cells and row.cells[column][0].columns[0] == column:
                phrases += row.cells.pop(column)
        if not spread_labels(rows, column, phrases, self.rules, self.columns.centre(range(column, column + 1))):
            self.unclear.append(column)


def _goes_on(above: Level, level: Level) -> bool:
    """Tell whether each cell of a level continues a list or a ± that the level above left open."""
    left_open = {phrase.columns for phrase in above if phrase.text.endswith((",", "±"))}
    return all(phrase.columns in left_open for phrase in level)


def _around(phrase: Phrase, rows: list[PdfRow]) -> list[PdfRow]:
    """Give the row above a phrase and the row below, where there are such."""
    at = bisect_left(rows, phrase.box.y, key=lambda row: row.y)
    return rows[max(at - 1, 0) : at + 1]


def spread_labels(rows: list[PdfRow], column: int, phrases: list[Phrase], rules: Rules, x: float) -> bool:
    """Put each label of a column in all the rows of its group. False where the groups are not clear."""
    clear = True
    bands = _bands(rows, rules, x)
    held: list[list[Phrase]] = [[] for _ in bands]
    for phrase in sorted(dict.fromkeys(phrases), key=lambda phrase: phrase.box.y):
        held[min(range(len(bands)), key=lambda at: _distance(bands[at], phrase, rules, x))].append(phrase)
    shared = {len(band) for band, own in zip(bands, held, strict=True) if 0 < len(own) < len(band)}
    for band, own in zip(bands, held, strict=True):
        if not own:
            continue
        lines = [[phrase] for phrase in own]
        if len(own) == len(band) and len(band) not in shared and (groups := _from_the_top(band, lines)):
            labels = lines  # each row has its own, and no band of this size has one label for all
        else:
            labels, groups = _groups(band, own, ruled=len(bands) > 1)
        if groups is None:
            clear = False
            for phrase in own:
                min(band, key=lambda row: abs(row.y - phrase.box.y)).cells.setdefault(column, []).append(phrase)
            continue
        for label, group in zip(labels, groups, strict=True):
            for row in group:
                row.cells.setdefault(column, list(label))
    return clear


def is_centred_in_bands(rows: list[PdfRow], phrases: list[Phrase], rules: Rules, x: float) -> bool:
    """Tell whether rules part the rows into bands, and each band has one of the phrases in its middle."""
    bands = _bands(rows, rules, x)
    if not 1 < len(bands) == len(phrases):
        return False
    return all(_centred(band, [[phrase]]) for band, phrase in zip(bands, phrases, strict=True))


def _bands(rows: list[PdfRow], rules: Rules, x: float) -> list[list[PdfRow]]:
    """Give the rows between one rule or section and the next."""
    bands: list[list[PdfRow]] = [[]]
    for before, row in pairwise([rows[0], *rows]):
        if row.is_section or rules.part_rows(before.y, row.y, x):
            bands.append([])
        if not row.is_section:
            bands[-1].append(row)
    return [band for band in bands if band]


def _distance(band: list[PdfRow], phrase: Phrase, rules: Rules, x: float) -> tuple[bool, float]:
    y = phrase.box.y
    closest = min(max(y, band[0].y), band[-1].y)
    return rules.part_rows(min(y, closest), max(y, closest), x), abs(y - closest)


def _labels(phrases: list[Phrase]) -> list[Label]:
    labels: list[Label] = []
    for phrase in phrases:
        if labels and phrase.box.y - labels[-1][-1].box.y < tol.LABEL_LEADING * phrase.size:
            labels[-1].append(phrase)
        else:
            labels.append([phrase])
    return labels


def _middle(label: Label) -> float:
    return around(phrase.box for phrase in label).y


def _groups(band: list[PdfRow], phrases: list[Phrase], ruled: bool) -> tuple[list[Label], list[list[PdfRow]] | None]:
    """Give the labels and the rows of each. Adjacent lines are one label where that makes regular groups."""
    labels, lines = _labels(phrases), [[phrase] for phrase in phrases]
    if len(labels) == 1 and ruled:
        return labels, [band]
    if all(len(label) <= _MOST_LINES for label in labels):
        if (groups := _from_the_top(band, labels)) and len(set(map(len, groups))) == 1 and len(groups) > 1:
            return labels, groups
        if len(labels) < len(lines) and (groups := _centred(band, labels)):
            return labels, groups
    readings = [groups for groups in (_from_the_top(band, lines), _centred(band, lines)) if groups]
    if len(readings) == 2 and readings[0] != readings[1]:
        readings = [groups for groups in readings if min(map(len, groups)) > 1]
    return lines, readings[0] if readings else None


def _from_the_top(band: list[PdfRow], labels: list[Label]) -> list[list[PdfRow]] | None:
    starts = []
    for first, *_ in labels:
        start = min(range(len(band)), key=lambda at: abs(band[at].y - first.box.y))
        if abs(band[start].y - first.box.y) > tol.SAME_LEVEL * first.size:
            return None
        starts.append(start)
    return [band[start:stop] for start, stop in pairwise([*starts, len(band)])] if starts[0] == 0 else None


def _centred(band: list[PdfRow], labels: list[Label]) -> list[list[PdfRow]] | None:
    """Group the rows so that each label is in the middle of its group, or give None where that cannot be done."""
    groups, start = [], 0
    for label in labels:
        if start == len(band):
            return None
        offsets = [abs((band[start].y + row.y) / 2 - _middle(label)) for row in band[start:]]
        count = offsets.index(min(offsets)) + 1
        if min(offsets) > tol.CENTRED * label[0].size:
            return None
        groups.append(band[start : start + count])
        start += count
    return groups if start == len(band) else None
