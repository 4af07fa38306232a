"""A Markdown table."""

import re
from collections.abc import Iterable
from itertools import dropwhile, takewhile

from mccstats.errors import InputError
from mccstats.tabular.header import sheet_of_rows
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet

_RULE = re.compile(r"^(?=[^|\n]*\|)(?=[^-\n]*-)[ \t|:+-]+$", re.MULTILINE)
_MARKUP = re.compile(r"[*_`\[\\&~]")
_LONGEST_MARKED = 2_000  # letters


def is_markdown(head: str) -> bool:
    return _RULE.search(head) is not None


def _cells(lines: list[str]) -> list[list[str]]:
    """The text that a Markdown viewer would show in each cell.

    markdown-it's own table rule would drop surplus cells in silence, and takes only one row of headings.
    """
    from markdown_it import MarkdownIt
    from markdown_it.rules_block.table import escapedSplit

    parser = MarkdownIt("commonmark", {"html": False})

    def plain(cell: str) -> str:
        if len(cell) > _LONGEST_MARKED or not _MARKUP.search(cell):
            return cell
        return "".join(token.content for token in parser.parseInline(cell)[0].children or ())

    return [[plain(cell.strip()) for cell in escapedSplit(line.strip().removeprefix("|"))] for line in lines]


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
    rows = _cells([lines[i] for i in places])
    sheet = sheet_of_rows(request.name, request.stem, rows, [i + 1 for i in places], request.header_optional)
    above = _first_paragraph(reversed(lines[:start]))[::-1]
    below = _first_paragraph(lines[end:])
    below = [line for line in below if not line.startswith("#")]  # a heading opens the next section
    return sheet.captioned(re.sub(r"[*_`$]", "", line) for line in [*above, *below])


def _first_paragraph(lines: Iterable[str]) -> list[str]:
    return list(takewhile(str.strip, dropwhile(lambda line: not line.strip(), lines)))
