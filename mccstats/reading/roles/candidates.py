"""The readings that one shape of a table allows: the keys that tell its rows apart, with roles for their columns."""

import heapq
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mccstats.arrays import Ints
from mccstats.limits import MAX_LEVELS, MAX_METRICS
from mccstats.metrics.catalog import names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import is_finished, is_test_partition
from mccstats.reading.roles.features import Column, bold_fit, scores_and_bold
from mccstats.reading.roles.keys import Key, combined, find_keys, labels_of
from mccstats.reading.roles.long import metric_columns
from mccstats.reading.roles.main_metric import main_of
from mccstats.reading.roles.model import CONDITION, DATASET, METHOD, METRIC, REPEAT, SELECTION, Features, Model, Reading
from mccstats.reading.roles.named_columns import ROW_ORDER, Roles
from mccstats.reading.roles.names import is_generic
from mccstats.reading.roles.sheet_results import AS_PRINTED
from mccstats.reading.roles.view import View, may_be_a_label
from mccstats.results import KEYS
from mccstats.sheets.cells import is_text
from mccstats.sheets.headings import is_spread, is_unnamed, role_of

_MOST_COLUMNS = 25
_MOST_KEYS = 8
_MOST_TO_A_KEY = 40  # readings
_ADDED = re.compile(r"\+ ?[^\W\d]")
_MANY_METHODS = 30
_MANY_COLUMNS = 3
_SIGNS_OF = {
    METHOD: {"the heading is usual for methods", "the heading has a word for a method", "like methods"},
    DATASET: {"the heading is usual for datasets", "the heading has a word for a dataset", "like datasets"},
    REPEAT: {"the heading is usual for resamples", "the heading has a word for a repeat", "like resamples"},
    CONDITION: {
        "the heading has a word for a condition",
        "the heading has a word for a learner",
        "like conditions",
        "like settings",
    },
}
# Facts that make a column likelier, or less likely, to be part of the key. They only order the search for keys.
_PROMISING = ("the heading is usual", "the heading has a word", "like methods", "like datasets", "like resamples")
_UNPROMISING = ("has blanks", "like times or hashes", "the heading is blank", "the heading is a time's")


