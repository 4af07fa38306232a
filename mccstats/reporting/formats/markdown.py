"""A `Document`'s text and tables as Markdown."""

import re
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Column, Table
from mccstats.reporting.outline import TEXT, Look, Outline
from mccstats.reporting.templating import render


def escape(text: str) -> str:
    """Escape Markdown's signs, and a start such as '1. ' or '- ', which would open a list."""
    text = re.sub(r"[\\`*_\[\]<>|$~&#]", r"\\\g<0>", text)
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+] ))", r"\1\\", text)


def _cell(column: Column, row: int) -> str:
    text, mark, bold = column.cell(row)
    return f"{f'**{escape(text)}**' if bold else escape(text)} {mark}".rstrip()


def _rows(table: Table) -> list[str]:
    """Write a table's rows as Markdown. A loop in the template would be slow on 100,000 cells."""
    return [" | ".join(_cell(column, row) for column in table.columns) for row in range(table.n_rows)]


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    document = Outline(a, TEXT, look).document()
    return render("report.md.j2", look.template, {"md": escape, "rows": _rows}, document=document).encode()
