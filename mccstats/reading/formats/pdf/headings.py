"""Step 6: find where a table's headings end, and which columns each heading stands over."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.geometry import Box, Rules
from mccstats.reading.formats.pdf.phrases import Columns, Level, PdfRow, Phrase, height_of

_DEEPEST = 7  # levels


def head_depth(levels: list[Level], rules: Rules, box: Box) -> int:
    """Count the levels that are headings. At least one is left for the data."""
    heights = [height_of(level) for level in levels]
    full = [rule.top for rule in rules.across if rule.width > tol.FULL_RULE * box.width]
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
    """Give the first row of numbers, or None in a table of text."""
    counts = [sum(phrase.is_value for phrase in level) for level in levels]
    filled = [count for count in counts if count]
    if not filled or 3 * len(filled) < len(levels) - 2:
        return None
    first = next(at for at, count in enumerate(counts) if count >= tol.MOST * median(filled))
    while first > 1 and _decimals(levels[first - 1]) - {0} and _written_alike(levels[first - 1], levels[first:]):
        first -= 1  # a row with gaps
    return first if first <= _DEEPEST else None


def _are_subheadings(levels: list[Level], first: int) -> bool:
    """Tell whether the first numbers are settings that come again under each of several headings."""
    texts = [phrase.text for phrase in levels[first] if phrase.is_value]
    if not 0 < first < len(levels) - 1 or any(_heads_all(level, levels[first]) for level in levels[:first]):
        return False
    period = len(set(texts))
    return 1 < period < len(texts) and texts[period:] == texts[:-period]


def _heads_all(level: Level, row: Level) -> bool:
    """Tell whether a level has a heading for each cell of a row, except perhaps its name."""
    return sum(phrase.box.left > row[0].box.right for phrase in level) >= max(len(row) - 1, 2)


def _decimals(level: Level) -> set[int]:
    return {len(phrase.words[0].text.partition(".")[2]) for phrase in level if phrase.is_value}


def _written_alike(level: Level, later: list[Level]) -> bool:
    """Tell whether a level's numbers have decimals, and as many as some further down."""
    own = _decimals(level) - {0}
    return bool(own) and own <= {count for other in later for count in _decimals(other)}