class Candidates:
    """A table's columns of labels, from which its readings follow.

    The flags and the tools settle some roles. A usual heading such as 'model' is only evidence, so the `usual` columns
    are open too.
    """

    def __init__(self, view: View, options: ReadOptions, metric_column: str | None) -> None:
        guessed = [role for role in (DATASET, METHOD) if role in view.roles and role not in options.named_columns]
        self.usual = {view.roles[role][0]: role for role in guessed if role_of(view.roles[role][0]) == role}
        apart = metric_columns(view, options)
        self.view = view = replace(view, roles={r: own for r, own in view.roles.items() if own[0] not in self.usual})
        self.options = options
        self.settled = {role: own for role, own in view.roles.items() if role in (*KEYS, CONDITION)}
        self._has_methods = METHOD in self.settled or METHOD in self.usual.values()
        self.settled |= {METRIC: [metric_column]} if metric_column else {}
        n_metrics = sum(not is_spread(column) for column in apart)
        self.may_name_metrics = not metric_column and n_metrics == 1 and bool(view.headers)
        self.has_named_metrics = any(is_generic(column) or names_a_metric(column) for column in apart)
        self.scores, self.bold = scores_and_bold(view, next(iter(apart), None))
        given = [column for own in self.settled.values() for column in own]
        passed = {*given, *apart, *view.taken.difference(view.roles.get("group", []))}
        names = [c for c in view.sheet.columns if c not in passed and not c.endswith(AS_PRINTED)]
        names = [c for c in names if c in self.usual or view.headers or may_be_a_label(view.sheet.cells[c])]
        self.columns = {name: Column(view, name, self.scores, options) for name in names}
        self._codes: dict[tuple[str, ...], Ints] = {(name,): labels_of(view.sheet, name) for name in given}
        self._codes |= {(name,): column.codes for name, column in self.columns.items()}
        self._features: dict[tuple[str, str], Features] = {}
        self._groupings: dict[tuple[str, ...], tuple[int, int]] = {}
        self._bold_fits: dict[tuple[str, ...], float] = {}

    def readings(self, shape: int, model: Model) -> Iterator[Reading]:
        """For each likely key, the `model` picks the most promising roles, as a long key allows thousands."""
        for key, columns in self._likely_keys():
            partial: list[tuple[float, dict[str, str]]] = [(0, {})]
            for column in columns:
                points = {role: model.points(self._features_of(column, role)) for role in self._roles_for(column)}
                longer = [(sum_ + own, roles | {column: r}) for sum_, roles in partial for r, own in points.items()]
                partial = heapq.nlargest(4 * _MOST_TO_A_KEY, longer, key=lambda pair: pair[0])
            partial.insert(0, (0, dict.fromkeys(columns, METHOD)))  # as in a search over settings
            whole = (self._with_usual_roles(roles) for _, roles in partial)
            for roles in itertools.islice(filter(self._is_possible, whole), _MOST_TO_A_KEY):
                yield self._reading(shape, key, roles)

    def codes(self, columns: Sequence[str]) -> Ints:
        """Give each row a code for its labels in these columns."""
        key = tuple(sorted(columns))
        if key not in self._codes:
            parts = [np.arange(self.scores.size) if c == ROW_ORDER else self._codes[c,] for c in key]
            self._codes[key] = combined(parts, self.scores.size)
        return self._codes[key]

    def count(self, columns: Sequence[str]) -> int:
        """Count the combinations of labels that occur in these columns."""
        return self._grouping(columns)[0]

    def _grouping(self, columns: Sequence[str]) -> tuple[int, int]:
        """Give the number of groups that these columns' labels make, and a hash of which rows they hold."""
        key = tuple(column for column in columns if column != ROW_ORDER)
        if key not in self._groupings:
            codes = self.codes(key)
            self._groupings[key] = int(codes.max()) + 1, hash(codes.astype(np.intp).tobytes())
        return self._groupings[key]

    def _likely_keys(self) -> Iterator[tuple[Key, list[str]]]:
        """Give the likeliest keys, each with all the columns that then need a role."""
        view = self.view
        headers = [c for c in view.headers if c in self.columns]
        headers = [c for c in headers if self.columns[c].n_labels > 1 or len(view.headers) == 1]
        free = [name for name, own in self.columns.items() if not own.is_header and self._may_be_a_key(own)]
        free.sort(key=lambda name: -self._promise(name))
        given = [self.codes([column]) for own in (*self.settled.values(), headers) for column in own]
        found = [*find_keys(given, {name: self.codes([name]) for name in free[:_MOST_COLUMNS]}, self.scores.size)]
        if whole := [key for key in found if key.most_alike == 1 and not self._has_methods]:
            found = whole  # without a column of methods, the rows' order would have to stand in for it
        for key in sorted(found, key=self._worth, reverse=True)[:_MOST_KEYS]:
            columns = sorted(key.columns, key=view.sheet.columns.index)
            yield key, [*columns, *headers, *[ROW_ORDER] * (key.most_alike > 1)]

    def _may_be_a_key(self, column: Column) -> bool:
        """It varies, and beside a method it is more than each row's number or ID."""
        if (
            self._has_methods
            and column.name not in self.usual
            and column.n_labels == self.view.sheet.cells.index.nunique()
        ):
            return not is_unnamed(column.name) and column.facts.get("like times or hashes", 0) <= 0.5
        return column.n_labels > 1

    def _promise(self, name: str) -> float:
        facts = self.columns[name].facts
        promise = float(any(fact.startswith(_PROMISING) for fact in facts))
        promise -= sum(facts.get(fact, 0) for fact in _UNPROMISING)
        promise += ("the heading has a word for a method" in facts) / 4
        is_a_kind = "the heading has a word for a kind" in facts
        return promise + 2 * (name in self.usual) + is_text(self.view.sheet, name) / 2 - 2 * is_a_kind

    def _worth(self, key: Key) -> float:
        return math.log(min(key.density, 1) / key.most_alike**2) + sum(map(self._promise, key.columns))

    def _roles_for(self, name: str) -> list[str]:
        if name == ROW_ORDER:
            return [REPEAT, DATASET, METHOD]
        column, roles = self.columns[name], [METHOD, DATASET, REPEAT]
        if _is_plain_and_added(column):
            return [METHOD]
        are_learners = column.facts.get("like methods") == 1 and not self.options.transpose
        if are_learners and any(map(_is_plain_and_added, self.columns.values())):
            roles.remove(DATASET)  # they are the learners that the component is added to
        if 1 < column.n_labels <= MAX_LEVELS and CONDITION not in self.settled and role_of(name) != DATASET:
            roles.append(CONDITION)
        if column.n_labels > 1:
            roles.append(SELECTION)
        is_sole_header = column.is_header and bool(self.view.across)  # the long shape takes those for metrics
        are_words = {"like train and test", "whole numbers", "like settings"}.isdisjoint(column.facts)
        is_open = not is_sole_header and name not in self.usual
        if self.may_name_metrics and 1 < column.n_labels <= MAX_METRICS and are_words and is_open:
            roles.append(METRIC)
        return roles

    def _with_usual_roles(self, roles: dict[str, str]) -> dict[str, str]:
        """A column that the key does not need keeps its usual role, unless it would add nothing to another's names."""
        across = {role for column, role in roles.items() if column in self.view.headers}
        idle = [column for column, role in self.usual.items() if column not in roles and role not in across]
        return roles | {c: self.usual[c] for c in idle if self.usual[c] not in roles.values() or self.count([c]) > 1}

    def members(self, roles: dict[str, str]) -> Roles:
        """Give each role all its columns. Folds count among the repeats."""
        members = {role: list(self.settled.get(role, [])) for role in (METHOD, DATASET, CONDITION, METRIC, SELECTION)}
        members[REPEAT] = [*self.settled.get(REPEAT, []), *self.settled.get("fold", [])]
        for column, role in roles.items():
            members[role].append(column)
        return members

    def _is_possible(self, roles: dict[str, str]) -> bool:
        view, members = self.view, self.members(roles)
        methods, levels = members[METHOD], members[CONDITION]
        headed = {roles[column] for column in view.headers if column in roles}
        if (not methods and not view.sheet.one_of_several) or len(members[METRIC]) > 1:
            return False
        if headed == {SELECTION} and view.across and not members[DATASET]:
            return False
        if any(ROW_ORDER in members[role][1:] for role in (METHOD, DATASET)) and not view.headers:
            return False
        if CONDITION in roles.values():
            if self.count(levels) > MAX_LEVELS or ROW_ORDER in methods:
                return False
            if self._at_every_level(members) < min(self.count(methods), 2):
                return False
        if self.options.transpose and headed:  # it swaps what the first heading says
            return headed == {METHOD if self._has_methods else DATASET}
        return True

    def _at_every_level(self, members: Roles) -> int:
        """Count the methods that have a score at every level of the condition, on some dataset."""
        pairs = [c for c in (*members[METHOD], *members[DATASET]) if c != ROW_ORDER]
        scored = ~np.isnan(self.scores) | np.isnan(self.scores).all()
        firsts = np.unique(self.codes([*pairs, *members[CONDITION]])[scored], return_index=True)[1]
        owners, methods = (self.codes(own)[scored][firsts] for own in (pairs, members[METHOD]))
        return np.unique(methods[np.bincount(owners)[owners] == self.count(members[CONDITION])]).size

    def _features_of(self, column: str, role: str) -> Features:
        if (column, role) not in self._features:
            facts = {"the order of the rows": 1.0} if column == ROW_ORDER else self.columns[column].facts
            self._features[column, role] = {f"{role}: {fact}": value for fact, value in facts.items()}
        return self._features[column, role]

    def _reading(self, shape: int, key: Key, roles: dict[str, str]) -> Reading:
        members = self.members(roles)
        sizes = {role: self.count(own) * (key.most_alike if ROW_ORDER in own else 1) for role, own in members.items()}
        features: Counter[str] = Counter()
        for column, role in roles.items():
            features.update(self._features_of(column, role))
        features.update(self._features_of_the_whole(key, roles, members, sizes))
        groupings = [(ROW_ORDER in own, self._grouping(own)) for own in members.values()]
        consent = any(self._needs_consent(column, role) for column, role in roles.items())
        if CONDITION in roles.values() and (lacking := 1 - self._at_every_level(members) / sizes[METHOD]):
            features.update({"the share of methods that lack a level": lacking})
            consent = True
        effect = shape, *groupings
        return Reading(shape, roles, dict(features), self._options(roles), consent, sizes, effect)

    def _features_of_the_whole(
        self, key: Key, roles: dict[str, str], members: Roles, sizes: dict[str, int]
    ) -> Features:
        sheet, headers = self.view.sheet, self.view.headers
        by_file = not members[METHOD] and not headers and self.has_named_metrics
        features = {
            "the share of empty places": -math.log(min(self.scores.size / math.prod(sizes.values()), 1)),
            "rows with the same key": math.log(key.most_alike),
            "only one method": sizes[METHOD] == 1 and not (sheet.one_of_several and (members[METHOD] or by_file)),
            "the file's name is the method's": by_file,
            "many settings make the method": len(roles) > _MANY_COLUMNS and set(roles.values()) == {METHOD},
            "very many methods": sizes[METHOD] > _MANY_METHODS,
            "only one dataset": sizes[DATASET] == 1,
            "levels of one dataset": sizes[DATASET] == 1 < sizes[CONDITION],
            "a usual heading is passed over": sum(c not in roles and self.count([c]) > 1 for c in self.usual),
        }
        if min(sizes[METHOD], sizes[DATASET]) > 1:
            where = "in print" if sheet.printed else "in a file"
            features[f"datasets to a method {where}"] = math.log10(sizes[DATASET] / sizes[METHOD])
        for role, own in members.items():
            if len(own) > 1 and role in roles.values():
                crossing = self.count(own) / math.prod(self.count([column]) for column in own)
                features[f"{role}: further columns"] = len(own) - 1
                features[f"{role}: its columns cross fully"] = crossing == 1
                features[f"{role}: both down and across"] = len({column in headers for column in own}) > 1
        if self.bold.any():
            contests = tuple(sorted(column for role, own in members.items() if role != METHOD for column in own))
            if contests not in self._bold_fits:
                self._bold_fits[contests] = bold_fit(self.scores, self.bold, self.codes(contests))
            features["bold marks the best method"] = self._bold_fits[contests]
        return {name: float(value) for name, value in features.items() if value}

    def _needs_consent(self, column: str, role: str) -> bool:
        """We always ask before we leave rows out, pair them by their order, or take possible settings as evidence."""
        if role == SELECTION or column == ROW_ORDER:
            return True
        facts, sheet = self.columns[column].facts, self.view.sheet
        if role == CONDITION and "has blanks" in facts:
            return True
        if role not in _SIGNS_OF or not _SIGNS_OF[role].isdisjoint(facts):
            return False
        if role == METHOD:  # beside a file's usual column of methods, another may hold anything
            return self._has_methods and not sheet.printed and column not in self.view.headers
        if role == DATASET and self.view.headers:  # plain words can be a wide table's datasets, but not bare numbers
            return max(facts.get(fact, 0) for fact in ("like settings", "whole numbers", "like times or hashes")) > 0.5
        return role == REPEAT or not sheet.printed

    def _options(self, roles: dict[str, str]) -> dict[str, object]:
        """Find the keywords that select a reading. No flag names a column of metrics, so one metric is selected."""
        in_file = self.view.in_file
        options: dict[str, object] = {}
        for role in (METHOD, DATASET, REPEAT, CONDITION):
            columns = [column for column, own in roles.items() if own == role]
            by_tools = [] if role in self.options.named_columns else self.settled.get(role, [])
            names = [in_file.get(column, column) for column in by_tools + columns]
            if role == CONDITION and columns:
                options["within"] = ",".join(names)
            elif columns and (len(names) > 1 or self.usual.get(columns[0]) != role or self.view.headers):
                options[f"{role}_col"] = names
        kept = {c: self._likeliest_label(c, role) for c, role in roles.items() if role in (SELECTION, METRIC)}
        if kept:
            options["where"] = [f"{in_file.get(column, column)}={label}" for column, label in kept.items()]
        return options

    def _likeliest_label(self, column: str, role: str) -> str:
        """Pick the main metric, the test rows, the last of several steps, or else the first label."""
        labels = self.columns[column].labels
        if role == METRIC:
            return main_of(labels)
        if tests := [label for label in labels if is_test_partition(label) or is_finished(label)]:
            return tests[0]
        return max(labels, key=int) if all(map(str.isdecimal, labels)) else labels[0]


def _is_plain_and_added(column: Column) -> bool:
    """Whether a paper's two labels are like 'plain' and '+ ours'."""
    return column.view.sheet.printed and len(column.labels) == 2 and bool(_ADDED.match(column.labels[-1]))
