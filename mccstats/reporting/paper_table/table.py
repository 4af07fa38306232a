"""The `PaperTable` that `paper_table` gives."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.files import check_target, write_atomically
from mccstats.reporting.paper_table.content import Content
from mccstats.reporting.paper_table.text import to_latex, to_markdown

SUFFIXES = (".tex", ".md", ".docx")


@dataclass(frozen=True, repr=False)
class PaperTable:
    """The results table of a paper, as `paper_table` makes it. It prints as Markdown.

    Attributes
    ----------
    caption, note : str
        The sentences that explain the table's numbers and marks. The caption has at most 50 words, and the note
        under the table has the rest, if any.
    latex, markdown : str
        The table with its caption, as text. `save` writes either to a file, or writes Word.

    Examples
    --------
    >>> import mccstats as ms
    >>> c = ms.compare({"A": [0.81, 0.84, 0.79, 0.86], "B": [0.70, 0.71, 0.69, 0.72]}, metric="f1", design="cv")
    >>> table = ms.paper_table(c, decimals=3)
    >>> "0.825 ± 0.031" in table.markdown  # A's mean and SD
    True
    >>> table.save("table.tex")
    """

    _content: Content
    _label: str
    _inputs: tuple[Path, ...]

    @property
    def caption(self) -> str:
        return self._content.caption

    @property
    def note(self) -> str:
        return self._content.note

    @property
    def latex(self) -> str:
        """The table as LaTeX floats, for a document that loads booktabs and graphicx."""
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
