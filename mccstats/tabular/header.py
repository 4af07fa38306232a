"""Finding the header among titles and empty rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import pandas as pd

from mccstats.errors import InputError
from mccstats.limits import MAX_CELLS, within
from mccstats.metrics.catalog import known_metric
from mccstats.tabular.headings import is_familiar, is_spread, squash
from mccstats.tabular.numbers import decimal_mark, is_missing, looks_numeric
from mccstats.tabular.sheet import Sheet, clean_text, make_sheet

SAMPLE_ROWS = 200

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    """The columns' names, and how many rows come before the data. `title` has the text above them."""

    names: Sequence[str]
    end: int
    title: Sequence[str] = ()


def find_header(name: str, rows: Rows, optional: bool = False) -> Header:
    """The first row that names most of the columns in use, or a later one with a header's words.

    Where the header is `optional`, as for a dataset, a first row with numbers is data.
    """
    filled = {i: {j for j, cell in enumerate(row) if cell} for i, row in enumerate(rows) if any(row)}
    if not filled:
        raise InputError(f"{name} is empty. Check that the file was saved in full.")
    body = [columns for columns in filled.values() if len(columns) > 1] or list(filled.values())
    uses = Counter(j for columns in body for j in columns)
    used = {j for j, n in uses.items() if 2 * n >= len(body)}
    candidates = [
        i
        for i, columns in filled.items()
        if not rows[i][0].startswith("# ") and (2 * len(columns & used) > len(used) or columns == used - {0})
    ]
    if not candidates:
        raise InputError(f"{name}: no row names the columns. Put a header above the results.")
    first = candidates[0]
    if optional and _is_data(rows[first], [rows[i] for i in candidates[1:]]):
        return Header([f"x{j + 1}" for j in range(len(rows[first]))], first)
    for i in (first, first + 1):
        if not optional and 0 < i < len(rows) and (names := _two_levels(rows[i - 1], rows[i])):
            index_names = i + 1 < len(rows) and _names_the_index(rows[i + 1], names)
            names = [a or b for a, b in zip_longest(rows[i + 1], names, fillvalue="")] if index_names else names
            return Header(names, i + 1 + index_names, _title(rows[: i - 1]))
    for i in candidates:
        cells = [cell for cell in rows[i] if cell]
        if any(looks_numeric(cell) or is_missing(cell) for cell in cells):
            break
        if any(map(is_familiar, cells)):
            return Header(rows[i], i + 1, _title(rows[:i]))
    if any(map(_is_score, rows[first])) and not any(map(is_familiar, rows[first])) and rows[first][0]:
        raise InputError(
            f"{name}, row {first + 1}: the table starts with scores, not with a header. "
            "Add a first row that names the columns, such as 'dataset,method,mcc'."
        )
    return Header(rows[first], first + 1, _title(rows[:first]))


def _title(rows: Rows) -> list[str]:
    return [" ".join(row) for row in rows]


def _is_score(cell: str) -> bool:
    return looks_numeric(cell) and any(mark in cell.removesuffix(".0") for mark in ".,")


def _is_data(row: Sequence[str], below: Rows) -> bool:
    """Whether a first row has numbers other than 0, 1, 2, …, or mostly repeats the values under it."""
    numbers = [cell for cell in row if looks_numeric(cell)]
    counting = any(numbers == [str(start + j) for j in range(len(numbers))] for start in (0, 1))
    repeats = sum(any(other[j : j + 1] == [cell] for other in below) for j, cell in enumerate(row) if cell)
    if numbers and (len(numbers) < 2 or not counting):
        return 2 * (len(numbers) + repeats) > len(row) and not any(map(is_familiar, row)) and squash(row[-1]) != "class"
    return 2 * repeats > len(row)


def _two_levels(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Methods over metrics, metrics over methods, or either over 'mean' and 'sd', joined as 'SVM ~ MCC'."""
    headings = {*filter(None, upper[1:])}
    if (
        any(map(looks_numeric, [*upper, *lower]))
        or not 0 < len(headings) < len(lower) - 1
        or any(map(is_missing, filter(None, lower)))
    ):
        return []
    spanning = [upper[0]]
    for cell in [*upper[1:], *[""] * (len(lower) - len(upper))]:
        spanning.append(cell or (spanning[-1] if len(spanning) > 1 else ""))
    inner = [cell for cell in lower if cell]
    if lower[0] == upper[0] != "" and len(set(inner)) == len(lower) and not any(map(known_metric, [*upper, *lower])):
        return list(lower)  # a first heading that spans both rows, beside kinds of method over the methods
    if not inner or (len(set(inner)) == len(inner) and lower[0] and not any(map(known_metric, upper[1:]))):
        return []
    if not any(known_metric(cell) or is_spread(cell) for cell in [*upper[1:], *inner]) and len(set(inner)) < len(inner):
        return []
    if len(set(inner)) == len(inner) and not any(map(known_metric, inner)):  # one heading over all the methods
        return [low or top for top, low in zip_longest(upper, lower, fillvalue="")] if upper[0] and not lower[0] else []
    joined = [" ~ ".join(dict.fromkeys(filter(None, pair))) for pair in zip_longest(spanning, lower, fillvalue="")]
    return joined if len(set(inner)) < len(inner) or len(set(spanning[1:])) > 1 else []


def _names_the_index(row: Sequence[str], names: Sequence[str]) -> bool:
    """pandas writes the names of the index on a row of their own, under a header of two levels."""
    return (
        bool(row and is_familiar(row[0])) and 2 * sum(map(bool, row)) <= len(names) and not any(map(looks_numeric, row))
    )


def sheet_of_rows(
    name: str, stem: str, rows: Sequence[Sequence[object]], numbers: Sequence[int], optional: bool
) -> Sheet:
    """A sheet from rows that are already cut into cells. `numbers` are the rows' numbers in the file."""
    sample = [[clean_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    header = find_header(name, sample, optional)
    width = max([len(header.names), *map(len, rows[header.end :])])
    within(width * len(rows), MAX_CELLS, "cells", name, "Delete the stray cells far from the table.")
    padded = [[*row, *[None] * (width - len(row))] for row in rows[header.end :]]
    body = pd.DataFrame(padded, index=list(numbers[header.end :]), columns=range(width), dtype=object)
    texts = (cell for row in rows[header.end : header.end + 50] for cell in row if isinstance(cell, str))
    return sheet_under(name, stem, header, body.mask(body == ""), decimal_mark(texts))


def sheet_under(name: str, stem: str, header: Header, body: pd.DataFrame, decimal: str) -> Sheet:
    width = len(header.names)
    if (extra := body.iloc[:, width:].notna().any(axis="columns")).any():
        raise too_many_cells(name, extra.idxmax())
    return make_sheet(name, stem, header.names, body.iloc[:, :width], decimal).captioned(header.title)


def too_many_cells(name: str, row: object) -> InputError:
    return InputError(
        f"{name}, row {row}: there are more cells than the header has names. "
        "Put quotes around a name or a number that holds the separator."
    )
