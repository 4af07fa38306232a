"""From a sheet in any layout to the long one."""

from dataclasses import replace

from mccstats.metrics.catalog import describe_metric
from mccstats.reading.formats.ways import UnclearError
from mccstats.reading.levels import at_each_level, with_added_component_apart
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.by_metric import find_metric_column, read_by_metric
from mccstats.reading.roles.caption import direction_in, metric_named_in
from mccstats.reading.roles.choice import choose
from mccstats.reading.roles.cleaning import (
    with_imputed_as_failed,
    with_unreadable_cells_apart,
    without_abandoned_runs,
    without_rows_of_text,
    without_stray_predictions,
    without_units_of_headings,
)
from mccstats.reading.roles.counts import confusion_counts
from mccstats.reading.roles.headings import (
    resamples_in_header,
    with_letters_spelled_out,
    with_one_header_row,
    with_spreads_named,
)
from mccstats.reading.roles.items import item_column, read_items
from mccstats.reading.roles.keys import Repeats, describe_repeats, with_row_order
from mccstats.reading.roles.lines.non_results import without_non_results
from mccstats.reading.roles.long import read_long
from mccstats.reading.roles.model import CONDITION
from mccstats.reading.roles.named_columns import (
    ROW_ORDER,
    columns_in_flags,
    find_roles,
    is_made_later,
    named_roles,
    select_rows,
)
from mccstats.reading.roles.names import is_generic
from mccstats.reading.roles.prediction_columns import find_outputs
from mccstats.reading.roles.predictions import (
    read_predictions,
    refuse_features,
    refuse_reversed_scores,
    refuse_training_rows,
)
from mccstats.reading.roles.runs import with_run_counts, with_runs
from mccstats.reading.roles.shapes import propose_shapes, refuse_nameless_scores
from mccstats.reading.roles.sheet_results import Part
from mccstats.reading.roles.truth import find_predictions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.registry import TOOLS
from mccstats.results import KEYS
from mccstats.sheets.cells import class_label, read_labels
from mccstats.sheets.failures import with_failures_apart
from mccstats.sheets.sheet import Sheet


def read_layout(sheet: Sheet, options: ReadOptions, *, subgroups: bool = False) -> list[Part]:
    """Give one part, or one for each level and for each metric that a column names. No key occurs twice in a part.

    With `subgroups`, --within divides the test rows, and is no condition.
    """
    sheet, notes = select_rows(sheet.with_floats(), options)
    roles = find_roles(sheet, options)
    if subgroups:
        del roles[CONDITION]
    view = View(sheet.with_labels([column for key in KEYS for column in roles.get(key, [])]), roles, tuple(notes))
    if options.truth_col or find_outputs(view):
        view = without_stray_predictions(view)
    items = item_column(view, options)
    predictions = None if items else find_predictions(view, options)
    if (items or predictions) and CONDITION in roles:
        at_one_level = replace(options, where=(), within=None)
        return at_each_level(view, lambda rows: read_layout(rows.sheet, at_one_level))
    if items:
        return [replace(read_items(view, items, options), idle_flag=options.spread_flag)]
    if predictions:
        view, truth, outputs = predictions
        refuse_training_rows(view, {truth, *(output.label or truth for output in outputs.values())}, options)
        part = read_predictions(view, truth, outputs, options)
        refuse_features(part, outputs, options)
        refuse_reversed_scores(part, outputs, list(read_labels(view.sheet, [truth], class_label).categories), options)
        return [replace(part, idle_flag=options.spread_flag)]
    view = _with_scores_apart(view, options)
    counted_in = next(iter(view.roles.get("n_runs", [])), None)
    parts = without_non_results([_named_by_caption(part, options) for part in _read_scores(view, options)], options)
    return [with_runs(part, options, counted_in) for part in parts]


def _with_scores_apart(view: View, options: ReadOptions) -> View:
    """Set words, remarks and the columns of other tools aside, and put what the headings name in columns."""
    view = without_rows_of_text(without_units_of_headings(view))
    view = with_unreadable_cells_apart(replace(view, sheet=with_failures_apart(view.sheet, view.others)))
    view = with_one_header_row(with_added_component_apart(view, options))
    view = with_spreads_named(view)
    view = with_imputed_as_failed(with_letters_spelled_out(view) if view.sheet.printed else view)
    if options.layout or options.transpose:
        return with_run_counts(without_abandoned_runs(view))
    for step in TOOLS:
        view = step(view, options)
    return resamples_in_header(with_run_counts(confusion_counts(without_abandoned_runs(view), options)), options)


