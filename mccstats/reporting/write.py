"""`write_report` and `write_figures`. Each format imports what it alone needs."""

import re
from collections.abc import Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mccstats.analysis.compare import compare
from mccstats.analysis.comparison import Comparison
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.reporting.document import TEMPLATES
from mccstats.reporting.outline import SCREEN, TEXT, outline
from mccstats.results.read import Sources

if TYPE_CHECKING:
    from mccstats.reporting.figures.style import Plot

_FORMATS = (".html", ".pdf", ".json", ".tex", ".md", ".xlsx", ".svg", ".png")
_FIGURE_FORMATS = ("pdf", "svg", "png")


def _render(c: Comparison, path: Path, title: str | None, template: Path | None) -> bytes:
    match path.suffix.lower():
        case ".html":
            from mccstats.reporting.figures.catalog import plots_at
            from mccstats.reporting.figures.style import styled
            from mccstats.reporting.html import render_html

            with styled():
                return render_html(outline(c, SCREEN, partial(plots_at, c), title), template).encode()
        case ".pdf":
            from mccstats.reporting.pdf import comparison_pdf

            return comparison_pdf(c, title, template)
        case ".json":
            from mccstats.reporting.json import render_json

            return render_json(c)
        case ".tex":
            from mccstats.reporting.latex import render_latex

            return render_latex(outline(c, TEXT)).encode()
        case ".md":
            from mccstats.reporting.markdown import render_markdown

            return render_markdown(outline(c, TEXT, title=title)).encode()
        case ".xlsx":
            from mccstats.reporting.workbook import render_workbook

            return render_workbook(c)
        case kind:
            return _one_figure(c, path).render(kind[1:])


def _one_figure(c: Comparison, path: Path) -> "Plot":
    from mccstats.reporting.figures.catalog import NAMES, all_plots

    plots = all_plots(c)
    named = re.search(rf"({'|'.join(NAMES)})(-\d+)?$", path.stem.casefold())
    wanted = named[0] if named else "ranks"
    if found := [plot for name, plot in plots.items() if wanted in (name, name.partition("-")[0])]:
        return found[0]
    raise InputError(f"{path}: this comparison has no figure '{wanted}'. It has {listing(plots, 12) or 'none'}.")


def in_writing_order(paths: Sequence[str | PathLike[str]]) -> list[Path]:
    """The PDFs last, since they alone can fail for want of a system library."""
    for path in map(Path, paths):
        if path.suffix.lower() not in _FORMATS:
            raise InputError(f"{path}: the extension picks the format. Use {listing(_FORMATS, 9, 'or')}.")
    return sorted(dict.fromkeys(map(Path, paths)), key=lambda path: path.suffix.lower() == ".pdf")


def template_folder(template: str | PathLike[str] | None) -> Path | None:
    if template is None:
        return None
    names = [
        "custom.css",
        *sorted(f.name for f in TEMPLATES.iterdir() if f.name.endswith((".j2", ".css", ".js"))),
    ]
    if not any(Path(template, name).is_file() for name in names):
        raise InputError(f"--template: {template} must be a folder with {listing(names, 9, 'or')} in it.")
    return Path(template).resolve()


def check_figure_format(kind: str) -> None:
    if kind not in _FIGURE_FORMATS:
        raise InputError(f"Figures are written as {listing(_FIGURE_FORMATS, last='or')}; got '{kind}'.")


def _comparison(results: Comparison | Sources, options: dict[str, Any]) -> Comparison:
    if isinstance(results, Comparison) and options:
        raise InputError(f"'{min(options)}' cannot change a finished comparison. Give it to compare.")
    return results if isinstance(results, Comparison) else compare(results, **options)


def _check_targets(c: Comparison, paths: Sequence[Path]) -> None:
    for target in paths:
        check_target(target, [origin.path for origin in c.results.origins if origin.path])


def write_report(
    results: Comparison | Sources,
    path: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    title: str | None = None,
    template: str | PathLike[str] | None = None,
    **options: Any,
) -> Comparison:
    """Write a report to one path or several, and return the comparison behind it.

    The extension picks the format: .html, .pdf, .md, .json, or the tables as .tex or .xlsx. An .svg or .png is the
    figure that its name ends with, as in 'matrix.png', or else the critical-difference diagram.

    `results` is a `Comparison`, or anything that `compare` takes, with its options. Files in the folder `template`
    replace the bundled templates of their names. Raises `OutputError` where a file cannot be made.
    """
    paths, folder = in_writing_order([path] if isinstance(path, str | PathLike) else path), template_folder(template)
    c = _comparison(results, options)
    _check_targets(c, paths)
    for target in paths:
        write_atomically(target, _render(c, target, title, folder))
    return c


def write_figures(
    results: Comparison | Sources, folder: str | PathLike[str], *, format: str = "pdf", **options: Any
) -> list[Path]:
    """Write each of the report's figures into `folder` as "pdf", "svg" or "png", and return the paths."""
    from mccstats.reporting.figures.catalog import all_plots

    check_figure_format(format)
    c = _comparison(results, options)
    plots = {Path(folder, f"{name}.{format}"): plot for name, plot in all_plots(c).items()}
    if not plots:
        raise InputError(f"{c.results.name} gives no figure. {c.headline}")
    _check_targets(c, list(plots))
    for path, plot in plots.items():
        write_atomically(path, plot.render(format))
    return list(plots)
