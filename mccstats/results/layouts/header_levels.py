"""A header of several rows. Each level names statistics, metrics or units, groups the others, or is a key."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from mccstats.metrics.catalog import describe_metric, known_metric, names_a_metric
from mccstats.results.familiar_names import is_like_a_dataset, share_of
from mccstats.results.layouts.score_columns import number_columns
from mccstats.results.layouts.view import View, melt
from mccstats.results.model import UNNAMED_METRIC
from mccstats.results.names import is_a_cost, is_generic, summary_kind
from mccstats.results.roles import HEADER
from mccstats.results.sheet_results import AS_PRINTED, quoted
from mccstats.tabular.headings import is_unit, joined, squash, statistic_of

Headings = dict[str, tuple[str, ...]]  # by column

_SHORT_FOR_A_METRIC = re.compile(r"[prf]|(?:m|w|ma|mi|mac|mic)?(?:pre|prec|rec|f1|acc|sen|spe)|gm|oa")
_GROUP = "top heading"
_CROSSED = 0.7  # of all combinations of two levels' labels


def with_one_header_row(view: View) -> View:
    """Plain columns of metrics, or of methods or datasets; or else the headings in columns of their own."""
    headings = {c: view.sheet.levels[c] for c in number_columns(view.only(view.sheet.levels))}
    if not headings:
        return view
    view, headings, spreads = _without_statistics(view, headings)
    view, headings = _without_annotations(view, headings)
    view, headings, metrics = _without_metrics(view, headings)
    owners = _telling_levels(headings, metrics)
    places = {c: (owners[c], metrics.get(c, UNNAMED_METRIC)) for c in owners}
    places |= {spread: (places[c][0], f"{places[c][1]} sd") for c, spread in spreads.items() if c in places}
    depth = max(map(len, owners.values()))
    if depth > 1 or (depth and metrics):
        return with_headers_as_columns(view, places)
    names = {c: own[0] + metric.removeprefix(UNNAMED_METRIC) if own else metric for c, (own, metric) in places.items()}
    clashes = len(set(names.values())) < len(names) or not set(names.values()).isdisjoint(
        set(view.sheet.columns) - {*names}
    )
    return view if clashes else view.renaming(names)


def with_letters_spelled_out(view: View) -> View:
    """'P' and 'R' beside an F score are precision and recall."""
    by_name = {squash(column): column for column in view.others}
    for precision, recall in (("p", "r"), ("pre", "rec"), ("prec", "rec")):
        f_score = next((by_name[name] for name in ("f1", "f", "f1score", "fscore") if name in by_name), None)
        if f_score and {precision, recall} <= by_name.keys() and not {"precision", "recall"} & by_name.keys():
            names = {by_name[precision]: "Precision", by_name[recall]: "Recall"}
            names |= {} if known_metric(f_score) else {f_score: "F1"}
            ends = ("", " sd", AS_PRINTED)
            return view.renaming({old + end: new + end for old, new in names.items() for end in ends})
    return view


def with_headers_as_columns(view: View, places: Mapping[str, tuple[tuple[str, ...], str]]) -> View:
    depth = max(len(labels) for labels, _ in places.values())
    keys = [f"{HEADER} {level + 1}" for level in range(depth)] if depth > 1 else [HEADER]
    keys = [key + " row" * (key in view.sheet.columns) for key in keys]
    return replace(melt(view, keys, places), headers=tuple(keys))


def _labels(headings: Headings, level: int) -> list[str]:
    return list(dict.fromkeys(filter(None, (own[level] for own in headings.values()))))


def _dropping(headings: Headings, level: int) -> Headings:
    """A column with no other heading keeps this one, as its lowest."""
    rest = {c: own[:level] + own[level + 1 :] for c, own in headings.items()}
    return {c: own if any(own) or not own else (*own[:-1], headings[c][level]) for c, own in rest.items()}


def _depth(headings: Headings) -> int:
    return len(next(iter(headings.values())))


def _without_statistics(view: View, headings: Headings) -> tuple[View, Headings, dict[str, str]]:
    """Of a level such as pandas' 'mean', 'std' and 'count', keep the means. Returns the SD's column for each too."""
    for level in reversed(range(_depth(headings))):
        kinds = {c: statistic_of(own[level]) for c, own in headings.items() if own[level] and len(set(own) - {""}) > 1}
        found = list(kinds.values())
        if 2 * found.count(None) >= len(found) or not {"mean", "median"} & set(found):
            continue
        centre = "mean" if "mean" in found else "median"
        rest = _dropping(headings, level)
        means = {rest[c]: c for c in headings if kinds.get(c) in (centre, None)}
        spreads = {means[rest[c]]: c for c, kind in kinds.items() if kind == "sd" and rest[c] in means}
        counts = [c for c, kind in kinds.items() if kind == "count"]
        if spreads and counts and all(view.sheet.cells[c].equals(view.sheet.cells[counts[0]]) for c in counts):
            view = view.with_roles(n_runs=counts[:1])
        view = view.without(set(headings) - {*means.values(), *spreads.values()})
        return view, {c: rest[c] for c in means.values()}, spreads
    return view, headings, {}


def _without_annotations(view: View, headings: Headings) -> tuple[View, Headings]:
    """Units, and one heading over all the scores, belong to the caption. A unit still marks a time or a size."""
    for level in reversed(range(_depth(headings))):
        own = {c: headings[c][level] for c in headings if headings[c][level] and len(set(headings[c]) - {""}) > 1}
        labels = list(dict.fromkeys(own.values()))
        if _depth(headings) == 1 or not (len(labels) == 1 or all(map(is_unit, labels))):
            continue
        if len(labels) == 1 and _names_a_score(labels[0]) and len(own) > 1:
            continue
        if len(labels) == 1 and is_like_a_dataset(labels[0]) and "method" in view.roles and _is_one_name(labels[0]):
            view = view.with_columns({_GROUP: labels[0]}).with_roles(dataset=[_GROUP])
        headings = _dropping(headings, level)
        for column in (c for c, unit in own.items() if is_unit(unit) and is_a_cost(f"({unit.strip('()[]')})")):
            headings[column] = (*headings[column][:-1], f"{headings[column][-1]} ({own[column].strip('()[]')})")
        view = replace(view, sheet=view.sheet.captioned(labels[:1]))
    return view, headings


def _is_one_name(heading: str) -> bool:
    """'MNIST' names a dataset, and 'Datasets' the columns under it."""
    return not re.search(r"(?i)data|task|set|corp", heading)


def _without_metrics(view: View, headings: Headings) -> tuple[View, Headings, dict[str, str]]:
    """Each column's metric, where a level names them. If no two columns have the same owner, it only annotates."""
    spanning = {c: own for c, own in headings.items() if len(set(own) - {""}) > 1} or headings
    shares = [share_of(_labels(spanning, level), _names_a_score) for level in range(_depth(headings))]
    level = max(range(len(shares)), key=lambda i: (shares[i], i))
    if shares[level] < 0.5 or len(shares) == 1:
        return view, headings, {}
    rest = _dropping(headings, level)
    owned = {c: own for c, own in rest.items() if headings[c][level] and own[-1] != headings[c][level]}
    kinds = [describe_metric(label) for label in _labels(headings, level) if not is_a_cost(label)]
    one_direction = len({kind.higher_is_better for kind in kinds}) == 1
    if len(set(owned.values())) == len(owned) > 1 and one_direction and len(kinds) > 1:
        note = f"Each column has a metric of its own: {quoted([kind.name for kind in kinds])}."
        return view.noting(note), rest, {}
    if len(set(owned.values())) <= 1 or len({headings[c][level] for c in owned}) == len(owned):  # metrics in groups
        return (
            view,
            {
                c: (joined(own) if _repeats(headings, c, level) else own[level] or joined(own),)
                for c, own in headings.items()
            },
            {},
        )
    scored = {own for c, own in owned.items() if not is_a_cost(headings[c][level])}
    owned = {c: own for c, own in owned.items() if own in scored or not scored}  # not the parts of one method's time
    metrics = {c: headings[c][level] for c in owned}
    if len(set(metrics.values())) == 1:  # an average may stand beside the columns under it
        summaries = {c: own for c, own in rest.items() if summary_kind(own[-1])}
        owned, metrics = owned | summaries, metrics | dict.fromkeys(summaries, next(iter(metrics.values())))
    return view, {c: owned[c] for c in headings if c in owned}, metrics


