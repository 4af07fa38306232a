"""A cell's text, gathered from pieces in several styles so that no two numbers run together."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

_ENDS_IN_A_NUMBER = re.compile(r"[0-9][\s%)\]}*†‡]*$")
_RUNS_TOGETHER = re.compile(r"[0-9]\0[0-9]|[.,][0-9]+\0[.,][0-9]")
_NEAR = 20  # characters that tell whether a number ends or starts at a seam


@dataclass(frozen=True)
class Cell:
    """`across` and `down` count the places that the cell covers, and `down` is negative where it reaches up.

    `doubt` finishes a sentence that starts with the cell's line. `unknown` names a command in it that is not defined.
    """

    text: str = ""
    bold: bool = False
    across: int = 1
    down: int = 1
    doubt: str = ""
    unknown: str = ""


class Style(NamedTuple):
    """`script` is '_' for a subscript and '^' for a superscript."""

    bold: bool = False
    script: str = ""


class CellText:
    """The pieces of one cell, in the order of print."""

    def __init__(self) -> None:
        self.has_letters = False
        self._runs: list[tuple[str, list[str]]] = []
        self._bold: bool | None = None
        self._tail = ""
        self._at_seam = False

    def add(self, text: str, style: Style) -> None:
        if not text:
            return
        if not self._runs or self._runs[-1][0] != style.script:
            self._runs.append((style.script, []))
        elif self._at_seam and _RUNS_TOGETHER.search(f"{self._tail}\0{text[:_NEAR]}"):
            text = " " + text
        self._runs[-1][1].append(text)
        self._tail, self._at_seam = (self._tail + text)[-_NEAR:], False
        self.has_letters = self.has_letters or any(map(str.isalpha, text))
        if self._bold is None and not style.script and any(map(str.isalnum, text)):
            self._bold = style.bold

    def seam(self) -> None:
        """Digits before this point and digits after it belong to two numbers."""
        self._at_seam = True

    @property
    def ends_in_a_variable(self) -> bool:
        return re.search(r"(?<![\w-])[^\W\d_]$", self._tail) is not None

    @property
    def bold(self) -> bool:
        """Whether the first word or number is bold. A bold rank after a plain score does not count."""
        return bool(self._bold)

    def __str__(self) -> str:
        texts = ["".join(pieces) for _, pieces in self._runs]
        written, tail = [], ""
        for (script, _), text, following in zip(self._runs, texts, [*texts[1:], ""], strict=False):
            beside_a_number = _ENDS_IN_A_NUMBER.search(tail) or re.match(r"[-−.]?[0-9]", following.lstrip())
            if script and text.strip() and beside_a_number:
                text = f"{script}{{{text.strip()}}}"
            written.append(text)
            tail = (tail + text)[-_NEAR:]
        joined = " ".join("".join(written).split())
        return unicodedata.normalize("NFC", re.sub(r" (?=[_^]\{)", "", joined))
