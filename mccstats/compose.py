"""Reports of your own, from the parts of mccstats's: put blocks into a `Document` and call `write_document`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from mccstats.comparison import Comparison, analysis_of
from mccstats.display.numbers import fixed, p_text
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import choices, count, listing
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.reporting.document import Block, Document, Headline, Items, Section
from mccstats.reporting.drawing.figure import SERIES, Drawing, Plot
from mccstats.reporting.formats.registry import DOCUMENT_FORMATS, in_writing_order, render_document
from mccstats.reporting.sections import registry
from mccstats.reporting.sections.tables.columns import numbers
from mccstats.reporting.templating import template_folder

__all__ = [
    "SERIES",
    "Block",
    "Column",
    "Document",
    "Drawing",
    "Headline",
    "Items",
    "Plot",
    "Section",
    "Table",
    "count",
    "figure",
    "fixed",
    "listing",
    "numbers",
    "p_text",
    "tables",
    "text_column",
    "write_atomically",
    "write_document",
]


def tables(c: Comparison, name: str) -> list[Table]:
    """A table of the report by name, in several parts where it is wide, and none where it does not apply."""
    return list(registry.tables(analysis_of(c), name))


def figure(c: Comparison, name: str) -> Drawing:
    """A figure of the report, by the name that `write_figures` gives its file."""
    plots = registry.all_figures(analysis_of(c))
    if name not in plots:
        raise InputError(f"This comparison has no figure '{name}'. {choices(name, plots)}")
    return plots[name]


def write_document(
    document: Document, paths: Sequence[str | PathLike[str]], *, template: str | PathLike[str] | None = None
) -> None:
    """Write a document to each path, as .html or .pdf."""
    if other := [path for path in paths if Path(path).suffix.lower() not in DOCUMENT_FORMATS]:
        raise InputError(f"{other[0]}: a document is written as .html or .pdf.")
    folder = template_folder(template)
    for path in in_writing_order(paths):
        check_target(path, [])
        write_atomically(path, render_document(document, path, folder))
