"""Reports of your own, from the parts of mccstats's: put blocks into a `Document` and call `write_document`."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path

from mccstats.analysis.comparison import Comparison
from mccstats.analysis.overview import counts_table, ranking_table
from mccstats.display.numbers import fixed, p_text
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import choices, count, listing
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.reporting.document import Block, Document, Headline, Items, Section
from mccstats.reporting.figures.catalog import all_plots
from mccstats.reporting.figures.style import SERIES, Plot
from mccstats.reporting.html import render_html
from mccstats.reporting.pdf import document_pdf
from mccstats.reporting.provenance import provenance_table
from mccstats.reporting.tables import datasets, firmness, imbalance, overall
from mccstats.reporting.tables.columns import numbers
from mccstats.reporting.write import in_writing_order, template_folder

__all__ = [
    "SERIES",
    "Block",
    "Column",
    "Document",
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

_TABLES: dict[str, Callable[[Comparison], Iterable[Table]]] = {
    "ranking": lambda c: [ranking_table(c)],
    "win_tie_loss": lambda c: [counts_table(c, c.verdicts)] if c.test else [],
    "pairwise": lambda c: [overall.pairwise_table(c, c.test)] if c.test else [],
    "robustness": lambda c: [firmness.robustness_table(c)],
    "scores": lambda c: datasets.score_tables(c, c.metric),
    "differences": datasets.difference_tables,
    "bins": imbalance.bin_tables,
    "provenance": lambda c: [provenance_table(c)],
}


def tables(c: Comparison, name: str) -> list[Table]:
    """A table of the report by name, in several parts where it is wide, and none where it does not apply."""
    if name not in _TABLES:
        raise InputError(f"There is no table '{name}'. {choices(name, _TABLES)}")
    return [table for table in _TABLES[name](c) if table.n_rows]


def figure(c: Comparison, name: str) -> Plot:
    """A figure of the report, by the name that `write_figures` gives its file."""
    plots = all_plots(c)
    if name not in plots:
        raise InputError(f"This comparison has no figure '{name}'. {choices(name, plots)}")
    return plots[name]


def write_document(
    document: Document, paths: Sequence[str | PathLike[str]], *, template: str | PathLike[str] | None = None
) -> None:
    """Write a document to each path, as .html or .pdf."""
    if other := [path for path in paths if Path(path).suffix.lower() not in (".html", ".pdf")]:
        raise InputError(f"{other[0]}: a document is written as .html or .pdf.")
    folder = template_folder(template)
    for path in in_writing_order(paths):
        check_target(path, [])
        is_pdf = path.suffix.lower() == ".pdf"
        write_atomically(path, document_pdf(document, folder) if is_pdf else render_html(document, folder).encode())
