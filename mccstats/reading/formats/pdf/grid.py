"""A region of a page, cut into cells."""

from dataclasses import dataclass
from itertools import pairwise

from mccstats.reading.formats.pdf.body import Body
from mccstats.reading.formats.pdf.cells import PdfRow
from mccstats.reading.formats.pdf.columns import Columns
from mccstats.reading.formats.pdf.doubts import doubts_about
from mccstats.reading.formats.pdf.head_depth import head_depth
from mccstats.reading.formats.pdf.headings import PdfHeadings, with_sideways
from mccstats.reading.formats.pdf.phrases import Level, Phrase, height_of, levels_of
from mccstats.reading.formats.pdf.regions import Region
from mccstats.reading.formats.pdf.rules import Rules
from mccstats.sheets.numbers import starts_with_number

MAX_COLUMNS = 100


@dataclass
class PdfGrid:
    """The first `depth` rows are headings. `values` counts the numbers beneath them."""

    rows: list[tuple[str, ...]]
    bold: set[tuple[int, int]]
    rules: set[int]
    depth: int
    values: int
    doubts: list[str]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def speaks_for_itself(self) -> bool:
        """Whether this is a table even with no caption: it has headings, named rows, and numbers nearly throughout."""
        rows = self.rows[self.depth :]
        if self.doubts or not self.depth or len(rows) < 2 or self.width < 3:
            return False
        numbers = sum(starts_with_number(cell) for row in rows for cell in row[1:])
        named = all(any(map(str.isalpha, row[0])) for row in rows) and all(self.rows[self.depth - 1][1:])
        return named and numbers >= max(6, 0.6 * len(rows) * (self.width - 1))


def cut(region: Region, page_rules: Rules) -> PdfGrid | None:
    """None where the region has no columns."""
    rules = page_rules.near(region.box, 2)
    levels, sideways = levels_of(region, rules)
    if len(levels) + bool(sideways) < 2 or max(map(len, levels)) > MAX_COLUMNS:
        return None
    depth = head_depth(levels, rules, region.box)
    head, data = levels[:depth], levels[depth:]
    floor = height_of(data[0])
    turned_headings = [phrase for phrase in sideways if phrase.box.bottom < floor]
    turned_labels = [phrase for phrase in sideways if phrase.box.bottom >= floor]
    head = with_sideways(head, turned_headings)
    columns = _columns(data, head, turned_labels)
    if not 1 < len(columns) <= MAX_COLUMNS:
        return None
    body = Body(data, columns, rules)
    rows = body.rows(turned_labels)
    headings = PdfHeadings(columns, rules, body.first_value).rows(head, floor)
    everything: list[PdfRow] = [*headings, *rows]
    places = range(len(columns))
    above = [height_of(head[-1]) if head else floor, *(row.y for row in rows)]
    return PdfGrid(
        rows=[tuple(row.text(column) for column in places) for row in everything],
        bold={(at, column) for at, row in enumerate(everything) for column in places if row.is_bold(column)},
        rules={len(headings) + at for at, row in enumerate(rows) if rules.part_rows(above[at], row.y, region.box.x)},
        depth=len(headings),
        values=sum(phrase.is_value for level in body.levels for phrase in level),
        doubts=doubts_about(headings, rows, body),
    )


def _columns(data: list[Level], head: list[Level], labels: list[Phrase]) -> Columns:
    columns = Columns.of([level for level in _with_labels_beside(data) if len(level) > 1])
    for phrase in [*(level[0] for level in data if len(level) == 1), *labels]:
        span = columns.under(phrase.box)
        if span.start == 0 or (span and phrase.box.width < 2 * (columns.rights[span[0]] - columns.lefts[span[0]])):
            columns.widen(phrase.box)
    for phrase in head[-1] if head and len(head[-1]) > len(columns) else []:
        if not columns.under(phrase.box):
            columns.widen(phrase.box)  # a column with a heading and nothing under it
    for column in range(len(columns) - 1, 0, -1):
        if head and _only_trails(column, columns, data, head):
            columns.fuse(column - 1)
    return columns


def _with_labels_beside(data: list[Level]) -> list[Level]:
    """Each level, with the labels on its left that stand half a line lower."""
    levels = []
    for level, following in pairwise([*data, []]):
        beside = [one for one in following if one.box.y - height_of(level) < 0.85 * one.size]
        beside = [one for one in beside if one.box.right + 0.5 * one.size < level[0].box.left]
        levels.append(level + beside)
    return levels


def _only_trails(column: int, columns: Columns, data: list[Level], head: list[Level]) -> bool:
    """Whether a column with no heading has only marks, or a few words, that follow the cells before it.

    A justified line that wraps has gaps as wide as those between columns, so any number of such lines may reach it.
    """
    own = range(column, column + 1)
    if any(columns.nearest(phrase.box) == column for level in head for phrase in level):
        return False
    trailing, n_unwrapped = [], 0
    for level, following in pairwise([*data, []]):
        if not (places := [at for at, one in enumerate(level) if columns.under(one.box) == own]):
            continue
        if column - 1 not in columns.under(level[places[0] - 1].box) or any(level[at].is_value for at in places):
            return False
        trailing += [level[at].text for at in places]
        n_unwrapped += not _wraps_into(level, following, columns.rights[column])
    return bool(trailing) and (3 * n_unwrapped < len(data) or not any(map(str.isalnum, "".join(trailing))))


def _wraps_into(level: Level, following: Level, right: float) -> bool:
    """Whether the next line has nothing but the rest of a cell that ends at `right`."""
    if len(following) != 1 or following[0].is_value or following[0].box.right > right:
        return False
    return any(abs(phrase.box.left - following[0].box.left) < 1 for phrase in level)
