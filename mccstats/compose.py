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
    """Take a table of the report by its name, for a `Document` of your own.

    Parameters
    ----------
    c : Comparison
        The result of `compare`.
    name : str
        A name such as "ranking", "verdicts", "win_tie_loss" or "scores". The error for a wrong one lists them all.

    Returns
    -------
    list of Table
        The table, in several parts where it is wide. The list is empty where the table does not apply.

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {"dataset": ["ecoli", "glass", "yeast"], "A": [0.91, 0.85, 0.80], "B": [0.88, 0.87, 0.76]}
    >>> [table.title for table in ms.compose.tables(ms.compare(scores, metric="mcc"), "scores")]
    ['MCC on each dataset']
    """
    return list(registry.tables(analysis_of(c), name))


def figure(c: Comparison, name: str) -> Drawing:
    """Take a figure of the report by its name, for a `Document` of your own.

    Parameters
    ----------
    c : Comparison
        The result of `compare`.
    name : str
        The name that `write_figures` gives the figure's file, such as "ranks", "matrix" or "bins".

    Returns
    -------
    Drawing

    Examples
    --------
    >>> import mccstats as ms
    >>> c = ms.compare({"A": [0.81, 0.84, 0.79, 0.86], "B": [0.70, 0.71, 0.69, 0.72]}, metric="f1", design="cv")
    >>> ms.compose.figure(c, "ranks").title
    'Ranks by F1'
    """
    plots = registry.all_figures(analysis_of(c))
    if name not in plots:
        raise InputError(f"This comparison has no figure '{name}'. {choices(name, plots)}")
    return plots[name]


def write_document(
    document: Document, paths: Sequence[str | PathLike[str]], *, template: str | PathLike[str] | None = None
) -> None:
    """Write a document of your own, in the report's style.

    Parameters
    ----------
    document : Document
        What to write.
    paths : list of paths
        The files to write, each an .html or a .pdf.
    template : path, optional
        A folder whose files replace the bundled templates of the same names.

    Examples
    --------
    >>> from pathlib import Path
    >>> from mccstats.compose import Document, write_document
    >>> write_document(Document("Our study", "A first look", ["All runs finished."], []), ["study.html"])
    >>> "All runs finished." in Path("study.html").read_text(encoding="utf-8")
    True
    """
    if other := [path for path in paths if Path(path).suffix.lower() not in DOCUMENT_FORMATS]:
        raise InputError(f"{other[0]}: a document is written as .html or .pdf.")
    folder = template_folder(template)
    for path in in_writing_order(paths):
        check_target(path, [])
        write_atomically(path, render_document(document, path, folder))
