"""The public functions that write a comparison: the report, its figures, and the table for a paper."""

import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack

from mccstats.analysis.options import Options
from mccstats.comparison import CompareKeywords, Comparison, analysis_of, compare
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.keywords import spelled_out
from mccstats.reading.options import Names, ReadOptions
from mccstats.reading.read import Sources
from mccstats.reporting.formats.registry import check_figure_format, figure_width, in_writing_order, render_each
from mccstats.reporting.formats.typesetter import Typesetter, in_this_process
from mccstats.reporting.outline import Look
from mccstats.reporting.paper_table.cells import TableOptions, make_content
from mccstats.reporting.paper_table.table import PaperTable
from mccstats.reporting.sections.registry import all_figures
from mccstats.reporting.templating import template_folder


def _comparison(results: Comparison | Sources, options: CompareKeywords) -> Comparison:
    if isinstance(results, Comparison) and options:
        raise InputError(f"'{min(options)}' cannot change a finished comparison. Give it to compare.")
    return results if isinstance(results, Comparison) else compare(results, **options)


def _check_targets(c: Comparison, paths: Sequence[Path]) -> None:
    for target in paths:
        check_target(target, [origin.path for origin in c.results.origins if origin.path])


@spelled_out(Options, ReadOptions)
def write_report(
    results: Comparison | Sources,
    path: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    title: str | None = None,
    template: str | PathLike[str] | None = None,
    full: bool = False,
    width: float | None = None,
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Write the report of a comparison to one file or several.

    Parameters
    ----------
    results : Comparison, or anything that `compare` takes
        What to report on.
    path : path or list of paths
        The extension picks the format: .html, .pdf, .md or .json for the report, .tex or .xlsx for its tables, and
        .bib for its references. An .svg or .png is the figure that its name ends with, as in "matrix.png", or else
        the critical-difference diagram. An input file is never overwritten.
    title : str, optional
        The report's title.
    template : path, optional
        A folder whose files replace the bundled templates of the same names.
    full : bool, default False
        Whether the PDF has every table and figure. Otherwise it is a few pages long.
    width : float, optional
        The width of an .svg or .png, in inches.
    **options
        The keywords of `compare`, such as `metric` and `reference`, unless `results` is a `Comparison` already.

    Returns
    -------
    Comparison
        The comparison behind the report.

    Raises
    ------
    OutputError
        If a file cannot be made.

    Examples
    --------
    >>> from pathlib import Path
    >>> import mccstats as ms
    >>> scores = {"A": [0.81, 0.84, 0.79, 0.86], "B": [0.70, 0.71, 0.69, 0.72]}
    >>> c = ms.write_report(scores, ["report.md", "report.json"], metric="f1", design="cv")
    >>> c.headline in Path("report.md").read_text(encoding="utf-8")
    True
    """
    paths, folder = in_writing_order([path] if isinstance(path, str | PathLike) else path), template_folder(template)
    look = Look(title, folder, full, figure_width(width))
    c = _comparison(results, options)
    list(write_each(c, paths, look))
    return c


def write_each(
    c: Comparison, paths: Sequence[Path], look: Look, typesetter: Typesetter = in_this_process
) -> Iterator[Path]:
    """Write the report to each path in turn, and yield the path once its file is there."""
    _check_targets(c, paths)
    for target, content in zip(paths, render_each(analysis_of(c), paths, look, typesetter), strict=True):
        write_atomically(target, content)
        yield target


@spelled_out(Options, ReadOptions)
def write_figures(
    results: Comparison | Sources,
    folder: str | PathLike[str],
    *,
    format: str = "pdf",
    width: float | None = None,
    **options: Unpack[CompareKeywords],
) -> list[Path]:
    """Write each figure of the report to a file of its own, as for a paper.

    Parameters
    ----------
    results : Comparison, or anything that `compare` takes
        What to draw. The input settles which figures there are.
    folder : path
        Where the files go. It is made if it is missing.
    format : {"pdf", "svg", "png"}
        The files' format.
    width : float, optional
        The width in inches, such as 3.3 for one column of two. The layout follows it, and the type keeps its size.
    **options
        The keywords of `compare`, such as `metric` and `reference`, unless `results` is a `Comparison` already.

    Returns
    -------
    list of Path
        The files that were written.

    Examples
    --------
    >>> import mccstats as ms
    >>> c = ms.compare({"A": [0.81, 0.84, 0.79, 0.86], "B": [0.70, 0.71, 0.69, 0.72]}, metric="f1", design="cv")
    >>> [path.name for path in ms.write_figures(c, "figures", format="svg", width=3.3)]
    ['ranks.svg', 'own-scores.svg']
    """
    check_figure_format(format)
    points = figure_width(width)
    c = _comparison(results, options)
    plots = {Path(folder, f"{name}.{format}"): plot for name, plot in all_figures(analysis_of(c)).items()}
    if not plots:
        raise InputError(f"{c.results.name} gives no figure. {c.headline}")
    _check_targets(c, list(plots))
    for path, plot in plots.items():
        write_atomically(path, plot.render(format, points))
    return list(plots)


def paper_table(
    c: Comparison,
    path: str | PathLike[str] | None = None,
    *,
    order: Names | None = None,
    dataset_order: Names | None = None,
    decimals: int | None = None,
    sd: bool = True,
    rows: str | None = None,
    beside: Names | None = None,
) -> PaperTable:
    """Make the one results table of a paper, with the scores, the tests and a caption that explains them.

    Parameters
    ----------
    c : Comparison
        The result of `compare`.
    path : path, optional
        A .tex, .md or .docx file to save the table to.
    order : str or list of str, optional
        The methods' order: "rank", "name", "input", or the names to put first. By default the reference leads.
    dataset_order : str or list of str, optional
        The datasets' order: "imbalance" (the default), "name", "input", or the names to put first.
    decimals : int, optional
        The number of decimals in a score.
    sd : bool, default True
        Whether to show the SDs, where there are any.
    rows : {"datasets", "methods"}, optional
        What the rows are. By default they are the datasets, unless the other way round needs fewer parts.
    beside : str or list of str, optional
        With one dataset, the metrics to show beside the main one, or "none". By default up to four are shown.

    Returns
    -------
    PaperTable
        The table, as LaTeX, Markdown or Word.

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> print(ms.paper_table(ms.compare(scores, metric="mcc"), "table.tex"))  # doctest: +ELLIPSIS
    MCC on 6 datasets. ...
    | Mean rank    | **1.00** |   2.00   |
    | Win/tie/loss |          |  6/0/0   |
    | p-value      |          | 0.0312 • |
    ...
    """
    a = analysis_of(c)
    options = TableOptions(order=order, dataset_order=dataset_order, decimals=decimals, sd=sd, rows=rows, beside=beside)
    label = "-".join(re.findall("[a-z0-9]+", a.metric.name.lower())) or "results"
    inputs = tuple(origin.path for origin in c.results.origins if origin.path)
    table = PaperTable(make_content(a, options), label, inputs)
    if path is not None:
        table.save(path)
    return table
