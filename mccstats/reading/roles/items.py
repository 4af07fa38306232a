"""A row for each test item, with the score that a method got on it, such as 0 or 1 for a language model's answer."""

from dataclasses import replace

import numpy as np

from mccstats.arrays import Floats
from mccstats.metrics.catalog import known_metric, match_metric, names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.names import is_a_cost, is_generic, is_setting
from mccstats.reading.roles.prediction_columns import find_outputs
from mccstats.reading.roles.row_keys import (
    ITEM_IDS,
    above_their_mean,
    id_column,
    read_row_keys,
    read_scores,
    refuse_unused_groups,
    rows_of_each,
)
from mccstats.reading.roles.sheet_results import Part, describe_roles, quoted
from mccstats.reading.roles.view import View, melt
from mccstats.results import KEYS, UNNAMED_METRIC, RunOutput
from mccstats.sheets.cells import class_label, is_text, read_labels
from mccstats.sheets.headings import squash

_FEWEST_ITEMS = 10  # to a run, for a column to count as the item by its name alone
_SAMPLE = 10_000  # rows
_YES_OR_NO = {"1": 1.0, "true": 1.0, "yes": 1.0, "0": 0.0, "false": 0.0, "no": 0.0}
_RIGHT_ANSWER = {"correct", "iscorrect", "pass", "passed", "resolved", "solved", "success"}


def item_column(view: View, options: ReadOptions) -> str | None:
    """Find the column that names the item, in a table whose rows have scores of their own.

    A plain 'id' or 'sample' may number resamples, so it counts only beside scores that are all 0 or 1.
    """
    column = view.sheet.find(options.item_col, "--item-col") if options.item_col else id_column(view)
    if column is None or options.truth_col or view.sheet.printed or find_outputs(view):
        return None
    if options.item_col:
        return column
    scores = _score_columns(view, column, options)
    keys = [key for role in KEYS for key in view.roles.get(role, [])]
    if not scores or column in keys or options.layout or options.transpose:
        return None
    n_runs = len(read_labels(view.sheet, keys).categories) if keys else 1
    named = squash(column) in ITEM_IDS or any(_yes_or_no(view.rows(_first(view)), one) is not None for one in scores)
    levels = [name for name in view.sheet.columns if name == options.within]
    is_key = not view.sheet.cells.head(_SAMPLE).duplicated([*keys, column, *levels]).any()
    return column if named and is_key and len(view.sheet.cells) >= _FEWEST_ITEMS * n_runs else None


def _first(view: View) -> np.ndarray:
    return np.arange(len(view.sheet.cells)) < _SAMPLE


def _score_columns(view: View, items: str, options: ReadOptions) -> list[str]:
    others = [column for column in view.others if column != items]
    asked = options.metric and match_metric(options.metric, others)
    named = [c for c in others if is_generic(c) or squash(c) in _RIGHT_ANSWER or names_a_metric(c) or c == asked]
    return [c for c in named if not is_text(view.sheet, c) or _yes_or_no(view, c) is not None]


def _yes_or_no(view: View, column: str) -> Floats | None:
    """Read a column of true and false, or of 1 and 0; None for any other."""
    labels = read_labels(view.sheet, [column], lambda text: class_label(text).casefold())
    if not len(labels.categories) or not set(labels.categories) <= _YES_OR_NO.keys():
        return None
    return np.take([*(_YES_OR_NO[label] for label in labels.categories), np.nan], labels.codes)


def read_items(view: View, items: str, options: ReadOptions) -> Part:
    """Give each run the mean of its items' scores, and keep the rows."""
    view = view.with_columns({c: own for c in view.others if c != items and (own := _yes_or_no(view, c)) is not None})
    columns = _score_columns(view, items, options)
    if not columns:
        view, columns = _without_usual_names(view, items)
    lines = read_row_keys(view, set(), items, options)
    names = {column: _metric_of(column, columns) for column in columns}
    scores = {names[column]: read_scores(view.sheet, column, lines.fits) for column in columns}
    members = list(rows_of_each(lines.fits))
    frame = lines.keys.iloc[[member[0] for member in members]]
    frame = frame.assign(**{name: [values[member].mean() for member in members] for name, values in scores.items()})
    test_sets = []
    for method, member in zip(frame["method"], members, strict=True):
        given = {name: values[member] for name, values in scores.items() if not np.isnan(values[member[0]])}
        test_sets.append(lines.test_set(member, method, RunOutput(item_scores=given)))
    if not options.cluster_col:
        main = np.nan_to_num(scores[min(scores, key=is_a_cost)])
        refuse_unused_groups(lines, columns, above_their_mean(main, lines.fits), n_classes=0)
    found = ", ".join(filter(None, [describe_roles(lines.view.roles), f"item from '{items}'"]))
    notes = [*lines.view.notes, f"A row for each test item: {found}; scores from {quoted(columns)}."]
    notes += lines.view.unused_note([items, *columns])
    unnamed = next(iter(scores)) if len(scores) == 1 and is_generic(next(iter(scores))) else None
    frame = frame.set_axis(view.sheet.cells.index[frame.index])
    return Part(view.sheet, frame, list(scores), notes, unnamed=unnamed, test_sets=tuple(test_sets))


def _metric_of(column: str, columns: list[str]) -> str:
    """The share of right answers is an accuracy."""
    taken = any((metric := known_metric(other)) and metric.key == "accuracy" for other in columns)
    first = next((other for other in columns if squash(other) in _RIGHT_ANSWER), None)
    return "accuracy" if column == first and not taken else column


def _without_usual_names(view: View, items: str) -> tuple[View, list[str]]:
    """Take the columns of numbers as metrics or, where no column names the method, as methods."""
    numbers = [c for c in view.others if c != items and not is_text(view.sheet, c) and not is_setting(c)]
    if not numbers:
        raise view.sheet.refuse("no other column holds the items' scores.", items, mend="Add one such as 'correct'.")
    if "method" in view.roles or len(numbers) == 1:
        return view, numbers
    view = replace(view, roles={**view.roles, "item": [items]})
    view = melt(view, ["method"], {column: ((column,), UNNAMED_METRIC) for column in numbers})
    roles = {role: own for role, own in view.roles.items() if role != "item"}
    return replace(view, roles=roles | {"method": ["method"]}), [UNNAMED_METRIC]
