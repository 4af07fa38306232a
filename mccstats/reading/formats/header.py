"""Finding the header, of one row or several, among titles and empty rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile

from mccstats.errors import InputError
from mccstats.metrics.catalog import known_metric, names_a_metric
from mccstats.sheets.failures import is_failure
from mccstats.sheets.headings import is_familiar, is_unit, joined, role_of, squash, statistic_of
from mccstats.sheets.numbers import is_missing, looks_like_a_score, looks_numeric

SAMPLE_ROWS = 200
_MOST_LEVELS = 4
_FEW_NUMBERS = 0.25  # of a column whose first cells may still be headings

Row = Sequence[str]
Rows = Sequence[Row]


@dataclass(frozen=True)
class Header:
    """Each column's headings from the top down, and how many rows come before the data.

    `title` has the text above them.
    """

    levels: Sequence[tuple[str, ...]]
    end: int
    title: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [joined(headings) for headings in self.levels]


def find_header(name: str, rows: Rows, optional: bool = False) -> Header:
    """The first row that names most of the columns in use, or a later one with a header's words.

    Rows of headings above and below it are its further levels. Where the header is `optional`, as for a dataset,
    it has one row, and a first row with numbers is data.
    """
    candidates = _full_rows(name, rows)
    first = candidates[0]
    if optional and _is_data(rows[first], [rows[i] for i in candidates[1:]]):
        return Header([(f"x{j + 1}",) for j in range(len(rows[first]))], first)
    if not optional:
        starts_with_scores = any(map(looks_like_a_score, rows[first]))
        kept = [i for i, row in enumerate(rows) if any(row) or (i < first and not starts_with_scores)]
        if header := _of_several_rows([rows[i] for i in kept], kept.index(first)):
            return replace(header, end=kept[header.end - 1] + 1)
    in_words = takewhile(lambda i: not any(looks_numeric(c) or is_missing(c) for c in rows[i] if c), candidates)
    familiar = [i for i in in_words if any(map(is_familiar, rows[i]))]
    named = familiar[0] if optional and familiar else _likeliest(rows, familiar, first)
    if any(map(looks_like_a_score, rows[named])) and not any(map(is_familiar, rows[named])) and rows[named][0]:
        raise InputError(
            "the table starts with scores, not with a header.",
            "Add a first row that names the columns, such as 'dataset,method,mcc'.",
            [name, f"row {named + 1}"],
        )
    return Header([(cell,) for cell in rows[named]], named + 1, _title(rows[:named]))


def _likeliest(rows: Rows, familiar: list[int], first: int) -> int:
    """A title may name a metric too, and a name such as 'r2' among words is none."""
    with_a_role = [i for i in familiar if any(map(role_of, rows[i]))]
    over_numbers = [i for i in familiar if any(looks_numeric(cell) for row in rows[i + 1 : i + 3] for cell in row)]
    return next(iter(with_a_role or over_numbers[-1:]), first)


def _full_rows(name: str, rows: Rows) -> list[int]:
    """The rows that fill most of the columns in use."""
    filled = {i: {j for j, cell in enumerate(row) if cell} for i, row in enumerate(rows) if any(row)}
    if not filled:
        raise InputError(f"{name} is empty. Check that the file was saved in full.")
    body = [columns for columns in filled.values() if len(columns) > 1] or list(filled.values())
    uses = Counter(j for columns in body for j in columns)
    used = {j for j, n in uses.items() if 2 * n >= len(body)}
    full = [
        i
        for i, columns in filled.items()
        if not _is_comment(rows[i], rows[i + 1 : i + 2])
        and (2 * len(columns & used) > len(used) or columns == used - {0})
        if not _is_banner(rows[i])
    ]
    if not full:
        raise InputError("no row names the columns.", "Put a header above the results.", [name])
    return full


def _is_comment(row: Row, following: Rows) -> bool:
    """'# labels' may also start the header, right above the scores."""
    return row[0].startswith("# ") and not any(looks_like_a_score(cell) for other in following for cell in other)


def _is_banner(row: Row) -> bool:
    """One text that spans the whole row."""
    return len(row) > 2 and len(set(row)) == 1 and not looks_numeric(row[0])


def _title(rows: Rows) -> list[str]:
    return [" ".join(dict.fromkeys(row)) for row in rows]


def _is_data(row: Row, below: Rows) -> bool:
    """Whether a first row has numbers other than 0, 1, 2, …, or mostly repeats the values under it."""
    numbers = [cell for cell in row if looks_numeric(cell)]
    counting = any(numbers == [str(start + j) for j in range(len(numbers))] for start in (0, 1))
    repeats = sum(any(other[j : j + 1] == [cell] for other in below) for j, cell in enumerate(row) if cell)
    if numbers and (len(numbers) < 2 or not counting):
        return 2 * (len(numbers) + repeats) > len(row) and not any(map(is_familiar, row)) and squash(row[-1]) != "class"
    return 2 * repeats > len(row)


def _of_several_rows(rows: Rows, first: int) -> Header | None:
    width = max(map(len, rows[max(first - _MOST_LEVELS, 0) : first + _MOST_LEVELS]))
    rows = [[*row[:width], *[""] * (width - len(row))] for row in rows[: first + 50]]
    scored = _number_columns(rows[first + 1 :])
    if not scored:
        return None
    start, end = first, first + 1
    if first and any(map(looks_like_a_score, rows[first])) and not _heads(rows[first], rows[first - 1], scored):
        end = first  # the first full row is data already, under headings that span
        start = end = end - (first > 1 and _names_the_index(rows[first - 1], rows[first - 2], scored))
    while start and end - start < _MOST_LEVELS and _spans(rows[start - 1], scored):
        start -= 1
    if start == end:
        return None
    while end < len(rows) - 1 and end - start < _MOST_LEVELS and _heads(rows[end], rows[end - 1], scored):
        end += 1
    names_the_index = end < len(rows) and _names_the_index(rows[end], rows[start], scored)
    if end - start < 2 and start == first and not names_the_index:
        return None
    levels = _spread_over_blanks(rows[start:end], scored)
    levels[: scored[0]] = [_of_the_rows(own, is_first=not j) for j, own in enumerate(levels[: scored[0]])]
    if names_the_index:
        levels = [(own,) if own else above for own, above in zip(rows[end], levels, strict=True)]
    return Header(levels, end + names_the_index, _title(rows[:start]))


def _of_the_rows(corner: tuple[str, ...], *, is_first: bool) -> tuple[str, ...]:
    """Of the headings over the rows' names, the lowest is the column's, but a first 'Metric' is its own row's."""
    if len(set(corner)) > 1 and squash(corner[-1]) in ("metric", "metrics", "measure"):
        corner = corner[:-1] if is_first else corner[-1:]
    lowest = next(filter(None, reversed(corner)), "")
    return (lowest,) if role_of(lowest) or not lowest else corner


