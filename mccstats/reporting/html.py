"""A `Document` as one self-contained HTML file."""

import re
from html import escape
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from mccstats import __version__
from mccstats.display.table import Column, Table
from mccstats.reporting.document import Document

_UNBROKEN = 16  # letters; a longer name may break anywhere


def _template(name: str) -> str:
    return files("mccstats.templates").joinpath(name).read_text(encoding="utf-8")


def _cells(column: Column) -> list[str]:
    """A column's <td> elements. Built here, since a template loop is slow on 100,000 cells."""
    cells = []
    for row in range(len(column.cells)):
        text, mark, bold = column.cell(row)
        kinds = {
            "text": column.text,
            "long": column.text and len(text) > _UNBROKEN,
            "marked": column.marks and not mark,
        }
        classes = " ".join(name for name, applies in (kinds | {"best": bold}).items() if applies)
        content = escape(text) + (f"<i>{escape(mark)}</i>" if mark else "")
        cells.append(f'<td class="{classes}">{content}</td>' if classes else f"<td>{content}</td>")
    return cells


def _rows(table: Table) -> list[Markup]:
    return [Markup("".join(cells)) for cells in zip(*map(_cells, table.columns), strict=True)]


def _with_marks(note: str) -> Markup:
    """A note's triangles at the size that they have in the cells."""
    return Markup(re.sub("[▲▼△▽○]", r"<i>\g<0></i>", escape(note)))


_ENVIRONMENT = Environment(
    loader=FunctionLoader(_template), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_ENVIRONMENT.filters |= {"kind": lambda block: type(block).__name__, "rows": _rows, "marks": _with_marks}


def render_html(document: Document, *, for_print: bool = False) -> str:
    template = _ENVIRONMENT.get_template("report.html.j2")
    return template.render(document=document, for_print=for_print, version=__version__)
