"""Step 5: a table's words become phrases, and the phrases find their columns.

A phrase is the text of one cell on one line. A level is all the phrases at one height, so a wrapped row has several.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, zip_longest

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.captions import joined
from mccstats.reading.formats.pdf.geometry import Box, Rules, around
from mccstats.reading.formats.pdf.lines import Word, Words, is_value
from mccstats.reading.formats.pdf.regions import Region
from mccstats.sheets.numbers import is_figures, starts_with_number

_DIGIT_GROUPS = re.compile(r"[-−+(]?(?:[0-9]+ [0-9]{3}(?![0-9])|[0-9]*\.(?:[0-9]{3})+ [0-9]{1,3}(?![0-9.]))")
_BINDING = frozenset("±=")


@dataclass(eq=False)
class Phrase(Words):
    """`columns` are those that it stands in, once they are known."""

    columns: range = range(0)

    @cached_property
    def is_value(self) -> bool:
        closes_a_bracket = self.text.count(")") > self.text.count("(")
        return (
            is_figures(self.text) if starts_with_number(self.text) else is_value(self.text)
        ) and not closes_a_bracket

    @property
    def bold(self) -> bool:
        return next((word for word in self.words if any(map(str.isalnum, word.text))), self.words[0]).bold

    @property
    def size(self) -> float:
        return self.words[0].size


Level = list[Phrase]


def height_of(level: Level) -> float:
    return level[0].box.y


def levels_of(region: Region, rules: Rules) -> tuple[list[Level], list[Phrase]]:
    """Give a region's levels from the top down, and its phrases that are turned on their side."""
    em = region.size
    upright = [word for line in region.lines if line.turn == region.turn for word in line.words]
    rows: list[list[Word]] = []
    for word in sorted(upright, key=lambda word: word.baseline):
        if not rows or word.baseline - rows[-1][len(rows[-1]) // 2].baseline > tol.SAME_LEVEL * em:
            rows.append([])
        rows[-1].append(word)
    rows = [with_drawn_signs(sorted(row, key=lambda word: word.box.left), rules) for row in rows]
    levels = [_phrases(row, rules.walls(row[0].box.y)) for row in rows]
    sideways = []
    for line in region.lines:
        if line.turn != region.turn:
            for phrase in _phrases(line.words, []):
                box = phrase.box.turned(region.turn - line.turn)
                sideways.append(Phrase([replace(phrase.words[0], text=phrase.text, box=box)]))
    return levels, sideways


def _phrases(words: list[Word], walls: list[float]) -> Level:
    groups = [[words[0]]]
    for word, following in zip_longest(words[1:], words[2:]):
        last = groups[-1][-1]
        # Where the spreads wrap to the next line, the number after a ± is the next cell's score.
        opens_a_cell = last.text.endswith("±") and (word.text.endswith("±") or (following and following.text == "±"))
        is_walled_off = any(last.box.x < wall < word.box.x for wall in walls)  # a long word may run over its rule
        if is_walled_off or opens_a_cell or not _belongs(groups[-1], word):
            groups.append([word])
        elif _DIGIT_GROUPS.match(f"{last.text} {word.text}"):
            groups[-1][-1] = replace(last, text=last.text + word.text, box=around([last.box, word.box]))
        else:
            groups[-1].append(word)
    return [Phrase(group) for group in groups]


def _belongs(group: list[Word], word: Word) -> bool:
    last = group[-1]
    gap = (word.box.left - last.box.right) / max(word.size, last.size)
    if last.text.endswith("±") and starts_with_number(word.text):
        return gap < tol.SPREAD_GAP
    if word.text.startswith("±") and starts_with_number(last.text) and not any("±" in one.text for one in group):
        return gap < tol.SPREAD_GAP
    if last.text[-1] in ",;:=/×" and len(last.text) > 1:
        return gap < tol.TYPEWRITER_SPACE
    if starts_with_number(word.text) and starts_with_number(last.text):
        return gap < tol.KERNING or (
            gap < tol.THIN_SPACE and _DIGIT_GROUPS.match(f"{last.text} {word.text}") is not None
        )
    if is_value(word.text) and (starts_with_number(word.text) or is_value(last.text)):
        return gap < tol.WORD_SPACE
    return gap < tol.TYPEWRITER_SPACE


def with_drawn_signs(words: list[Word], rules: Rules) -> list[Word]:
    """Write into a level's words the signs drawn as short rules: a minus, an underscore, and the bar of a ±."""
    em, baseline = words[0].size, words[0].baseline
    for rule in rules.across:
        height = (baseline - rule.top) / em
        if rule.width > tol.WIDEST_SIGN * em or not tol.UNDERSCORE_LOWEST < height < tol.MINUS_HIGHEST:
            continue
        at = next((at for at, word in enumerate(words) if word.box.right > rule.x), None)
        if at is None or words[at].box.left - rule.right > tol.SIGN_GAP * em:
            continue
        word = words[at]
        if word.box.left < rule.x:
            if height < tol.UNDERSCORE_HIGHEST and word.text.count("+") == 1:
                words[at] = replace(word, text=word.text.replace("+", "±"))
        elif height > tol.MINUS_LOWEST and word.text[0].isdigit():
            words[at] = replace(word, text="−" + word.text, box=around([rule, word.box]))
        elif height < tol.UNDERSCORE_HIGHEST and at and rule.left - words[at - 1].box.right < tol.SIGN_GAP * em:
            last = words[at - 1]
            words[at - 1 : at + 1] = [replace(last, text=f"{last.text}_{word.text}", box=around([last.box, word.box]))]
    return words


@dataclass
class Columns:
    lefts: list[float] = field(default_factory=list)
    rights: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, levels: list[Level]) -> "Columns":
        """The fullest rows lay the columns down, so that a cell that spans several does not fuse them."""
        columns = cls()
        for level in sorted(levels, key=lambda level: -len(level)):
            for phrase in level:
                if not columns._lies_between(phrase, level):
                    columns.widen(phrase.box)
        return columns

    def __len__(self) -> int:
        return len(self.lefts)

    def under(self, box: Box) -> range:
        """Give the columns that a box overlaps. An empty range starts at the next column."""
        first = bisect_right(self.rights, box.left + tol.TOUCH)
        return range(first, max(first, bisect_left(self.lefts, box.right - tol.TOUCH)))

    def centre(self, span: range) -> float:
        return (self.lefts[span[0]] + self.rights[span[-1]]) / 2

    def nearest(self, box: Box) -> int:
        """Give the column that a box overlaps most, or else lies closest to."""
        return max(range(len(self)), key=lambda at: min(self.rights[at], box.right) - max(self.lefts[at], box.left))

    def widen(self, box: Box) -> None:
        """Make room for a box in the one column that it overlaps, or in a new one."""
        span = self.under(box)
        at = span.start
        if not span:
            self.lefts.insert(at, box.left)
            self.rights.insert(at, box.right)
        elif len(span) == 1:
            self.lefts[at], self.rights[at] = min(self.lefts[at], box.left), max(self.rights[at], box.right)

    def fuse(self, at: int) -> None:
        """Make one column of this and the next."""
        del self.lefts[at + 1], self.rights[at]

    def _lies_between(self, phrase: Phrase, level: Level) -> bool:
        """Tell whether the phrase is centred over two columns in which its row has nothing else."""
        span = self.under(phrase.box)
        if span or not 0 < span.start < len(self):
            return False
        pair = range(span.start - 1, span.start + 1)
        taken = {column for other in level for column in self.under(other.box)}
        return taken.isdisjoint(pair) and abs(self.centre(pair) - phrase.box.x) < phrase.size

    def split(self, phrase: Phrase, least_gap: float) -> list[Phrase]:
        """Cut a phrase that covers several columns at the widest space between each two, if that is wide enough."""
        words, cuts = phrase.words, []
        for column in self.under(phrase.box)[1:]:
            after, before = self.centre(range(column - 1, column)), self.centre(range(column, column + 1))
            gutter = (self.rights[column - 1] + self.lefts[column]) / 2
            spaces = [
                (round((word.box.left - last.box.right) / word.size, 1), -abs(word.box.left - gutter), at)
                for at, (last, word) in enumerate(pairwise(words), 1)
                if after < last.box.right
                and word.box.left < before
                and _BINDING.isdisjoint((last.text[-1], word.text[0]))
            ]
            if spaces and max(spaces)[0] >= least_gap:
                cuts.append(max(spaces)[2])
        return [Phrase(words[start:stop]) for start, stop in pairwise([0, *sorted(set(cuts)), len(words)])]

    def place(self, level: Level) -> Level:
        """Give the phrases of a row of data, each with its columns."""
        placed = []
        for whole in level:
            parts = self.split(whole, 0)
            are_cells = len(level) > 1 and sum(not part.is_value for part in parts) < 2
            placed += parts if are_cells else self.split(whole, tol.WORD_SPACE)
        for phrase in placed:
            span = self.under(phrase.box)
            phrase.columns = span or range(max(span.start - 1, 0), min(span.start + 1, len(self)))
        for phrase in placed:
            taken = {column for other in placed if len(other.columns) == 1 for column in other.columns}
            if len(phrase.columns) > 1 and not taken.isdisjoint(phrase.columns):
                nearest = self.nearest(phrase.box)
                phrase.columns = range(nearest, nearest + 1)
        return placed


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
