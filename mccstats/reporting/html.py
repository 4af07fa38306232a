"""A `Document` as one self-contained HTML file."""

import base64
import hashlib
import re
from functools import cache
from html import escape
from itertools import compress
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from markupsafe import Markup

from mccstats import __version__
from mccstats.display.table import Column, Table
from mccstats.errors import InputError
from mccstats.reporting.document import TEMPLATES, Document

_UNBROKEN = 16  # letters; a longer name may break anywhere


def _cells(column: Column) -> list[str]:
    """A column's <td> elements. Built here, since a template loop is slow on 100,000 cells."""
    cells = []
    for row in range(len(column.cells)):
        text, mark, bold = column.cell(row)
        opening = _opening(column.text, column.text and len(text) > _UNBROKEN, bool(column.marks and not mark), bold)
        cells.append(f"{opening}{escape(text)}{f'<i>{escape(mark)}</i>' if mark else ''}</td>")
    return cells


@cache
def _opening(*flags: bool) -> str:
    classes = " ".join(compress(("text", "long", "marked", "best"), flags))
    return f'<td class="{classes}">' if classes else "<td>"


def _rows(table: Table) -> list[Markup]:
    return [Markup("".join(cells)) for cells in zip(*map(_cells, table.columns), strict=True)]


def _with_marks(note: str) -> Markup:
    """A note's triangles at the size that they have in the cells."""
    return Markup(re.sub("[▲▼△▽○]", r"<i>\g<0></i>", escape(note)))


def _digest(script: str) -> str:
    """By which the page's security policy admits its own script and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _environment(folder: Path | None) -> Environment:
    loader = FileSystemLoader([*([folder] if folder else []), TEMPLATES])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "rows": _rows,
        "marks": _with_marks,
        "digest": _digest,
    }
    return environment


def render_html(document: Document, template: Path | None = None, *, for_print: bool = False) -> str:
    """A file in the folder `template` replaces the bundled one of its name."""
    try:
        page = _environment(template).get_template("report.html.j2")
        return page.render(document=document, for_print=for_print, version=__version__)
    except (TemplateError, UnicodeError) as error:
        if template is None:
            raise
        line = f", {getattr(error, 'name', '')}, line {n}" if (n := getattr(error, "lineno", None)) else ""
        raise InputError(
            f"--template {template}{line}: {error}. Mend it, or delete the file to use the bundled one."
        ) from None
