"""Lines of words, in the order in which they are drawn. That order keeps the columns of a page apart."""

from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from statistics import median

from mccstats.reading.formats.pdf.geometry import around
from mccstats.reading.formats.pdf.words import SMALLER, Word, Words, is_value

SAME_LEVEL = 0.3
CELL_GAP = 0.9
_FEWEST_LINE_NUMBERS = 8
_SHORTEST_RULER = 40


class PdfLine(Words):
    @cached_property
    def size(self) -> float:
        return median(word.size for word in self.words)

    @cached_property
    def baseline(self) -> float:
        return median(word.baseline for word in self.words)

    @property
    def turn(self) -> int:
        return self.words[0].turn

    @cached_property
    def gaps(self) -> list[float]:
        return [(after.box.left - word.box.right) / self.size for word, after in pairwise(self.words)]

    @cached_property
    def values(self) -> int:
        return sum(is_value(word.text) and not word.text.endswith(",") for word in self.words)

    @cached_property
    def is_prose(self) -> bool:
        """Evenly spaced words, several of them in lower case."""
        lower = sum(len(word.text) > 1 and word.text[0].islower() for word in self.words)
        if lower < 3 or len(self.words) < 5 or 2 * self.values > len(self.words):
            return False
        return median(self.gaps) < CELL_GAP and max(self.gaps) < max(1.3, 2 * median(self.gaps))

    @cached_property
    def has_cells(self) -> bool:
        if self.is_prose or not self.gaps:
            return False
        spreads = sum(word.text == "±" for word in self.words)
        return max(self.gaps) > CELL_GAP or (self.values - spreads > 1 and 2 * self.values >= len(self.words))


def lines_of(words: list[Word]) -> list[PdfLine]:
    lines: list[list[Word]] = []
    for word in _without_line_numbers(words):
        if lines and _follows(lines[-1][-1], word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [PdfLine(line) for line in lines]


def _follows(last: Word, word: Word) -> bool:
    smaller, larger = sorted([word.size, last.size])
    is_a_script = smaller < SMALLER * larger and word.box.left - last.box.right < CELL_GAP * larger
    level = abs(word.baseline - last.baseline) < SAME_LEVEL * larger * (2 if is_a_script else 1)
    return level and word.turn == last.turn and word.box.left > last.box.left


def _without_line_numbers(words: list[Word]) -> list[Word]:
    """Drop the numbers that count a manuscript's lines."""
    stacks: dict[tuple[int, str, int], list[int]] = defaultdict(list)
    for at, word in enumerate(words):
        if len(word.text) < 6 and word.text.isascii() and word.text.isdigit():
            stacks[word.turn, "left", round(word.box.left / 2)].append(at)
            stacks[word.turn, "right", round(word.box.right / 2)].append(at)
    dropped = {at for stack in stacks.values() if _counts_lines(stack, words) for at in stack}
    return [word for at, word in enumerate(words) if at not in dropped]


def _counts_lines(stack: list[int], words: list[Word]) -> bool:
    """A table's own count of rows has a heading over it, and is drawn row by row and not as one long ruler."""
    steps = [after - at for at, after in pairwise(stack) if int(words[after].text) - int(words[at].text) == 1]
    if len(steps) < max(_FEWEST_LINE_NUMBERS, 0.8 * len(stack)):
        return False
    margin, turn = around(words[at].box for at in stack), words[stack[0]].turn
    others = (word for word in words if word.turn == turn and not word.text.isdigit())
    return steps.count(1) >= _SHORTEST_RULER or not any(word.box.shared_width(margin) > 0 for word in others)
