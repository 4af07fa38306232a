"""`mccstats table`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mccstats as ms
from mccstats.cli.flags import Files, with_compare_flags
from mccstats.cli.report import announce
from mccstats.display.words import printable
from mccstats.errors import InputError
from mccstats.files import check_target

_OUTPUT_HELP = "Where to write; the extension picks the format: .tex, .md or .docx. May be repeated."
_ORDER_HELP = "The methods' order: rank, name, input, or the names to put first."
_DATASET_ORDER_HELP = "The datasets' order: imbalance, name, input, or the names to put first."
_BESIDE_HELP = "With one dataset, the metrics to show beside the main one, or none."


@with_compare_flags
def table(
    files: Files,
    output: Annotated[list[Path] | None, Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)] = None,
    format: Annotated[str, Option(metavar="markdown|latex", help="What to print where there is no -o.")] = "markdown",
    order: Annotated[list[str] | None, Option("--order", metavar="ORDER", help=_ORDER_HELP)] = None,
    dataset_order: Annotated[list[str] | None, Option(metavar="ORDER", help=_DATASET_ORDER_HELP)] = None,
    decimals: Annotated[int | None, Option(metavar="N", help="The decimals of the scores.")] = None,
    sd: Annotated[bool, Option(help="Whether to show the SDs.")] = True,
    rows: Annotated[str | None, Option(metavar="datasets|methods", help="What has a row each.")] = None,
    beside: Annotated[list[str] | None, Option(metavar="METRICS", help=_BESIDE_HELP)] = None,
    **options: Any,
) -> None:
    """Print or write the one table of a paper, as LaTeX, Markdown or Word."""
    from mccstats.comparison import analysis_of
    from mccstats.reporting.paper_table.table import check_suffix
    from mccstats.reporting.wording.caveats import input_remarks_of
    from mccstats.writing import paper_table

    if format not in ("markdown", "latex"):
        raise InputError(f"--format takes markdown or latex; got '{format}'. For Word, use -o table.docx.")
    for path in output or ():
        check_suffix(path)
        check_target(path, files)
    comparison = ms.compare(files, **options)
    made = paper_table(
        comparison, order=order, dataset_order=dataset_order, decimals=decimals, sd=sd, rows=rows, beside=beside
    )
    for found in input_remarks_of(analysis_of(comparison)):
        if found.severity != "note":
            print(f"{found.severity.title()}: {printable(found.message)}", file=sys.stderr)
    if not output:
        print(made.latex if format == "latex" else made.markdown, end="")
    for path in output or ():
        made.save(path)
        announce(path)
