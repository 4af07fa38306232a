"""What typesetting does to a table: sections, group labels that stand once, and spreads in cells of their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from mccstats.reading.formats.header import Header, holds_numbers
from mccstats.sheets.failures import is_failure
from mccstats.sheets.headings import statistic_of
from mccstats.sheets.numbers import is_missing, looks_like_a_score, looks_numeric
from mccstats.sheets.sheet import clean_text

SECTION = "section"
MOST_ROWS = 1_000  # of a table that someone has set by hand
_SLASH = re.compile(r" ?(?<!\+)/ ?")
_MOST_GROUPS = 4  # columns
_SPREAD_ALONE = re.compile(r"\W*?(?:±|\+/?-) ?[\d.,]+%?\W*|\([\d.,]+%?\)")


@dataclass(frozen=True)
class _Grid:
    """Columns of text. `lines` number the rows, and `scored` are the places of the columns of numbers."""

    levels: list[tuple[str, ...]]
    rows: list[list[str]]
    lines: list[Any]

    @property
    def scored(self) -> list[int]:
        columns = enumerate(zip(*self.rows, strict=True))
        return [j for j, cells in columns if j and holds_numbers(cells)]

    def keeping(self, places: Sequence[int]) -> "_Grid":
        return replace(self, rows=[self.rows[i] for i in places], lines=[self.lines[i] for i in places])


def as_records(header: Header, body: pd.DataFrame, *, printed: bool) -> tuple[Header, pd.DataFrame]:
    """The table with all that belongs to a row in that row, and each score with its spread in one cell."""
    if not printed and not _may_be_typeset(header, body):
        return header, body
    rows = [[clean_text(cell) for cell in row] for row in body.to_numpy(dtype=object, na_value="")]
    given = _Grid(list(header.levels), rows, list(body.index))
    given = given.keeping([i for i, row in enumerate(rows) if any(row)])
    grid = _joined_spread_columns(_split_cells(_without_footnotes(given) if printed else given))
    if not grid.scored:
        return header, body
    grid = _stacked_halves(_blocks_side_by_side(grid))
    grid = _with_sections(_joined_spread_rows(grid, printed), printed)
    if grid == given:
        return header, body
    cells = pd.DataFrame(grid.rows, index=grid.lines, dtype=object)
    return replace(header, levels=grid.levels), cells.mask(cells == "")


def _may_be_typeset(header: Header, body: pd.DataFrame) -> bool:
    """A table that a program wrote has a name over each column and something in each cell."""
    names = header.names
    irregular = len(set(names)) < len(names) or not all(names[1:]) or any(name == "±" for name in names)
    if len(body) > MOST_ROWS or body.size > 50 * MOST_ROWS:
        return False
    return irregular or not pd.api.types.is_numeric_dtype(body.iloc[:, -1]) or bool(body.iloc[:, -1].isna().any())


def _without_footnotes(grid: _Grid) -> _Grid:
    last = max((i for i, row in enumerate(grid.rows) if len(set(row) - {""}) > 1), default=len(grid.rows) - 1)
    return grid.keeping(range(last + 1))


def _split_cells(grid: _Grid) -> _Grid:
    """Where all scores come as '81.2 / 77.0', their places become a lowest level of headings."""
    columns = list(zip(*grid.rows, strict=True))
    parts = {j: [_SLASH.split(cell) for cell in cells] for j, cells in enumerate(columns) if j}
    sizes = {j: {len(own) for own in cells if looks_like_a_score(own[0])} for j, cells in parts.items()}
    sizes = {j: own for j, own in sizes.items() if own}
    if len(found := set().union(*sizes.values())) != 1 or (size := found.pop()) < 2:
        return grid
    levels, cut = [], list[Sequence[str]]()
    for j, headings in enumerate(grid.levels[: len(columns)]):
        if j not in sizes:
            levels.append(headings)
            cut.append(columns[j])
            continue
        names = _SLASH.split(headings[-1])
        for place in range(size):
            levels.append(
                (*headings[:-1], "", names[place]) if len(names) == size else (*headings, f"number {place + 1}")
            )
            cut.append([own[place] if len(own) == size else "/".join(own) for own in parts[j]])
    return replace(grid, levels=levels, rows=[list(row) for row in zip(*cut, strict=True)])


def _joined_spread_columns(grid: _Grid) -> _Grid:
    """'0.81', '±', '0.02' or '0.81', '± 0.02', or '0.02' under a heading such as '±', become one cell."""
    levels: list[tuple[str, ...]] = []
    columns: list[list[str]] = []
    after_a_sign = False
    for headings, cells in zip(grid.levels, zip(*grid.rows, strict=True), strict=False):
        filled = [cell for cell in cells if not is_missing(cell)]
        follows_scores = len(columns) > 1 and holds_numbers(columns[-1]) and bool(filled)
        is_sign = 2 * sum(cell in ("±", "+/-", "+-") for cell in filled) > len(filled)
        if follows_scores and is_sign:
            after_a_sign = True
            continue
        typed = 2 * sum(map(bool, map(_SPREAD_ALONE.fullmatch, filled))) > len(filled)
        headed = headings[-1] == "±" or (len(set(filter(None, headings))) == 1 and _is_bare_sd(headings, grid.levels))
        if follows_scores and (after_a_sign or typed or headed):
            columns[-1] = [_with_spread(score, spread) for score, spread in zip(columns[-1], cells, strict=True)]
            levels[-1] = tuple(own or other for own, other in zip(levels[-1], _unless_sd(headings), strict=False))
        else:
            levels.append(headings)
            columns.append(list(cells))
        after_a_sign = False
    return replace(grid, levels=levels, rows=[list(row) for row in zip(*columns, strict=True)])


def _is_bare_sd(headings: tuple[str, ...], all_headings: list[tuple[str, ...]]) -> bool:
    """'SD' after each column of scores."""
    return statistic_of(max(headings)) == "sd" and all_headings.count(headings) > 1


def _unless_sd(headings: tuple[str, ...]) -> list[str]:
    return ["" if heading == "±" or statistic_of(heading) else heading for heading in headings]


def _with_spread(score: str, spread: str) -> str:
    if is_missing(spread) or not looks_numeric(score):
        return score
    return f"{score} {spread}" if _SPREAD_ALONE.fullmatch(spread) else f"{score} ± {spread}"


def _joined_spread_rows(grid: _Grid, printed: bool) -> _Grid:
    """A row with no name of its own holds the spreads of the row above, or marks such as '1, 3' under its scores."""
    scored = grid.scored
    rows, kept = [list(row) for row in grid.rows], [0]
    for i in range(1, len(rows)):
        row, above = rows[i], rows[kept[-1]]
        nameless = all(row[j] in ("", above[j]) for j in range(scored[0]))
        cells = [row[j] for j in scored if row[j] not in ("", above[j]) and not is_missing(row[j])]
        if nameless and cells and all(map(_SPREAD_ALONE.fullmatch, cells)):
            for j in scored:
                above[j] = _with_spread(above[j], row[j]) if _SPREAD_ALONE.fullmatch(row[j]) else above[j]
        elif not (printed and nameless and _only_marks([row[j] for j in scored], [above[j] for j in scored])):
            kept.append(i)
    return replace(grid, rows=rows).keeping(kept)


def _only_marks(cells: list[str], above: list[str]) -> bool:
    return any("." in cell for cell in above) and not any("." in cell or is_failure(cell) for cell in cells)


def _blocks_side_by_side(grid: _Grid) -> _Grid:
    """A table too wide for the page goes on under new headings, with the same rows."""
    scored, known = grid.scored, {heading for headings in grid.levels for heading in headings}
    starts = [i for i, row in enumerate(grid.rows) if _are_new_headings([row[j] for j in scored], known)]
    if not starts or max(map(len, grid.levels)) > 1:
        return grid
    blocks = [grid.rows[start + 1 : end] for start, end in zip(starts, [*starts[1:], len(grid.rows)], strict=True)]
    first, names = grid.keeping(range(starts[0])), scored[0]
    if any([row[:names] for row in block] != [row[:names] for row in first.rows] for block in blocks):
        return grid
    levels = [*grid.levels, *((heading,) for start in starts for heading in grid.rows[start][names:])]
    rows = [[*row, *(cell for block in blocks for cell in block[i][names:])] for i, row in enumerate(first.rows)]
    return replace(first, levels=levels, rows=rows)


def _are_new_headings(cells: list[str], known: set[str]) -> bool:
    words = [cell for cell in cells if cell]
    unusable = any(looks_numeric(word) or is_missing(word) or is_failure(word) for word in words)
    return len(set(words)) == len(words) > 1 and not unusable and not known.issuperset(words)


def _stacked_halves(grid: _Grid) -> _Grid:
    """A long table is set in two or three parts beside each other, each under the same headings."""
    width = len(grid.levels)
    part = next((n for n in range(2, width) if grid.levels == grid.levels[:n] * (width // n)), None)
    if part is None or part in grid.scored:
        return grid
    rows = [row[start : start + part] for start in range(0, width, part) for row in grid.rows]
    stacked = _Grid(grid.levels[:part], rows, grid.lines * (width // part))
    return stacked.keeping([i for i, row in enumerate(rows) if any(row)])


def _with_sections(grid: _Grid, printed: bool) -> _Grid:
    """A row with one text, or the header again, opens a section. Its name becomes a first column."""
    scored = grid.scored
    openers = {i: name for i, row in enumerate(grid.rows) if (name := _section_name(row, grid, scored)) is not None}
    data = [i for i in range(len(grid.rows)) if i not in openers]
    openers = {i: name for i, name in openers.items() if data and i < data[-1]}
    labels = [tuple(grid.rows[i][: scored[0]]) for i in data]
    if not openers or not (printed or len(set(labels)) < len(labels) == len(set(_named(data, openers, labels)))):
        return grid
    levels, corner = list(grid.levels), grid.levels[0][-1]
    by_corners = all(grid.rows[i][scored[-1]] in grid.levels[scored[-1]] and grid.rows[i][scored[-1]] for i in openers)
    if by_corners and corner not in openers.values():  # the first section's name stands where a heading would
        openers, levels[0] = {-1: corner, **openers}, ("",)
    names = [name for name, _ in _named(data, openers, labels)]
    grid = grid.keeping(data)
    rows = [[name, *row] for name, row in zip(names, grid.rows, strict=True)]
    return replace(grid, levels=[(SECTION,), *levels], rows=rows)


def _named(data: list[int], openers: dict[int, str], labels: list[tuple[str, ...]]) -> list[tuple[str, Any]]:
    """Each row's section and labels."""
    sections = pd.Series(openers, dtype=object).reindex(data, method="ffill").fillna("")
    return list(zip(sections, labels, strict=True))


