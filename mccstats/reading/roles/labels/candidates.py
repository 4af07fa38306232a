"""The columns that may tell a table's rows apart, and the keys that they make."""

import math
from collections.abc import Iterator
from dataclasses import replace

from mccstats.metrics.catalog import words_of
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import is_moment_or_code, share_of
from mccstats.reading.roles.labels.by_names import weigh_column
from mccstats.reading.roles.labels.keys import Key, combined, find_keys, labels_of
from mccstats.reading.roles.labels.reading import CLEAR, DATASET, METHOD, REPEAT, Evidence
from mccstats.reading.roles.named import ROW_ORDER
from mccstats.reading.roles.sheet_results import AS_PRINTED
from mccstats.reading.roles.view import View, may_be_a_label
from mccstats.results import KEYS
from mccstats.sheets.cells import is_text
from mccstats.sheets.headings import is_unnamed, role_of

_MOST_COLUMNS = 25
_MOST_KEYS = 6
_BY_ORDER = -5  # points, where only their order tells some rows apart
_CROSSING = 1.5  # points, where nearly all combinations of several columns' labels occur
_IN_WORDS, _A_KIND = 0.5, -5  # points, among columns that tell the same rows apart


class Candidates:
    """`corners` are the columns whose usual name is only evidence, as it may speak of the headings beside it."""

    def __init__(self, view: View, options: ReadOptions, apart: list[str], metric_column: str | None) -> None:
        """The columns `apart` hold scores."""
        guessed = [role for role in (DATASET, METHOD) if role in view.roles and role not in options.named_columns]
        self.corners = [view.roles[r][0] for r in guessed if view.headers and role_of(view.roles[r][0]) == r]
        self.view = replace(view, roles={r: own for r, own in view.roles.items() if own[0] not in self.corners})
        self.options = options
        self._weighed: dict[str, Evidence] = {}
        self._given = [column for role in KEYS for column in self.view.roles.get(role, [])]
        self._given += [metric_column] if metric_column else []
        passed = {*self._given, *apart, *view.headers, *self.view.taken.difference(view.roles.get("group", []))}
        cells = view.sheet.cells
        self._free = [c for c in view.sheet.columns if c not in passed and not c.endswith(AS_PRINTED)]
        self._free = [c for c in self._free if c in self.corners or view.headers or may_be_a_label(cells[c])]
        self._codes = {c: labels_of(view.sheet, c) for c in (*self._given, *view.headers, *self._free)}

    def evidence(self, column: str) -> Evidence:
        if column not in self._weighed:
            found = weigh_column(self.view, column, self.options)
            if self.view.across and len(self.corners) == 2 and role_of(column) == METHOD:  # it is a second factor
                found = replace(found, points=found.points | {METHOD: 0, DATASET: -CLEAR})
            self._weighed[column] = found
        return self._weighed[column]

    def likely_keys(self) -> Iterator[tuple[Key, list[str]]]:
        """The likeliest keys, each with all the columns that then need a role."""
        view = self.view
        headers = [c for c in view.headers if c not in self._given]
        headers = [c for c in headers if self._codes[c].max() > 0 or len(view.headers) == 1]
        corner = self.corners[:1]
        free = [c for c in self._free if c not in corner and self._may_be_a_key(c)]
        free.sort(key=lambda column: (-self._promise(column), is_unnamed(column)))
        given = [self._codes[column] for column in (*self._given, *headers, *corner)]
        found = find_keys(given, {c: self._codes[c] for c in free[:_MOST_COLUMNS]}, len(view.sheet.cells))
        for key in sorted(found, key=self._worth, reverse=True)[:_MOST_KEYS]:
            columns = sorted([*corner, *key.columns], key=view.sheet.columns.index) or self._name_of_one_row()
            yield key, [*columns, *headers, *[ROW_ORDER] * (key.most_alike > 1)]

    def has_one_method(self) -> bool:
        columns = self.view.roles.get(METHOD, [])
        return not self.view.sheet.one_of_several and not any(self._codes[column].max() for column in columns)

    def are_nested(self, columns: list[str]) -> bool:
        """Whether nearly every name occurs in one group alone."""
        if ROW_ORDER in columns:
            return False
        codes = [self._codes[column] for column in columns]
        return bool(combined(codes, codes[0].size).max() + 1 <= 1.25 * max(own.max() + 1 for own in codes))

    def _may_be_a_key(self, column: str) -> bool:
        """It varies, and beside a method is more than each row's number or ID."""
        n_labels = int(self._codes[column].max()) + 1
        if METHOD in self.view.roles and n_labels == len(self.view.sheet.cells):
            return not is_unnamed(column) and share_of(self.evidence(column).labels, is_moment_or_code) <= 0.5
        return n_labels > 1

    def _promise(self, column: str) -> float:
        sheet, points = self.view.sheet, self.evidence(column).points
        promise = max(points[role] for role in (METHOD, DATASET, REPEAT)) - float(sheet.cells[column].isna().mean())
        if words_of(column)[-1:] in (["type"], ["family"], ["kind"]):
            promise += _A_KIND
        return promise + (_IN_WORDS if is_text(sheet, column) else 0)

    def _worth(self, key: Key) -> float:
        return points_of(key) + sum(min(self._promise(column), CLEAR) for column in key.columns)

    def _name_of_one_row(self) -> list[str]:
        """A table with a single row needs no key, and may still name it."""
        sheet = self.view.sheet
        if self._given or sheet.cells.index.nunique() > 1:
            return []
        return [column for column in sheet.columns[:1] if column in self._free and is_text(sheet, column)]


def points_of(key: Key) -> float:
    points = 2 * math.log(min(key.density, 1))
    if key.most_alike > 1:
        points += _BY_ORDER - 0.7 * math.log(key.most_alike)
    return points + (_CROSSING if len(key.columns) > 1 and key.density > 0.9 else 0)
