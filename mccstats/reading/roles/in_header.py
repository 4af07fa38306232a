"""Headings that name more than one thing: 'split3_test_f1', '0, 1, 2, …', 'SVM~Accuracy', 'test_acc-iris'."""

import re

import numpy as np

from mccstats.metrics.catalog import describe_metric, is_qualifier, known_metric, match_metric, words_of
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import is_like_a_dataset, is_like_a_method, is_like_a_setting, share_of
from mccstats.reading.roles.named import HEADER, columns_in_flags
from mccstats.reading.roles.names import RESAMPLE, describes_dataset, is_a_cost, is_setting
from mccstats.reading.roles.score_columns import number_columns
from mccstats.reading.roles.sheet_results import heading_key, quoted
from mccstats.reading.roles.view import View, melt, with_headers_as_columns
from mccstats.results import UNNAMED_METRIC
from mccstats.sheets.cells import is_text, read_numbers
from mccstats.sheets.headings import is_spread, squash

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


def metrics_in_header(view: View, options: ReadOptions) -> View:
    """A column for each metric of each method, or of each dataset."""
    if {"dataset", "method"} <= view.roles.keys() or view.headers:
        return view
    columns = [c for c in number_columns(view) if not describes_dataset(c)]
    places = {column: place for column in columns if (place := _owner_and_metric(column))}
    owners, metrics = (list(dict.fromkeys(place[i] for place in places.values())) for i in (0, 1))
    rest = [c for c in columns if c not in places and not is_setting(c) and not is_a_cost(c)]
    marked = bool(places) and all("~" in column for column in places)
    is_grid = not rest and len(places) == len(owners) * len(metrics) and len(owners) > 1
    only_a_loss = [describe_metric(metric).key for metric in metrics] == ["loss"]  # 'Focal loss' is a method
    if not marked and (not is_grid or only_a_loss or any(map(is_qualifier, owners))):
        return view
    if "method" in view.roles and not marked and HEADER not in columns_in_flags(options):
        if _may_be_datasets(owners) and not (options.metric and match_metric(options.metric, columns)):
            problem = f"{quoted(owners, 3)} in the headings may be datasets, or kinds of metric."
            raise UnclearError(
                problem, [Way({"dataset_col": HEADER}, points=1), Way({"layout": "long"})], place=[view.sheet.name]
            )
        return view
    if not view.roles.keys() & {"dataset", "method"} and _names_the_rows_as_methods(view, owners):
        return view
    return with_headers_as_columns(view, {c: ((owner,), metric) for c, (owner, metric) in places.items()})


def _may_be_datasets(owners: list[str]) -> bool:
    variants = any(is_like_a_setting(owner) or "class" in owner.casefold() for owner in owners)
    return not variants and (len(owners) > 2 or share_of(owners, is_like_a_dataset) > 0)


def _names_the_rows_as_methods(view: View, owners: list[str]) -> bool:
    """'macro' and 'micro' are known variants of a metric; so may two other words be, beside a column of methods."""
    texts = [c for c in view.sheet.columns[:3] if is_text(view.sheet, c)]
    labels = [str(cell) for column in texts[:1] for cell in view.sheet.cells[column].head(50)]
    return share_of(labels, is_like_a_method) >= 0.5 and not _may_be_datasets(owners)


def _owner_and_metric(column: str) -> tuple[str, str] | None:
    cuts = [i for i, letter in enumerate(column) if letter == "~"] or [
        i for i, x in enumerate(column) if x in _SEPARATORS
    ]
    halves = [(column[:i].strip(_SEPARATORS[:-2]), column[i + 1 :].strip(_SEPARATORS[:-2])) for i in cuts[:20]]
    for owner, metric in [*halves, *((right, left) for left, right in reversed(halves))]:
        bare = " ".join(word for word in words_of(metric) if not is_spread(word))
        if owner and known_metric(bare) and not known_metric(column):
            return owner.removesuffix(")") if "(" not in owner else owner, (
                metric.removesuffix(")") if "(" not in metric else metric
            )
    return None