def _section_name(row: list[str], grid: _Grid, scored: list[int]) -> str | None:
    if len(scored) > 1 and all(row[j] and row[j] in grid.levels[j] for j in scored):
        return row[0]
    texts = set(row) - {""}
    if len(texts) == 1 and not (looks_like_a_score(text := texts.pop()) or is_missing(text)):
        return text
    return None


def with_groups_filled(body: pd.DataFrame, *, printed: bool) -> pd.DataFrame:
    """A label that stands once, at the top of its group, stands in each of its rows. Such columns come first."""
    head = body.head(MOST_ROWS)
    if not head.iloc[:, :_MOST_GROUPS].isna().to_numpy().any():
        return body
    head = head.dropna(thresh=2)
    texts = [not holds_numbers([clean_text(cell) for cell in head[column]]) for column in head.columns]
    first = int(not texts[0])  # row numbers may come before them
    for j, column in list(enumerate(head.columns))[first:_MOST_GROUPS]:
        blank = head[column].isna()
        beside_names = printed and any(texts[j + 1 : j + 2])
        if not texts[j] or blank.all() or blank.iloc[0] or not (beside_names or _stands_for_groups(head.iloc[:, j:])):
            break
        in_use = body.iloc[:, j + 1 :].notna().any(axis="columns")
        body = body.copy(deep=False)
        body[column] = body[column].ffill().where(in_use, body[column])
    return body


def _stands_for_groups(columns: pd.DataFrame) -> bool:
    """Whether the first column is mostly blank, or the labels on its right repeat under each of its names."""
    blank, inner = columns.iloc[:, 0].isna(), columns.iloc[:, 1:2]
    if blank.mean() >= 0.5 or blank.sum() < 2 or inner.empty:
        return bool(blank.mean() >= 0.5)
    return bool(inner.duplicated().any() and not inner.assign(group=columns.iloc[:, 0].ffill()).duplicated().any())
