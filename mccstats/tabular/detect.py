"""Which kind of file some bytes are. The content decides, so standard input works too."""

import gzip
import io
import zlib
from dataclasses import replace

from charset_normalizer import from_bytes

from mccstats.errors import InputError
from mccstats.limits import MAX_BYTES, MAX_MARKUP_BYTES, MAX_PASTED_BYTES, within
from mccstats.tabular.arff import as_plain_csv, is_arff, read_arff
from mccstats.tabular.delimited import read_delimited
from mccstats.tabular.json_lines import is_json, read_json
from mccstats.tabular.latex import is_latex, read_latex
from mccstats.tabular.libsvm import is_libsvm, read_libsvm
from mccstats.tabular.markdown import is_markdown, read_markdown
from mccstats.tabular.parquet import read_parquet
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet
from mccstats.tabular.spaced import is_spaced, read_spaced
from mccstats.tabular.workbook import read_workbook

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_HEAD = 50_000
_MARKED_UP = [
    (is_json, read_json, MAX_MARKUP_BYTES),
    (is_arff, read_arff, MAX_MARKUP_BYTES),
    (is_latex, read_latex, MAX_PASTED_BYTES),
    (is_markdown, read_markdown, MAX_PASTED_BYTES),
]
_RESULTS = [*_MARKED_UP, (is_spaced, read_spaced, MAX_PASTED_BYTES)]
_DATASETS = [*_MARKED_UP, (is_libsvm, read_libsvm, MAX_MARKUP_BYTES)]


def read_content(request: Request, content: bytes) -> Sheet:
    name = request.name
    if content.startswith(b"\x1f\x8b"):
        content, request = _gunzip(name, content), replace(request, path=None)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(request, content)
    if content.startswith(b"PAR1"):
        return read_parquet(request, content)
    telling = content[:_HEAD] if content.isascii() else content
    best = from_bytes(telling, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    encoding = best and ("utf-8-sig" if best.encoding == "utf_8" and best.bom else best.encoding.replace("_", "-"))
    try:
        if not encoding or "\0" in (head := _text(content, encoding, _HEAD)):
            raise UnicodeError
        for fits, read, most in _DATASETS if request.header_optional else _RESULTS:
            if fits(head):
                within(len(content), most, "bytes", name, "Save the table as CSV.")
                return read(request, _text(content, encoding))
        if "Key_Dataset" in head and ",'" in head:
            return read_delimited(replace(request, path=None), as_plain_csv(_text(content, encoding)).encode(), "utf_8")
        return read_delimited(request, content, encoding)
    except UnicodeError:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as 'CSV UTF-8'.") from None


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
