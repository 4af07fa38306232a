"""The wide layout: one metric, and a column for each method or for each dataset."""

import re
from dataclasses import replace

from mccstats.errors import InputError
from mccstats.metrics.catalog import known_metric, match_metric, names_a_metric
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import is_like_a_method, share_of
from mccstats.reading.roles.labels.keys import is_unique, labels_of
from mccstats.reading.roles.named import HEADER, columns_in_flags
from mccstats.reading.roles.names import is_a_cost, is_generic, summary_kind
from mccstats.reading.roles.score_columns import score_columns
from mccstats.reading.roles.sheet_results import quoted
from mccstats.reading.roles.view import View, with_headers_as_columns
from mccstats.results import KEYS, UNNAMED_METRIC
from mccstats.sheets.cells import is_text, read_labels
from mccstats.sheets.headings import is_unnamed, role_of

_UNIT = re.compile(r"\((?:%|m?s)\)$")
_MEAN = re.compile(r"[ _~.(]+(mean|avg)\)?$|^(mean|avg)[ _~.]+", re.IGNORECASE)


def with_scores_in_one_column(view: View, options: ReadOptions, metric_column: str | None) -> View:
    """A wide table as a long one, with its headings in a column. A long table stays as it is."""
    asked_wide = options.layout == "wide" or options.transpose or HEADER in columns_in_flags(options)
    if view.headers or options.layout == "long" or (not asked_wide and _is_plainly_long(view, options)):
        return view
    columns, spreads = score_columns(view)
    if not asked_wide and not _is_wide(view, columns, metric_column):
        return view
    _check_columns(view, columns)
    names = {c: _MEAN.sub("", c) if c in spreads else c for c in columns}
    places = {c: ((name,), UNNAMED_METRIC) for c, name in names.items()}
    places |= {spreads[c]: ((name,), f"{UNNAMED_METRIC} sd") for c, name in names.items() if c in spreads}
    return replace(with_headers_as_columns(view, places), across=len(columns))


def _is_plainly_long(view: View, options: ReadOptions) -> bool:
    """By the names alone, which spares a large file any look at its values."""
    if view.of_a_tool or (options.metric and match_metric(options.metric, view.others)):
        return True
    metrics = [c for c in view.others if known_metric(c) and not is_a_cost(c) and not is_text(view.sheet, c)]
    return "method" in view.roles and bool(metrics)


def _is_wide(view: View, columns: list[str], metric_column: str | None) -> bool:
    """Whether the columns of scores may be methods or datasets, and not metrics."""
    roles = view.roles
    proper = [c for c in columns if not summary_kind(c) and not is_a_cost(c)]
    named = [c for c in proper if is_generic(c) or names_a_metric(c)]
    if not proper:
        return not columns and not roles.keys() & {"method", "repeat", "fold"} and not metric_column
    if metric_column:
        return len(proper) > 1 and not any(is_generic(c) or known_metric(c) for c in proper)
    keys = [column for role in KEYS for column in roles.get(role, [])]
    if "method" not in roles and keys and is_unique([labels_of(view.sheet, key) for key in keys]):
        known = [c for c in proper if is_generic(c) or known_metric(c) or re.match("(?i)test_|train_", c)]
        return 2 * len(known) <= len(proper)
    if len(proper) < 2 or 2 * len(named) >= min(len(proper), 4) or any(map(known_metric, named)):
        return False
    if {"dataset", "method"} <= roles.keys():
        return _has_methods_across(view, proper)
    return "method" not in roles or not roles.keys() & {"repeat", "fold"}


def _has_methods_across(view: View, columns: list[str]) -> bool:
    """Beside a dataset column, one that is named like the method's may be a setting or a second factor."""
    sheet, roles = view.sheet, view.roles
    datasets, pairs = (read_labels(sheet, own) for own in (roles["dataset"], roles["dataset"] + roles["method"]))
    if len(pairs.categories) == len(datasets.categories):
        return not sheet.one_of_several and len(datasets.categories) > 1
    if (sheet.printed and not any(names_a_metric(c) or _UNIT.search(c) for c in columns)) or share_of(
        columns, is_like_a_method
    ) >= 0.5:
        problem = f"{quoted(columns, 3)} may be metrics, or the methods."
        raise UnclearError(
            problem,
            [Way({"layout": "wide"}, points=1), Way({"layout": "long", "metric": columns[0]})],
            place=[sheet.name],
        )
    return False


def _check_columns(view: View, columns: list[str]) -> None:
    sheet = view.sheet
    if not columns:
        raise sheet.refuse(
            f"no column holds scores; the columns are {quoted(sheet.columns)}.",
            mend="A table needs 'method' and a metric such as 'mcc', or 'dataset' and a column of numbers for each "
            "method.",
        )
    for column in sheet.columns[sheet.columns.index(columns[0]) :]:
        if is_unnamed(column) and column not in view.taken and not is_text(sheet, column) and not role_of(column):
            raise InputError(f"{sheet.name}, {column}: these scores have no heading. Type their name.")
