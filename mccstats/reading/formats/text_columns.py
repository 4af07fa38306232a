"""Cut lines of plain text into words, and then into cells: by where the words stand, or else by counting them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from mccstats.reading.formats.grid import Cell, Row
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
_PERFECT_SCORES = {"0", "1", "100"}  # often typed without decimals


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
        """Join the words that are one space apart, unless both are scores."""
        phrases: list[TextWord] = []
        for before, word in zip([None, *self.words], self.words, strict=False):
            if before and word.start - before.end < 2 and not (has_decimals(before.text) and fills_a_cell(word.text)):
                phrases[-1] = TextWord(f"{phrases[-1].text} {word.text}", phrases[-1].start, word.end)
            else:
                phrases.append(word)
        return phrases

    @cached_property
    def closing_scores(self) -> int:
        """Count the words at the end of the line that fill a cell. The first word is a name in any case."""
        return next((i for i, text in enumerate(self.texts[:0:-1]) if not fills_a_cell(text)), len(self.texts) - 1)

    @cached_property
    def from_first_decimal(self) -> list[str]:
        return list(dropwhile(lambda text: not has_decimals(text), self.texts[1:]))

    @cached_property
    def is_scored(self) -> bool:
        """Tell whether it ends in two scores, has two that stand apart, or is mostly scores from the first on."""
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


def _row(line: TextLine, texts: Sequence[str], doubt: str = "") -> Row:
    cells = [Cell(text) for text in texts]
    return Row(line.number, [cells[0]._replace(doubt=doubt), *cells[1:]])


def _usual(counts: list[int]) -> int:
    """Give the most frequent count, and the lowest of several: a name may end in a number."""
    frequency = Counter(counts)
    return min(frequency, key=lambda count: (-frequency[count], count))


def _by_count(line: TextLine, names: list[str], width: int) -> Row | None:
    """Give a row of headings with one for each column, or for each but the first."""
    return _row(line, [""] * (width - len(names)) + names) if len(names) in (width - 1, width) else None


def _headings(line: TextLine) -> list[str]:
    """Give the words of a header, where 'Data set' and 'GCN (ours)' are one each."""
    text = re.sub(r"(?i)^data set\b", "Dataset", " ".join(line.text.split()))
    return re.findall(r"\S+(?: \([^()]*\)| \[[^\[\]]*\]| [↑↓])*", text)


def _starts_with_a_sign(text: str) -> bool:
    """Tell whether a word starts with a sign, as '>3days' does and no word of a name."""
    return not re.match(r"[\w(\[]", text)


def _count_scores(line: TextLine) -> int:
    count = max(line.closing_scores, len(line.from_first_decimal))
    while count < len(line.texts) - 1 and _starts_with_a_sign(line.texts[-count - 1]):
        count += 1
    return count


class Counted:
    """Single spaces part the cells and also stand inside names, so a row is a name and then its scores."""

    def __init__(self, body: Sequence[TextLine], header: TextLine | None) -> None:
        scored = [line for line in body if line.is_scored]
        lengths = {len(line.words) for line in scored}
        self._all_words_are_cells = header is not None and {len(_headings(header))} == lengths
        counts = [len(line.words) - 1 if self._all_words_are_cells else _count_scores(line) for line in scored]
        self._scores = _usual(counts)
        self.width = self._scores + 1
        self._tokens = {text for line in scored for text in line.from_first_decimal}
        firsts = [line.texts[-self._scores] for line in scored if len(line.words) > self._scores]
        whole_numbers = sum(is_whole_cell(text) and not has_decimals(text) for text in firsts)
        self._one_first_is_whole = whole_numbers == 1
        self._names_may_end_in_numbers = whole_numbers == len(firsts) and any(map(has_decimals, self._tokens))

    def heading(self, line: TextLine) -> Row | None:
        names = _headings(line)
        if len(names) < self.width and self._names_may_end_in_numbers:
            return None
        return _by_count(line, names, self.width)

    def row(self, line: TextLine) -> Row:
        name, scores = line.texts[: -self._scores], line.texts[-self._scores :]
        if self._all_words_are_cells and len(name) == 1 and line.is_scored:
            return _row(line, line.texts)
        if not line.is_scored and not any(map(self._is_cell, line.texts[1:])) and len(set(scores)) == len(scores):
            return _row(line, [" ".join(line.texts)])
        if not name:
            return _row(line, line.texts, f"has fewer than {self._scores} scores. Type '-' for each that is missing")
        return _row(line, [" ".join(name), *scores], self._doubt(name, scores))

    def _is_cell(self, text: str) -> bool:
        if is_whole_cell(text):
            return has_decimals(text)
        return text in self._tokens or fills_a_cell(text) or (_starts_with_a_sign(text) and text not in "+&")

    def _doubt(self, name: list[str], scores: list[str]) -> str:
        first = scores[0]
        if any(map(has_decimals, name[1:])):
            return f"has more than {self._scores} scores, or a name with a number in it"
        if is_whole_cell(first):
            odd = self._one_first_is_whole and not has_decimals(first) and first not in _PERFECT_SCORES
            may_be_of_the_name = odd and all(map(has_decimals, scores[1:]))
        else:
            may_be_of_the_name = not self._is_cell(first)
        if may_be_of_the_name:
            return f"has '{first}', which may end the name or stand for a score. Type '-' for a missing score"
        return ""


class Aligned:
    """The cells of a column stand under each other, with two or more spaces between the columns."""

    def __init__(self, body: Sequence[TextLine]) -> None:
        self._scored = [line for line in body if line.is_scored]
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted((phrase.start, phrase.end) for line in self._scored for phrase in line.phrases):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)
        self.width = len(self._starts)

    @property
    def fits(self) -> bool:
        """Tell whether the rows have wide gaps, one of them fills every column, and none has two cells in one."""
        return (
            all(re.search(r"\S {2,}\S", line.text) for line in self._scored)
            and max(len(line.phrases) for line in self._scored) == self.width
            and all(self._placed(line.phrases) for line in self._scored)
            and not any(re.search(r"[A-Za-z] [0-9]*\.[0-9]+$", p.text) for p in self._leading_phrases())
        )

    def _leading_phrases(self) -> list[TextWord]:
        """Give the names, if all are as long as their column: each may then hold its row's first score."""
        names = [line.phrases[0] for line in self._scored]
        return names if len({name.end for name in names}) == 1 else []

    def _placed(self, phrases: Sequence[TextWord]) -> list[str] | None:
        """Put each phrase in the one column that it overlaps, or give None where that cannot be done."""
        texts = [""] * self.width
        for phrase in phrases:
            first, last = bisect_right(self._ends, phrase.start), bisect_left(self._starts, phrase.end) - 1
            if first != last or texts[first]:
                return None
            texts[first] = phrase.text
        return texts

    def heading(self, line: TextLine) -> Row | None:
        phrases = [phrase.text for phrase in line.phrases]
        if len(phrases) == self.width:
            return _row(line, phrases)
        if line.words[0].start >= self._ends[0]:  # nothing stands above the names
            return _by_count(line, phrases, self.width)
        return _row(line, _headings(line)) if len(_headings(line)) == self.width else None

    def row(self, line: TextLine) -> Row:
        if len(line.phrases) == 1:
            return _row(line, [line.phrases[0].text])
        if texts := self._placed(line.phrases):
            return _row(line, texts)
        texts = [phrase.text for phrase in line.phrases]
        return _row(line, texts, "" if len(texts) == self.width else "does not line up with the columns")


class Gapped:
    """Two or more spaces part the cells, which need not stand under each other."""

    def __init__(self, body: Sequence[TextLine]) -> None:
        scored = [line for line in body if line.is_scored]
        self.width = len(scored[0].phrases)
        self.fits = all(
            len(re.split(r" {2,}", line.text.strip())) == len(line.phrases) == self.width for line in scored
        )

    def heading(self, line: TextLine) -> Row | None:
        return _by_count(line, [phrase.text for phrase in line.phrases], self.width)

    def row(self, line: TextLine) -> Row:
        texts = [phrase.text for phrase in line.phrases]
        return _row(line, texts, "" if len(texts) in (1, self.width) else f"does not have {self.width} cells")


Columns = Aligned | Gapped | Counted


def columns_of(body: Sequence[TextLine], header: TextLine | None) -> Columns:
    if (aligned := Aligned(body)).fits:
        return aligned
    if (gapped := Gapped(body)).fits:
        return gapped
    return Counted(body, header)
