"""`mccstats report` and `mccstats compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import mccstats as ms
from mccstats.cli.flags import Files, with_compare_flags
from mccstats.display.words import printable
from mccstats.files import check_target

_OUTPUT_HELP = "Where to write; the extension picks the format: .html, .pdf or .json. May be repeated."


@with_compare_flags
def report(
    files: Files,
    output: Annotated[list[Path] | None, typer.Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's title.")] = None,
    **options: Any,
) -> None:
    """Write a report, by default to reports/<name>.html and .pdf."""
    write_reports(files, output, title, **options)


def write_reports(
    files: list[Path], output: list[Path] | None = None, title: str | None = None, **options: Any
) -> None:
    from mccstats.analysis.overview import how_read
    from mccstats.reporting.write import in_writing_order
    from mccstats.results.sources import stem_of_path

    paths = in_writing_order(
        output or [Path("reports", f"{stem_of_path(files[0])}{kind}") for kind in (".html", ".pdf")]
    )
    for path in paths:
        check_target(path, files)
    comparison = ms.compare(files, **options)
    print(
        *how_read(comparison), "", comparison.headline, *(f"  - {limit}" for limit in comparison.limits), "", sep="\n"
    )
    for path in paths:
        ms.write_report(comparison, path, title=title)
        print(f"Wrote {printable(str(path))}", flush=True)


@with_compare_flags
def compare(files: Files, **options: Any) -> None:
    """Print the findings in the terminal."""
    print(ms.compare(files, **options))
