"""Giving a role to each column that tells rows apart, where the names do not."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from mccstats.display.words import listing
from mccstats.metrics.catalog import words_of
from mccstats.results.familiar_names import is_finished, is_moment_or_code, is_test_partition, share_of
from mccstats.results.keys import KEYS
from mccstats.results.layouts.key_search import Key, combined, find_keys, labels_of
from mccstats.results.layouts.label_evidence import (
    CHOICE,
    CLEAR,
    DATASET,
    FACTOR,
    METHOD,
    METRIC,
    REPEAT,
    Evidence,
    weigh_bold,
    weigh_column,
    weigh_last_line,
    weigh_spread,
)
from mccstats.results.layouts.view import View, may_be_a_label
from mccstats.results.options import ReadOptions
from mccstats.results.roles import ROW_ORDER
from mccstats.results.sheet_results import AS_PRINTED
from mccstats.tabular.cells import is_text, read_labels
from mccstats.tabular.headings import is_unnamed, role_of
from mccstats.tabular.ways import UnclearError, Way

_MOST_ROWS = 50_000  # that are weighed; the reading that wins is then tried on all
_MOST_CANDIDATES = 25  # columns
_MOST_KEYS = 6
_MOST_WAYS = 12
_FULL_ENOUGH = 0.5  # of the combinations of a key's labels
_ROLES_TRIED = 3  # for each column of a long key


@dataclass(frozen=True)
class Reading:
    """One way to understand a table: a role for each column that has none yet, and the evidence for it in points.

    It is `sure` unless it leaves rows out, or counts as datasets or resamples what may be settings.
    """

    roles: dict[str, str]
    points: float
    sure: bool


def with_label_roles(view: View, options: ReadOptions, scores: list[str], metric_column: str | None) -> View:
    """The view under the reading that clearly fits. Raises `UnclearError` with the likely ones if none does."""
    view = _without_a_lone_method(view, options)
    released = _released(view, options)
    fixed = replace(view, roles={role: own for role, own in view.roles.items() if own[0] not in released})
    weigher = _Weigher(_sample(fixed), options, scores, metric_column, released)
    readings = sorted(weigher.readings(), key=lambda reading: -reading.points)
    if not readings:
        return view
    best = readings[0]
    rivals = [reading for reading in readings[1:] if not _same_in_effect(reading, best)]
    if best.sure and (not rivals or best.points - rivals[0].points >= CLEAR):
        roles = dict(fixed.roles)
        for column, role in best.roles.items():
            roles[role] = sorted([*roles.get(role, []), column], key=view.sheet.columns.index)
        return replace(view, roles=roles)
    readings = sorted((_beside(best, reading) for reading in readings), key=lambda reading: -reading.points)
    ways = [way for reading in readings[:_MOST_WAYS] for way in weigher.ways(reading)]
    raise UnclearError(f"{view.sheet.name}: {_open_question(view, best)}.", ways)


def _beside(best: Reading, other: Reading) -> Reading:
    """Datasets and methods the other way round are always worth an offer."""
    swapped = {column: {METHOD: DATASET, DATASET: METHOD}.get(role, role) for column, role in best.roles.items()}
    is_swap = other.roles == swapped and {METHOD, DATASET} <= {*swapped.values()} and best.points - other.points < 5
    return replace(other, points=max(other.points, best.points - 1)) if is_swap else other


def _open_question(view: View, best: Reading) -> str:
    columns = [column for column in best.roles if column not in view.headers and column != ROW_ORDER]
    names = [column if is_unnamed(column) else f"'{column}'" for column in columns]
    names += ["the headings"] * (not view.taken.issuperset(view.headers))
    return f"it is not clear what to make of {listing(names) or 'the rows'}"


def _without_a_lone_method(view: View, options: ReadOptions) -> View:
    """Where rows repeat under the one method of a file, what is compared is in another column."""
    columns = view.roles.get(METHOD, [])
    if not columns or view.headers or view.sheet.one_of_several or METHOD in options.named_columns:
        return view
    if any(labels_of(view.sheet, column).max() for column in columns):
        return view
    return replace(view, roles={role: own for role, own in view.roles.items() if role != METHOD})


def _released(view: View, options: ReadOptions) -> list[str]:
    """A corner cell may speak of the rows or of the headings, so beside headings its role is only evidence."""
    guessed = [role for role in (DATASET, METHOD) if role in view.roles and role not in options.named_columns]
    return [view.roles[role][0] for role in guessed if view.headers and role_of(view.roles[role][0]) == role]


def _sample(view: View) -> View:
    """The first rows of the file, with all their cells."""
    if len(view.sheet.cells) <= _MOST_ROWS:
        return view
    rows = pd.factorize(view.sheet.cells.index)[0]
    return view.rows(rows < max(_MOST_ROWS * (rows.max() + 1) // rows.size, 2))


def _same_in_effect(one: Reading, other: Reading) -> bool:
    """Two single columns that each name every row give one comparison under other names."""
    return list(one.roles.values()) == list(other.roles.values()) == [METHOD]


class _Weigher:
    def __init__(
        self, view: View, options: ReadOptions, scores: list[str], metric_column: str | None, released: list[str]
    ) -> None:
        self.view, self.options, self.scores, self.released = view, options, scores, released
        sheet = view.sheet
        self.given = [column for role in KEYS for column in view.roles.get(role, [])]
        self.given += [metric_column] if metric_column else []
        passed = {*self.given, *scores, *(c for role, own in view.roles.items() if role != "group" for c in own)}
        free = [c for c in sheet.columns if c not in passed and not c.endswith(AS_PRINTED) and c not in view.headers]
        free = [c for c in free if c in released or may_be_a_label(sheet.cells[c])]
        self.codes = {column: labels_of(sheet, column) for column in [*self.given, *view.headers, *free]}
        self.evidence = cache(lambda column: self._weigh(column))
        free = [column for column in free if self.codes[column].max() > 0 or column in released]
        if METHOD in view.roles:  # a row's number or ID is no key
            free = [c for c in free if self.codes[c].max() + 1 < len(sheet.cells) or not self._only_numbers_rows(c)]
        free.sort(key=lambda c: (-self._promise(c), is_unnamed(c)))
        self.free = free[:_MOST_CANDIDATES]

    def _promise(self, column: str) -> float:
        """Of columns that tell the same rows apart, a name is better than a setting or than a kind of method."""
        sheet, points = self.view.sheet, self.evidence(column).points
        is_a_kind = words_of(column)[-1:] in (["type"], ["family"], ["kind"])
        as_a_name = is_text(sheet, column) / 2 - 5 * is_a_kind - sheet.cells[column].isna().mean()
        return max(points[role] for role in (METHOD, DATASET, REPEAT)) + float(as_a_name)

    def _weigh(self, column: str) -> Evidence:
        found = weigh_column(self.view, column, self.options)
        if len(self.released) == 2 and role_of(column) == METHOD and self.view.across:  # the headings are the methods
            return replace(found, points=found.points | {METHOD: 0, DATASET: -CLEAR})
        return found

    def readings(self) -> Iterator[Reading]:
        headers = [column for column in self.view.headers if column not in self.given]
        headers = [c for c in headers if self.codes[c].max() > 0 or len(self.view.headers) == 1]
        named = self.released[:1]
        given = [self.codes[column] for column in (*self.given, *headers, *named)]
        candidates = {column: self.codes[column] for column in self.free if column not in named}
        keys = find_keys(given, candidates, len(self.view.sheet.cells))
        for key in sorted(keys, key=lambda key: -self._key_points(key) - self._best_points(key))[:_MOST_KEYS]:
            columns = [*named, *key.columns] or self._names_of_one_row(headers)
            yield from self._readings_of(key, sorted(columns, key=self.view.sheet.columns.index) + headers)

    def _names_of_one_row(self, headers: list[str]) -> list[str]:
        """A table with a single row needs no key, and may still name it."""
        sheet = self.view.sheet
        texts = [c for c in sheet.columns[:1] if c in self.codes and c not in self.given + headers]
        return texts if sheet.cells.index.nunique() == 1 and not self.given and not _is_number(self.view, texts) else []

    def _only_numbers_rows(self, column: str) -> bool:
        return is_unnamed(column) or share_of(self.evidence(column).labels, is_moment_or_code) > 0.5

    def _key_points(self, key: Key) -> float:
        by_order = 0 if key.most_alike == 1 else 5 + 0.7 * math.log(key.most_alike)
        crosses = len(key.columns) > 1 and key.density > 0.9
        return 2 * math.log(min(key.density, 1)) - by_order + 1.5 * crosses

    def _best_points(self, key: Key) -> float:
        return sum(min(self._promise(column), CLEAR) for column in key.columns)

    def _readings_of(self, key: Key, columns: list[str]) -> Iterator[Reading]:
        fixed = [own[0] for role in (DATASET, METHOD) if (own := self.view.roles.get(role))]
        signs = (
            [weigh_bold] if self.released else [weigh_bold, weigh_spread, weigh_last_line]
        )  # a heading outweighs the spread
        by_values = [weigh(self.view, columns + fixed, score) for weigh in signs for score in self.scores[:1]]
        columns = columns + [ROW_ORDER] * (key.most_alike > 1)
        points = {column: dict(self.evidence(column).points) for column in columns}
        for column in points:
            points[column][DATASET] += sum(sign.get(column, 0) for sign in by_values)
            points[column][METHOD] += 3 * (column in key.columns and key.density <= _FULL_ENOUGH)  # a variant of one
        tried = len(KEYS) + 2 if len(columns) <= _ROLES_TRIED else _ROLES_TRIED
        likely = [sorted(own, key=lambda role: (role != METHOD, -own[role]))[:tried] for own in points.values()]
        for chosen in itertools.product(*likely):
            roles = dict(zip(columns, chosen, strict=True))
            if (together := self._together(roles)) is not None:
                total = self._key_points(key) + together.points + sum(points[c][role] for c, role in roles.items())
                sure = all(role in self.evidence(column).sure for column, role in roles.items())
                if total > -math.inf:
                    yield Reading(roles, total, sure and together.sure and self._is_full(key, roles))

    def _is_full(self, key: Key, roles: dict[str, str]) -> bool:
        return key.density >= _FULL_ENOUGH or (bool(self.view.headers) and {roles[c] for c in key.columns} == {METHOD})

    def _together(self, roles: dict[str, str]) -> Reading | None:
        """What the roles of several columns add or take away. None where they cannot go together."""
        view, sheet = self.view, self.view.sheet
        members = defaultdict(list, {role: list(own) for role, own in view.roles.items() if role in KEYS})
        for column, role in roles.items():
            members[role].append(column)
        headed = {roles[column] for column in view.headers if column in roles}
        if not (members[METHOD] or sheet.one_of_several) or len(members[FACTOR]) > 1 or not self._obeys(headed):
            return None
        if (METRIC in headed and not members[METHOD]) or (members[FACTOR] and self.options.within):
            return None
        if len(view.headers) == 1 and CHOICE in headed and not (members[METHOD] and members[DATASET]):
            return None
        points, sure = -3.0 * max(len(members[CHOICE]) - 1, 0), True
        for role in {METHOD, DATASET} & {*roles.values()}:
            sides = {column in view.headers for column in members[role]}
            added = len(members[role]) - 1
            if view.headers and len(sides) == 1:  # a group and a name within it
                apart = (role == DATASET or not sheet.printed) and added and not self._nested(members[role])
                points -= added * apart * (2 - any(self.evidence(c).points.get(CHOICE, -1) >= 0 for c in members[role]))
                sure &= not apart
            elif ROW_ORDER in members[role] and added:
                return None
            else:
                points -= added * (1.5 + 2.5 * (len(sides) > 1) + (role == DATASET))
                sure &= not added
        if view.headers and members[METHOD] and members[METHOD][0] not in view.headers:
            points -= not set(view.headers).issuperset(
                members[CHOICE] + members[FACTOR]
            )  # a group of rows is rather one of methods
        if view.across:
            points += 0.5 * (headed == {DATASET if sheet.printed else METHOD})  # as papers and files mostly have it
            points -= 4 * (len(roles) == 2 and bool(members[CHOICE]))  # a single row of it is no table
        return Reading(roles, points, sure)

    def _nested(self, columns: list[str]) -> bool:
        """Whether nearly every name occurs in one group alone."""
        if ROW_ORDER in columns:
            return False
        codes = [self.codes[column] for column in columns]
        return bool(combined(codes, codes[0].size).max() + 1 <= 1.25 * max(own.max() + 1 for own in codes))

    def _obeys(self, headed: set[str]) -> bool:
        """--transpose swaps what the first heading says."""
        if not self.options.transpose or not headed:
            return True
        says_methods = METHOD in map(role_of, self.released) or METHOD in self.view.roles
        return headed == {METHOD if says_methods else DATASET}

    def ways(self, reading: Reading) -> Iterator[Way]:
        """The options that select a reading. Where it keeps one value of a column, there are two."""
        by_role = defaultdict(list)
        for column, role in reading.roles.items():
            by_role[role].append(column)
        options: dict[str, object] = {}
        for role in (METHOD, DATASET, REPEAT):
            if by_role[role]:
                known = [] if role in self.options.named_columns else self.view.roles.get(role, [])
                options[f"{role}_col"] = [*known, *by_role[role]]
        options |= {"within": by_role[FACTOR][0]} if by_role[FACTOR] else {}
        options |= {"layout": "long"} if by_role[METRIC] else {}
        values = [self._likeliest_values(column) for column in by_role[CHOICE]]
        for place, kept in enumerate(itertools.islice(itertools.product(*values), 2)):
            where = [f"{column}={value}" for column, value in zip(by_role[CHOICE], kept, strict=True)]
            yield Way(options | ({"where": where} if where else {}), reading.points - 0.7 * place)

    def _likeliest_values(self, column: str) -> list[str]:
        """The test rows, the last of several steps, or the first and the last in the file."""
        labels = self.evidence(column).labels
        if tests := [label for label in labels if is_test_partition(label) or is_finished(label)]:
            return tests[:1]
        if all(label.isdecimal() for label in labels):
            return labels[-1:]
        in_file = read_labels(self.view.sheet, [column]).dropna().unique()
        return list(dict.fromkeys([str(in_file[0]), str(in_file[-1])]))


def _is_number(view: View, columns: list[str]) -> bool:
    return not all(is_text(view.sheet, column) for column in columns)


def with_row_order(view: View, metric_column: str | None) -> View:
    """With a column that numbers the rows of each key."""
    keys = [column for role in KEYS for column in view.roles.get(role, [])] + [metric_column or ""]
    codes = combined([labels_of(view.sheet, key) for key in keys if key], len(view.sheet.cells))
    return view.with_columns({ROW_ORDER: pd.Series(codes).groupby(codes).cumcount().to_numpy() + 1})
