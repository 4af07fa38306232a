"""Cutting the body of one tabular into rows and cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile, islice, pairwise

from mccstats.reading.formats.grid import MAX_SPAN, Cell, Row, with_places, within_cells
from mccstats.reading.formats.latex.cell import not_known, read_cell
from mccstats.reading.formats.latex.expansion import MISSING
from mccstats.reading.formats.latex.macros import Macro
from mccstats.reading.formats.latex.siunitx import Rounding, with_uncertainty
from mccstats.reading.formats.latex.syntax import Source
from mccstats.sheets.numbers import is_figures

_TOKEN = re.compile(
    r"(?P<row>\\\\\*?|\\(?:tabularnewline|cr|crcr)(?![A-Za-z]))(?:\s*\[\s*-?\s*[0-9.]*\s*(?:[a-z]{2}|\\[a-z]+)\s*\])?"
    r"|\\end(?P<part>firsthead|head|foot|lastfoot)(?![A-Za-z])|\\(?P<edge>begin|end)(?![A-Za-z])|\\.|[{&]",
    re.DOTALL,
)
_FULL_RULES = {"toprule": "[", "midrule": "[", "bottomrule": "[", "hline": "[", "hdashline": "[", "Xhline": "{"}
_FULL_RULES |= {"specialrule": "{{{", "hlineB": "{", "Hline": "[", "addlinespace": "["}
_BETWEEN_ROWS = {"cmidrule": "[({", "cline": "[{", "cdashline": "{[", "hhline": "{", "Xcline": "{{", "clineB": "{{"}
_BETWEEN_ROWS |= {"noalign": "{", "morecmidrules": "", "arrayrulecolor": "[{", "rowcolor": "[{", "Body": ""}
_BETWEEN_ROWS |= {"rowfont": "[{", "RowStyle": "[{", "SetRow": "{", "rowstyle": "{", "rowcolors": "*[{{{"}
_OWN_RULE = re.compile(r"[A-Za-z]*(?:hline|[a-z]rule|dashline)[A-Za-z]*|(?:table|col|tab)line")
_UNDECIDED_TEST = re.compile(r"\\(if(?!f\b)[a-z]+)")
_KEYED_CELLS = re.compile(r"\b(cell|row|column)\s*\{([^{}]*+)\}(?:\{([^{}]*+)\})?\s*=")
_LABEL_COLUMNS = 2
_MOST_STEPS = 20_000  # in reading one preamble, whose column types may use each other without end


@dataclass(frozen=True)
class ColumnSpec:
    """`joint` is a point or a ± that is printed between this column and the one before it."""

    bold: bool = False
    hidden: bool = False
    siunitx: str | None = None  # the options of a column that siunitx prints
    joint: str = ""


_PLAIN_COLUMN = ColumnSpec()


def read_columns(preamble: str, types: dict[str, Macro]) -> list[ColumnSpec]:
    """Tell what a preamble such as 'l r@{.}l >{\\bfseries}c' does to the cells."""
    columns: list[ColumnSpec] = []
    stack, coming = [Source(preamble)], ColumnSpec()
    for _ in range(_MOST_STEPS):
        if not stack or len(columns) > MAX_SPAN:
            break
        source = stack[-1]
        if not source.peek():
            stack.pop()
            continue
        kind = source.take(r"(?s)\\[A-Za-z]+|[^{]") or source.argument()[:0]
        if kind == "*":
            count, repeated = source.read("{{")
            times = int(count) if re.fullmatch(r"\s*[0-9]{1,3}\s*", count) else 1
            stack.append(Source(repeated[:MAX_SPAN] * times))
        elif kind in types:
            stack.append(Source(types[kind].expand(lambda: stack[-1])))
        elif kind == ">":
            before = source.argument()
            hidden = bool(re.search(r"\\setbox\s*0|\\begin\{lrbox\}", before)) and "\\box" not in before
            coming = replace(coming, bold=coming.bold or bool(re.search(r"\\bf|\\boldmath", before)), hidden=hidden)
        elif kind in ("@", "!", "<"):
            between = read_cell(source.argument()).text
            coming = replace(coming, joint=between if between in (".", ",", "±") and columns else coming.joint)
        elif kind.isalpha():
            options = source.option() or ""
            is_siunitx = kind == "S" or re.search(r"\bsi\b", options)
            bold = coming.bold or "\\bf" in options
            columns.append(replace(coming, bold=bold, siunitx=options if is_siunitx else None))
            coming = ColumnSpec()
        elif kind == "|":
            source.option()
        elif not kind:
            source.take(r"\{")  # one that is never closed
    return columns


@dataclass
class _Typed:
    """A row's cells as source. `part` names the head or foot of a longtable that it belongs to."""

    position: int
    cells: list[str]
    part: str = ""
    is_ruled: bool = False  # above
    is_bold: bool = False


