"""ARFF, and KEEL's .dat, which adds ranges and @inputs and @outputs to it."""

import re
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from mccstats.errors import InputError
from mccstats.limits import MAX_BYTES, MAX_CELLS, within
from mccstats.reading.formats.delimited import count_rows, read_body, read_delimited
from mccstats.reading.formats.file import File
from mccstats.reading.formats.header import Header
from mccstats.reading.formats.request import Request
from mccstats.reading.formats.rows import sheet_under
from mccstats.sheets.sheet import Sheet, clean_text

_QUOTED = r"""'(?>(?:[^'\\\n]|\\.)*)'|"(?>(?:[^"\\\n]|\\.)*)\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{\[]+)\s*(\S.*)", re.IGNORECASE)
_QUOTED_CELL = re.compile(rf"(?:^|(?<=[,\t])) *+({_QUOTED})", re.MULTILINE)
_BEFORE_COMMENT = re.compile(rf"(?>(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*)")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*[0-9.eE+-]+\s*\}$")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_PHRASE = re.compile(rf"{_QUOTED}|[^\s,][^\t,]*")  # KEEL leaves the spaces in a value unquoted
_NUMERIC = re.compile(r"(real|integer|numeric)\b", re.IGNORECASE)
_BEYOND_CSV = re.compile(r"[%{\t]")


@dataclass
class _Declarations:
    """`end` is the number of the '@data' line."""

    names: list[str] = field(default_factory=list)
    texts: set[int] = field(default_factory=set)
    nominal: dict[str, list[str]] = field(default_factory=dict)
    inputs: set[str] = field(default_factory=set)
    output: str | None = None
    end: int = 0


def is_arff(head: str) -> bool:
    return re.search(r"^[ \t]*@(relation|attribute)\s", head, re.IGNORECASE | re.MULTILINE) is not None


def is_weka_csv(file: File) -> bool:
    return "Key_Dataset" in file.head and ",'" in file.head


def read_weka_csv(request: Request, file: File) -> Sheet:
    return read_delimited(request, File(file.name, as_plain_csv(file.text(MAX_BYTES)).encode()))


def _unquote(text: str) -> str:
    if text[:1] not in ("'", '"'):
        return text
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], text[1:-1])


def _csv_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def as_plain_csv(text: str) -> str:
    """Requote Weka's cells, which have ' or " around them and escape with a backslash, as CSV has them."""
    return _QUOTED_CELL.sub(lambda match: _csv_cell(_unquote(match[1])), text)


def _values(text: str) -> list[str]:
    return [clean_text(_unquote(value)) for value in _PHRASE.findall(text)]


def _without_comment(line: str) -> str:
    kept = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (kept[0] if kept else line).strip()


def read_arff(request: Request, text: str) -> Sheet:
    name, lines = request.name, text.split("\n")
    declared = _read_declarations(name, lines)
    names, end = declared.names, declared.end
    data, weighted = "\n".join(map(str.strip, lines[end:])), False
    if _BEYOND_CSV.search(data) or "," not in data:
        data, weighted = _rewrite_rows(name, lines[end:], declared)
    content = ("\n" * end + as_plain_csv(data)).encode()
    count_rows(name, content)
    body = read_body(name, content, end, len(names), request.text_columns(names) | declared.texts, sep=",")
    return replace(
        sheet_under(request, Header([(own,) for own in names], 0), body, "."),
        nominal=declared.nominal,
        inputs=frozenset(declared.inputs),
        output=declared.output if declared.output in names else None,
        weighted=weighted,
    )


def _read_declarations(name: str, lines: list[str]) -> _Declarations:
    declared, listed = _Declarations(), list[str]()
    for number, line in enumerate(map(str.strip, lines), start=1):
        keyword = re.split(r"[\s%]", line, maxsplit=1)[0].casefold()
        rest = line[len(keyword) :]
        if keyword == "@data":
            declared.end = number
            break
        if keyword == "@attribute":
            if not (match := _ATTRIBUTE.match(line)):
                mend = "an attribute needs a name and a type, as in '@attribute x real'."
                raise InputError(f"{name}, row {number}: {mend}")
            column, kind = clean_text(_unquote(match[1])), match[2]
            if not _NUMERIC.match(kind):
                declared.texts.add(len(declared.names))
            if kind.startswith("{"):
                declared.nominal[column] = _values(_without_comment(kind)[1:].removesuffix("}"))
            declared.names.append(column)
        elif keyword in ("@input", "@inputs"):
            listed += _values(rest) + _WORD.findall(rest)
        elif keyword in ("@output", "@outputs"):
            declared.output = clean_text(_unquote(rest.strip()))
    else:
        raise InputError(f"{name} has no '@data' line. Check that the file was saved in full.")
    if not declared.names:
        raise InputError(f"{name} has no '@attribute' lines. Check that the file was saved in full.")
    wanted = {column.casefold() for column in listed}
    declared.inputs = {column for column in declared.names if column.casefold() in wanted}
    return declared


def _rewrite_rows(name: str, lines: list[str], declared: _Declarations) -> tuple[str, bool]:
    """Give every value of each row between commas, without comments and weights; and whether a row had a weight."""
    rows, weighted = [], False
    omitted = [_csv_cell((declared.nominal.get(column) or ["0"])[0]) for column in declared.names]
    for number, line in enumerate(map(_without_comment, lines), start=declared.end + 1):
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line, weighted = line[: weight.start()].rstrip(", \t"), True
        if line.startswith("{"):
            within(len(lines) * len(omitted), MAX_CELLS, "cells", name, "Select fewer attributes.")
            line = _sparse_row(f"{name}, row {number}", line, omitted)
        elif len(words := _WORD.findall(line)) == len(omitted):
            line = ",".join(words)
        rows.append(line)
    return "\n".join(rows), weighted


def _sparse_row(place: str, line: str, omitted: list[str]) -> str:
    """Fill in a row such as '{0 1.4, 2 yes}', which leaves out each 0 and each first declared value."""
    cells, words = omitted.copy(), _WORD.findall(line[1:].removesuffix("}"))
    for index, value in zip_longest(words[::2], words[1::2]):
        if not (value and re.fullmatch("[0-9]{1,9}", index) and int(index) < len(cells)):
            raise InputError(
                f"{place}: a sparse row holds pairs of a place from 0 to {len(cells) - 1} and a value, "
                "as in '{0 1.4, 2 yes}'."
            )
        cells[int(index)] = value
    return ",".join(cells)
