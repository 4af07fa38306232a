"""Words with their subscripts and superscripts, and what kind of thing a word is."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from mccstats.reading.formats.pdf.characters import SPACE, Run
from mccstats.reading.formats.pdf.geometry import Box, around
from mccstats.sheets.numbers import starts_with_number

ASCENT, DESCENT = 0.7, 0.15
SMALLER = 0.88  # the largest size of a script, beside its base
_GAP = re.compile(r"[-–—−/\\]{1,3}|(?i:n[/.]?a\.?|nan|oo[mt])")
_ENDS_A_NUMBER = re.compile(r"(?<![^\W_])[0-9]+[%)]?$")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327", "¯": "\u0304"}
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([^\\W\\d_])")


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
    """A number, or what stands in for one."""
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
    """Signs and brackets come in any size and height, so letters and digits set a word's own."""
    if not any(map(str.isalnum, run.text)):
        return False
    return run.size * SMALLER > base.size or (run.size > SMALLER * base.size and not any(map(str.isalnum, base.text)))


def _continues(base: Run, right: float, run: Run) -> bool:
    em = max(base.size, run.size)
    gap, shift = (run.left - right) / em, abs(run.baseline - base.baseline) / em
    if run.turn != base.turn or shift > 0.6 or run.left < base.left - 0.5 * em:
        return False
    if run.size < SMALLER * base.size:
        return gap < SPACE or (gap < 0.4 and starts_with_number(base.text) and not run.text[0].isalpha())
    return not run.spaced and -1 < gap < SPACE and (gap > -0.1 or shift < 0.3 or base.size < SMALLER * run.size)


def _word(parts: list[Run], base: Run, right: float) -> Word:
    text = base.text if len(parts) == 1 else _with_scripts(parts, base)
    if not text.isascii():
        text = _ACCENTED.sub(lambda pair: unicodedata.normalize("NFC", pair[2] + _ACCENTS[pair[1]]), text)
    box = Box(parts[0].left, base.baseline - ASCENT * base.size, right, base.baseline + DESCENT * base.size)
    style = next((run.style for run in parts if run.size >= base.size and any(map(str.isalnum, run.text))), base.style)
    return Word(text, box, base.baseline, base.size, base.turn, style.bold, style.hidden)


def _with_scripts(parts: list[Run], base: Run) -> str:
    """Scripts are marked beside a number, whose digits they would otherwise join. In a name they are plain."""
    text, script = "", ""
    for run in parts:
        mark = ""
        if _is_script(run, base) and (script or _needs_a_mark(text, run, base)):
            mark = "^{" if run.baseline < base.baseline - 0.15 * base.size else "_{"
        if mark != script:
            text += ("}" if script else "") + mark
        text, script = text + run.text, mark
    text += "}" if script else ""
    return re.sub(r"[_^]\{±\}", "±", text)  # a ± alone is only from a smaller font


def _is_script(run: Run, base: Run) -> bool:
    return run.size < SMALLER * base.size or abs(run.baseline - base.baseline) > 0.2 * base.size


def _needs_a_mark(before: str, run: Run, base: Run) -> bool:
    if not before:
        return starts_with_number(base.text) and run.text[-1].isdigit()
    if abs(run.baseline - base.baseline) > 0.08 * base.size:
        return starts_with_number(base.text) or _ENDS_A_NUMBER.search(before) is not None
    return run.text[0].isdigit() and _ENDS_A_NUMBER.search(before) is not None