def _number_columns(rows: Rows) -> list[int]:
    """The columns of scores, or else all those of numbers but the first."""
    firsts = [[re.split(r"(?<=\d) ?/", cell)[0] for cell in row] for row in rows]  # of several scores in a cell
    columns = list(enumerate(zip(*firsts, strict=True)))
    for test in (looks_like_a_score, looks_numeric):
        found = [j for j, cells in columns if j and any(map(test, cells)) and holds_numbers(cells, _FEW_NUMBERS)]
        if found:
            return found
    return []


def holds_numbers(cells: Row, share: float = 0.5) -> bool:
    """Whether at least this share of the filled cells are numbers."""
    filled = [cell for cell in cells if not is_missing(cell)]
    return bool(filled) and sum(map(looks_numeric, filled)) >= share * len(filled)


def _spans(row: Row, scored: list[int]) -> bool:
    """Whether a row above the header has headings over groups of columns, and so is no title."""
    headings = [row[j] for j in range(max(scored[0] - 1, 1), len(row)) if row[j]]
    return bool(headings) and not _is_banner(row) and not row[0].startswith("#") and not _is_prose(row)


def _is_prose(row: Row) -> bool:
    """A title that a separator has cut fills the first cells and no others."""
    filled = sum(map(bool, row))
    return all(row[:filled]) and len(set(row[:filled])) == filled and not role_of(row[0])


def _heads(row: Row, above: Row, scored: list[int]) -> bool:
    """Whether a row under a row of headings is a further level of them."""
    cells = [row[j] for j in scored if row[j]]
    if not cells or _is_banner(row) or any(is_missing(cell) or is_failure(cell) for cell in cells if cell != "-"):
        return bool(cells) and not _is_banner(row) and _are_words(cells) and _has_no_name(row, above, scored)
    upper = [above[j] for j in scored]
    above_spans = len(set(upper) - {""}) < len(upper)
    if any(map(looks_numeric, cells)):  # such as noise levels under each dataset
        repeating = len(set(cells)) < len(cells) or not any(map(looks_like_a_score, cells))
        return above_spans and repeating and _has_no_name(row, above, scored)
    if above_spans or _has_no_name(row, above, scored):
        return _are_words(cells)
    annotates = all(names_a_metric(cell) or is_unit(cell) or statistic_of(cell) for cell in cells)
    repeats = len(set(cells)) < len(cells)
    is_a_level = (annotates and repeats) if any(map(role_of, row)) else (annotates or repeats)
    return is_a_level and _are_words(cells)


def _are_words(cells: Row) -> bool:
    if "+" in cells and set(cells) <= set("+-−–"):  # with and without something
        return True
    words = [cell for cell in cells if known_metric(cell) or not (is_missing(cell) or is_failure(cell))]
    return 2 * len(words) > len(cells) and not any(looks_numeric(cell.partition("/")[0].strip()) for cell in cells)


def _has_no_name(row: Row, above: Row, scored: list[int]) -> bool:
    """Whether its first cells are empty, or belong to a heading that spans both rows."""
    first = next((j for j, cell in enumerate(row) if cell != above[j] and cell), len(row))
    return first >= scored[0] or (first > 0 and looks_numeric(row[first])) or bool(role_of(row[first]) and not above[0])


def _names_the_index(row: Row, top: Row, scored: list[int]) -> bool:
    """pandas writes the names of the index on a row of their own, under a header of several levels."""
    row = row[: scored[-1] + 1]
    filled = sum(map(bool, row))
    in_front = 0 < filled <= scored[0] and all(row[:filled]) and not any(map(looks_numeric, row))
    return in_front and (not top[0] or any(map(role_of, row)))


def _spread_over_blanks(rows: Rows, scored: list[int]) -> list[tuple[str, ...]]:
    """A heading also stands over the blanks after it, where a lower heading does and the one above stays the same."""
    levels: list[list[str]] = []
    for depth, row in enumerate(rows):
        spread = list(row)
        groups = list(accumulate(any(up[j] != up[j - 1] for up in levels) for j in range(len(row))))
        for j in range(max(scored[0], 2), len(row)):
            if not row[j] and groups[j] == groups[j - 1] and any(lower[j] for lower in rows[depth + 1 :]):
                spread[j] = "" if role_of(spread[j - 1]) else spread[j - 1]
        levels.append(spread)
    return list(zip(*levels, strict=True))