@dataclass
class Tabular:
    """`body` lies at `offset` in the paper's text. `options` is the preamble, where a tblr sets spans and bold."""

    body: str
    offset: int
    columns: list[ColumnSpec] = field(default_factory=list)
    options: str = ""
    rounding: Rounding = field(default_factory=Rounding)

    def rows(self, name: str, row_at: Callable[[int], Row]) -> list[Row]:
        typed = _in_order_of_print(list(self._typed_rows()))
        rows, count = [], 0
        for source in typed:
            rows.append(row_at(self.offset + source.position))
            rows[-1].cells, rows[-1].is_ruled = self._cells(source), source.is_ruled
            within_cells(name, count := count + len(rows[-1].cells))
        self._obey_options([row for row in rows if any(cell.text for cell in row.cells) or len(row.cells) > 1])
        for row in rows:
            row.cells = self._as_printed(row.cells)
        starts = [i for i, source in enumerate(typed) if source.is_ruled]
        for start, end in pairwise([*starts, len(rows)]):
            _spread_centred_labels(rows[start:end])
        _doubt_unknown_scores(rows)
        return rows

    def _typed_rows(self) -> Iterator[_Typed]:
        source, cells, depth = Source(self.body), [], 0
        row = _start_row(source)
        start = position = source.position
        while token := _TOKEN.search(self.body, position):
            position = source.closing.get(token.start(), token.end() - 1) + 1
            depth = max(depth + {"begin": 1, "end": -1}.get(token["edge"], 0), 0)
            if depth or not (token[0] == "&" or token["row"] or token["part"]):
                continue
            cells.append(self.body[start : token.start()])
            start = position
            if token[0] != "&":
                yield replace(row, cells=cells, part=token["part"] or "")
                source.position, cells = position, []
                row = _start_row(source)
                start = position = source.position
        yield replace(row, cells=[*cells, self.body[start:]])

    def _cells(self, typed: _Typed) -> list[Cell]:
        cells: list[Cell] = []
        for source in typed.cells:
            spans = "\\multicolumn" in source
            column = self.columns[len(cells)] if len(cells) < len(self.columns) and not spans else _PLAIN_COLUMN
            cell = self._cell(source.strip(), column, typed.is_bold or column.bold)
            cells += with_places(cell) if spans else [cell]
        return cells

    def _cell(self, source: str, column: ColumnSpec, bold: bool) -> Cell:
        if MISSING in source:
            return missing_input(Source(source.partition(MISSING)[2]).argument())
        cell = read_cell(self.rounding.of_commands(source) if "{" in source else source, bold)
        if cell.unknown and (test := _UNDECIDED_TEST.search(source)):
            return cell._replace(doubt=f"has \\{test[1]}, and which of its branches is printed is not known")
        if column.siunitx is not None and not source.startswith("{"):
            return cell._replace(text=with_uncertainty(self.rounding.changed_by(column.siunitx).of_number(cell.text)))
        return cell

    def _obey_options(self, rows: list[Row]) -> None:
        """Apply tabularray's settings such as 'cell{1}{2} = {c=3}{font=\\bfseries}' and 'row{2-Z} = {...}'."""
        source = Source(self.options)
        for setting in islice(_KEYED_CELLS.finditer(self.options), MAX_SPAN):
            source.position = setting.end()
            keys = ",".join(source.argument() for _ in range(2) if source.peek() == "{")
            spans = {key: int(count) for key, count in re.findall(r"\b([rc])\s*=\s*([1-9][0-9]{0,2})", keys)}
            if not spans and "\\bf" not in keys:
                continue
            kind, first, second = setting.groups("-")
            in_rows, in_columns = (second, first) if kind == "column" else (first, second)
            for cells in (rows[i].cells for i in _listed(in_rows, len(rows))):
                for j in _listed(in_columns, len(cells)):
                    across, down = spans.get("c", cells[j].across), spans.get("r", cells[j].down)
                    cells[j] = cells[j]._replace(across=across, down=down, bold=cells[j].bold or "\\bf" in keys)

    def _as_printed(self, cells: list[Cell]) -> list[Cell]:
        """Give the cells with the halves of a number joined, and with those that are not printed left empty."""
        for j in reversed(range(min(len(cells), len(self.columns)))):
            column, cell = self.columns[j], cells[j]
            if column.joint and cell.text and cells[j - 1].text:
                joint = column.joint if is_figures(cell.text) else " "
                cells[j - 1] = cells[j - 1]._replace(text=cells[j - 1].text + joint + cell.text, across=2)
                cells[j] = Cell()
            elif column.joint == "." and cell.text.isdigit():
                cells[j - 1 : j + 1] = [cell._replace(text="." + cell.text, across=2), Cell()]
            elif column.joint and cell.text:
                cells[j - 1 : j + 1] = [cell, Cell()]
        unseen = {j for j, column in enumerate(self.columns) if column.hidden or column.joint}
        if not unseen:
            return cells
        return [
            cell._replace(across=sum(k not in unseen for k in range(j, j + min(cell.across, len(cells)))))
            for j, cell in enumerate(cells)
            if j not in unseen
        ]


