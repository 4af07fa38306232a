"""A Markdown table."""

import re

from mccstats.errors import InputError
from mccstats.tabular.header import sheet_of_rows
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet

_RULE = re.compile(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[ \t|:+-]+$", re.MULTILINE)
_EMPHASIS = re.compile(r"(\*\*|__|\*|_|`)(.+)\1")


def is_markdown(head: str) -> bool:
    return _RULE.search(head) is not None


def _plain(cell: str) -> str:
    cell = cell.strip().replace("&plusmn;", "±")
    if link := re.fullmatch(r"\[([^\]]+)\]\([^)]*\)", cell):
        cell = link[1]
    while len(cell) < 2000 and (marked := _EMPHASIS.fullmatch(cell)):
        cell = marked[2]
    return re.sub(r"\\([|*_`\\])", r"\1", cell)


def read_markdown(request: Request, text: str) -> Sheet:
    lines = text.split("\n")
    rules = [i for i, line in enumerate(lines) if _RULE.match(line)]
    start = end = rules[0]
    while start and "|" in lines[start - 1]:
        start -= 1
    while end < len(lines) and "|" in lines[end]:
        end += 1
    if rules[-1] >= end:
        raise InputError(
            f"{request.name}, row {rules[-1]}: a second table starts here. Save each in a file of its own."
        )
    places = [i for i in range(start, end) if not _RULE.match(lines[i])]
    rows = [[_plain(cell) for cell in re.split(r"(?<!\\)\|", lines[i].strip().removeprefix("|"))] for i in places]
    return sheet_of_rows(request.name, request.stem, rows, [i + 1 for i in places], request.header_optional)
