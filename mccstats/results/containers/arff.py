"""ARFF, and KEEL's .dat, which adds ranges and @inputs and @outputs to it."""

import re
from dataclasses import replace

from mccstats.errors import InputError
from mccstats.results.containers.delimited import count_rows, read_body
from mccstats.results.containers.header import Header, sheet_under
from mccstats.results.containers.request import Request
from mccstats.results.sheet import Sheet, clean_text

_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{\[]+)\s*(\S)(\w*)", re.IGNORECASE)
_QUOTED_CELL = re.compile(rf"(?:^|(?<=[,\t])) *+({_QUOTED})", re.MULTILINE)


def is_arff(head: str) -> bool:
    return re.search(r"^[ \t]*@(relation|attribute)\s", head, re.IGNORECASE | re.MULTILINE) is not None


def _unquote(text: str) -> str:
    if text[:1] not in ("'", '"'):
        return text
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], text[1:-1])


def as_plain_csv(text: str) -> str:
    """Weka quotes with ' or " and escapes with a backslash, in its CSV files too."""
    return _QUOTED_CELL.sub(lambda match: '"' + _unquote(match[1]).replace('"', '""') + '"', text)


def read_arff(request: Request, text: str) -> Sheet:
    name, lines = request.name, text.split("\n")
    names, nominal, output = [], set(), None
    for end, line in enumerate(map(str.strip, lines), start=1):
        keyword = line.partition(" ")[0].partition("\t")[0].casefold()
        if keyword == "@data":
            break
        if keyword == "@attribute":
            if not (match := _ATTRIBUTE.match(line)):
                raise InputError(f"{name}, row {end}: an attribute needs a name and a type, as in '@attribute x real'.")
            names.append(clean_text(_unquote(match[1])))
            if (match[2] + match[3]).casefold() not in ("real", "integer", "numeric"):
                nominal.add(names[-1])
        elif keyword in ("@output", "@outputs"):
            output = clean_text(_unquote(line[len(keyword) :].strip()))
    else:
        raise InputError(f"{name} has no '@data' line. Check that the file was saved in full.")
    if not names:
        raise InputError(f"{name} has no '@attribute' lines. Check that the file was saved in full.")
    data = ["" if line.lstrip().startswith("%") else line.rstrip() for line in lines[end:]]
    if sparse := next((row for row, line in enumerate(data, start=end + 1) if line.startswith("{")), None):
        raise InputError(
            f"{name}, row {sparse}: sparse ARFF is not read. Save it with Weka's SparseToNonSparse filter."
        )
    texts = request.text_columns(names) | {i for i, column in enumerate(names) if column in nominal}
    content = ("\n" * end + as_plain_csv("\n".join(data))).encode()
    count_rows(name, content)
    body = read_body(name, content, end, len(names), texts, sep=",")
    sheet = sheet_under(name, request.stem, Header(names, end), body, ".")
    return replace(sheet, nominal=frozenset(nominal), output=output if output in names else None)
