"""Which writer makes a file with each suffix. A writer's module is imported only when it is used."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.reporting.document import Document
from mccstats.reporting.outline import Look
from mccstats.reporting.wording.worded import Worded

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


def render_comparison(c: Worded, path: Path, look: Look) -> bytes:
    return bytes(resolve_name(f"{__package__}.{FORMATS[path.suffix.lower()]}:of_comparison")(c, path, look))


def render_document(document: Document, path: Path, template: Path | None) -> bytes:
    return bytes(resolve_name(f"{__package__}.{FORMATS[path.suffix.lower()]}:of_document")(document, template))


def in_writing_order(paths: Sequence[str | PathLike[str]]) -> list[Path]:
    """The PDFs last, since they alone can fail for want of a system library."""
    for path in map(Path, paths):
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"{path}: the extension picks the format. Use {listing(FORMATS, len(FORMATS), 'or')}.")
    return sorted(dict.fromkeys(map(Path, paths)), key=lambda path: path.suffix.lower() == ".pdf")


def check_figure_format(kind: str) -> None:
    if kind not in FIGURE_FORMATS:
        raise InputError(f"Figures are written as {listing(FIGURE_FORMATS, last='or')}; got '{kind}'.")
