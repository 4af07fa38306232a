"""A `Document`'s tables as LaTeX, for booktabs. The file compiles alone, and also works with \\input."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Column, Table
from mccstats.reporting.outline import TEXT, Look, Outline
from mccstats.reporting.templating import render

_ROWS_IN_A_FLOAT, _LETTERS_IN_A_COLUMN = 46, 60
_MARKUP = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {sign: f"{{{sign}}}" for sign in "[]*"}
_MARKUP |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}"}
_MARKUP |= {">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
_MARKUP |= {"–": "--", "“": "``", "”": "''", "†": r"\dag{}", "²": "$^2$", "\u2007": r"\phantom{0}"}
_MATH = {
    "−": "-",
    "±": r"\pm",
    "≤": r"\le",
    "×": r"\times",
    "∞": r"\infty",
    "▲": r"\uparrow",
    "▼": r"\downarrow",
    "↓": r"\downarrow",
    "△": r"\triangle",
    "▽": r"\bigtriangledown",
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
_GREEK += "sigma tau upsilon phi chi psi omega"
_MATH |= {letter: f"\\{name}" for letter, name in zip("αβγδεζηθικλμνξπρστυφχψω", _GREEK.split(), strict=True)}
_MARKUP |= {sign: f"${command}$" for sign, command in _MATH.items()}


def _letter(letter: str) -> str:
    """Write one character for LaTeX.

    pdfLaTeX sets Latin letters with the usual accents. For any other it prints the number, and XeLaTeX the letter.
    """
    if letter in _MARKUP:
        return _MARKUP[letter]
    if letter in "ßæÆøØłŁœŒ" or (
        ord(letter) < 0x180 and re.fullmatch("[ -~][\u0300-\u0327]?", unicodedata.normalize("NFD", letter))
    ):
        return letter
    return f"\\anyletter{{{letter}}}{{{ord(letter):04X}}}"


def escape(text: str) -> str:
    text = re.sub(r"([-',])(?=\1)", "\\1\0", unicodedata.normalize("NFC", text))  # no ligatures
    return re.sub(r"[^\w .,:;()+=/'-]|[^ -^a-z]", lambda match: "{}" if match[0] == "\0" else _letter(match[0]), text)


def _cell(column: Column, row: int) -> str:
    text, mark, bold = column.cell(row)
    text = f"\\textbf{{{escape(text)}}}" if bold else escape(text)
    if mark:
        return f"{text}\\,{escape(mark)}"
    return text + r"\,\phantom{$\uparrow$}" if column.marks else text


@dataclass(frozen=True)
class Float:
    """As many of a table's rows as fit on a page. A `wide` one needs both columns of an article."""

    table: Table
    number: int
    rows: range
    wide: bool

    @property
    def continued(self) -> bool:
        return self.rows.start > 0

    @property
    def footer(self) -> Sequence[Sequence[str]]:
        return self.table.footer if self.rows.stop == self.table.n_rows else ()

    @property
    def note(self) -> str:
        return (self.table.paper_note or self.table.note).strip()


def _floats(table: Table, number: int) -> Iterator[Float]:
    width = sum(max(map(len, [column.heading, *column.cells])) + 2 for column in table.columns)
    for start in range(0, table.n_rows, _ROWS_IN_A_FLOAT):
        rows = range(start, min(start + _ROWS_IN_A_FLOAT, table.n_rows))
        yield Float(table, number, rows, wide=width > _LETTERS_IN_A_COLUMN)


def _rows(part: Float) -> list[str]:
    return [" & ".join(_cell(column, row) for column in part.table.columns) for row in part.rows]


def _ruled(table: Table) -> Iterator[tuple[int, int]]:
    """Yield the first and the last column under each shared heading, counted from 1."""
    last = 0
    for name, span in table.groups:
        last += span
        if name:
            yield last - span + 1, last


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    """Write the report's tables as LaTeX. Those that hold only prose, such as the checks, are left out."""
    blocks = Outline(a, TEXT, look).document().blocks
    tables = [b for b in blocks if isinstance(b, Table) and not all(column.text for column in b.columns)]
    floats = [part for number, table in enumerate(tables, start=1) for part in _floats(table, number)]
    return render(
        "tables.tex.j2", look.template, {"tex": escape, "rows": _rows, "ruled": _ruled}, floats=floats
    ).encode()
