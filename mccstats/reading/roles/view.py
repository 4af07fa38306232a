"""A sheet on its way to the long or the wide layout."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.errors import InputError
from mccstats.limits import MAX_NAME
from mccstats.reading.roles.named_columns import HEADER, Roles
from mccstats.reading.roles.sheet_results import AS_PRINTED, OTHER_BRACKETS, quoted
from mccstats.sheets.cells import categorical, read_numbers
from mccstats.sheets.failures import failures_in, first_failure
from mccstats.sheets.headings import is_spread, is_unnamed, role_of
from mccstats.sheets.numbers import looks_like_a_score
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells

Places = dict[str, tuple[tuple[str, ...], str]]  # column → its labels, and the column of scores that it joins

_SAMPLE = 2_000  # rows


@dataclass(frozen=True)
class View:
    """A sheet and its columns' roles. `notes` say what was done to it; `warnings` belong on page one.

    `spare` columns hold no scores, but may tell rows apart. `headers` are the columns that were made of headings,
    and `across` counts the columns that a wide table had. `unused` names columns that are gone, and `in_file`
    has the file's name for those that were renamed. `unreadable` has the error for each column in which a cell that is
    no number was emptied.
    """

    sheet: Sheet
    roles: Roles
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    spare: frozenset[str] = frozenset()
    headers: tuple[str, ...] = ()
    across: int = 0
    of_a_tool: bool = False  # whether it is known to have a column for each metric
    unused: tuple[str, ...] = ()
    in_file: Mapping[str, str] = field(default_factory=dict)
    unreadable: Mapping[str, InputError] = field(default_factory=dict)

    @property
    def taken(self) -> set[str]:
        return {column for columns in self.roles.values() for column in columns}

    @property
    def others(self) -> list[str]:
        """The columns that may hold scores: they have no role, and no name that belongs to one."""
        passed = self.taken | self.spare
        return [c for c in self.sheet.columns if c not in passed and not role_of(c) and not is_unnamed(c)]

    def noting(self, *notes: str) -> "View":
        return replace(self, notes=(*self.notes, *notes))

    def with_roles(self, **roles: list[str]) -> "View":
        """These roles, where they have columns and the sheet has none for them yet."""
        return replace(self, roles=self.roles | {r: c for r, c in roles.items() if c and r not in self.roles})

    def with_columns(self, columns: Mapping[str, Any]) -> "View":
        return replace(self, sheet=replace(self.sheet, cells=self.sheet.cells.assign(**columns)))

    def renaming(self, names: Mapping[str, str]) -> "View":
        failures = {names.get(column, column): words for column, words in self.sheet.failures.items()}
        sheet = replace(self.sheet, cells=self.sheet.cells.rename(columns=names), failures=failures)
        spare = frozenset(names.get(column, column) for column in self.spare)
        in_file = {**self.in_file, **{new: old for old, new in names.items()}}
        unreadable = {names.get(column, column): error for column, error in self.unreadable.items()}
        return replace(self, sheet=sheet, spare=spare, in_file=in_file, unreadable=unreadable)

    def rows(self, keep: Bools) -> "View":
        return replace(self, sheet=self.sheet.rows(keep))

    def without(self, columns: Iterable[str]) -> "View":
        """With no scores taken from these columns."""
        return replace(self, spare=self.spare.union(columns))

    def only(self, columns: Iterable[str]) -> "View":
        """With scores taken from these columns alone."""
        return self.without(set(self.sheet.columns).difference(columns))

    def dropping(self, columns: Iterable[str]) -> "View":
        """Without these columns, which have served their purpose."""
        return replace(self, sheet=replace(self.sheet, cells=self.sheet.cells.drop(columns=list(columns))))

    def unused_note(self, used: Iterable[str]) -> list[str]:
        rest = {*self.sheet.columns, *self.unused} - {*used, *self.headers} - self.taken
        names = sorted(column for column in rest if not is_unnamed(column) and not column.endswith(AS_PRINTED))
        return [f"Columns not used: {quoted(names)}."] if names else []


def failure_column(keys: Mapping[str, Any], typed: list[pd.Categorical]) -> dict[str, pd.Categorical]:
    """The `failure` column, where score cells record any. The table's own column of that name comes first."""
    if not any(len(words.categories) for words in typed):
        return {}
    own = [keys["failure"]] if "failure" in keys else []
    return {"failure": first_failure([*own, *typed])}


