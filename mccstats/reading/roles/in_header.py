"""Headings that number the resamples: 'split3_test_f1', 'A_fold1', or '0, 1, 2, …'."""

import re

import numpy as np

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.names import RESAMPLE
from mccstats.reading.roles.shapes import SEPARATORS
from mccstats.reading.roles.sheet_results import heading_key
from mccstats.reading.roles.view import View, melt
from mccstats.results import UNNAMED_METRIC
from mccstats.sheets.cells import is_text, read_numbers
from mccstats.sheets.headings import squash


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
