"""Headers that name more than one thing: 'split3_test_f1', '0, 1, 2, …', 'SVM~Accuracy'."""

import re

import numpy as np

from mccstats.metrics.catalog import is_qualifier, known_metric, words_of
from mccstats.results.layouts.view import View, melt
from mccstats.results.model import UNNAMED_METRIC
from mccstats.results.names import RESAMPLE, describes_dataset
from mccstats.results.options import ReadOptions
from mccstats.tabular.cells import is_text, read_numbers
from mccstats.tabular.headings import is_spread, is_unnamed, squash

_SEPARATORS = " _-./:~()"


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
    places = {c: (label, names[pattern]) for pattern, columns in families.items() for c, label in columns.items()}
    return melt(_with_row_names(view), "fold" if "repeat" in view.roles else "repeat", places)


def _numbered(view: View) -> dict[str, dict[str, str]]:
    """Columns 0, 1, 2, …, as aeon and tsml write them. From 1, they could be methods, unless the rows are."""
    numbers = [column for column in view.others if column.isdecimal()]
    counted = numbers == [str(i) for i in range(len(numbers))]
    said = squash(view.sheet.columns[0]) in ("resamples", "folds") or {"dataset", "method"} <= view.roles.keys()
    return (
        {"": dict(zip(numbers, numbers, strict=True))} if (counted and len(numbers) > 1) or (said and numbers) else {}
    )


def _family_names(view: View, families: dict[str, dict[str, str]], options: ReadOptions) -> dict[str, str]:
    """'fold_{i}_val_acc' → 'val_acc'. Of two patterns with one name, the one that fits the stated mean gets it."""
    plain = {
        pattern: re.sub(r"([ _.-])\1+", r"\1", RESAMPLE.sub("", pattern.replace("{i}", "0"))).strip(_SEPARATORS)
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


def _with_row_names(view: View) -> View:
    """A first column of names, under no usual heading, holds the datasets if nothing else names the rows."""
    first = view.sheet.columns[0]
    if view.roles.keys() & {"dataset", "method"} or first in view.taken or not is_text(view.sheet, first):
        return view
    by_folds = any("fold" in column.casefold() for column in view.others)
    if by_folds and (is_unnamed(first) or squash(first) == "name"):
        return view.with_roles(method=[first])
    return view.with_roles(dataset=[first])


def metrics_in_header(view: View, options: ReadOptions) -> View:
    """A column for each method and metric; or for each dataset and metric, under a header of two levels."""
    if {"dataset", "method"} <= view.roles.keys():
        return view
    columns = [c for c in view.others if not describes_dataset(c) and not is_text(view.sheet, c)]
    places = {column: place for column in columns if (place := _owner_and_metric(column))}
    owners, metrics = ({place[i] for place in places.values()} for i in (0, 1))
    marked = bool(places) and all("~" in column for column in places)
    plain_grid = len(places) == len(columns) == len(owners) * len(metrics) and min(len(owners), len(metrics)) > 1
    if not marked and not (plain_grid and "method" not in view.roles and not any(map(is_qualifier, owners))):
        return view
    if not view.roles.keys() & {"repeat", "fold"}:
        view = _with_row_names(view)
    return melt(view, "dataset" if "method" in view.roles else "method", places)


def _owner_and_metric(column: str) -> tuple[str, str] | None:
    cuts = [i for i, letter in enumerate(column) if letter == "~"] or [
        i for i, x in enumerate(column) if x in _SEPARATORS
    ]
    halves = [(column[:i].strip(_SEPARATORS[:-2]), column[i + 1 :].strip(_SEPARATORS[:-2])) for i in cuts[:20]]
    for owner, metric in [*halves, *((right, left) for left, right in reversed(halves))]:
        bare = " ".join(word for word in words_of(metric) if not is_spread(word))
        if owner and known_metric(bare):
            return owner, metric.removesuffix(")") if "(" not in metric else metric
    return None
