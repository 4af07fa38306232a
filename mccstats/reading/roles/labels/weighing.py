"""Every plausible `Reading` of a table, with the points of its columns' roles, alone and together."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from mccstats.reading.formats.typeset import SECTION
from mccstats.reading.roles.labels.by_scores import weigh_bold, weigh_last_line, weigh_spread
from mccstats.reading.roles.labels.candidates import Candidates, points_of
from mccstats.reading.roles.labels.keys import Key
from mccstats.reading.roles.labels.reading import CHOICE, CLEAR, DATASET, FACTOR, METHOD, METRIC, Reading
from mccstats.reading.roles.named import ROW_ORDER
from mccstats.results import KEYS
from mccstats.sheets.headings import is_unnamed, role_of

Members = dict[str, list[str]]  # role → all its columns

_FULL_ENOUGH = 0.5  # of the combinations of a key's labels
_SHORT_KEY, _ROLES_IN_A_LONG_KEY = 3, 3

# Points.
_VARIANT = 3  # a column that does not cross with the others names variants of a method
_JOINED = {METHOD: -1.5, DATASET: -2.5}  # for each further column in one name
_JOINED_ACROSS = -2.5  # more, where one is of rows and one of headings
_JOINED_GROUPS, _JOINED_SETTINGS = -2, -1  # in place of those, on one side of a wide table
_FURTHER_CHOICE = -3
_NOTHING_TO_COMPARE = -3
_CHOICE_OF_METHODS = -1  # a group of rows beside the methods is rather one of methods
_CHOICE_OF_A_ROW = -4
_USUAL_WAY_ROUND = 0.5  # datasets down in a file, and across in a paper


def readings_of(candidates: Candidates, score: str | None) -> Iterator[Reading]:
    for key, columns in candidates.likely_keys():
        points = _points_by_column(candidates, key, columns, score)
        most = None if len(columns) <= _SHORT_KEY else _ROLES_IN_A_LONG_KEY
        likely = [sorted(own, key=lambda role: (role != METHOD, -own[role]))[:most] for own in points.values()]
        for chosen in itertools.product(*likely):
            roles = dict(zip(columns, chosen, strict=True))
            members = _members(candidates, roles)
            if not _can_go_together(candidates, roles, members):
                continue
            joins = [_join(candidates, role, members[role]) for role in (METHOD, DATASET) if role in chosen]
            total = points_of(key) + sum(points[column][role] for column, role in roles.items())
            total += sum(own for own, _ in joins) + _points_of_shape(candidates, roles, members)
            yield Reading(roles, total, all(sure for _, sure in joins) and _is_sure(candidates, key, roles))


def _points_by_column(
    candidates: Candidates, key: Key, columns: list[str], score: str | None
) -> dict[str, dict[str, float]]:
    """Where a heading names a role, the spread of the scores is too weak a sign to count against it."""
    view = candidates.view
    weighed = [c for c in columns if c != ROW_ORDER] + [view.roles[r][0] for r in (DATASET, METHOD) if r in view.roles]
    signs = [weigh_bold] if candidates.corners else [weigh_bold, weigh_spread, weigh_last_line]
    by_scores = [weigh(view, weighed, score) for weigh in signs] if score else []
    points = {column: dict(candidates.evidence(column).points) for column in columns}
    for column, own in points.items():
        own[DATASET] += sum(sign.get(column, 0) for sign in by_scores)
        if column in key.columns and key.density <= _FULL_ENOUGH:
            own[METHOD] += _VARIANT
    return points


def _members(candidates: Candidates, roles: dict[str, str]) -> Members:
    members = defaultdict(list, {role: list(own) for role, own in candidates.view.roles.items() if role in KEYS})
    for column, role in roles.items():
        members[role].append(column)
    return members


def _can_go_together(candidates: Candidates, roles: dict[str, str], members: Members) -> bool:
    view, options = candidates.view, candidates.options
    headed = {roles[column] for column in view.headers if column in roles}
    if not members[METHOD] and (not view.sheet.one_of_several or METRIC in headed):
        return False
    if len(members[FACTOR]) + bool(options.within) > 1:
        return False
    if headed == {CHOICE} and len(view.headers) == 1 and not members[DATASET]:
        return False
    if not view.headers and any(ROW_ORDER in members[role][1:] for role in (METHOD, DATASET)):
        return False
    if options.transpose and headed:  # it swaps what the first heading says
        says_methods = METHOD in map(role_of, candidates.corners) or METHOD in view.roles
        return headed == {METHOD if says_methods else DATASET}
    return True


def _join(candidates: Candidates, role: str, columns: list[str]) -> tuple[float, bool]:
    """The points for making one name of several columns, and whether that needs no question."""
    view, further = candidates.view, len(columns) - 1
    across = len({column in view.headers for column in columns}) > 1
    if not view.headers or across:
        return further * (_JOINED[role] + (_JOINED_ACROSS if across else 0)), not further
    if (
        not further
        or (role == METHOD and _are_groups_of_methods(candidates, columns))
        or candidates.are_nested(columns)
    ):
        return 0, True
    has_settings = any(candidates.evidence(column).is_setting for column in columns)
    return further * (_JOINED_SETTINGS if has_settings else _JOINED_GROUPS), False


def _are_groups_of_methods(candidates: Candidates, columns: list[str]) -> bool:
    """A paper's rows may cross groups with methods. Under an unknown heading, the groups could be the datasets."""
    view = candidates.view
    if not view.sheet.printed or ROW_ORDER in columns:
        return False
    across = [column for column in view.headers if column not in columns]
    if not across or any(candidates.evidence(column).points[DATASET] >= CLEAR for column in across):
        return True
    return all(is_unnamed(c) or c == SECTION or candidates.evidence(c).points[METHOD] > 0 for c in columns)


def _points_of_shape(candidates: Candidates, roles: dict[str, str], members: Members) -> float:
    view = candidates.view
    points: float = _FURTHER_CHOICE * max(len(members[CHOICE]) - 1, 0)
    if METHOD not in roles.values() and candidates.has_one_method():
        points += _NOTHING_TO_COMPARE
    methods_down = view.headers and members[METHOD] and members[METHOD][0] not in view.headers
    if methods_down and any(column not in view.headers for column in members[CHOICE] + members[FACTOR]):
        points += _CHOICE_OF_METHODS
    if view.across and roles.get(view.headers[0]) == (DATASET if view.sheet.printed else METHOD):
        points += _USUAL_WAY_ROUND
    if view.across and len(roles) == 2 and members[CHOICE]:
        points += _CHOICE_OF_A_ROW
    return points


def _is_sure(candidates: Candidates, key: Key, roles: dict[str, str]) -> bool:
    groups_of_methods = bool(candidates.view.headers) and {roles[column] for column in key.columns} == {METHOD}
    each_sure = all(role in candidates.evidence(column).sure for column, role in roles.items())
    return each_sure and (key.density >= _FULL_ENOUGH or groups_of_methods)
