"""A sheet on its way to the long or the wide layout."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.display.words import count, listing
from mccstats.results.model import KEYS
from mccstats.results.names import summary_kind
from mccstats.results.roles import Roles
from mccstats.results.sheet_results import heading_key, quoted
from mccstats.tabular.cells import categorical, read_labels, read_numbers, rows_labelled
from mccstats.tabular.failures import failures_in, first_failure
from mccstats.tabular.headings import is_unnamed, role_of
from mccstats.tabular.sheet import Sheet, clean_text, distinct_cells


@dataclass(frozen=True)
class View:
    """A sheet and its columns' roles. `notes` say what was done to it; `warnings` belong on page one."""

    sheet: Sheet
    roles: Roles
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()

    @property
    def taken(self) -> set[str]:
        return {column for columns in self.roles.values() for column in columns}

    @property
    def others(self) -> list[str]:
        """The columns that have no role, and no name that belongs to one."""
        taken = self.taken
        return [c for c in self.sheet.columns if c not in taken and not role_of(c) and not is_unnamed(c)]

    def noting(self, *notes: str) -> "View":
        return replace(self, notes=(*self.notes, *notes))

    def with_roles(self, **roles: list[str]) -> "View":
        """These roles, where they have columns and the sheet has none for them yet."""
        return replace(self, roles=self.roles | {r: c for r, c in roles.items() if c and r not in self.roles})

    def with_columns(self, columns: Mapping[str, Any]) -> "View":
        return replace(self, sheet=replace(self.sheet, cells=self.sheet.cells.assign(**columns)))

    def without(self, columns: Iterable[str]) -> "View":
        dropped = [column for column in columns if column not in self.taken]
        sheet = replace(self.sheet, cells=self.sheet.cells.drop(columns=dropped))
        return replace(self, sheet=sheet, unused=(*self.unused, *dropped))

    def only(self, columns: Iterable[str]) -> "View":
        """These columns, and those with a role."""
        kept = set(columns)
        return self.without([column for column in self.sheet.columns if column not in kept])

    def unused_note(self, used: Iterable[str]) -> list[str]:
        rest = {*self.sheet.columns, *self.unused} - {*used} - self.taken
        names = sorted(column for column in rest if not is_unnamed(column))
        return [f"Columns not used: {quoted(names)}."] if names else []


def without_summaries(view: View, scores: list[str]) -> View:
    """Leave out rows such as 'Mean', and remarks: rows that have neither a whole key nor a score."""
    sheet = view.sheet
    summary, keyless = np.zeros((2, len(sheet.cells)), dtype=bool)
    names: set[str] = set()
    for role in view.roles.keys() & KEYS:
        if all(_is_plain(sheet.cells[column]) for column in view.roles[role]):
            continue
        labels = read_labels(sheet, view.roles[role])
        keyless |= labels.codes < 0 if len(labels.categories) else False
        found = {label for label in labels.categories[:10_000] if role != "method" and summary_kind(label)}
        if found and len(found) < len(labels.categories):
            marked = rows_labelled(labels, found.__contains__) & ~_records_a_fit(view)
            summary |= marked
            names |= set(labels[marked].unique())
    remark = keyless & ~summary
    if remark.any():
        remark[remark] = sheet.cells.loc[remark, scores].isna().all(axis="columns")
    if (summary | remark).all():
        raise sheet.refuse("no row has both its names and a score. Check that the file was saved in full.")
    notes = [f"Summary rows not used: {quoted(sorted(names))}."] if names else []
    if remark.any():
        rows = sheet.cells.index[remark]
        notes.append(f"Not used, for want of a key and a score: {count(len(rows), 'row')} ({listing(rows[:1000])}).")
    return replace(view, sheet=sheet.rows(~(summary | remark))).noting(*notes)


def _records_a_fit(view: View) -> Bools:
    """A row with a split's size and its number, as a runner writes it, is one fit under whatever name."""
    if not {"n_train", "fold"} <= view.roles.keys():
        return np.zeros(len(view.sheet.cells), dtype=bool)
    cells = view.sheet.cells
    numbers = [
        pd.to_numeric(cells[view.roles[role][0]].astype(object), errors="coerce") for role in ("n_train", "fold")
    ]
    return np.asarray((numbers[0] % 1 == 0) & (numbers[1] % 1 == 0))


def _is_plain(cells: "pd.Series[Any]") -> bool:
    """Whether every row has a label, and none is that of a summary."""
    codes, distinct = distinct_cells(cells)
    return codes.min() >= 0 and all(label and not summary_kind(label) for label in map(clean_text, distinct[:10_000]))


def failure_column(keys: Mapping[str, Any], typed: list[pd.Categorical]) -> dict[str, pd.Categorical]:
    """The `failure` column, where score cells record any. The table's own column of that name comes first."""
    if not any(len(words.categories) for words in typed):
        return {}
    own = [keys["failure"]] if "failure" in keys else []
    return {"failure": first_failure([*own, *typed])}


def melt(view: View, role: str, places: Mapping[str, tuple[str, str]]) -> View:
    """Turn columns into rows. `places` gives each column its label for the role, and the column that it joins."""
    view = without_summaries(view, list(places))
    sheet, n = view.sheet, len(view.sheet.cells)
    labels = {label: i for i, label in enumerate(dict.fromkeys(label for label, _ in places.values()))}
    members: dict[str, dict[str, int]] = {}
    for column, (label, joined) in places.items():
        members.setdefault(joined, {})[column] = labels[label]
    data: dict[str, Any] = {}
    failures = {}
    for joined, columns in members.items():
        if sheet.failures.keys() & columns:
            column_at = {place: column for column, place in columns.items()}
            failures[joined] = failures_in(sheet, [column_at.get(place) for place in labels.values()])
        numbers = read_numbers(sheet, list(columns))
        for name, values in ((joined, numbers.values), (f"{joined} sd", numbers.sds)):
            if values is not None:
                block = np.full((len(labels), n), np.nan)
                block[list(columns.values())] = values.reshape(-1, n)
                data[name] = block.ravel()
    key = heading_key(role)
    data[key] = categorical(np.arange(len(labels)).repeat(n), list(labels))
    kept = sheet.cells[[column for column in sheet.columns if column in view.taken]]
    repeated = kept.iloc[np.tile(np.arange(n), len(labels))]
    cells = pd.concat([repeated, pd.DataFrame(data, index=repeated.index)], axis="columns")
    unused = (*view.unused, *(c for c in sheet.columns if c not in places and c not in view.taken))
    sheet = replace(sheet, cells=cells, failures=failures)
    return replace(view, sheet=sheet, roles=view.roles | {role: [key]}, unused=unused)
