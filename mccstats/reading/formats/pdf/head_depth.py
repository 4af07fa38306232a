"""Where a table's headings end and its data begin."""

from statistics import median

from mccstats.reading.formats.pdf.geometry import Box
from mccstats.reading.formats.pdf.phrases import Level, height_of
from mccstats.reading.formats.pdf.rules import Rules

_DEEPEST = 7  # levels
_FULL_RULE = 0.85  # of the table's width
_FULL_ROW = 0.6  # of the usual number of values


def head_depth(levels: list[Level], rules: Rules, box: Box) -> int:
    """How many levels are headings. At least one is left for the data."""
    heights = [height_of(level) for level in levels]
    full = [rule.top for rule in rules.across if rule.width > _FULL_RULE * box.width]
    top = range(1, min(len(levels), _DEEPEST + 3))
    ruled = [at for at in top if any(heights[at - 1] < y < heights[at] for y in full)]  # levels under a rule
    first = _first_with_values(levels)
    if first is None:
        return ruled[0] if ruled and ruled[0] <= _DEEPEST else min(1, len(levels) - 1)
    if ruled and first < ruled[0] <= first + 2 and not _written_alike(levels[first], levels[ruled[0] :]):
        return ruled[0]  # the headings are numbers
    if ruled and ruled[0] <= first and any(_heads_all(level, levels[first]) for level in levels[: ruled[0]]):
        return ruled[0]
    if _are_subheadings(levels, first):
        return first + 1
    with_cells = [at for at in range(first) if len(levels[at]) > 1]
    if not with_cells:
        return min(first, 1)
    depth = with_cells[-1] + 1
    if closing := [at for at in ruled if depth <= at <= first]:
        return closing[0]
    while depth < first and heights[depth] - heights[depth - 1] < heights[depth + 1] - heights[depth] - 1:
        depth += 1  # the last line of a wrapped heading
    return depth


def _first_with_values(levels: list[Level]) -> int | None:
    """The first row of numbers, or None in a table of text."""
    counts = [sum(phrase.is_value for phrase in level) for level in levels]
    filled = [count for count in counts if count]
    if not filled or 3 * len(filled) < len(levels) - 2:
        return None
    first = next(at for at, count in enumerate(counts) if count >= _FULL_ROW * median(filled))
    while first > 1 and _decimals(levels[first - 1]) - {0} and _written_alike(levels[first - 1], levels[first:]):
        first -= 1  # a row with gaps
    return first if first <= _DEEPEST else None


def _are_subheadings(levels: list[Level], first: int) -> bool:
    """Whether the first numbers are settings that come again under each of several headings."""
    texts = [phrase.text for phrase in levels[first] if phrase.is_value]
    if not 0 < first < len(levels) - 1 or any(_heads_all(level, levels[first]) for level in levels[:first]):
        return False
    period = len(set(texts))
    return 1 < period < len(texts) and texts[period:] == texts[:-period]


def _heads_all(level: Level, row: Level) -> bool:
    """Whether a level has a heading for each cell of a row, except perhaps its name."""
    return sum(phrase.box.left > row[0].box.right for phrase in level) >= max(len(row) - 1, 2)


def _decimals(level: Level) -> set[int]:
    return {len(phrase.words[0].text.partition(".")[2]) for phrase in level if phrase.is_value}


def _written_alike(level: Level, later: list[Level]) -> bool:
    """Whether a level's numbers have decimals, and as many as some further down."""
    own = _decimals(level) - {0}
    return bool(own) and own <= {count for other in later for count in _decimals(other)}
