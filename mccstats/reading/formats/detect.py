"""Which kind of file some bytes are. The content decides, so standard input works too."""

import gzip
import io
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mccstats.errors import InputError
from mccstats.limits import MAX_BYTES, MAX_MARKUP_BYTES, MAX_PASTED_BYTES, within
from mccstats.reading.formats.arff import as_plain_csv, is_arff, read_arff
from mccstats.reading.formats.delimited import read_delimited
from mccstats.reading.formats.documents import PaperTables
from mccstats.reading.formats.json_text import is_json, read_json
from mccstats.reading.formats.latex.find import is_latex, tables_in_latex, tables_in_latex_archive
from mccstats.reading.formats.libsvm import is_libsvm, read_libsvm
from mccstats.reading.formats.markdown import is_markdown, tables_in_markdown
from mccstats.reading.formats.parquet import read_parquet
from mccstats.reading.formats.request import Request
from mccstats.reading.formats.text import is_text_table, tables_in_text
from mccstats.reading.formats.word import is_word, tables_in_word
from mccstats.reading.formats.workbook import read_workbook
from mccstats.sheets.sheet import Sheet

Reader = Callable[[Request], Sheet]

# Each of these codecs passes over a byte order mark.
_CODECS = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16", "utf-32le": "utf-32", "cp1252": "cp1252"}
_HEAD = 50_000
_LISTING = 1_000_000  # bytes at the end of a zip file
_SAVE_AS_CSV = "Save the table as CSV."


def reader_of(name: str, content: bytes, path: Path | None, *, is_dataset: bool) -> Reader:
    """What makes a sheet of these bytes. For a paper, that is a `PaperTables` with its tables."""
    if content.startswith(b"\x1f\x8b"):
        content, path = _gunzip(name, content), None
    if b"%PDF-" in content[:1024]:
        from mccstats.reading.formats.pdf.find import tables_in_pdf

        return PaperTables(tables_in_pdf(name, content))
    if is_word(content):
        return PaperTables(tables_in_word(name, content))
    if _is_source_archive(content):
        return PaperTables(tables_in_latex_archive(name, content))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return partial(read_workbook, content=content)
    if content.startswith(b"PAR1"):
        return partial(read_parquet, content=content)
    return _reader_of_text(name, content, path, is_dataset)


def _is_source_archive(content: bytes) -> bool:
    """A tar file, or a zip file that lists a LaTeX source."""
    if content.startswith(b"PK\x03\x04"):
        return b".tex" in content[-_LISTING:] and b"xl/workbook" not in content
    return content[257:262] == b"ustar"


def _reader_of_text(name: str, content: bytes, path: Path | None, is_dataset: bool) -> Reader:
    encoding = "utf-8" if content.isascii() else _encoding_of(content)
    if not encoding or "\0" in (head := _text(content, encoding, _HEAD)):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as 'CSV UTF-8'.")

    def text(most: int) -> str:
        within(len(content), most, "bytes", name, _SAVE_AS_CSV)
        return _text(content, encoding)

    if is_json(head):
        return partial(read_json, text=text(MAX_MARKUP_BYTES))
    if is_arff(head):
        return partial(read_arff, text=text(MAX_MARKUP_BYTES))
    suffix = Path(name.casefold().removesuffix(".gz")).suffix  # the first table may lie far down, or be quoted
    has_markdown = is_markdown(head) or (suffix == ".md" and len(head) == _HEAD)
    if (is_latex(head) or (suffix == ".tex" and "\\" in head)) and not (suffix == ".md" and has_markdown):
        return PaperTables(tables_in_latex(name, text(MAX_PASTED_BYTES), path))
    if has_markdown:
        return PaperTables(tables_in_markdown(name, text(MAX_PASTED_BYTES)))
    if is_dataset and is_libsvm(head):
        return partial(read_libsvm, text=text(MAX_MARKUP_BYTES))
    if not is_dataset and is_text_table(head):
        return PaperTables(tables_in_text(name, text(MAX_PASTED_BYTES)))
    if "Key_Dataset" in head and ",'" in head:
        return partial(read_delimited, content=as_plain_csv(_text(content, encoding)).encode(), encoding="utf-8")
    return partial(read_delimited, content=content, encoding=encoding, path=path)


def _encoding_of(content: bytes) -> str:
    """That of the byte order mark, else UTF-8 if the bytes are valid in it, else Windows-1252."""
    from bs4 import UnicodeDammit

    found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    return "" if found.contains_replacement_characters else _CODECS.get(found.original_encoding or "", "")


def _text(content: bytes, encoding: str, size: int = -1) -> str:
    return io.TextIOWrapper(io.BytesIO(content), encoding).read(size)


def _gunzip(name: str, content: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as file:
            while block := file.read(2**24):
                unpacked.write(block)
                if unpacked.tell() > MAX_BYTES:
                    raise InputError(f"{name} unpacks to more than the limit of {MAX_BYTES:,} bytes. Split it.")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} cannot be unpacked ({error}). Check that it was saved in full.") from None
    return unpacked.getvalue()
