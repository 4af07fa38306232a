"""Cutting lines of plain text into cells: by where the words stand if they are aligned, and else by counting."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mccstats.reading.formats.cell import Cell
from mccstats.reading.formats.grid import Row
from mccstats.reading.formats.text_lines import TextLine, TextWord, fills_a_cell, has_decimals, is_whole_cell

_PERFECT_SCORES = {"0", "1", "100"}  # often typed without decimals


def _row(line: TextLine, texts: Sequence[str], doubt: str = "") -> Row:
    cells = [Cell(text) for text in texts]
    return Row(line.number, [replace(cells[0], doubt=doubt), *cells[1:]])


def _usual(counts: list[int]) -> int:
    """The most frequent count, and the lowest of several: a name may end in a number."""
    frequency = Counter(counts)
    return min(frequency, key=lambda count: (-frequency[count], count))


def _by_count(line: TextLine, names: list[str], width: int) -> Row | None:
    """A row of headings with one for each column, or for each but the first."""
    return _row(line, [""] * (width - len(names)) + names) if len(names) in (width - 1, width) else None


def _headings(line: TextLine) -> list[str]:
    """The words of a header, where 'Data set' and 'GCN (ours)' are one each."""
    text = re.sub(r"(?i)^data set\b", "Dataset", " ".join(line.text.split()))
    return re.findall(r"\S+(?: \([^()]*\)| \[[^\[\]]*\]| [↑↓])*", text)


def _starts_with_a_sign(text: str) -> bool:
    """As '>3days' does, and no word of a name."""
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
        """Whether the rows have wide gaps, one of them fills every column, and none has two cells in one."""
        return (
            all(re.search(r"\S {2,}\S", line.text) for line in self._scored)
            and max(len(line.phrases) for line in self._scored) == self.width
            and all(self._placed(line.phrases) for line in self._scored)
            and not any(re.search(r"[A-Za-z] [0-9]*\.[0-9]+$", p.text) for p in self._leading_phrases())
        )

    def _leading_phrases(self) -> list[TextWord]:
        """The names, if all are as long as their column: each may then hold its row's first score."""
        names = [line.phrases[0] for line in self._scored]
        return names if len({name.end for name in names}) == 1 else []

    def _placed(self, phrases: Sequence[TextWord]) -> list[str] | None:
        """Each phrase in the one column that it overlaps."""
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
        for parts in (line.phrases, line.words):
            if (texts := self._placed(parts)) and all(texts[j] for j in self._columns_of_scores()):
                return _row(line, texts)
        if line.words[0].start >= self._ends[0]:  # nothing stands above the names
            return _by_count(line, phrases, self.width)
        return _row(line, _headings(line)) if len(_headings(line)) == self.width else None

    def _columns_of_scores(self) -> set[int]:
        rows = (self._placed(line.phrases) or [] for line in self._scored)
        return {j for texts in rows for j, text in enumerate(texts) if j and is_whole_cell(text)}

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
