"""The columns of a table, as the stretches of the page that its rows of data fill."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

from mccstats.reading.formats.pdf.geometry import Box
from mccstats.reading.formats.pdf.phrases import WORD_SPACE, Level, Phrase

_BINDING = frozenset("±=")
_TOUCH = 0.3  # points that two columns may share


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
        """The columns that a box overlaps. An empty range starts at the next column."""
        first = bisect_right(self.rights, box.left + _TOUCH)
        return range(first, max(first, bisect_left(self.lefts, box.right - _TOUCH)))

    def centre(self, span: range) -> float:
        return (self.lefts[span[0]] + self.rights[span[-1]]) / 2

    def nearest(self, box: Box) -> int:
        """The column that a box overlaps most, or else lies closest to."""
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
        """Whether the phrase is centred over two columns in which its row has nothing else."""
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
        """The phrases of a row of data, each with its columns."""
        placed = []
        for whole in level:
            parts = self.split(whole, 0)
            are_cells = len(level) > 1 and sum(not part.is_value for part in parts) < 2
            placed += parts if are_cells else self.split(whole, WORD_SPACE)
        for phrase in placed:
            span = self.under(phrase.box)
            phrase.columns = span or range(max(span.start - 1, 0), min(span.start + 1, len(self)))
        for phrase in placed:
            taken = {column for other in placed if len(other.columns) == 1 for column in other.columns}
            if len(phrase.columns) > 1 and not taken.isdisjoint(phrase.columns):
                nearest = self.nearest(phrase.box)
                phrase.columns = range(nearest, nearest + 1)
        return placed
