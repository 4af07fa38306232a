"""Signs that a table was not cut as its author meant it."""

import re
from collections import Counter
from collections.abc import Iterator

from mccstats.reading.formats.pdf.body import Body
from mccstats.reading.formats.pdf.cells import PdfRow
from mccstats.reading.formats.pdf.fonts import UNKNOWN
from mccstats.reading.formats.pdf.phrases import Phrase

_RUN_TOGETHER = re.compile(r"[0-9]\.[0-9]+[-−]?[0-9]*\.[0-9]|^[-−]?[0-9.]*[0-9]%? [-−]?[0-9]*\.[0-9]")
_ODD_SIGN = re.compile(rf"{UNKNOWN} ?[0-9.]")


def doubts_about(headings: list[PdfRow], rows: list[PdfRow], body: Body) -> list[str]:
    """The first sign of each kind."""
    kinds = [_in_cells(rows, body), _in_headings(headings, body), _in_columns(rows, body)]
    doubts = [doubt for kind in kinds if (doubt := next(kind, None))]
    if body.unclear and body.value_columns:
        doubts.append(f"It is not clear which rows the labels in column {body.unclear[0] + 1} belong to.")
    if any(row.text(column).count(UNKNOWN) > 1 for row in [*headings, *rows] for column in row.cells):
        doubts.append("The PDF does not say which characters stand in some cells.")
    if any(word.hidden for level in body.levels for phrase in level for word in phrase.words):
        doubts.append("The text was recognised from a scan, so its digits may be wrong.")
    return doubts


def _in_cells(rows: list[PdfRow], body: Body) -> Iterator[str]:
    for row in rows:
        for column in body.value_columns:
            text = row.text(column)
            if row.is_section:
                continue
            if _ODD_SIGN.search(text):
                yield f"The PDF does not say which sign stands in the cell '{text}'."
            numbers = sum(phrase.is_value for phrase in row.cells.get(column, []))
            if _RUN_TOGETHER.search(text) or numbers > 1 + text.count("±"):
                yield f"The cell '{text}' may be two cells."


def _in_headings(headings: list[PdfRow], body: Body) -> Iterator[str]:
    names = {column: tuple(row.text(column) for row in headings) for column in body.value_columns if column}
    for column, name in names.items():
        if headings and not any(name) and column >= body.first_value:
            yield f"No heading was found for column {column + 1}."
        lowest_lines = headings[-1].cells.get(column, []) if headings else []
        if any(len(one.words) >= sum(at in names for at in one.columns) > 1 for one in lowest_lines):
            yield f"The heading '{name[-1]}' may be several headings."
    repeats = Counter(names.values())
    lowest = Counter(name[-1] for name in names.values() if name)
    for column, name in names.items():
        if len(name) > 1 and lowest[name[-1]] > 1 and (repeats[name] > 1 or len(set(name)) == 1):
            yield f"It is not clear which heading stands over column {column + 1}."


def _in_columns(rows: list[PdfRow], body: Body) -> Iterator[str]:
    """Two neighbours that no row fills both of may be one column whose cells are not aligned."""
    for column in body.value_columns:
        if column + 1 in body.value_columns:
            cells = [(row.cells.get(column), row.cells.get(column + 1)) for row in rows]
            if not any(left and right and left[0] is not right[0] for left, right in cells):
                yield f"Columns {column + 1} and {column + 2} may be one column."
    for row in rows:
        for column, phrases in row.cells.items():
            if not row.is_section and len(phrases[0].columns) > 1 and phrases[0].is_value and "." in phrases[0].text:
                yield f"It is not clear which column '{row.text(column)}' belongs to."
            if not row.is_section and len(phrases[0].columns) > 1 and _crosses_a_rule(phrases[0], body):
                yield f"The cell '{row.text(column)}' runs over a rule, and may be two cells."


def _crosses_a_rule(phrase: Phrase, body: Body) -> bool:
    return any(phrase.box.left < wall < phrase.box.right for wall in body.rules.walls(phrase.box.y))
