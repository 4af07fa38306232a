"""`paper_table`, and the `PaperTable` that it gives."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mccstats.analysis.conclusions import Analysis
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.reporting.paper_table.cells import make_content
from mccstats.reporting.paper_table.content import Content
from mccstats.reporting.paper_table.latex import to_latex
from mccstats.reporting.paper_table.markdown import to_markdown
from mccstats.reporting.paper_table.options import TableOptions
from mccstats.results.options import Names

SUFFIXES = (".tex", ".md", ".docx")


@dataclass(frozen=True, repr=False)
class PaperTable:
    """The one table of a paper. It prints as Markdown, and `save` writes any of its formats."""

    _content: Content
    _label: str
    _inputs: tuple[Path, ...]

    @property
    def caption(self) -> str:
        return self._content.caption

    @property
    def latex(self) -> str:
        """Floats for a document that loads booktabs and graphicx."""
        return to_latex(self._content, self._label)

    @property
    def markdown(self) -> str:
        return to_markdown(self._content)

    def save(self, path: str | PathLike[str]) -> None:
        """Write LaTeX (.tex), Markdown (.md) or Word (.docx)."""
        target = Path(path)
        check_suffix(target)
        check_target(target, self._inputs)
        write_atomically(target, self._as(target.suffix.lower()))

    def _as(self, suffix: str) -> bytes:
        if suffix == ".docx":
            from mccstats.reporting.paper_table.word import to_word

            return to_word(self._content)
        return (self.latex if suffix == ".tex" else self.markdown).encode()

    def __repr__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        return self.markdown


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the extension picks the format. Use {listing(SUFFIXES, last='or')}.")


def paper_table(
    c: Analysis,
    path: str | PathLike[str] | None = None,
    *,
    order: Names | None = None,
    dataset_order: Names | None = None,
    decimals: int | None = None,
    sd: bool = True,
    rows: str | None = None,
    beside: Names | None = None,
) -> PaperTable:
    """A comparison as the one table of a paper, with its caption. With a `path` (.tex, .md or .docx) it is also saved.

    - `order`: of the methods: "rank", "name", "input", or the names to put first. By default the reference leads.
    - `dataset_order`: "imbalance" (the default), "name", "input", or the names to put first.
    - `decimals`: of the scores.
    - `sd`: whether to show the SDs.
    - `rows`: "datasets" or "methods". By default the datasets, unless methods as rows need fewer parts.
    - `beside`: with one dataset, the metrics to show beside the main one, or "none". By default up to four.
    """
    if not isinstance(c, Analysis):
        raise InputError("paper_table takes a comparison. Call paper_table(compare(results)).")
    options = TableOptions(order=order, dataset_order=dataset_order, decimals=decimals, sd=sd, rows=rows, beside=beside)
    label = "-".join(re.findall("[a-z0-9]+", c.metric.name.lower())) or "results"
    inputs = tuple(origin.path for origin in c.results.origins if origin.path)
    table = PaperTable(make_content(c, options), label, inputs)
    if path is not None:
        table.save(path)
    return table
