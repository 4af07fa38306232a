"""Which layout a sheet has."""

from dataclasses import replace

from mccstats.metrics.catalog import describe_metric, known_metric, match_metric, names_a_metric
from mccstats.results.caption import metric_named_in
from mccstats.results.layouts.by_metric import split_by_metric
from mccstats.results.layouts.counts import confusion_counts
from mccstats.results.layouts.in_header import metrics_in_header, resamples_in_header
from mccstats.results.layouts.long import read_long
from mccstats.results.layouts.other_tools import TOOLS
from mccstats.results.layouts.prediction_columns import find_outputs
from mccstats.results.layouts.predictions import read_predictions
from mccstats.results.layouts.runs import with_run_counts, with_runs
from mccstats.results.layouts.view import View
from mccstats.results.layouts.wide import read_wide
from mccstats.results.model import KEYS
from mccstats.results.names import is_generic, is_setting, method_in
from mccstats.results.options import ReadOptions
from mccstats.results.roles import find_roles, select_rows
from mccstats.results.sheet_results import Part, quoted
from mccstats.tabular.cells import is_text
from mccstats.tabular.failures import with_failures_apart
from mccstats.tabular.headings import is_spread
from mccstats.tabular.sheet import Sheet


def read_layout(sheet: Sheet, options: ReadOptions) -> list[Part]:
    """One part, or one for each metric where a column names it."""
    sheet, notes = select_rows(sheet, options)
    roles = find_roles(sheet, options)
    view = View(sheet.with_labels([column for key in KEYS for column in roles.get(key, [])]), roles, tuple(notes))
    shaped = options.layout or options.transpose
    if not shaped and (outputs := find_outputs(view)):
        return [replace(read_predictions(view, *outputs, options), idle_flag=options.spread_flag)]
    view = replace(view, sheet=with_failures_apart(view.sheet, view.others))
    if not shaped:
        for step in (*TOOLS, confusion_counts):
            view = step(view, options)
    view = with_run_counts(view)
    parts = [_read(view, options)] if shaped else _read_unshaped(view, options)
    counted_in = next(iter(view.roles.get("n_runs", [])), None)
    return [with_runs(_named_by_caption(part, options), options, counted_in) for part in parts]


def _named_by_caption(part: Part, options: ReadOptions) -> Part:
    """As with a file's name, the metric stays `unnamed`, so that the user can still name another."""
    if options.metric or not part.unnamed or not is_generic(part.unnamed) or len(part.metrics) > 1:
        return part
    if not (metric := metric_named_in(part.sheet.caption)):
        return part
    part = part.renaming(part.unnamed, metric, unnamed=True)
    directions = {metric: describe_metric(metric).higher_is_better}
    return replace(part, directions=directions, notes=[*part.notes, f"The caption names the metric: {metric}."])


def _read_unshaped(view: View, options: ReadOptions) -> list[Part]:
    if not (by_metric := split_by_metric(view)):
        return [_read(metrics_in_header(resamples_in_header(view, options), options), options)]
    plain = replace(options, metric=None)
    parts = {metric: _read(resamples_in_header(rows, plain), plain) for metric, rows in by_metric.items()}
    return [part.renaming(part.metrics[0], metric) for metric, part in parts.items()]


def _read(view: View, options: ReadOptions) -> Part:
    sheet = view.sheet
    if options.layout == "wide" or options.transpose or not (options.layout or _is_long(view, options)):
        if {"dataset", "method"} <= view.roles.keys():
            raise sheet.refuse("it has both a dataset and a method column, so it is long. Drop the layout flag.")
        return read_wide(view, options)
    if "method" not in view.roles and (texts := _varying_texts(view)):
        raise sheet.refuse(
            f"no column has a usual name for the method. It may be {quoted(texts)}: "
            f"say which with --method-col '{texts[0]}'. If it names the datasets of one method, "
            f"'{method_in(sheet.stem)}', use --dataset-col."
        )
    return read_long(view, options)


def _is_long(view: View, options: ReadOptions) -> bool:
    """Whether the columns of numbers are metrics, and not methods or datasets."""
    roles = view.roles
    if {"dataset", "method"} <= roles.keys():
        return True
    others = [c for c in view.others if not is_spread(c)]
    numeric = [c for c in others if not is_text(view.sheet, c) and not is_setting(c)]
    if "method" in roles:
        asked = (options.metric and match_metric(options.metric, others)) or any(map(known_metric, numeric))
        named = [c for c in others if is_generic(c) or names_a_metric(c)]
        return bool(asked or roles.keys() & {"repeat", "fold"} or len(numeric) < 2 or 2 * len(named) >= len(numeric))
    known = [c for c in numeric if is_generic(c) or known_metric(c) or c.casefold().startswith(("test_", "train_"))]
    return 2 * len(known) > len(numeric)


def _varying_texts(view: View) -> list[str]:
    sheet = view.sheet
    return [
        c
        for c in sheet.columns
        if c not in view.taken and is_text(sheet, c) and sheet.cells[c].astype(str).nunique() > 1
    ]
