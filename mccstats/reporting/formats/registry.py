"""Which writer makes a file with each suffix. A writer's module is imported only when it is used."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from mccstats.analysis.analyse import Analysis
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.reporting.document import Document
from mccstats.reporting.drawing.chart import WIDTH
from mccstats.reporting.formats.typesetter import Typesetter
from mccstats.reporting.outline import Look

# Suffix → a module with `of_comparison(c, path, look) -> bytes`.
FORMATS = {
    ".html": "html",
    ".pdf": "pdf",
    ".json": "json",
    ".tex": "latex",
    ".md": "markdown",
    ".bib": "bibtex",
    ".xlsx": "workbook",
    ".svg": "figure",
    ".png": "figure",
}
DOCUMENT_FORMATS = (".html", ".pdf")  # their modules also have `of_document(document, template) -> bytes`
FIGURE_FORMATS = ("pdf", "svg", "png")
_NARROWEST, _WIDEST = 2.5, 20  # inches


def render_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    return bytes(resolve_name(f"{__package__}.{FORMATS[path.suffix.lower()]}:of_comparison")(a, path, look))


def render_each(a: Analysis, paths: Sequence[Path], look: Look, typesetter: Typesetter) -> Iterator[bytes]:
    """Give the content for each path. The first PDF is begun at once, so that another process can set it meanwhile."""
    first_pdf = next((path for path in paths if path.suffix.lower() == ".pdf"), None)
    finish = first_pdf and resolve_name(f"{__package__}.pdf:begin")(a, look, typesetter)
    return (finish() if finish and path == first_pdf else render_comparison(a, path, look) for path in paths)


def render_document(document: Document, path: Path, template: Path | None) -> bytes:
    return bytes(resolve_name(f"{__package__}.{FORMATS[path.suffix.lower()]}:of_document")(document, template))


def in_writing_order(paths: Sequence[str | PathLike[str]]) -> list[Path]:
    """Check the paths' extensions and put the PDFs last, since only they can fail for want of a system library."""
    for path in map(Path, paths):
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"{path}: the extension picks the format. Use {listing(FORMATS, len(FORMATS), 'or')}.")
    return sorted(dict.fromkeys(map(Path, paths)), key=lambda path: path.suffix.lower() == ".pdf")


def figure_width(inches: float | None) -> float:
    """Check a width in inches and turn it into points. None gives the width of the report's text."""
    if inches is None:
        return WIDTH
    if not _NARROWEST <= inches <= _WIDEST:
        raise InputError(f"A figure's width is in inches, from {_NARROWEST} to {_WIDEST}, such as 3.3; got {inches}.")
    return 72 * inches


def check_figure_format(kind: str) -> None:
    if kind not in FIGURE_FORMATS:
        raise InputError(f"Figures are written as {listing(FIGURE_FORMATS, last='or')}; got '{kind}'.")
