"""What a tabular's preamble, such as 'l r@{.}l >{\\bfseries}c', does to its cells."""

import re
from dataclasses import dataclass, replace

from mccstats.reading.formats.grid import MAX_SPAN
from mccstats.reading.formats.latex.cell import read_cell
from mccstats.reading.formats.latex.macros import Macro
from mccstats.reading.formats.latex.syntax import Source

_MOST_STEPS = 20_000  # in reading one preamble, whose column types may use each other without end


@dataclass(frozen=True)
class ColumnSpec:
    """`joint` is a point or a ± that is printed between this column and the one before it."""

    bold: bool = False
    hidden: bool = False
    is_siunitx: bool = False
    joint: str = ""


def read_columns(preamble: str, types: dict[str, Macro]) -> list[ColumnSpec]:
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
            source.option()
            columns.append(replace(coming, is_siunitx=kind == "S"))
            coming = ColumnSpec()
        elif not kind:
            source.take(r"\{")  # one that is never closed
    return columns
