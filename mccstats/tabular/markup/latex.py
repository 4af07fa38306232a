"""The tables in LaTeX: pasted rows, one file, or a paper's folder or archive. TeX is never run."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from mccstats.errors import InputError
from mccstats.tabular.markup.grid import numbered
from mccstats.tabular.markup.latex_expansion import Expanded
from mccstats.tabular.markup.latex_files import Archive, Files, Folder, within_source
from mccstats.tabular.markup.latex_floats import TABULARS, Finder
from mccstats.tabular.printed import PrintedTable

_CLASS = re.compile(r"^[^%\n]{0,200}?\\document(?:class|style)\s*[\[{%]", re.MULTILINE)
_PART_CLASS = re.compile(r"\\documentclass\s*(?:\[[^\]]{0,500}\])?\s*\{(?:standalone|subfiles|beamer)\}")
_BEGIN = re.compile(rf"\\begin\s*\{{(?:{'|'.join(map(re.escape, TABULARS))})\}}")


def is_latex(head: str) -> bool:
    if "\\" not in head:
        return False
    rows = sum("&" in line and "\\\\" in line[-40:] for line in head.split("\n"))
    return rows > 1 or bool(_BEGIN.search(head) or _CLASS.search(head))


def tables_in_latex(name: str, text: str, path: Path | None = None) -> list[PrintedTable]:
    """The tables of one file. With its `path`, also of the files that it takes in from its own folder."""
    within_source(name, len(text))
    files: Files = Folder(name, path.parent) if path else Archive()
    return _tables(name, [Expanded(name, path.name if path else "", text, files)])


def tables_in_latex_folder(name: str, folder: Path) -> list[PrintedTable]:
    return _tables(name, _papers(name, Folder(name, folder)))


def tables_in_latex_archive(name: str, content: bytes) -> list[PrintedTable]:
    """The tables in a zip file, or in a tar file that is not compressed."""
    return _tables(name, _papers(name, Archive(name, content)))


def _tables(name: str, papers: Iterable[Expanded]) -> list[PrintedTable]:
    tables, missing = [], []
    for paper in papers:
        tables += Finder(name, paper).tables()
        missing += paper.missing
    tables = numbered(tables)
    if missing and not tables:
        raise InputError(
            f"{name} has no table, and takes in '{missing[0]}', which is not in its folder. "
            "Give the folder that has all of the paper's files."
        )
    return tables


def _papers(name: str, files: Files) -> list[Expanded]:
    """The main file, or every file where none is a whole document.

    Of several documents, the main one is that with the most tabulars, and then the longest.
    """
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
        return papers
    return [max(papers, key=lambda paper: (len(_BEGIN.findall(paper.text)), len(paper.text)))]
