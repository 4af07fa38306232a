"""`review`, and the `Review` that it gives."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mccstats.analysis.options import Options
from mccstats.display.words import choices, listing, printable
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.paper_review.answers import Answers, read_answers
from mccstats.paper_review.facts import Facts
from mccstats.paper_review.outline import ReviewOutline
from mccstats.paper_review.own_method import OwnNames, bare, is_named, names_in, own_names
from mccstats.paper_review.running_text import sentences_of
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
    """The review of a paper, as `review` gives it. It prints as its first page.

    Attributes
    ----------
    headline : str
        How many tables were checked, and what was found.
    claims : list
        The paper's main claims. Each has its `sentence`, its `outcome` and the `evidence` in the tables.
    questions : list of str
        The numbered questions for the authors, the weightiest first.
    tables : list
        Each has the `printed` table, and either its `comparison` or the `reason` why there is none, with the
        `readings` that are possible. Tables that are tested as one come last.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import mccstats as ms
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     paper = pathlib.Path(folder, "paper.md")
    ...     _ = paper.write_text("| Model | Accuracy |\\n|---|---|\\n| SVM | 81.5 |\\n| Ours | 84.0 |")
    ...     review = ms.review(paper)
    ...     review.write(paper.with_suffix(".html"))
    >>> review.headline
    'We checked 1 table of results and have no question for the authors.'
    """

    def write(self, path: Paths, *, template: str | PathLike[str] | None = None) -> None:
        """Write the review. The PDF is for the authors; HTML and Markdown add what only the referee needs.

        Parameters
        ----------
        path : path or list of paths
            Where to write, as .pdf, .html or .md. The paper itself is never overwritten.
        template : path, optional
            A folder of templates, as for `write_report`.
        """
        folder = template_folder(template)
        for target in targets(path, Path(self.source)):
            write_atomically(target, self._render(target, folder))

    def _render(self, path: Path, folder: Path | None) -> bytes:
        kind = path.suffix.lower()
        document = self.document(for_referee=kind != ".pdf")
        if kind == ".md":
            return render("review.md.j2", folder, {"md": escape}, document=document, questions=self.questions).encode()
        return render_document(document, path, folder)

    def __repr__(self) -> str:
        questions = [f"{text} [{one.key}]" for text, one in zip(self.questions, self.asked, strict=True)]
        parts = {
            self.headline: [""],
            "The paper's claims": [f"{one.outcome}: {one.sentence.quoted} {one.evidence}" for one in self.claims],
            "Questions for the authors": questions,
            "What we took from the paper": [f"{name}. {text}" for name, text in self._taken],
            "The tables": [f"{table.name}: {line}" for table, line in self._lines],
            "Not checked; settle these with --answers": [f"{table.name}: {table.reason}" for table in self.unsure],
            "Verdicts are not adjusted across tables. Hold each question against the page before you send it.": [""],
        }
        wrap = textwrap.TextWrapper(_WIDTH, subsequent_indent="   ", break_long_words=False, break_on_hyphens=False)
        blocks = ([wrap.fill(printable(line)) for line in (title, *lines)] for title, lines in parts.items() if lines)
        return "\n\n".join("\n".join(block).rstrip() for block in blocks)


def targets(path: Paths, paper: Path) -> list[Path]:
    """The outputs in the order of writing. None may be the paper."""
    paths = [Path(one) for one in ([path] if isinstance(path, str | PathLike) else path)]
    for target in paths:
        if target.suffix.lower() not in FORMATS:
            raise InputError(f"{target}: a review is written as {listing(FORMATS, last='or')}.")
        check_target(target, [paper])
    return in_writing_order(paths)


def review(
    path: str | PathLike[str],
    *,
    reference: str | Sequence[str] | None = None,
    alpha: float = 0.05,
    answers: str | PathLike[str] | None = None,
) -> Review:
    """Test and check the results tables of a paper, and hold the claims of its text against them.

    Parameters
    ----------
    path : path
        A PDF, a LaTeX file, folder or archive, a Word file or a Markdown file.
    reference : str or list of str, optional
        The paper's own method, or its several names. It need not be in every table. By default it is the method that
        the text proposes, or that "ours" marks; without one, all pairs are compared.
    alpha : float, default 0.05
        The significance level within each table.
    answers : path, optional
        A TOML file with the referee's choices: the paper's own methods, how to read a table or to skip it, and the
        questions to strike.

    Returns
    -------
    Review
        The claims, the questions for the authors, and each table's verdict.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import mccstats as ms
    >>> text = '''We propose Fern. On Iris, Fern improves accuracy by 2.5 points.
    ...
    ... Table 1: Accuracy.
    ...
    ... | Dataset | SVM | Fern |
    ... |---|---|---|
    ... | Iris | 91.5 | 94.0 |
    ... | Wine | 88.1 | 89.3 |'''
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     paper = pathlib.Path(folder, "paper.md")
    ...     _ = paper.write_text(text)
    ...     claim = ms.review(paper).claims[0]
    >>> print(f"{claim.outcome}. {claim.evidence}")
    Borne out. Table 1 gives Fern 94.0 and SVM 91.5 on Iris, a gain of 2.5 points.
    """
    Options(alpha=alpha)  # refuses a wrong level, which would otherwise be held against each table
    given = read_answers(Path(answers)) if answers is not None else Answers()
    printed = find_tables(path)
    facts = Facts(sentences_of(Path(path), printed), printed)
    references = [reference] if isinstance(reference, str) else list(reference or ())
    own = _own(facts, references, given)
    return Review(str(path), review_tables(facts, own.names, given, alpha), alpha, facts, own, given)


def _own(facts: Facts, references: list[str], answers: Answers) -> OwnNames:
    """Take the paper's own methods from the user, or else from its text."""
    names = names_in(facts.tables)
    if not references and answers.own is None:
        return own_names(facts.sentences, names)
    given = references or answers.own or []
    for name in given:
        if not any(is_named(cell, part) or bare(cell) == bare(part) for part in name.split(" / ") for cell in names):
            place = "--reference" if references else answers.name
            raise InputError(f"no table has a method '{name}'.", choices(name, names), [place])
    return OwnNames(tuple(given))
