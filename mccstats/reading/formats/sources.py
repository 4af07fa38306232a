"""From a path, a folder, standard input or a DataFrame to a `Sheet`."""

import contextlib
import hashlib
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from mccstats.display.words import listing, natural_order, printable
from mccstats.errors import InputError
from mccstats.limits import MAX_BYTES, MAX_FILES, within
from mccstats.reading.formats.documents import PaperTables, sheet_of_table
from mccstats.reading.formats.file import File, gunzipped
from mccstats.reading.formats.grid import without_controls
from mccstats.reading.formats.latex.find import tables_in_latex_folder
from mccstats.reading.formats.registry import FORMATS, Reader, reader_of
from mccstats.reading.formats.request import Request
from mccstats.results import Origin
from mccstats.sheets.printed import PrintedTable
from mccstats.sheets.sheet import Sheet, sheet_of_frame

STANDARD_INPUT = "-"
_PREAMBLE = 100_000  # bytes
_MAYBE_TABLES = (".txt", ".json", ".tex", ".md")
_PAPERS = (*_MAYBE_TABLES, ".pdf", ".docx")
_TABLES = tuple(suffix for format in reversed(FORMATS) for suffix in format.suffixes if suffix not in _PAPERS)
Source: TypeAlias = str | PathLike[str] | pd.DataFrame | PrintedTable


def stem_of_path(path: Path) -> str:
    """Give a file's name without its extensions, such as 'svm' for 'svm.csv.gz'."""
    if path.is_dir():
        return path.resolve().name
    return "stdin" if str(path) == STANDARD_INPUT else Path(path.name.removesuffix(".gz")).stem


def files_in(folder: Path) -> list[Path]:
    """Find the tables in a folder and below it. Text, JSON, LaTeX and Markdown count only if nothing else does."""
    files = [
        path
        for path in folder.rglob("*")
        if not any(part.startswith((".", "~$", "__")) for part in path.relative_to(folder).parts)
        and not path.name.casefold().startswith(("readme", "licen"))
    ]
    for kinds in (_TABLES, _MAYBE_TABLES):
        if found := [
            path for path in files if path.name.casefold().removesuffix(".gz").endswith(kinds) and path.is_file()
        ]:
            within(len(found), MAX_FILES, "files", str(folder), "Name a folder further down.")
            return sorted(found, key=lambda path: natural_order(str(path)))
    raise InputError(f"{folder} holds no table. Its files should end in {listing(_TABLES, 20, 'or')}.")


def is_paper_folder(folder: Path) -> bool:
    """Tell whether a LaTeX document starts in it."""
    for path in folder.glob("*.tex"):
        with contextlib.suppress(OSError), path.open("rb") as file:
            if b"\\documentclass" in file.read(_PREAMBLE):
                return True
    return False


@dataclass(frozen=True)
class Opened:
    """An input that is read once, however many readings of it are tried. `describe` takes its checksum.

    Once a sheet has been made, `notes` say which parts of the file were left out.
    """

    name: str
    stem: str
    read: Reader
    describe: Callable[[], Origin]
    notes: Collection[str] = ()

    def sheet(
        self,
        text_columns: Callable[[Sequence[str]], set[int]],
        *,
        header_optional: bool = False,
        worksheet: str | None = None,
        table: int | str | None = None,
    ) -> Sheet:
        if table is not None and not isinstance(self.read, PaperTables):
            raise InputError(f"--table picks a table of a paper, but {self.name} is a single table. Drop the flag.")
        number = None if table is None else str(table)
        return self.read(Request(self.name, self.stem, text_columns, header_optional, worksheet, number))


def open_source(source: Source, *, is_dataset: bool = False) -> Opened:
    if isinstance(source, pd.DataFrame):
        return Opened("DataFrame", "", lambda _: sheet_of_frame(source), partial(Origin, "DataFrame", ""))
    if isinstance(source, PrintedTable):
        name = f"Table {source.number}"
        return Opened(name, "", partial(sheet_of_table, source), partial(Origin, name, ""))
    if not isinstance(source, str | PathLike):
        raise InputError(f"A table comes from a path or a DataFrame; got {type(source).__name__}.")
    path, stem = Path(source), printable(stem_of_path(Path(source)))
    if path.is_dir():
        tables = [without_controls(table) for table in tables_in_latex_folder(stem, path)]
        return Opened(stem, "", PaperTables(tables), partial(Origin, stem, ""))
    piped = str(path) == STANDARD_INPUT
    name = "standard input" if piped else printable(path.name)
    content = _content(name, path)
    on_disk = path.resolve() if not piped and path.is_file() else None
    if content.startswith(b"\x1f\x8b"):
        file = File(name, gunzipped(name, content), None, is_dataset)
    else:
        file = File(name, content, on_disk, is_dataset)
    read = reader_of(file)
    is_paper = isinstance(read, PaperTables) and len(read.tables) > 1  # whose name says nothing of one table
    return Opened(
        name,
        "" if is_paper else stem,
        read,
        lambda: Origin(name, hashlib.sha256(content).hexdigest(), on_disk),
        file.notes,
    )


def _content(name: str, path: Path) -> bytes:
    mend = "Split the file by dataset or by metric."
    try:
        if str(path) == STANDARD_INPUT:
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            within(path.stat().st_size, MAX_BYTES, "bytes", name, mend)
            with path.open("rb") as file:
                content = file.read(-1 if path.is_file() else MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    within(len(content), MAX_BYTES, "bytes", name, mend)
    return content


def find_tables(path: str | PathLike[str]) -> list[PrintedTable]:
    """Find the tables of a paper: a PDF, a LaTeX file, folder or archive, a Word file, Markdown or text.

    Parameters
    ----------
    path : path
        The paper.

    Returns
    -------
    list
        Each table has its `number`, `caption`, `page` and `rows`, the places in `bold`, and any `doubts` about how it
        was cut into cells. Pass a table to `compare`, or its number as `table=`.

    Examples
    --------
    >>> from pathlib import Path
    >>> import mccstats as ms
    >>> _ = Path("paper.md").write_text("Table 2: Scores.\\n\\n| Model | F1 |\\n|-|-|\\n| A | 0.8 |\\n| B | 0.7 |")
    >>> [(table.number, table.rows[1]) for table in ms.find_tables("paper.md")]
    [('2', ('A', '0.8'))]
    """
    opened = open_source(path)
    if not isinstance(opened.read, PaperTables):
        raise InputError(
            f"{opened.name} is no paper. Give a PDF, LaTeX, Word or Markdown file; "
            "for a file of results, use 'mccstats report'."
        )
    return opened.read.tables
