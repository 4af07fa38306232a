"""A region of a page, cut into cells."""

from dataclasses import dataclass
from statistics import median

from mccstats.tabular.pdf.body import Body
from mccstats.tabular.pdf.cells import Row
from mccstats.tabular.pdf.columns import Columns
from mccstats.tabular.pdf.doubts import doubts_about
from mccstats.tabular.pdf.headings import Headings, with_sideways
from mccstats.tabular.pdf.phrases import Level, Phrase, height_of, levels_of
from mccstats.tabular.pdf.regions import Region
from mccstats.tabular.pdf.rules import Rules
from mccstats.tabular.pdf.words import is_number

_DEEPEST_HEAD = 7  # levels
MAX_COLUMNS = 100


@dataclass
class Grid:
    """The first `depth` rows are headings. `values` counts the numbers beneath them."""

    rows: list[tuple[str, ...]]
    bold: set[tuple[int, int]]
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
        numbers = sum(is_number(cell) for row in rows for cell in row[1:])
        named = all(any(map(str.isalpha, row[0])) for row in rows) and all(self.rows[self.depth - 1][1:])
        return named and numbers >= max(6, 0.6 * len(rows) * (self.width - 1))


def cut(region: Region, page_rules: Rules) -> Grid | None:
    """None where the region has no columns."""
    rules = page_rules.near(region.box, 2)
    levels, sideways = levels_of(region, rules)
    if len(levels) + bool(sideways) < 2 or max(map(len, levels)) > MAX_COLUMNS:
        return None
    depth = _head_depth(levels, rules, region)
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
    headings = Headings(columns, rules, body.first_value).rows(head, floor)
    everything: list[Row] = [*headings, *rows]
    places = range(len(columns))
    return Grid(
        rows=[tuple(row.text(column) for column in places) for row in everything],
        bold={(at, column) for at, row in enumerate(everything) for column in places if row.is_bold(column)},
        depth=len(headings),
        values=sum(phrase.is_value for level in body.levels for phrase in level),
        doubts=doubts_about(headings, rows, body),
    )


def _head_depth(levels: list[Level], rules: Rules, region: Region) -> int:
    """How many levels are headings."""
    counts = [sum(phrase.is_value for phrase in level) for level in levels]
    usual = median([count for count in counts if count] or [0])
    numeric = 3 * sum(map(bool, counts)) >= len(levels) - 2 and usual
    first = next(at for at, count in enumerate(counts) if count >= 0.6 * usual) if numeric else 0
    full = [rule.top for rule in rules.across if rule.width > 0.85 * region.box.width]
    heights = [height_of(level) for level in levels]
    ruled = [at for at in range(1, len(levels)) if any(heights[at - 1] < y < heights[at] for y in full)]
    if not numeric or first > _DEEPEST_HEAD:
        return ruled[0] if ruled and ruled[0] <= _DEEPEST_HEAD else min(1, len(levels) - 1)
    if ruled and first < ruled[0] <= first + 2 and not _look_alike(levels[first], levels[ruled[0] :]):
        return ruled[0]  # the headings are numbers
    if ruled and ruled[0] <= first and any(_heads_all(level, levels[first]) for level in levels[: ruled[0]]):
        return ruled[0]
    with_cells = [at for at in range(first) if len(levels[at]) > 1 and not _is_data(levels[at], at, ruled)]
    if not with_cells:
        return min(first, 1)
    last = with_cells[-1] + 1
    closing = next((at for at in ruled if last <= at <= first), None)
    if closing is not None:
        return closing
    while last < first and heights[last] - heights[last - 1] < heights[last + 1] - heights[last] - 1:
        last += 1
    return last


def _heads_all(level: Level, row: Level) -> bool:
    """Whether a level has a heading for each cell of a row, except perhaps its name."""
    return sum(phrase.box.left > row[0].box.right for phrase in level) >= max(len(row) - 1, 2)


def _is_data(level: Level, at: int, ruled: list[int]) -> bool:
    """A row with few values, or a wrapped name, may come between the rule under the headings and the first full row."""
    return bool(ruled) and at >= ruled[0] and any(phrase.is_value and "." in phrase.text for phrase in level)


def _look_alike(level: Level, later: list[Level]) -> bool:
    """Whether a level's numbers are written as those further down are."""

    def shapes(phrases: Level) -> set[int]:
        return {len(phrase.words[0].text.partition(".")[2]) for phrase in phrases if phrase.is_value}

    return shapes(level) <= {shape for other in later for shape in shapes(other)} and shapes(level) != {0}


def _columns(data: list[Level], head: list[Level], labels: list[Phrase]) -> Columns:
    columns = Columns.of([level for level in data if len(level) > 1])
    for phrase in [*(level[0] for level in data if len(level) == 1), *labels]:
        span = columns.under(phrase.box)
        if span.start == 0 or (span and phrase.box.width < 2 * (columns.rights[span[0]] - columns.lefts[span[0]])):
            columns.widen(phrase.box)
    for phrase in head[-1] if head and len(head[-1]) > len(columns) else []:
        if not columns.under(phrase.box):
            columns.widen(phrase.box)  # a column with a heading and nothing under it
    return columns
