"""The formats that can be read. A new one is a file in this folder and a line in `FORMATS`.

The content decides which format a file has, so standard input works too. The suffixes say what to read in a folder.
"""

from collections.abc import Callable
from typing import NamedTuple

from mccstats.limits import MAX_MARKUP_BYTES, MAX_PASTED_BYTES
from mccstats.reading.formats import arff, delimited, json_text, libsvm, markdown, parquet, text, word, workbook
from mccstats.reading.formats.documents import PaperTables
from mccstats.reading.formats.file import HEAD, File
from mccstats.reading.formats.grid import without_controls
from mccstats.reading.formats.latex import find as latex
from mccstats.reading.formats.request import Request
from mccstats.sheets.printed import PrintedTable
from mccstats.sheets.sheet import Sheet

Reader = Callable[[Request], Sheet]
_PDF_START = 1024  # bytes within which a PDF's signature must lie


class Format(NamedTuple):
    """`sniff` tells whether a file has the format, and `read` gives what makes a sheet of it."""

    suffixes: tuple[str, ...]
    sniff: Callable[[File], bool]
    read: Callable[[File], Reader]


def _paper(find: Callable[[File], list[PrintedTable]]) -> Callable[[File], Reader]:
    """Adapt a format that prints any number of tables among its text."""
    return lambda file: PaperTables([without_controls(table) for table in find(file)])


def _of_file(read: Callable[[Request, File], Sheet]) -> Callable[[File], Reader]:
    """Adapt a format that holds one table."""
    return lambda file: lambda request: read(request, file)


def _of_text(read: Callable[[Request, str], Sheet]) -> Callable[[File], Reader]:
    """Adapt a format that holds one table, and needs only the text."""
    return lambda file: lambda request: read(request, file.text(MAX_MARKUP_BYTES))


def _tables_in_pdf(file: File) -> list[PrintedTable]:
    from mccstats.reading.formats.pdf.find import tables_in_pdf  # slow to import

    return tables_in_pdf(file.name, file.content)


def _is_markdown(file: File) -> bool:
    return markdown.is_markdown(file.head) or (file.suffix == ".md" and len(file.head) == HEAD)  # a table far down


def _is_latex(file: File) -> bool:
    if file.suffix == ".md" and _is_markdown(file):  # which may quote LaTeX
        return False
    return latex.is_latex(file.head) or (file.suffix == ".tex" and "\\" in file.head)


def _is_text_table(file: File) -> bool:
    return not file.is_dataset and text.is_text_table(file.head)


# The first that fits is used. Archives come before PDF, since one may start with a PDF, and all text comes last.
FORMATS = (
    Format((".docx",), lambda f: word.is_word(f.content), _paper(lambda f: word.tables_in_word(f.name, f.content))),
    Format((), latex.is_archive, _paper(lambda f: latex.tables_in_latex_archive(f.name, f.content))),
    Format((".xlsx", ".xls", ".ods"), workbook.is_workbook, _of_file(workbook.read_workbook)),
    Format((".parquet",), parquet.is_parquet, _of_file(parquet.read_parquet)),
    Format((".pdf",), lambda f: b"%PDF-" in f.content[:_PDF_START], _paper(_tables_in_pdf)),
    Format((".jsonl", ".ndjson", ".json"), lambda f: json_text.is_json(f.head), _of_text(json_text.read_json)),
    Format((".arff", ".dat"), lambda f: arff.is_arff(f.head), _of_text(arff.read_arff)),
    Format((".tex",), _is_latex, _paper(lambda f: latex.tables_in_latex(f.name, f.text(MAX_PASTED_BYTES), f.path))),
    Format((".md",), _is_markdown, _paper(lambda f: markdown.tables_in_markdown(f.name, f.text(MAX_PASTED_BYTES)))),
    Format((), libsvm.is_libsvm, _of_text(libsvm.read_libsvm)),
    Format((".txt",), _is_text_table, _paper(lambda f: text.tables_in_text(f.name, f.text(MAX_PASTED_BYTES)))),
    Format((), arff.is_weka_csv, _of_file(arff.read_weka_csv)),
    Format((".csv", ".tsv", ".tab"), lambda _: True, _of_file(delimited.read_delimited)),
)


def reader_of(file: File) -> Reader:
    """Give what makes a sheet of the file. For a paper, that is a `PaperTables` with its tables."""
    return next(format for format in FORMATS if format.sniff(file)).read(file)
