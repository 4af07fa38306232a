"""`mccstats review`."""

import sys
from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mccstats.cli.report import announce
from mccstats.errors import InputError

_PAPER_HELP = "A PDF, a LaTeX file, folder or archive, a Word file or a Markdown file."
_OUTPUT_HELP = "Where to write; the extension picks the format: .pdf, .html or .md. May be repeated."
_REFERENCE_HELP = "The paper's own method, where its text does not show it. May be repeated."
_ANSWERS_HELP = "A .toml file of your choices: how to read a table, or which to skip, and questions to strike."


def review(
    paper: Annotated[Path, Argument(metavar="PAPER", help=_PAPER_HELP, show_default=False)],
    output: Annotated[list[Path] | None, Option("--output", "-o", metavar="OUT", help=_OUTPUT_HELP)] = None,
    reference: Annotated[list[str] | None, Option(metavar="METHOD", help=_REFERENCE_HELP)] = None,
    answers: Annotated[Path | None, Option(metavar="FILE", help=_ANSWERS_HELP)] = None,
    alpha: Annotated[float, Option(metavar="LEVEL", help="The significance level within each table.")] = 0.05,
    template: Annotated[Path | None, Option(metavar="DIR", help="As for report.")] = None,
) -> None:
    """Review a paper's claims and tables, by default to reports/<name>-review.html and .pdf."""
    from mccstats.paper_review import front, interview
    from mccstats.paper_review.answers import add_answer
    from mccstats.reading.formats.sources import stem_of_path
    from mccstats.reporting.templating import template_folder

    stem = stem_of_path(paper)
    usual = [Path("reports", f"{stem}-review{kind}") for kind in (".html", ".pdf")]
    paths, template = front.targets(output or usual, paper), template_folder(template)
    if answers and answers.suffix.lower() != ".toml":  # so that it is neither the paper nor an output
        raise InputError(f"--answers takes a .toml file; got {answers}.", "Name it like answers.toml.")
    kept = answers or _unused(paths[0].parent, stem)

    def reviewed() -> front.Review:
        return front.review(paper, reference=reference, alpha=alpha, answers=kept if kept.exists() else None)

    result, is_new = reviewed(), not kept.exists()
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() and sys.stdout.isatty():
        result = interview.ask(result, kept, reviewed)
    if answers and not answers.exists():
        add_answer(answers)
    print(result, "", sep="\n")
    for path in paths:
        result.write(path, template=template)
        announce(path)
    if is_new and kept.exists():
        announce(kept)
        print("Edit that file as you like, and give it with --answers next time.")


def _unused(folder: Path, stem: str) -> Path:
    """Name a new file for answers. One that is there may be of another paper with the same name."""
    names = (f"{stem}-answers{f'-{n}' * (n > 1)}.toml" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())
