"""A table's words as phrases, each the text of one cell on one line, and the phrases in levels from the top down."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from mccstats.reading.formats.pdf.drawn_signs import with_drawn_signs
from mccstats.reading.formats.pdf.geometry import around
from mccstats.reading.formats.pdf.lines import SAME_LEVEL
from mccstats.reading.formats.pdf.regions import Region
from mccstats.reading.formats.pdf.rules import Rules
from mccstats.reading.formats.pdf.words import Word, Words, is_value
from mccstats.sheets.numbers import is_figures, starts_with_number

WORD_SPACE = 0.42  # the widest space of ordinary type
_WIDEST_SPACE = 0.66  # that of a typewriter font
_THIN_SPACE = 0.3
_DIGIT_GROUPS = re.compile(r"[-−+(]?(?:[0-9]+ [0-9]{3}(?![0-9])|[0-9]*\.(?:[0-9]{3})+ [0-9]{1,3}(?![0-9.]))")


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
    """The levels, and the phrases that are turned on their side."""
    em = region.size
    upright = [word for line in region.lines if line.turn == region.turn for word in line.words]
    rows: list[list[Word]] = []
    for word in sorted(upright, key=lambda word: word.baseline):
        if not rows or word.baseline - rows[-1][len(rows[-1]) // 2].baseline > SAME_LEVEL * em:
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
        return gap < 3
    if word.text.startswith("±") and starts_with_number(last.text) and not any("±" in one.text for one in group):
        return gap < 3
    if last.text[-1] in ",;:=/×" and len(last.text) > 1:
        return gap < _WIDEST_SPACE
    if starts_with_number(word.text) and starts_with_number(last.text):
        return gap < 0.1 or (gap < _THIN_SPACE and _DIGIT_GROUPS.match(f"{last.text} {word.text}") is not None)
    if is_value(word.text) and (starts_with_number(word.text) or is_value(last.text)):
        return gap < WORD_SPACE
    return gap < _WIDEST_SPACE
