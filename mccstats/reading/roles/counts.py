"""Confusion counts, from which the metrics and the imbalance ratio follow."""

import re

import numpy as np

from mccstats.metrics.catalog import describe_metric
from mccstats.metrics.confusion import FORMULAS, Confusion, standard_errors, undefined_labels
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.cleaning import without_summaries
from mccstats.reading.roles.sheet_results import quoted
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import categorical, read_labels, read_numbers
from mccstats.sheets.headings import squash

_CELLS = ("tp", "fp", "fn", "tn")
_COUNT = re.compile(r"(?:n|num|test)?(?:(t|f)(p|n)s?|(true|false)(pos|neg)(?:itives?|atives?)?)")


def confusion_counts(view: View, options: ReadOptions) -> View:
    matches = {column: _COUNT.fullmatch(squash(column)) for column in view.others}
    columns = {"".join(word[0] for word in match.groups() if word): c for c, match in matches.items() if match}
    if "undefined" in view.roles:  # the runner's own file, which has every metric already
        return _with_errors(view, columns).without(columns.values())
    if len(columns) < 4:
        if len(columns) == 3 and not any(describe_metric(column).key for column in view.others):
            lacking = min({"tp", "fp", "fn", "tn"} - columns.keys())
            raise view.sheet.refuse(f"the confusion counts lack a '{lacking}' column.", mend="Add it.")
        return view.without(columns.values()) if "method" in view.roles else view
    view = without_summaries(view, list(columns.values()))
    sheet, counts = view.sheet, {}
    for key, column in columns.items():
        counts[key] = read_numbers(sheet, [column]).values
        if (negative := counts[key] < 0).any():
            raise sheet.refuse(
                "a count cannot be negative.", column, negative, mend="Mend it, or leave the cell empty."
            )
    c = Confusion.of_counts(**counts)
    counted = c.n > 0
    typed = {describe_metric(column).key: column for column in view.others}
    scores = {}
    for key, formula in FORMULAS.items():
        scores[typed.get(key, key)] = values = np.where(counted, formula(c), np.nan)
        if key in typed:
            given = read_numbers(sheet, [typed[key]]).values
            values *= 100 if (given > 1).any() else 1
            np.copyto(values, given, where=~np.isnan(given))
    codes, labels = undefined_labels(c)
    view = view.with_columns({**scores, "undefined": categorical(np.where(counted, codes, -1), labels)})
    if "imbalance_ratio" not in view.roles:
        dataset = (
            read_labels(sheet, view.roles["dataset"]).codes + 1 if "dataset" in view.roles else np.zeros_like(codes)
        )
        sizes = np.array([np.bincount(dataset, np.where(counted, size, 0)) for size in c.actual])
        ratios = sizes.max(axis=0) / np.where(sizes.min(axis=0) > 0, sizes.min(axis=0), np.nan)
        view = view.with_columns({"counts": ratios[dataset]}).with_roles(imbalance_ratio=["counts"])
    view = view.with_roles(undefined=["undefined"]).noting(
        f"Metrics follow from the counts {quoted(list(columns.values()))}."
    )
    return _with_errors(view, columns).without(columns.values())


def _with_errors(view: View, columns: dict[str, str]) -> View:
    """Add each metric's standard error, where the counts are those of one test set for each dataset."""
    resamples = [column for role in ("repeat", "fold") for column in view.roles.get(role, [])]
    if len(columns) < len(_CELLS) or any(view.sheet.cells[column].nunique() > 1 for column in resamples):
        return view
    counts = np.array([read_numbers(view.sheet, [columns[cell]]).values for cell in _CELLS])
    if (counts % 1 > 0).any():  # they are means over runs, or shares
        return view
    errors = {}
    for column in view.others:
        if formula := FORMULAS.get(describe_metric(column).key):
            in_percent = (read_numbers(view.sheet, [column]).values > 1).any()
            errors[f"{column} stderr"] = standard_errors(formula, counts) * (100 if in_percent else 1)
    return view.with_columns(errors)
