"""What every format that prints tables shares: styled text becomes cells, and rows of cells a `PrintedTable`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from mccstats.limits import within
from mccstats.sheets.numbers import is_figures
from mccstats.sheets.printed import PrintedTable

_ENDS_IN_A_NUMBER = re.compile(r"[0-9][\s%)\]}*†‡]*$")
_RUNS_TOGETHER = re.compile(r"[0-9]\0[0-9]|[.,][0-9]+\0[.,][0-9]")
_NEAR = 20  # characters that tell whether a number ends or starts at a seam
MAX_TABLE_CELLS = 1_000_000
MAX_SPAN = 1_000
_MOST_DOUBTS = 10
TERMINAL_CODE = r"\x1b\[[0-9;]*[A-Za-z]"
_CONTROLS = re.compile(rf"{TERMINAL_CODE}|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
TABLE_WORD = r"T ?(?:ABLE|able|ab\.|AB\.|(?i:abl(?:a|eau|o|ica)|abel(?:l?[ae])?|abulka))|(?i:таблица)|表|표"
_LABEL = re.compile(
    rf"(?i:(?:supplementary |appendix )?(?:{TABLE_WORD}))\s*"
    r"(?P<number>(?>(?:[A-Z][.-]?)?[0-9]+(?:[.-][0-9]+)*)[a-z]?|[IVXL]+)\b"
    r"(?:\s*[:.|：–—-]\s*|\s*$|\s+(?![a-z]+\b))"
)


class Cell(NamedTuple):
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
        """Mark that digits before this point and digits after it belong to two numbers."""
        self._at_seam = True

    @property
    def ends_in_a_variable(self) -> bool:
        return re.search(r"(?<![\w-])[^\W\d_]$", self._tail) is not None

    @property
    def bold(self) -> bool:
        """Tell whether the first word or number is bold. A bold rank after a plain score does not count."""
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


@dataclass
class Row:
    """`cells` has an entry for each column, which is empty where a neighbour spans it."""

    line: int
    cells: list[Cell]
    place: str = ""
    is_ruled: bool = False  # above

    def doubt(self, predicate: str) -> str:
        return f"{self.place or f'Line {self.line}'} {predicate}."


def split_label(caption: str) -> tuple[str, str]:
    """Split 'Table 3: Accuracy' into '3' and 'Accuracy'. Other text, such as 'Table 3 shows', has no number."""
    label = _LABEL.match(caption)
    return (label["number"], caption[label.end() :]) if label else ("", caption)


def with_places(cell: Cell) -> list[Cell]:
    """Give a cell, and an empty one for each further column that it spans."""
    return [cell, *[Cell()] * (min(cell.across, MAX_SPAN) - 1)]


def within_cells(name: str, count: int) -> None:
    within(count, MAX_TABLE_CELLS, "cells in a table", name, "Save the table as CSV.")


def printed_table(name: str, rows: Sequence[Row], doubts: Iterable[str] = (), columns: int = 0) -> PrintedTable:
    """Give a table with no number or caption yet. `columns` is how many the source declares."""
    width = max((len(row.cells) for row in rows), default=0)
    within_cells(name, width * len(rows))
    grid = _spread([[*row.cells, *[Cell()] * (width - len(row.cells))] for row in rows])
    filled = [i for i, cells in enumerate(grid) if any(cell.text for cell in cells)]
    used = [j for j in range(width) if any(grid[i][j].text for i in filled)]
    of_cells = (row.doubt(cell.doubt) for row in rows for cell in row.cells if cell.doubt)
    all_doubts = dict.fromkeys([*doubts, *of_cells, *_surplus([rows[i] for i in filled], columns)])
    return PrintedTable(
        number="",
        caption="",
        page=None,
        rows=tuple(tuple(grid[i][j].text for j in used) for i in filled),
        lines=tuple(rows[i].line for i in filled),
        bold=frozenset((r, c) for r, i in enumerate(filled) for c, j in enumerate(used) if grid[i][j].bold),
        doubts=tuple(all_doubts)[:_MOST_DOUBTS],
        rules=frozenset(r for r, i in enumerate(filled) if rows[i].is_ruled),
    )


def _spread(grid: list[list[Cell]]) -> list[list[Cell]]:
    """Write each spanning cell into the empty places that it covers. A filled place ends the span."""
    spanning = [(i, j, cell) for i, row in enumerate(grid) for j, cell in enumerate(row) if cell.text]
    for i, j, cell in spanning:
        if cell.across == cell.down == 1:
            continue
        end = j + 1
        while end < min(j + cell.across, len(grid[i])) and not grid[i][end].text:
            end += 1
        grid[i][j:end] = [cell] * (end - j)
        step = 1 if cell.down > 0 else -1
        for k in range(i + step, i + cell.down, step):
            if not 0 <= k < len(grid) or any(other.text for other in grid[k][j:end]):
                break
            grid[k][j:end] = [cell] * (end - j)
    return grid


def _surplus(rows: Sequence[Row], columns: int) -> list[str]:
    if not rows:
        return []
    headings = takewhile(lambda row: not any(is_figures(cell.text) for cell in row.cells), rows[1:])
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    width = max(len(rows[0].cells), min(columns, usual), *(len(row.cells) for row in headings))
    return [
        row.doubt(f"has {len(row.cells)} cells, and the header has {width}")
        for row in rows
        if any(cell.text for cell in row.cells[width:])
    ]


def numbered(tables: Iterable[PrintedTable]) -> list[PrintedTable]:
    """Keep the tables that are more than a list, and give each a number that no other has.

    Tables that share a printed number are '3a' and '3b'. One without a number has its position, or 'u2' where another
    table is printed as Table 2.
    """
    filled = (table for table in tables if table.rows)
    kept = [table for table in filled if table.doubts or min(len(table.rows), len(table.rows[0])) > 1]
    printed, seen = Counter(table.number for table in kept), Counter[str]()
    result = []
    for position, table in enumerate(kept, start=1):
        number = table.number
        if not number:
            number = f"u{position}" if str(position) in printed else str(position)
        elif printed[number] > 1:
            seen[number] += 1
            number += letters(seen[number])
        result.append(replace(table, number=number))
    return result


def letters(count: int) -> str:
    """Spell 1 as 'a', 26 as 'z' and 27 as 'aa'."""
    if count < 1:
        return ""
    higher, last = divmod(count - 1, 26)
    return letters(higher) + chr(ord("a") + last)


def without_controls(table: PrintedTable) -> PrintedTable:
    """Remove the characters and escape sequences that could steer a terminal, from all the text of a table."""
    remove = partial(_CONTROLS.sub, "")
    rows = tuple(tuple(map(remove, row)) if _CONTROLS.search("".join(row)) else row for row in table.rows)
    doubts = tuple(map(remove, table.doubts))
    return replace(table, number=remove(table.number), caption=remove(table.caption), rows=rows, doubts=doubts)
