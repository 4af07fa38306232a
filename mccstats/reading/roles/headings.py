"""What the headings over the scores say. They may name statistics, metrics, units or resamples, or group the others."""

import math
import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from mccstats.metrics.catalog import describe_metric, known_metric, names_a_metric, words_of
from mccstats.reading.formats.typeset import MOST_ROWS
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import share_of
from mccstats.reading.roles.names import RESAMPLE, is_a_cost, is_generic, summary_kind
from mccstats.reading.roles.score_columns import number_columns
from mccstats.reading.roles.shapes import SEPARATORS
from mccstats.reading.roles.sheet_results import AS_PRINTED, heading_key, quoted
from mccstats.reading.roles.view import View, melt, with_headers_as_columns
from mccstats.results import UNNAMED_METRIC
from mccstats.sheets.cells import is_text, read_numbers
from mccstats.sheets.headings import is_unit, joined, squash, statistic_of

_SHORT_FOR_A_METRIC = re.compile(r"[prf]|(?:m|w|ma|mi|mac|mic)?(?:pre|prec|rec|f1|acc|sen|spe)|gm|oa")
_LARGEST_SPREAD = 0.2  # of its score, in most rows
_CROSSED = 0.7  # of all combinations of two levels' labels


@dataclass(frozen=True)
class Headings:
    """Each column's headings, from the top down. All have as many."""

    of: dict[str, tuple[str, ...]]

    @property
    def depth(self) -> int:
        return len(next(iter(self.of.values()), ()))

    def at(self, level: int) -> dict[str, str]:
        """The heading in one level, for each column that has one there and another besides."""
        return {column: own[level] for column, own in self.of.items() if own[level] and len(set(own) - {""}) > 1}

    def labels(self, level: int) -> list[str]:
        return list(dict.fromkeys(self.at(level).values()))

    def lowest(self, column: str) -> str:
        return next(filter(None, reversed(self.of[column])), "")

    def only(self, columns: Container[str]) -> "Headings":
        return Headings({column: own for column, own in self.of.items() if column in columns})

    def without(self, level: int) -> "Headings":
        """A column with no other heading keeps this one, as its lowest."""
        rest = {column: own[:level] + own[level + 1 :] for column, own in self.of.items()}
        return Headings({c: own if any(own) or not own else (*own[:-1], self.of[c][level]) for c, own in rest.items()})


def with_one_header_row(view: View) -> View:
    """Plain columns of metrics, or of methods or datasets; or else the headings in columns of their own."""
    levels = view.sheet.levels
    corner = [column for column in view.sheet.columns[:1] if len(set(levels.get(column, ())) - {""}) == 1]
    headings = Headings({c: levels[c] for c in number_columns(view.only(levels).without(corner))})
    if not headings.of:
        return view
    view, headings, spreads = _without_statistics(view, headings)
    view, headings = _without_annotations(view, headings)
    view, headings, metrics = _without_metrics(view, headings)
    places = {c: (own, metrics.get(c, UNNAMED_METRIC)) for c, own in _telling_levels(headings, metrics).items()}
    places |= {spread: (places[c][0], f"{places[c][1]} sd") for c, spread in spreads.items() if c in places}
    if metrics or any(len(own) > 1 for own, _ in places.values()):
        return with_headers_as_columns(view, places)
    names = {column: own[0] + metric.removeprefix(UNNAMED_METRIC) for column, (own, metric) in places.items()}
    renamed = [names.get(column, column) for column in view.sheet.columns]
    return view.renaming(names) if len(set(renamed)) == len(renamed) else view


def _without_statistics(view: View, headings: Headings) -> tuple[View, Headings, dict[str, str]]:
    """Of a level such as pandas' 'mean', 'std' and 'count', keep the means. Returns the SD's column for each too."""
    for level in reversed(range(headings.depth)):
        kinds = {column: statistic_of(heading) for column, heading in headings.at(level).items()}
        found = list(kinds.values())
        if 2 * found.count(None) >= len(found) or not {"mean", "median"} & set(found):
            continue
        centre, rest = "mean" if "mean" in found else "median", headings.without(level)
        means = {own: column for column, own in rest.of.items() if kinds.get(column) in (centre, None)}
        spreads = {means[rest.of[c]]: c for c, kind in kinds.items() if kind == "sd" and rest.of[c] in means}
        counts = [column for column, kind in kinds.items() if kind == "count"]
        if spreads and all(view.sheet.cells[c].equals(view.sheet.cells[counts[0]]) for c in counts):
            view = view.with_roles(n_runs=counts[:1])
        view = view.without(set(headings.of) - {*means.values(), *spreads.values()})
        return view, rest.only({*means.values()}), spreads
    return view, headings, {}


