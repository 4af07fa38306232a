"""A column that names each row's metric."""

import math
from dataclasses import replace

import numpy as np

from mccstats.files import command_line
from mccstats.limits import MAX_METRICS, within
from mccstats.metrics.catalog import bounds_of, describe_metric, known_metric, match_metric, names_a_metric, words_of
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.cleaning import without_summaries
from mccstats.reading.roles.familiar_names import HEADING_WORDS
from mccstats.reading.roles.long import read_long
from mccstats.reading.roles.model import METRIC
from mccstats.reading.roles.names import is_a_cost, is_generic, is_setting, plainest
from mccstats.reading.roles.score_columns import number_columns
from mccstats.reading.roles.sheet_results import Part
from mccstats.reading.roles.view import View
from mccstats.sheets.cells import is_text, read_labels
from mccstats.sheets.headings import is_spread
from mccstats.sheets.sheet import clean_text, distinct_cells

_SAMPLE = 1_000  # rows


def find_metric_column(view: View) -> str | None:
    """None where each metric has a column of its own anyway, as in the AutoML benchmark."""
    column = next((c for c in view.sheet.columns if _names_metrics(view, c)), None)
    if column is None:
        return None
    numbers = [c for c in number_columns(view) if not is_spread(c) and not is_a_cost(c)]
    if any(match_metric(label.removeprefix("neg_"), numbers) for label in _first_labels(view, column)):
        return None
    named = any(known_metric(c) or _is_an_error(c) for c in numbers)
    return None if named and not any(map(is_generic, numbers)) else column


def _is_an_error(column: str) -> bool:
    """A column such as 'regret' holds an error, whichever metric each row's is taken on."""
    return describe_metric(column).in_units and describe_metric(column).kind == "quality"


def _first_labels(view: View, column: str) -> list[str]:
    return [clean_text(cell) for cell in distinct_cells(view.sheet.cells[column].head(_SAMPLE))[1][:MAX_METRICS]]


def _names_metrics(view: View, column: str) -> bool:
    """By its heading, or by its labels. Among several, 'loss' or 'MSE' may also be what a model was trained with."""
    keyed = view.taken - {*view.roles.get("dataset", []), *view.roles.get("method", [])[: view.sheet.printed]}
    if column in keyed or not is_text(view.sheet, column):
        return False
    labels = _first_labels(view, column)
    known = sum(math.isfinite(bounds_of(describe_metric(label)).high) or bool(known_metric(label)) for label in labels)
    if not known and column in view.taken:
        return False
    if HEADING_WORDS["metric"].intersection(words_of(column)) and column not in view.taken and not known_metric(column):
        return column not in view.spare or known == len(labels)
    named = sum(map(names_a_metric, labels))
    familiar = (
        3 * known >= len(labels) and 2 * named > len(labels) and (column not in view.taken or named == len(labels))
    )
    return len(labels) > 1 and familiar and "loss" not in words_of(column)


def read_by_metric(view: View, column: str, options: ReadOptions) -> list[Part]:
    """A part for each metric."""
    if view.sheet.cells[column].isna().any():  # a 'Total' row has no metric
        keyed = view.with_roles(**{METRIC: [column]})
        view = replace(without_summaries(keyed, keyed.others), roles=view.roles)
    sheet, spelled = view.sheet, dict[str, str]()
    labels = read_labels(sheet, [column], lambda name: spelled.setdefault(plainest(name), name))
    if (blank := labels.codes < 0).any():
        raise sheet.refuse("the metric is missing.", column, blank, mend="Fill it in, or delete the row.")
    within(
        len(labels.categories),
        MAX_METRICS,
        "metrics",
        sheet.name,
        f"Select some with --where {command_line(column + '=…')}.",
    )
    view = _with_one_value(view.dropping([column])).noting(f"Each row's metric is named in '{column}'.")
    parts = []
    for metric in labels.unique() if sheet.printed else labels.categories:
        part = read_long(view.rows(np.asarray(labels == metric)), replace(options, metric=None))
        parts.append(_with_sign_restored(part.renaming(part.metrics[0], metric)))
    return parts


def _with_one_value(view: View) -> View:
    """Of several columns of numbers, the score is the one called so, on the test rows if there is a choice."""
    numbers = [c for c in number_columns(view) if not is_spread(c)]
    values = [c for c in numbers if is_generic(c)] or [c for c in numbers if not is_setting(c) and not is_a_cost(c)]
    best = sorted(values, key=lambda column: describe_metric(column).partition)[:1]
    return view.without(set(numbers).difference(best)) if any(map(is_generic, best)) or len(values) == 1 else view


def _with_sign_restored(part: Part) -> Part:
    """A tool that always maximises negates a loss, and one that always minimises negates a score."""
    metric = part.metrics[0]
    if bounds_of(describe_metric(metric)).low < 0 or not part.frame[metric].min() < 0 >= part.frame[metric].max():
        return part
    return part.negating(metric)
