"""Cut one region of a page into cells, by steps 5 to 7, and look for signs that the cut is wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.body import Body
from mccstats.reading.formats.pdf.characters import UNKNOWN
from mccstats.reading.formats.pdf.geometry import Rules
from mccstats.reading.formats.pdf.headings import PdfHeadings, head_depth, with_sideways
from mccstats.reading.formats.pdf.phrases import Columns, Level, PdfRow, Phrase, height_of, levels_of
from mccstats.reading.formats.pdf.regions import Region
from mccstats.sheets.numbers import starts_with_number

MAX_COLUMNS = 100
_FEWEST_NUMBERS = 6  # in a table with no caption
_RUN_TOGETHER = re.compile(r"[0-9]\.[0-9]+[-−]?[0-9]*\.[0-9]|^[-−]?[0-9.]*[0-9]%? [-−]?[0-9]*\.[0-9]")
_ODD_SIGN = re.compile(rf"{UNKNOWN} ?[0-9.]")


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
        """Tell whether this is a table even with no caption, by its headings, named rows and many numbers."""
        rows = self.rows[self.depth :]
        if self.doubts or not self.depth or len(rows) < 2 or self.width < 3:
            return False
        numbers = sum(starts_with_number(cell) for row in rows for cell in row[1:])
        named = all(any(map(str.isalpha, row[0])) for row in rows) and all(self.rows[self.depth - 1][1:])
        return named and numbers >= max(_FEWEST_NUMBERS, tol.MOST * len(rows) * (self.width - 1))


def cut(region: Region, page_rules: Rules) -> PdfGrid | None:
    """Cut a region into rows and columns, or give None where it has no columns."""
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
    """Give each level, with the labels on its left that stand half a line lower."""
    levels = []
    for level, following in pairwise([*data, []]):
        beside = [one for one in following if one.box.y - height_of(level) < tol.OWN_LINE * one.size]
        beside = [one for one in beside if one.box.right + tol.LABEL_GAP * one.size < level[0].box.left]
        levels.append(level + beside)
    return levels


def _only_trails(column: int, columns: Columns, data: list[Level], head: list[Level]) -> bool:
    """Tell whether a column with no heading has only marks, or a few words, that follow the cells before it.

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
    """Tell whether the next line has nothing but the rest of a cell that ends at `right`."""
    if len(following) != 1 or following[0].is_value or following[0].box.right > right:
        return False
    return any(abs(phrase.box.left - following[0].box.left) < 1 for phrase in level)


def doubts_about(headings: list[PdfRow], rows: list[PdfRow], body: Body) -> list[str]:
    """Say where the cut may be wrong, with the first sign of each kind."""
    kinds = [_in_cells(rows, body), _in_headings(headings, body), _in_columns(rows, body)]
    doubts = [doubt for kind in kinds if (doubt := next(kind, None))]
    if body.unclear and body.value_columns:
        doubts.append(f"It is not clear which rows the labels in column {body.unclear[0] + 1} belong to.")
    if any(row.text(column).count(UNKNOWN) > 1 for row in [*headings, *rows] for column in row.cells):
        doubts.append("The PDF does not say which characters stand in some cells.")
    if any(word.hidden for level in body.levels for phrase in level for word in phrase.words):
        doubts.append("The text was recognised from a scan, so its digits may be wrong.")
    return doubts


def _in_cells(rows: list[PdfRow], body: Body) -> Iterator[str]:
    for row in rows:
        for column in body.value_columns:
            text = row.text(column)
            if row.is_section:
                continue
            if _ODD_SIGN.search(text):
                yield f"The PDF does not say which sign stands in the cell '{text}'."
            numbers = sum(phrase.is_value for phrase in row.cells.get(column, []))
            if _RUN_TOGETHER.search(text) or numbers > 1 + text.count("±"):
                yield f"The cell '{text}' may be two cells."


def _in_headings(headings: list[PdfRow], body: Body) -> Iterator[str]:
    names = {column: tuple(row.text(column) for row in headings) for column in body.value_columns if column}
    for column, name in names.items():
        if headings and not any(name) and column >= body.first_value:
            yield f"No heading was found for column {column + 1}."
        lowest_lines = headings[-1].cells.get(column, []) if headings else []
        if any(len(one.words) >= sum(at in names for at in one.columns) > 1 for one in lowest_lines):
            yield f"The heading '{name[-1]}' may be several headings."
    repeats = Counter(names.values())
    lowest = Counter(name[-1] for name in names.values() if name)
    for column, name in names.items():
        if len(name) > 1 and lowest[name[-1]] > 1 and (repeats[name] > 1 or len(set(name)) == 1):
            yield f"It is not clear which heading stands over column {column + 1}."


def _in_columns(rows: list[PdfRow], body: Body) -> Iterator[str]:
    """Doubt neighbours that no row fills both of, which may be one column, and cells that span columns."""
    for column in body.value_columns:
        if column + 1 in body.value_columns:
            cells = [(row.cells.get(column), row.cells.get(column + 1)) for row in rows]
            if not any(left and right and left[0] is not right[0] for left, right in cells):
                yield f"Columns {column + 1} and {column + 2} may be one column."
    for row in rows:
        for column, phrases in row.cells.items():
            if not row.is_section and len(phrases[0].columns) > 1 and phrases[0].is_value and "." in phrases[0].text:
                yield f"It is not clear which column '{row.text(column)}' belongs to."
            if not row.is_section and len(phrases[0].columns) > 1 and _crosses_a_rule(phrases[0], body):
                yield f"The cell '{row.text(column)}' runs over a rule, and may be two cells."


def _crosses_a_rule(phrase: Phrase, body: Body) -> bool:
    return any(phrase.box.left < wall < phrase.box.right for wall in body.rules.walls(phrase.box.y))