def _without_annotations(view: View, headings: Headings) -> tuple[View, Headings]:
    """Units, and one heading over all the scores, belong to the caption, unless that names the metric."""
    for level in reversed(range(headings.depth)):
        own, labels = headings.at(level), headings.labels(level)
        sole = labels[0] if len(labels) == 1 else ""
        if known_metric(sole) and "method" in view.roles:
            continue
        if headings.depth == 1 or not (sole or all(map(is_unit, labels))) or (_names_a_score(sole) and len(own) > 1):
            continue
        headings = headings.without(level)
        view = replace(view, sheet=view.sheet.captioned(labels[:1]))
    return view, headings


def _without_metrics(view: View, headings: Headings) -> tuple[View, Headings, dict[str, str]]:
    """Each column's metric, where one level names the metrics and the others the methods or datasets that own them."""
    shares = [share_of(headings.labels(level), _names_a_score) for level in range(headings.depth)]
    level = max(range(headings.depth), key=lambda i: (shares[i], i))
    if shares[level] < 0.5:
        return view, headings, {}
    metrics, owners = headings.at(level), headings.without(level)
    n_owners = len({owners.of[column] for column in metrics})
    kinds = [describe_metric(label) for label in headings.labels(level) if not is_a_cost(label)]
    if n_owners == len(metrics) > 1 and len(kinds) > 1 and len({kind.higher_is_better for kind in kinds}) == 1:
        return view.noting(f"Each column has a metric of its own: {quoted([k.name for k in kinds])}."), owners, {}
    if n_owners == 1 or len({*metrics.values()}) == len(metrics):  # the other levels only group the metrics
        uses = Counter(metrics.values())
        names = {c: own[level] if uses[own[level]] == 1 else joined(own) for c, own in headings.of.items()}
        return view, Headings({column: (name,) for column, name in names.items()}), {}
    if scored := {owners.of[column] for column, metric in metrics.items() if not is_a_cost(metric)}:
        metrics = {c: metric for c, metric in metrics.items() if owners.of[c] in scored}  # not the parts of a time
    return view, owners.only(metrics), metrics


def _names_a_score(label: str) -> bool:
    if label.rstrip(")").endswith(("↑", "↓")) or _SHORT_FOR_A_METRIC.fullmatch(squash(label)):
        return True
    return names_a_metric(label) or (is_generic(label) and not summary_kind(label))


def _telling_levels(headings: Headings, metrics: dict[str, str]) -> dict[str, tuple[str, ...]]:
    """Each column's labels in the levels that are keys. Levels that only group the others go, or join them."""
    lowest = {column: headings.lowest(column) for column in headings.of}
    if len({(name, metrics.get(column)) for column, name in lowest.items()}) == len(lowest):
        return {column: (name,) for column, name in lowest.items()}
    in_two: list[dict[str, tuple[str, ...]]] = [
        {column: (_path(own[:cut]), _path(own[cut:])) for column, own in headings.of.items()}
        for cut in range(1, headings.depth)
    ]
    for levels in (headings.of, *in_two):
        full = {column: own for column, own in levels.items() if len(set(own) - {""}) == len(own)}
        only_summaries_beside = all(c in full or summary_kind(name) or is_a_cost(name) for c, name in lowest.items())
        combinations = math.prod(len(set(labels)) for labels in zip(*full.values(), strict=True))
        if only_summaries_beside and len(set(full.values())) >= _CROSSED * combinations:
            return full
    return {column: (_path(own),) for column, own in headings.of.items()}


def _path(headings: tuple[str, ...]) -> str:
    return " / ".join(dict.fromkeys(filter(None, headings)))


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


