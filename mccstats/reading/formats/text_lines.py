"""The words of a line of plain text, and whether the line is a row of scores."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from mccstats.sheets.failures import is_failure
from mccstats.sheets.numbers import MARKS, is_figures, is_missing

# A spread, a rank, a percent sign or a mark stays with the number before it.
_WORD = re.compile(
    r"(?>(?:[^\s±]|(?<!\S)±)+)(?>(?:\s*+(?:±|\+/-)\s*+[^\s±]*+|(?<=\+/-) ?[^\s±]++|(?<=\(± )[^\s±]++"
    r"|(?<=[0-9%)]) (?:\((?:± ?)?[-+−↑↓]?[0-9.,]++[%a-z]{0,3}\)|"
    rf"[%{MARKS}]++(?!\S)))*)"
)
_DELIMITER = re.compile(r'[\t;|"]|,\D|\D,|,$|\.$')
_DECIMAL = re.compile(r"[.,][0-9]")
_LONGEST_LINE = 5_000  # characters


class TextWord(NamedTuple):
    text: str
    start: int
    end: int


def is_whole_cell(text: str) -> bool:
    """Tell whether a word is figures that were not cut out of a sentence, a bracket or delimited text."""
    closes_a_bracket = text.count(")") + text.count("]") > text.count("(") + text.count("[")
    return is_figures(text) and not _DELIMITER.search(text) and not closes_a_bracket


def fills_a_cell(text: str) -> bool:
    return is_whole_cell(text) or is_missing(text) or is_failure(text)


def has_decimals(text: str) -> bool:
    return is_whole_cell(text) and _DECIMAL.search(text) is not None


@dataclass
class TextLine:
    number: int
    text: str

    @cached_property
    def words(self) -> list[TextWord]:
        matches = _WORD.finditer(self.text[:_LONGEST_LINE])
        return [TextWord(" ".join(match[0].split()), *match.span()) for match in matches]

    @cached_property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @cached_property
    def phrases(self) -> list[TextWord]:
        """Words that are one space apart, joined unless both are scores."""
        phrases: list[TextWord] = []
        for before, word in zip([None, *self.words], self.words, strict=False):
            if before and word.start - before.end < 2 and not (has_decimals(before.text) and fills_a_cell(word.text)):
                phrases[-1] = TextWord(f"{phrases[-1].text} {word.text}", phrases[-1].start, word.end)
            else:
                phrases.append(word)
        return phrases

    @cached_property
    def closing_scores(self) -> int:
        """How many words at the end of the line fill a cell. The first word is a name in any case."""
        return next((i for i, text in enumerate(self.texts[:0:-1]) if not fills_a_cell(text)), len(self.texts) - 1)

    @cached_property
    def from_first_decimal(self) -> list[str]:
        return list(dropwhile(lambda text: not has_decimals(text), self.texts[1:]))

    @cached_property
    def is_scored(self) -> bool:
        """Whether it ends in two scores, has two that stand apart, or is mostly scores from the first on."""
        if len(self.text) > _LONGEST_LINE or "\t" in self.text.strip() or len(self.words) < 3:
            return False
        if self.closing_scores > 1 and any(map(is_whole_cell, self.texts[-self.closing_scores :])):
            return True
        if sum(has_decimals(phrase.text) for phrase in self.phrases[1:]) > 1 and " " * 2 in self.text.strip():
            return True
        rest = self.from_first_decimal
        scores = sum(map(fills_a_cell, rest))
        return scores > 1 and 2 * scores > len(rest) and not _DELIMITER.search(rest[-1])

    @property
    def is_rule(self) -> bool:
        return re.fullmatch(r"[\s=_─━-]*", self.text) is not None
