"""A table copied from a PDF, in which single spaces part the cells and also stand inside them."""

import re
from collections import Counter

from mccstats.errors import InputError
from mccstats.tabular.failures import is_failure
from mccstats.tabular.header import sheet_of_rows
from mccstats.tabular.numbers import is_missing, looks_numeric
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet

_BINDING = re.compile(r" ?(±|\+/-) ?| (?=\([\d.,]+\)|%)")


def _fills_a_cell(word: str) -> bool:
    return looks_numeric(word) or is_missing(word) or is_failure(word)


def _cells(line: str) -> list[str]:
    """The row's name, then the scores that end the line."""
    words = _BINDING.sub(lambda match: match[1] or "", " ".join(line.split())).split()
    start = len(words)
    while start > 1 and _fills_a_cell(words[start - 1]):
        start -= 1
    if not any(looks_numeric(word) or is_missing(word) for word in words[start:]) and "error" in line.casefold():
        start = len(words)  # 'Error' is also a heading
    return [" ".join(words[:start]), *words[start:]]


def _width(rows: list[list[str]]) -> int:
    return Counter(len(row) for row in rows if len(row) > 2).most_common(1)[0][0]


def is_spaced(head: str) -> bool:
    """Where splitting at every space would give rows of one length, the reader of delimited text will do.

    So it will for R's tables, whose rows are numbered.
    """
    lines = head.splitlines()[:50]
    scored = [line for line in lines if len(_cells(line)) > 2]
    if (
        2 * len(scored) < len(list(filter(str.strip, lines)))
        or len(scored) < 2
        or re.search(r'[\t;|"]|,\D|\D,', "".join(scored))
    ):
        return False
    above = lines[max(lines.index(scored[0]) - 1, 0)]
    return (
        len({len(line.split()) for line in [above, *scored]}) > 1
        and '"' not in above
        and not scored[0].startswith("1 ")
    )


def read_spaced(request: Request, text: str) -> Sheet:
    lines = {number: line for number, line in enumerate(text.splitlines(), start=1) if line.strip()}
    rows = {number: _cells(line) for number, line in lines.items()}
    width, body = _width(list(rows.values())), [number for number, row in rows.items() if len(row) > 2]
    top = max((number for number in lines if number < body[0]), default=body[0])
    names = re.sub(r"(?i)^\s*data set", "Dataset", lines[top]).split()
    if len(names) not in (width - 1, width):
        raise InputError(
            f"{request.name}, row {top}: the header has {len(names)} words for {width} columns. "
            "Join the words of each name, as in 'Our-method', or put tabs between the cells."
        )
    table = {top: [""] * (width - len(names)) + names}
    for number in (number for number in body if number > top):
        name, *scores = rows[number]
        if (surplus := len(scores) - width + 1) < 0:
            raise InputError(f"{request.name}, row {number}: a score is missing. Type '-' in its place.")
        table[number] = [" ".join([name, *scores[:surplus]]), *scores[surplus:]]  # a name may end in a number
    table |= {number: [line.strip()] for number, line in lines.items() if number > top and number not in body}
    sheet = sheet_of_rows(
        request.name, request.stem, [table[n] for n in sorted(table)], sorted(table), request.header_optional
    )
    return sheet.captioned(line for number, line in lines.items() if number < top)
