"""The tables in LaTeX: pasted rows, one file, or a paper's folder or archive. TeX is never run."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from mccstats.display.words import listing, printable
from mccstats.errors import InputError
from mccstats.reading.formats.file import File
from mccstats.reading.formats.grid import numbered
from mccstats.reading.formats.latex.expansion import Expanded
from mccstats.reading.formats.latex.files import Archive, Files, Folder, within_source
from mccstats.reading.formats.latex.floats import TABULARS, Finder
from mccstats.sheets.printed import PrintedTable

_LISTING = 1_000_000  # bytes at the end of a zip file
_CLASS = re.compile(r"^[^%\n]{0,200}?\\document(?:class|style)\s*[\[{%]", re.MULTILINE)
_PART_CLASS = re.compile(r"\\documentclass\s*(?:\[[^\]]{0,500}\])?\s*\{(?:standalone|subfiles|beamer)\}")
_ABSTRACT = re.compile(r"\\begin\s*\{abstract\}|\\abstract\b")
_COMPANION = re.compile(r"append|suppl?(?![a-df-z])|respon|rebut|reply|letter|(?<![a-z])old|backup", re.IGNORECASE)
_BEGIN = re.compile(rf"\\begin\s*\{{(?:{'|'.join(map(re.escape, TABULARS))})\}}")


def is_archive(file: File) -> bool:
    """Tell whether it is a tar file, or a zip file that lists a LaTeX source."""
    if file.content.startswith(b"PK\x03\x04"):
        return b".tex" in file.content[-_LISTING:] and b"xl/workbook" not in file.content
    return file.content[257:262] == b"ustar"


def is_latex(head: str) -> bool:
    if "\\" not in head:
        return False
    rows = sum("&" in line and "\\\\" in line[-40:] for line in head.split("\n"))
    return rows > 1 or bool(_BEGIN.search(head) or _CLASS.search(head))


def tables_in_latex(name: str, text: str, path: Path | None = None) -> list[PrintedTable]:
    """Find the tables of one file. With its `path`, also of the files that it takes in from its own folder."""
    within_source(name, len(text))
    files: Files = Folder(name, path.parent) if path else Archive()
    return _tables(name, [[Expanded(name, path.name if path else "", text, files)]])


def tables_in_latex_folder(name: str, folder: Path) -> list[PrintedTable]:
    return _tables_among(name, Folder(name, folder))


def tables_in_latex_archive(name: str, content: bytes) -> list[PrintedTable]:
    """Find the tables in a zip file, or in a tar file that is not compressed."""
    return _tables_among(name, Archive(name, content))


def _tables(name: str, documents: Sequence[Sequence[Expanded]]) -> list[PrintedTable]:
    """Find the tables of several documents, each a list of files whose tables are numbered together.

    Inputs that are missing are named by a last table with no cells.
    """
    finders = [[Finder(name, part) for part in parts] for parts in documents]
    tables = list(_of_documents(finders))
    missing = [path for parts in documents for part in parts for path in part.missing]
    if missing and not tables:
        raise InputError(
            f"{name} has no table, and takes in '{missing[0]}', which is not in its folder. "
            "Give the folder that has all of the paper's files."
        )
    if unread := list(dict.fromkeys(path for finder in chain(*finders) for path in finder.unread)):
        files = listing([f"'{path}'" for path in unread], 5)
        doubt = f"The paper's folder lacks {files}, so any tables there were not read. Give all of the paper's files."
        tables.append(PrintedTable("unread", f"Any results in {files}", None, (), (), doubts=(doubt,)))
    return tables


def _of_documents(documents: Sequence[Sequence[Finder]]) -> Iterator[PrintedTable]:
    """Give the first document's tables, and then the others' new ones with numbers such as 'appendix-2'."""
    seen: set[object] = set()
    top = posixpath.commonpath([posixpath.dirname(parts[0].paper.path).lstrip("/") for parts in documents])
    for parts in documents:
        tables = numbered(table for part in parts for table in part.tables())
        stem = posixpath.splitext(parts[0].paper.path.lstrip("/").removeprefix(top).lstrip("/"))[0]
        prefix = f"{printable(stem)}-" if seen else ""
        yield from (replace(t, number=prefix + t.number) for t in tables if (t.caption, t.rows, t.bold) not in seen)
        seen |= {(table.caption, table.rows, table.bold) for table in tables}


def _tables_among(name: str, files: Files) -> list[PrintedTable]:
    """Find the tables of every document, the main one first, or of every file where none is a whole document."""
    texts, size = {}, 0
    for path in sorted(files.paths(), key=lambda path: (path.count("/"), path)):
        if not posixpath.basename(path).startswith(".") and (text := files.read(path)) is not None:
            texts[path] = text
            within_source(name, size := size + len(text))
    if not texts:
        raise InputError(f"{name} has no .tex file. Give the paper's sources, or its PDF.")
    documents = [path for path, text in texts.items() if _CLASS.search(text) and not _PART_CLASS.search(text)]
    papers, taken_in, size = [], set[str](), 0
    for path in documents or texts:
        if path not in taken_in:
            papers.append(Expanded(name, path, texts[path], files))
            taken_in |= papers[-1].paths - {path}
            within_source(name, size := size + papers[-1].size)
    papers = [paper for paper in papers if paper.path not in taken_in] or papers[:1]
    if not documents:
        return _tables(name, [papers])
    return _tables(name, [[paper] for paper in sorted(papers, key=_likeness_to_a_paper, reverse=True)])


def _likeness_to_a_paper(document: Expanded) -> tuple[bool, bool, int]:
    return not _COMPANION.search(document.path), bool(_ABSTRACT.search(document.text)), len(document.text)
