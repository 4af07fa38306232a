"""Step 2: runs become words with their scripts, and words become lines.

Both stay in the order in which they are drawn, which keeps the columns of a page apart.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from mccstats.reading.formats.pdf import tolerances as tol
from mccstats.reading.formats.pdf.characters import Run
from mccstats.reading.formats.pdf.geometry import Box, around
from mccstats.sheets.numbers import starts_with_number

_GAP = re.compile(r"[-–—−/\\]{1,3}|(?i:n[/.]?a\.?|nan|oo[mt])")
_ENDS_A_NUMBER = re.compile(r"(?<![^\W_])[0-9]+[%)]?$")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327", "¯": "\u0304"}
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([^\\W\\d_])")
_FEWEST_LINE_NUMBERS = 8
_SHORTEST_RULER = 40


@dataclass(slots=True)
class Word:
    text: str
    box: Box
    baseline: float
    size: float
    turn: int
    bold: bool
    hidden: bool


@dataclass(eq=False)
class Words:
    """Some words on one level, from left to right."""

    words: list[Word]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def box(self) -> Box:
        return around(word.box for word in self.words)


def is_value(text: str) -> bool:
    """Tell whether the text starts with a number, or is a mark for a missing one."""
    return starts_with_number(text) or _GAP.fullmatch(text) is not None


def words_of(runs: list[Run]) -> list[Word]:
    words: list[Word] = []
    parts: list[Run] = []
    base, right = runs[0], runs[0].right
    for run in runs:
        if parts and not _continues(base, right, run):
            words.append(_word(parts, base, right))
            parts = []
        right = max(right, run.right) if parts else run.right
        if not parts or _is_truer_base(run, base):
            base = run
        parts.append(run)
    return [*words, _word(parts, base, right)]


def _is_truer_base(run: Run, base: Run) -> bool:
    """Tell whether a run should set its word's size and baseline. Signs and brackets, which vary, never do."""
    if not any(map(str.isalnum, run.text)):
        return False
    return run.size * tol.SMALLER > base.size or (
        run.size > tol.SMALLER * base.size and not any(map(str.isalnum, base.text))
    )


def _continues(base: Run, right: float, run: Run) -> bool:
    em = max(base.size, run.size)
    gap, shift = (run.left - right) / em, abs(run.baseline - base.baseline) / em
    if run.turn != base.turn or shift > tol.SCRIPT_REACH or run.left < base.left - tol.BACKSTEP * em:
        return False
    if run.size < tol.SMALLER * base.size:
        return gap < tol.SPACE or (gap < tol.SCRIPT_GAP and starts_with_number(base.text) and not run.text[0].isalpha())
    may_overlap = shift < tol.SAME_LEVEL or base.size < tol.SMALLER * run.size
    return not run.spaced and -1 < gap < tol.SPACE and (gap > -tol.KERNING or may_overlap)


def _word(parts: list[Run], base: Run, right: float) -> Word:
    text = base.text if len(parts) == 1 else _with_scripts(parts, base)
    if not text.isascii():
        text = _ACCENTED.sub(lambda pair: unicodedata.normalize("NFC", pair[2] + _ACCENTS[pair[1]]), text)
    box = Box(parts[0].left, base.baseline - tol.ASCENT * base.size, right, base.baseline + tol.DESCENT * base.size)
    style = next((run.style for run in parts if run.size >= base.size and any(map(str.isalnum, run.text))), base.style)
    return Word(text, box, base.baseline, base.size, base.turn, style.bold, style.hidden)


def _with_scripts(parts: list[Run], base: Run) -> str:
    """Scripts are marked beside a number, whose digits they would otherwise join. In a name they are plain."""
    text, script = "", ""
    for run in parts:
        mark = ""
        if _is_script(run, base) and (script or _needs_a_mark(text, run, base)):
            mark = "^{" if run.baseline < base.baseline - tol.RAISED * base.size else "_{"
        if mark != script:
            text += ("}" if script else "") + mark
        text, script = text + run.text, mark
    text += "}" if script else ""
    return re.sub(r"[_^]\{±\}", "±", text)  # a ± alone is only from a smaller font


def _is_script(run: Run, base: Run) -> bool:
    return run.size < tol.SMALLER * base.size or abs(run.baseline - base.baseline) > tol.SHIFTED * base.size


def _needs_a_mark(before: str, run: Run, base: Run) -> bool:
    if not before:
        return starts_with_number(base.text) and run.text[-1].isdigit()
    if abs(run.baseline - base.baseline) > tol.OFF_BASELINE * base.size:
        return starts_with_number(base.text) or _ENDS_A_NUMBER.search(before) is not None
    return run.text[0].isdigit() and _ENDS_A_NUMBER.search(before) is not None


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
        """Tell whether the words are evenly spaced, and several of them are in lower case."""
        lower = sum(len(word.text) > 1 and word.text[0].islower() for word in self.words)
        if lower < 3 or len(self.words) < 5 or 2 * self.values > len(self.words):
            return False
        return median(self.gaps) < tol.CELL_GAP and max(self.gaps) < max(tol.JUSTIFIED_SPACE, 2 * median(self.gaps))

    @cached_property
    def has_cells(self) -> bool:
        if self.is_prose or not self.gaps:
            return False
        spreads = sum(word.text == "±" for word in self.words)
        return max(self.gaps) > tol.CELL_GAP or (self.values - spreads > 1 and 2 * self.values >= len(self.words))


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
    is_a_script = smaller < tol.SMALLER * larger and word.box.left - last.box.right < tol.CELL_GAP * larger
    level = abs(word.baseline - last.baseline) < tol.SAME_LEVEL * larger * (2 if is_a_script else 1)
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
    """Tell whether a stack of numbers counts lines. A table's own count has a heading, and is drawn by rows."""
    steps = [after - at for at, after in pairwise(stack) if int(words[after].text) - int(words[at].text) == 1]
    if len(steps) < max(_FEWEST_LINE_NUMBERS, tol.NEARLY_ALL * len(stack)):
        return False
    margin, turn = around(words[at].box for at in stack), words[stack[0]].turn
    others = (word for word in words if word.turn == turn and not word.text.isdigit())
    return steps.count(1) >= _SHORTEST_RULER or not any(word.box.shared_width(margin) > 0 for word in others)
