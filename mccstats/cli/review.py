"""`mccstats review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mccstats.cli.report import announce

_PAPER_HELP = "A PDF, a LaTeX file, folder or archive, a Word file or a Markdown file."
_OUTPUT_HELP = "Where to write; the extension picks the format: .pdf, .html or .md. May be repeated."
_REFERENCE_HELP = "The paper's own method, where 'ours' or 'proposed' does not mark it. May be repeated."


def review(
    paper: Annotated[Path, Argument(metavar="PAPER", help=_PAPER_HELP, show_default=False)],
    output: Annotated[list[Path] | None, Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)] = None,
    reference: Annotated[list[str] | None, Option(metavar="METHOD", help=_REFERENCE_HELP)] = None,
    alpha: Annotated[float, Option(metavar="LEVEL", help="The significance level within each table.")] = 0.05,
    template: Annotated[Path | None, Option(metavar="DIR", help="As for report.")] = None,
) -> None:
    """Review every results table of a paper, by default to reports/<name>-review.html and .pdf."""
    from mccstats.paper_review.front import review as review_paper
    from mccstats.paper_review.front import targets
    from mccstats.reading.formats.sources import stem_of_path
    from mccstats.reporting.templating import template_folder

    usual = [Path("reports", f"{stem_of_path(paper)}-review{kind}") for kind in (".html", ".pdf")]
    paths, template = targets(output or usual, paper), template_folder(template)
    reviewed = review_paper(paper, reference=reference, alpha=alpha)
    print(reviewed, "", sep="\n")
    for path in paths:
        reviewed.write(path, template=template)
        announce(path)
