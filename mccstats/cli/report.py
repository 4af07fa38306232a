"""`mccstats report` and `mccstats compare`."""

from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import mccstats as ms
from mccstats.cli.flags import Files, with_compare_flags
from mccstats.display.words import count, printable
from mccstats.files import check_target

_MOST_LISTED = 20
_OUTPUT_HELP = (
    "Where to write; the extension picks the format: .html, .pdf, .md, .json, tables as .tex or .xlsx, references "
    "as .bib, or a figure as .svg or .png. May be repeated."
)
_REQUIRE_HELP = "Exit with 1 unless that is shown for the reference against every other method."
_TEMPLATE_HELP = "A folder with custom.css, or with files that replace the bundled templates."


@with_compare_flags
def report(
    files: Files,
    output: Annotated[list[Path] | None, Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The report's title.")] = None,
    template: Annotated[Path | None, Option(metavar="DIR", help=_TEMPLATE_HELP)] = None,
    figures: Annotated[Path | None, Option(metavar="DIR", help="Write every figure into this folder.")] = None,
    figure_format: Annotated[str, Option(metavar="pdf|svg|png", help="The format for --figures.")] = "pdf",
    width: Annotated[float | None, Option(metavar="INCHES", help="The width of a figure's own file.")] = None,
    full: Annotated[bool, Option("--full", help="Write the long PDF, with every table and figure.")] = False,
    **options: Any,
) -> None:
    """Write a report, by default to reports/<name>.html and .pdf."""
    from mccstats.reporting.formats.typesetter import in_this_process, second_process

    has_pdf = any(path.suffix.lower() == ".pdf" for path in output) if output else not figures
    with second_process() if has_pdf else nullcontext(in_this_process) as typesetter:
        from mccstats.comparison import analysis_of
        from mccstats.reading.formats.sources import stem_of_path
        from mccstats.reporting.formats.registry import check_figure_format, figure_width, in_writing_order
        from mccstats.reporting.outline import Look
        from mccstats.reporting.templating import template_folder
        from mccstats.reporting.wording.design import how_read
        from mccstats.writing import write_each

        usual = [] if figures else [Path("reports", f"{stem_of_path(files[0])}{kind}") for kind in (".html", ".pdf")]
        paths = in_writing_order(output or usual)
        look = Look(title, template_folder(template), full, figure_width(width))
        check_figure_format(figure_format)
        for path in paths:
            check_target(path, files)
        c = ms.compare(files, **options)
        print(*how_read(analysis_of(c)), "", c.headline, *(f"  - {limit}" for limit in c.limits), "", sep="\n")
        drawn = ms.write_figures(c, figures, format=figure_format, width=width) if figures else []
        for path in chain(drawn, write_each(c, paths, look, typesetter)):
            announce(path)


def announce(path: Path) -> None:
    print(f"Wrote {printable(str(path))}", flush=True)


@with_compare_flags
def compare(
    files: Files,
    require: Annotated[str | None, Option(metavar="better|as-good", help=_REQUIRE_HELP)] = None,
    **options: Any,
) -> None:
    """Print the findings in the terminal."""
    comparison = ms.compare(files, **options)
    if require is None:
        print(comparison)
        return
    from mccstats.analysis.gate import run_gate
    from mccstats.comparison import analysis_of
    from mccstats.reporting.wording.headline import gate_sentence

    analysis = analysis_of(comparison)
    gate = run_gate(analysis, require)
    print(comparison, "", printable(gate_sentence(analysis, gate)), sep="\n")
    raise typer.Exit(0 if gate.passed else 1)


@with_compare_flags
def check(files: Files, **options: Any) -> None:
    """Check the input for impossible, copied or missing values. Exits with 1 on a fault."""
    from mccstats.comparison import analysis_of
    from mccstats.reporting.wording.caveats import input_remarks_of

    comparison = analysis_of(ms.compare(files, **options))
    found = input_remarks_of(comparison)
    for one in found:
        print(f"{one.severity.title()}: {one.message}")
        details = list(dict.fromkeys(text for _, _, text in one.places))
        for text in details[:_MOST_LISTED] if len(details) > 1 else ():
            print(f"  - {text}")
        if len(details) > _MOST_LISTED:
            print(f"  - and {len(details) - _MOST_LISTED:,} more; 'mccstats report -o checks.json' lists them all.")
    faults, warnings = (sum(one.severity == severity for one in found) for severity in ("fault", "warning"))
    print(f"{comparison.results.name}: {count(faults, 'fault')} and {count(warnings, 'warning')}.")
    if comparison.results.unnamed and not comparison.metric.key:
        print("The table does not name its metric, so its range was not checked. Name it with --metric.")
    raise typer.Exit(1 if faults else 0)