def _read_scores(view: View, options: ReadOptions) -> list[Part]:
    """Where there is one shape and the usual names give a whole key, nothing needs to be weighed."""
    metric_column = find_metric_column(view)
    view = replace(view, roles={role: own for role, own in view.roles.items() if metric_column not in own})
    shapes = propose_shapes(view, options, metric_column)
    shaped = [(shape, _with_flags_on_headings(shape.of(view), options, metric_column)) for shape in shapes]
    shape, plain = shaped[0]
    repeats = None
    if len(shapes) == 1:
        refuse_nameless_scores(view, shape)
    if "method" in plain.roles and plain.taken.issuperset(plain.headers) and len(shapes) == 1:
        parts = _read_keyed(plain, options, metric_column)
        if not (repeats := describe_repeats(parts)):
            return parts
        if repeats.copies:
            raise repeats.error()
    try:
        choice = choose(shaped, options, metric_column)
    except UnclearError as error:
        repeats = repeats or _repeats_under_usual_names(shaped[-1][1], options, metric_column)
        raise (repeats.error(error.ways) if repeats else error) from None
    refuse_nameless_scores(view, choice.shape)
    parts = _read_keyed(choice.view, options, choice.metric_column)
    if repeats := describe_repeats(parts):
        raise repeats.error()
    return parts


def _repeats_under_usual_names(view: View, options: ReadOptions, metric_column: str | None) -> Repeats | None:
    """A wide table's copied row is named too, where its first heading says what the rows are."""
    free = {"method", "dataset"} - view.roles.keys()
    if not view.across or len(free) != 1 or not view.taken.isdisjoint(view.headers):
        return None
    repeats = describe_repeats(_read_keyed(view.with_roles(**{min(free): list(view.headers)}), options, metric_column))
    return repeats if repeats and repeats.copies else None


def _read_keyed(view: View, options: ReadOptions, metric_column: str | None) -> list[Part]:
    if CONDITION in view.roles:
        return at_each_level(view, lambda rows: _read_keyed(rows, options, metric_column))
    return read_by_metric(view, metric_column, options) if metric_column else [read_long(view, options)]


def _with_flags_on_headings(view: View, options: ReadOptions, metric_column: str | None) -> View:
    """Apply the flags that name a column which reading has made."""
    flagged = columns_in_flags(options)
    if view.headers:
        sheet, notes = select_rows(view.sheet, options, by_header=True)
        view = replace(view, sheet=sheet).noting(*notes)
    if view.headers and not set(flagged).isdisjoint(view.headers):
        view = _with_named_roles(view, options)
    if ROW_ORDER in flagged and is_made_later(ROW_ORDER, view.sheet):
        view = _with_named_roles(with_row_order(view, metric_column), options)
    for name in flagged:
        if is_made_later(name, view.sheet):
            view.sheet.find(name, "the flag that names it")
    return view


def _with_named_roles(view: View, options: ReadOptions) -> View:
    renamed = {view.in_file.get(column, column): column for column in view.sheet.columns}  # flags have a file's names
    as_in_file = view.renaming({new: old for old, new in renamed.items()}).sheet
    named = {role: [renamed[c] for c in own] for role, own in named_roles(as_in_file, options).items()}
    taken = {column for columns in named.values() for column in columns}
    return replace(view, roles={role: own for role, own in view.roles.items() if taken.isdisjoint(own)} | named)


def _named_by_caption(part: Part, options: ReadOptions) -> Part:
    """As with a file's name, the metric stays `unnamed`, so that the user can still name another."""
    if options.metric or not part.unnamed or not is_generic(part.unnamed) or len(part.metrics) > 1:
        return part
    if metric := metric_named_in(part.sheet.caption):
        part = part.renaming(part.unnamed, metric, unnamed=True)
        directions = {metric: describe_metric(metric).higher_is_better}
        return replace(part, directions=directions, notes=[*part.notes, f"The caption names the metric: {metric}."])
    if (higher := direction_in(part.sheet.caption)) is None:
        return part
    note = f"The caption says that {'higher' if higher else 'lower'} is better."
    return replace(part, directions={part.metrics[0]: higher}, notes=[*part.notes, note])