def _repeats(headings: Headings, column: str, level: int) -> bool:
    return sum(own[level] == headings[column][level] for own in headings.values()) > 1


def _names_a_score(label: str) -> bool:
    generic = is_generic(label) and not summary_kind(label)
    return (
        generic
        or label.endswith(("↑", "↓", "↑)", "↓)"))
        or names_a_metric(label)
        or _SHORT_FOR_A_METRIC.fullmatch(squash(label)) is not None
    )


def _telling_levels(headings: Headings, metrics: dict[str, str]) -> Headings:
    """Each column's labels in the levels that are keys. Levels that only group the others go, or join them."""
    depth = _depth(headings)
    lowest = {c: next(filter(None, reversed(own)), "") for c, own in headings.items()}
    if len({(lowest[c], metrics.get(c)) for c in headings}) == len(headings):
        return {c: (lowest[c],) for c in headings}
    full = {c: own for c, own in headings.items() if all(own) and len(set(own)) == depth}
    combinations = math.prod(len(_labels(full, level)) for level in range(depth))
    is_whole = all(c in full or summary_kind(lowest[c]) or is_a_cost(lowest[c]) for c in headings)
    if depth > 1 and full and is_whole and len(set(full.values())) >= _CROSSED * combinations:
        return full
    return {c: (" / ".join(dict.fromkeys(filter(None, own))),) for c, own in headings.items()}