def melt(view: View, keys: Sequence[str], places: Mapping[str, tuple[tuple[str, ...], str]]) -> View:
    """Turn columns into rows. `places` gives each column its labels for the new `keys`, and the column that it joins.

    The other columns become spare.
    """
    sheet, n = view.sheet, len(view.sheet.cells)
    labels = {own: i for i, own in enumerate(dict.fromkeys(own for own, _ in places.values()))}
    members: dict[str, dict[int, str]] = {}
    for column, (own, joined) in places.items():
        members.setdefault(joined, {})[labels[own]] = column
    data: dict[str, Any] = {}
    failures = {}
    for joined, columns in members.items():
        if sheet.failures.keys() & columns.values():
            failures[joined] = failures_in(sheet, [columns.get(place) for place in labels.values()])
        numbers = read_numbers(sheet, list(columns.values()))
        view = view.noting(OTHER_BRACKETS) if numbers.other_brackets else view
        fields = {joined: numbers.values, f"{joined} sd": numbers.sds}
        if sheet.printed and not is_spread(joined):
            fields[joined + AS_PRINTED] = np.concatenate([_as_printed(sheet, column) for column in columns.values()])
        for name, values in fields.items():
            if values is not None:
                block = np.full((len(labels), n), np.nan, dtype=values.dtype)
                block[list(columns)] = values.reshape(-1, n)
                data[name] = block.ravel()
    for level, key in enumerate(keys):
        data[key] = categorical(np.arange(len(labels)).repeat(n), [own[level] for own in labels])
    rest = [c for c in sheet.columns if c not in places and c not in data and not c.endswith(AS_PRINTED)]
    kept = [c for c in rest if c in view.taken or c == sheet.columns[0] or may_be_a_label(sheet.cells[c])]
    repeated = sheet.cells[kept].iloc[np.tile(np.arange(n), len(labels))]
    cells = pd.concat([repeated, pd.DataFrame(data, index=repeated.index)], axis="columns")
    spare = frozenset([*kept, *keys, *(name for name in data if name.endswith(AS_PRINTED))])
    unused = (*view.unused, *(column for column in rest if column not in kept))
    unreadable = {places[c][1] if c in places else c: error for c, error in reversed([*view.unreadable.items()])}
    sheet = replace(sheet, cells=cells, failures=failures, levels={})
    return replace(view, sheet=sheet, spare=spare, unused=unused, unreadable=unreadable)


def with_headers_as_columns(view: View, places: Mapping[str, tuple[tuple[str, ...], str]]) -> View:
    depth = max(len(labels) for labels, _ in places.values())
    keys = [f"{HEADER} {level + 1}" for level in range(depth)] if depth > 1 else [HEADER]
    keys = [f"{key} row" if key in view.sheet.columns else key for key in keys]
    return replace(melt(view, keys, places), headers=tuple(keys))


def _as_printed(sheet: Sheet, column: str) -> np.ndarray:
    return sheet.cells[column + AS_PRINTED if column + AS_PRINTED in sheet.cells else column].to_numpy(dtype=object)


def may_be_a_label(cells: "pd.Series[Any]") -> bool:
    """Measurements have decimals and seldom repeat; anything else may be a name, a count or a setting."""
    sample = cells.head(_SAMPLE).dropna()
    distinct = [clean_text(cell) for cell in distinct_cells(sample)[1]]
    if max(map(len, distinct), default=0) > MAX_NAME:
        return False
    return 2 * len(distinct) <= len(sample) or 2 * sum(map(looks_like_a_score, distinct[:50])) < len(distinct[:50])