def _listed(places: str, count: int) -> set[int]:
    """Give the places in a list such as '1,3-5,Z', counted from 0. Z is the last, and an open range runs to the end."""
    listed: set[int] = set()
    for item in places.replace("Z", str(count)).replace(" ", "").split(","):
        if ends := re.fullmatch(r"([0-9]{0,9})(-?)([0-9]{0,9})", item):
            first, last = (ends[1] or "1", ends[3] or count) if ends[2] else (item or "0", item or "0")
            listed.update(range(max(int(first) - 1, 0), min(int(last), count)))
    return listed


def missing_input(name: str) -> Cell:
    return Cell(f"\\input{{{name}}}", doubt=f"takes in '{name}', which is not in the paper's folder")


def _start_row(source: Source) -> _Typed:
    """Move past the rules and colours that stand between two rows."""
    row = _Typed(0, [])
    while True:
        source.skip_blanks()
        row.position = source.position
        name = source.take(r"\\[A-Za-z]+")[1:]
        signature = _FULL_RULES.get(name, _BETWEEN_ROWS.get(name))
        if signature is None and not _OWN_RULE.fullmatch(name):
            source.position = row.position
            return row
        row.is_ruled |= name not in _BETWEEN_ROWS
        for kind in signature or "":
            argument = source.take(r"\([^()]{0,50}\)") if kind == "(" else source.read(kind)[0]
            row.is_bold |= "\\bf" in argument
        if signature is None and "dash" in name:
            source.take(r"\{[0-9]+-[0-9]+\}")


def _in_order_of_print(rows: list[_Typed]) -> list[_Typed]:
    """Give a longtable as if on one page: its first head, its body and its last foot."""
    parts: dict[str, list[_Typed]] = {}
    body: list[_Typed] = []
    for row in rows:
        body.append(row)
        if row.part:
            parts[row.part], body = body, []
    return [*parts.get("firsthead", parts.get("head", [])), *body, *parts.get("lastfoot", [])]


def _doubt_unknown_scores(rows: list[Row]) -> None:
    """In a column of scores, an undefined command may print one, and must not pass for a run that failed."""
    filled = [row for row in rows if len(row.cells) > 1]
    body = list(dropwhile(lambda row: not any(is_figures(cell.text) for cell in row.cells), filled))
    scores = Counter(j for row in body for j, cell in enumerate(row.cells) if is_figures(cell.text))
    for row in body:
        for j, cell in enumerate(row.cells):
            if j and cell.unknown and not is_figures(cell.text) and 2 * scores[j] >= len(body):
                row.cells[j] = cell._replace(doubt=not_known(cell.unknown))


def _spread_centred_labels(block: list[Row]) -> None:
    """Between two rules, a lone label below the first row of scores names all the rows, as it does in print."""
    block = [row for row in block if any(cell.text for cell in row.cells)]
    if not block or not all(any(is_figures(cell.text) for cell in row.cells[1:]) for row in block):
        return
    for j in range(_LABEL_COLUMNS):
        if any(len(row.cells) <= j + 1 for row in block):
            return
        labels = [row.cells[j] for row in block if row.cells[j].text]
        named = all(row.cells[j + 1].text for row in block)
        if len(labels) != 1 or labels[0].across > 1 or is_figures(labels[0].text) or not named:
            return
        in_the_last_row = block[-1].cells[j].text and labels[0].down == 1 and len(block) > 2
        if in_the_last_row or (block[0].cells[j].text and labels[0].down == 1):
            return
        for row in block:
            row.cells[j] = labels[0]._replace(down=1)
