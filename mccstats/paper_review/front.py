"""`review`, and the `Review` that it gives."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mccstats.analysis.options import Options
from mccstats.display.words import listing, printable
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.paper_review.lines import faults
from mccstats.paper_review.outline import ReviewOutline
from mccstats.paper_review.tables import review_tables
from mccstats.reading.formats.sources import find_tables
from mccstats.reporting.formats.markdown import escape
from mccstats.reporting.formats.registry import in_writing_order, render_document
from mccstats.reporting.templating import render, template_folder

FORMATS = (".pdf", ".html", ".md")
_WIDTH = 100

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


@dataclass(frozen=True, repr=False, eq=False)
class Review(ReviewOutline):
    """The result of `review`. It prints as its first page.

    `headline` sums it up, and `questions` are those for the authors. Each of `tables` has the `printed` table, and
    either its `comparison` or the `reason` why there is none, with the `readings` that are possible.
    """

    def write(self, path: Paths, *, template: str | PathLike[str] | None = None) -> None:
        """Write it to one path or several, as .pdf, .html or .md. `template` is as for `write_report`."""
        folder = template_folder(template)
        for target in targets(path, Path(self.source)):
            write_atomically(target, self._render(target, folder))

    def _render(self, path: Path, folder: Path | None) -> bytes:
        kind = path.suffix.lower()
        document = self.document(paged=kind == ".pdf")
        if kind == ".md":
            return render("review.md.j2", folder, {"md": escape}, document=document, questions=self.questions).encode()
        return render_document(document, path, folder)

    def __repr__(self) -> str:
        lines = [self.headline, ""]
        lines += [f"{table.name}: {line} {faults(table)}" for table, line in self._lines]
        lines += ["", "Questions for the authors", *self.questions] if self.questions else []
        lines += [
            "",
            "Verdicts are not adjusted across tables. Hold each question against the page before you send it.",
        ]
        wrap = textwrap.TextWrapper(_WIDTH, subsequent_indent="   ", break_long_words=False, break_on_hyphens=False)
        return "\n".join(wrap.fill(printable(line)) for line in lines)


def targets(path: Paths, paper: Path) -> list[Path]:
    """The outputs in the order of writing. None may be the paper."""
    paths = [Path(one) for one in ([path] if isinstance(path, str | PathLike) else path)]
    for target in paths:
        if target.suffix.lower() not in FORMATS:
            raise InputError(f"{target}: a review is written as {listing(FORMATS, last='or')}.")
        check_target(target, [paper])
    return in_writing_order(paths)


def review(path: str | PathLike[str], *, reference: str | Sequence[str] | None = None, alpha: float = 0.05) -> Review:
    """Test and check every results table of a paper: a PDF, LaTeX source, a Word file or Markdown.

    - `reference`: the paper's own method, or its several names. It need not be in every table. By default it is
      the method that "ours" or "proposed" marks; without one, all pairs are compared.
    - `alpha`: the significance level within each table.
    """
    Options(alpha=alpha)  # refuses a wrong level, which would otherwise be held against each table
    references = [reference] if isinstance(reference, str) else list(reference or ())
    return Review(str(path), review_tables(find_tables(path), references, alpha), alpha)