@dataclass
class PdfHeadings:
    """`first_value` is the first column after those that name the rows."""

    columns: Columns
    rules: Rules
    first_value: int

    def rows(self, levels: list[Level], floor: float) -> list[PdfRow]:
        """Give the levels of a table's head as rows. `floor` is the height of the first row beneath them."""
        stacks: list[list[list[Phrase]]] = [[] for _ in range(len(self.columns))]
        for level in reversed(levels):
            below = [stack[-1][-1] if stack else None for stack in stacks]
            for phrase in self.place(level, below, floor):
                for column in phrase.columns:
                    stack = stacks[column]
                    if stack and (stack[-1][-1] is not below[column] or self._wraps(phrase, stack[-1][-1])):
                        stack[-1].append(phrase)
                    else:
                        stack.append([phrase])
        rows = [PdfRow(floor) for _ in range(max(map(len, stacks)))]
        for column, stack in enumerate(stacks):
            for depth, row in enumerate(rows if stack else []):
                row.cells[column] = stack[max(len(stack) - 1 - depth, 0)]
        return rows

    def _wraps(self, upper: Phrase, lower: Phrase) -> bool:
        parted = self.rules.part_rows(upper.box.y, lower.box.y, upper.box.x)
        return upper.columns == lower.columns and not parted

    def place(self, level: Level, below: list[Phrase | None], floor: float) -> Level:
        """Give each phrase of a level its columns. `below` has the heading that each column has so far."""
        phrases = [part for phrase in level for part in self._split(phrase, below)]
        for phrase in phrases:
            phrase.columns = self._ruled_span(phrase, phrases, below, floor)
        if len(phrases) == 1 and not phrases[0].columns and self._is_a_title(phrases[0], below):
            phrases[0].columns = range(len(self.columns))
        loose = [phrase for phrase in phrases if not phrase.columns]
        for phrase in loose:
            phrase.columns = self._own_span(phrase, below)
        spanning = [phrase for phrase in loose if all(below[column] for column in phrase.columns)]
        spanning = [phrase for phrase in spanning if phrase.columns.stop > self.first_value]
        if spanning:
            taken = {column for phrase in phrases if phrase not in spanning for column in phrase.columns}
            free = [column for column, under in enumerate(below) if under and column not in taken]
            self._spread(spanning, [column for column in free if column >= self.first_value], below)
        return phrases

    def _is_a_title(self, phrase: Phrase, below: list[Phrase | None]) -> bool:
        """Tell whether a lone phrase is centred on the whole table, and not on its columns of values."""
        count = len(self.columns)
        if not all(below[1:]) or self.first_value >= count:
            return False
        off, off_values = (abs(self.columns.centre(range(at, count)) - phrase.box.x) for at in (0, self.first_value))
        return off < phrase.size < off_values and len(self.columns.under(phrase.box)) > 2

    def _split(self, phrase: Phrase, below: list[Phrase | None]) -> list[Phrase]:
        """Part headings that run together, at any space between two that each line up with a column."""
        span, parts = self.columns.under(phrase.box), self.columns.split(phrase, 0)
        is_lowest = not any(below[column] for column in span)
        if len(parts) == len(span) >= (2 if is_lowest else 3) and span.stop > self.first_value:
            offsets = [self._offset(part, column, below[column]) for part, column in zip(parts, span, strict=True)]
            if max(offsets) < tol.IN_LINE * phrase.size:
                return parts
        return self.columns.split(phrase, tol.WORD_SPACE if is_lowest else tol.HEADING_SPACE)

    def _offset(self, phrase: Phrase, column: int, under: Phrase | None) -> float:
        """Measure how far a phrase is from lining up with a column or its heading, at either end or the middle."""
        left, right = (
            (under.box.left, under.box.right) if under else (self.columns.lefts[column], self.columns.rights[column])
        )
        start, end = phrase.box.left - left, phrase.box.right - right
        return min(abs(start), abs(end), abs(start + end) / 2)

    def _own_span(self, phrase: Phrase, below: list[Phrase | None]) -> range:
        span, nearest = self.columns.under(phrase.box), self.columns.nearest(phrase.box)
        if len(span) > 1:
            return span
        pair = range(span.start - 1, span.start + 1)
        between = not span and 0 < span.start < len(self.columns)
        if between and abs(self.columns.centre(pair) - phrase.box.x) < phrase.size:
            return pair
        return range(nearest, nearest + 1)

    def _ruled_span(self, phrase: Phrase, level: Level, below: list[Phrase | None], floor: float) -> range:
        """Give the columns over a short rule beneath the phrase, or between the walls around it, if alone there."""
        box, count = phrase.box, len(self.columns)
        under = below[self.columns.nearest(box)]
        depth = under.box.y if under else box.y
        beneath = [rule for rule in self.rules.across if box.y < rule.top < min(depth, floor)]
        beneath = [rule for rule in beneath if rule.width > box.width + 1 or rule.top > box.bottom + 1]  # no underline
        edges = ruled = [(rule.left, rule.right) for rule in beneath]
        walls = sorted(self.rules.walls(box.y))
        if walls:
            ends = [self.columns.lefts[0] - phrase.size, *walls, self.columns.rights[-1] + phrase.size]
            edges = [*ruled, *pairwise(ends)]
        spans = []
        for left, right in edges:
            inside = [other for other in level if left < other.box.x < right]
            covered = [at for at in range(count) if left < self.columns.centre(range(at, at + 1)) < right]
            centred = abs((left + right) / 2 - box.x) < tol.OFF_CENTRE * phrase.size
            flush = box.left - left < phrase.size and (under or len(level) > 1)
            crowns = (left, right) in ruled and all((one := below[at]) and one.box.top > box.bottom for at in covered)
            if inside == [phrase] and 0 < len(covered) < count and (centred or flush or crowns):
                spans.append(range(covered[0], covered[-1] + 1))
        return min(spans, key=len, default=range(0))

    def _spread(self, phrases: Level, free: list[int], below: list[Phrase | None]) -> None:
        """Widen headings that stand over other headings to the groups of columns that they are centred on."""
        if not free:
            return
        names = Counter(under.text for under in {below[column] for column in free} if under)
        repeating = {column for column in free if (under := below[column]) and names[under.text] > 1}
        spans = self._centred_spans(phrases, free)
        covered = {column for span in spans for column in span}
        parted = not any((under := below[one.columns[0]]) and self._wraps(one, under) for one in phrases)
        if (parted or not repeating <= covered) and (flush := self._flush_spans(phrases, free)):
            spans, covered = flush, {column for span in flush for column in span}
        for phrase, span in zip(phrases, spans, strict=False):
            under = below[phrase.columns[0]]
            stands_alone = under and self._wraps(phrase, under) and repeating.isdisjoint(phrase.columns)
            if not stands_alone or covered >= set(free):
                phrase.columns = span

    def _centred_spans(self, phrases: Level, free: list[int]) -> list[range]:
        """Find spans that do not overlap, have each phrase near their middle, and cover the most columns."""
        best: dict[int, tuple[float, list[range]]] = {0: (0.0, [])}  # by the first column that is left
        allowed = set(free)
        for at, phrase in enumerate(phrases):
            end = phrases[at + 1].columns[-1] if at + 1 < len(phrases) else len(self.columns)
            reached: dict[int, tuple[float, list[range]]] = {}
            for span, worth in self._candidates(phrase, min(best), end, allowed):
                earlier = [found for stop, found in best.items() if stop <= span.start]
                if earlier:
                    score, spans = max(earlier, key=lambda found: found[0])
                    if span.stop not in reached or score + worth > reached[span.stop][0]:
                        reached[span.stop] = score + worth, [*spans, span]
            if not reached:
                return []
            best = reached
        return max(best.values(), key=lambda found: found[0])[1]

    def _candidates(self, phrase: Phrase, start: int, end: int, allowed: set[int]) -> list[tuple[range, float]]:
        own = phrase.columns
        first, stop = own.start, own.stop
        while first > start and first - 1 in allowed:
            first -= 1
        while stop < end and stop in allowed:
            stop += 1
        found = [(own, 0.0)]
        for left in range(first, own.start + 1):
            for right in range(own.stop, stop + 1):
                off = abs(self.columns.centre(range(left, right)) - phrase.box.x) / phrase.size
                if off < tol.OFF_CENTRE:
                    found.append((range(left, right), right - left - off / 2))
        return found

    def _flush_spans(self, phrases: Level, free: list[int]) -> list[range]:
        """Headings that start where their first columns do reach up to the next heading."""
        starts = [phrase.columns.start for phrase in phrases]
        flush = all(
            abs(self.columns.lefts[one.columns.start] - one.box.left) < tol.IN_LINE * one.size for one in phrases
        )
        centred = all(abs(self.columns.centre(one.columns) - one.box.x) < tol.IN_LINE * one.size for one in phrases)
        spans = [range(start, stop) for start, stop in pairwise([*starts, free[-1] + 1])]
        are_free = all(span and set(span) <= set(free) for span in spans)
        return spans if flush and not centred and are_free and starts[0] == free[0] else []


def with_sideways(levels: list[Level], sideways: list[Phrase]) -> list[Level]:
    """Headings that are turned on their side join the level that they reach down to."""
    levels = [list(level) for level in levels]
    for phrase in sorted(sideways, key=lambda phrase: -phrase.box.bottom):
        box = phrase.box
        beside = [level for level in levels if box.top < height_of(level) < box.bottom + tol.SAME_LEVEL * phrase.size]
        beside = [level for level in beside if all(other.box.shared_width(box) <= 0 for other in level)]
        if beside:
            beside[-1].append(phrase)
        else:
            levels.append([phrase])
    levels.sort(key=lambda level: max(phrase.box.bottom for phrase in level))
    return [sorted(level, key=lambda phrase: phrase.box.left) for level in levels]