def with_spreads_named(view: View) -> View:
    """Find the SDs under headings in other words, as in 'MCC Media' and 'MCC Desv'.

    Each follows its score and is far smaller, and the headings of several such pairs differ in the same way.
    """
    if view.headers or len(view.sheet.cells) > MOST_ROWS:
        return view
    by_endings: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for score, beside in pairwise(view.others):
        shared = takewhile(lambda letters: letters[0] == letters[1], zip(score, beside, strict=False))
        stem = "".join(letter for letter, _ in shared)
        endings = score.removeprefix(stem), beside.removeprefix(stem)
        if len(stem) > 1 and endings[1].strip(" _").isalpha() and not describe_metric(score).in_units:
            by_endings.setdefault(endings, []).append((score, beside))
    for (_, ending), pairs in by_endings.items():
        is_known = names_a_metric(ending) or is_a_cost(ending) or any(statistic_of(words_of(c)[-1]) for _, c in pairs)
        if len(pairs) > 1 and not is_known and all(_is_far_smaller(view, *pair) for pair in pairs):
            note = f"Taken as SDs: {quoted([beside for _, beside in pairs])}."
            return view.renaming({beside: f"{score} sd" for score, beside in pairs}).noting(note)
    return view


def _is_far_smaller(view: View, score: str, beside: str) -> bool:
    if len(number_columns(view.only([score, beside]))) < 2:
        return False
    scores, spreads = (read_numbers(view.sheet, [column]).values for column in (score, beside))
    are_counts = not (np.nan_to_num(scores) % 1).any()
    return bool(
        not are_counts and not (spreads < 0).any() and (spreads < _LARGEST_SPREAD * np.abs(scores)).mean() > 0.5
    )


def resamples_in_header(view: View, options: ReadOptions) -> View:
    """A column for each fold or repeat, and perhaps for each metric or method too."""
    if "fold" in view.roles:
        return view
    families: dict[str, dict[str, str]] = {}
    for column in view.others:
        if found := RESAMPLE.search(column):
            label = found[0] if "fold" in found[0].casefold() else re.sub(r"\D+", " ", found[0]).strip()
            families.setdefault(column.replace(found[0], re.sub(r"\d+", "{i}", found[0]), 1), {})[column] = label
    families = {pattern: columns for pattern, columns in families.items() if len(columns) > 1} or _numbered(view)
    if not families:
        return view
    names = _family_names(view, families, options)
    places = {c: ((label,), names[pattern]) for pattern, columns in families.items() for c, label in columns.items()}
    first, role = view.sheet.columns[0], "fold" if "repeat" in view.roles else "repeat"
    if squash(first) in ("resamples", "folds") and is_text(view.sheet, first):  # as aeon and tsml write it
        view = view.with_roles(dataset=[first])
    return melt(view, [heading_key(role)], places).with_roles(**{role: [heading_key(role)]})


def _numbered(view: View) -> dict[str, dict[str, str]]:
    """Columns 0, 1, 2, …, as aeon and tsml write them. From 1, they could be methods, unless the rows are."""
    numbers = [column for column in view.others if column.isdecimal()]
    counted = numbers == [str(i) for i in range(len(numbers))] and not view.sheet.printed
    said = squash(view.sheet.columns[0]) in ("resamples", "folds") or {"dataset", "method"} <= view.roles.keys()
    return (
        {"": dict(zip(numbers, numbers, strict=True))} if (counted and len(numbers) > 1) or (said and numbers) else {}
    )


def _family_names(view: View, families: dict[str, dict[str, str]], options: ReadOptions) -> dict[str, str]:
    """'fold_{i}_val_acc' → 'val_acc'. Of two patterns with one name, the one that fits the stated mean gets it."""
    plain = {
        pattern: re.sub(r"([ _.-])\1+", r"\1", RESAMPLE.sub("", pattern.replace("{i}", "0"))).strip(SEPARATORS)
        or UNNAMED_METRIC
        for pattern in families
    }
    means = {squash(column): column for column in view.others}

    def fits_the_mean(pattern: str) -> bool:
        column = means.get("mean" + squash(plain[pattern]))
        folds = read_numbers(view.sheet, list(families[pattern])).values.reshape(-1, len(view.sheet.cells))
        return bool(
            column and np.allclose(read_numbers(view.sheet, [column]).values, folds.mean(axis=0), equal_nan=True)
        )

    names = {}
    for pattern, name in plain.items():
        rivals = [other for other in plain if plain[other] == name]
        settled = len(rivals) == 1 or [other for other in rivals if fits_the_mean(other)] == [pattern]
        names[pattern] = name if settled and pattern != options.metric else pattern
    return names
