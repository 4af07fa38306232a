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
    """Write a report to one path or several, and return the comparison behind it.

    The extension picks the format: .html, .pdf, .md, .json, the tables as .tex or .xlsx, or the references as .bib.
    The PDF is a few pages long; with `full` it has every table and figure. An .svg or .png is the figure that its name
    ends with, as in 'matrix.png', or else the critical-difference diagram. `width` is that figure's, in inches.

    `results` is a `Comparison`, or anything that `compare` takes, with its options. Files in the folder `template`
    replace the bundled templates of their names. Raises `OutputError` where a file cannot be made.
    """
    paths, folder = in_writing_order([path] if isinstance(path, str | PathLike) else path), template_folder(template)
    look = Look(title, folder, full, figure_width(width))
    c = _comparison(results, options)
    list(write_each(c, paths, look))
    return c


def write_each(
    c: Comparison, paths: Sequence[Path], look: Look, typesetter: Typesetter = in_this_process
) -> Iterator[Path]:
    """Gives each path once it is written."""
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
    """Write each of the report's figures into `folder` as "pdf", "svg" or "png", and return the paths.

    `width` is in inches, such as 3.3 for one column of two. The layout follows it, and the type keeps its size.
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
    """A comparison as the one table of a paper, with its caption. With a `path` (.tex, .md or .docx) it is also saved.

    - `order`: of the methods: "rank", "name", "input", or the names to put first. By default the reference leads.
    - `dataset_order`: "imbalance" (the default), "name", "input", or the names to put first.
    - `decimals`: of the scores.
    - `sd`: whether to show the SDs.
    - `rows`: "datasets" or "methods". By default the datasets, unless methods as rows need fewer parts.
    - `beside`: with one dataset, the metrics to show beside the main one, or "none". By default up to four.
    """
    a = analysis_of(c)
    options = TableOptions(order=order, dataset_order=dataset_order, decimals=decimals, sd=sd, rows=rows, beside=beside)
    label = "-".join(re.findall("[a-z0-9]+", a.metric.name.lower())) or "results"
    inputs = tuple(origin.path for origin in c.results.origins if origin.path)
    table = PaperTable(make_content(a, options), label, inputs)
    if path is not None:
        table.save(path)
    return table
