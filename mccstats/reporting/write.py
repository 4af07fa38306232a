"""`write_report`."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from mccstats.analysis.compare import compare
from mccstats.analysis.comparison import Comparison
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.results.read import Sources


# Each format imports what it alone needs.
def _html(c: Comparison, title: str | None) -> bytes:
    from mccstats.reporting.html import render_html
    from mccstats.reporting.outline import SCREEN, outline

    return render_html(outline(c, SCREEN, title)).encode()


def _json(c: Comparison, title: str | None) -> bytes:
    from mccstats.reporting.json import render_json

    return render_json(c)


def _pdf(c: Comparison, title: str | None) -> bytes:
    from mccstats.reporting.pdf import comparison_pdf

    return comparison_pdf(c, title)


_FORMATS: dict[str, Callable[[Comparison, str | None], bytes]] = {".html": _html, ".json": _json, ".pdf": _pdf}


def in_writing_order(paths: Sequence[str | PathLike[str]]) -> list[Path]:
    """The PDFs last, since they alone can fail for want of a system library."""
    for path in map(Path, paths):
        if path.suffix.lower() not in _FORMATS:
            raise InputError(f"{path}: the extension picks the format. Use {listing(_FORMATS, 9, 'or')}.")
    return sorted(dict.fromkeys(map(Path, paths)), key=lambda path: path.suffix.lower() == ".pdf")


def write_report(
    results: Comparison | Sources,
    path: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    title: str | None = None,
    **options: Any,
) -> Comparison:
    """Write a report to one path or several, and return the comparison behind it.

    The extension picks the format: .html, .pdf or .json. `results` is a `Comparison`, or anything that
    `compare` takes, with its options. Raises `OutputError` where a file cannot be made.
    """
    paths = in_writing_order([path] if isinstance(path, str | PathLike) else path)
    if isinstance(results, Comparison) and options:
        raise InputError(f"'{min(options)}' cannot change a finished comparison. Give it to compare.")
    c = results if isinstance(results, Comparison) else compare(results, **options)
    for target in paths:
        check_target(target, [origin.path for origin in c.results.origins if origin.path])
    for target in paths:
        write_atomically(target, _FORMATS[target.suffix.lower()](c, title))
    return c
