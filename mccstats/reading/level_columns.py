"""A sheet with a second factor, cut into a sheet for each level, and the column that then names the methods."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.files import command_line
from mccstats.limits import MAX_LEVELS, within
from mccstats.metrics.catalog import known_metric, match_metric, names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.items import item_column
from mccstats.reading.roles.named import find_free_column, find_roles, named_roles, select_rows
from mccstats.reading.roles.names import is_generic, is_setting
from mccstats.reading.roles.prediction_columns import find_outputs
from mccstats.reading.roles.remarks import without_summaries
from mccstats.reading.roles.sheet_results import quoted
from mccstats.reading.roles.test_rows import id_column
from mccstats.reading.roles.view import View
from mccstats.results import KEYS
from mccstats.sheets.cells import is_text, read_labels
from mccstats.sheets.headings import is_unnamed, role_of
from mccstats.sheets.sheet import Sheet, distinct_cells
from mccstats.sheets.subject_names import names_subjects


@dataclass(frozen=True)
class LevelSheets:
    """Level → its rows without the factor's column, to be read with `options`. `notes` are about all the rows."""

    sheets: dict[str, Sheet]
    options: ReadOptions
    notes: list[str]


def split_by_level(sheet: Sheet, name: str, options: ReadOptions) -> LevelSheets:
    column = find_free_column(sheet, name, "--within", named_roles(sheet, options))
    if find_roles(sheet, options).get("dataset") == [column]:
        raise sheet.refuse(
            "--within needs a second factor, but this names the datasets.", column, mend="Name another column."
        )
    sheet, notes = select_rows(sheet, options)
    levels = read_labels(sheet, [column])
    if levels.isna().any():  # a 'Total' row or a remark has no level
        view = View(sheet, find_roles(sheet, options))
        view = without_summaries(view, view.others)
        sheet, notes = view.sheet, [*notes, *view.notes]
        levels = read_labels(sheet, [column])
    if (blank := levels.codes < 0).any():
        problem = (
            f"the level is missing. Fill it in, or leave such rows out with --where {command_line(column + '!=')}."
        )
        raise sheet.refuse(problem, column, blank)
    check_level_count(len(levels.categories), sheet.name, column)
    rest = replace(sheet, cells=sheet.cells.drop(columns=column))
    options = replace(options, where=(), within=None)
    if not options.method_col and (method := _method_column(View(rest, find_roles(rest, options)), levels, options)):
        options = replace(options, method_col=[method])
    sheets = {level: rest.rows(levels.codes == code) for code, level in enumerate(levels.categories)}
    return LevelSheets(sheets, options, notes)


def names_subgroups(sheet: Sheet, options: ReadOptions) -> bool:
    """Whether --within divides test rows, as 'sex' does. A factor such as the classifier has them all at each level."""
    view = View(sheet, find_roles(sheet, options))
    column = find_free_column(sheet, str(options.within), "--within", named_roles(sheet, options))
    view = view.dropping([column])
    outputs = None if options.truth_col else find_outputs(view)
    truth = outputs[0] if outputs else options.truth_col
    marks = item_column(view, options) or (truth and (id_column(view) or sheet.find(truth, "--truth-col")))
    if not marks:
        return False
    levels, rows = read_labels(sheet, [column]).codes, distinct_cells(sheet.cells[marks])[0]
    first, *others = (rows[levels == level] for level in range(max(levels.max(), 0) + 1))
    return not all(np.array_equal(np.sort(first), np.sort(other)) for other in others)


def check_level_count(n: int, source: str, column: str) -> None:
    mend = "Name another column for --within, or select levels with --where."
    within(n, MAX_LEVELS, "levels", f"{source}, column '{column}'", mend)


def _method_column(view: View, levels: pd.Categorical, options: ReadOptions) -> str | None:
    """The other factor. None where a usual name, the headings or the file's name give the methods.

    A column such as 'method' with 'SMOTE + SVM' names whole combinations, and so is passed over.
    """
    sheet = view.sheet
    if (usual := view.roles.get("method")) and _crosses(sheet, usual[0], levels):
        return None
    if options.layout == "wide" or options.transpose:
        return None
    factors = [c for c in sheet.columns if c not in view.taken and _may_be_factor(sheet, c)]
    factors = [c for c in factors if _crosses(sheet, c, levels)]
    if found := find_outputs(view):
        truth, outputs = found
        used = {truth, *(output.label for output in outputs.values())}
        fitting = [c for c in factors if c not in used and is_text(sheet, c) and not names_subjects(c)]
        fitting = [c for c in fitting if "" in outputs and not is_setting(c)]
    else:
        fitting = _completing_the_key(view, factors, levels) if _has_metric_column(view, options) else []
    if len(fitting) > 1:
        raise sheet.refuse(
            f"with --within, the methods could be in {quoted(fitting)}.",
            mend=f"Say which, as in --method-col {command_line(fitting[0])}.",
        )
    return next(iter(fitting), None)


def _may_be_factor(sheet: Sheet, column: str) -> bool:
    if is_unnamed(column) or role_of(column) not in (None, "method"):
        return False
    return is_text(sheet, column) or is_setting(column)


def _crosses(sheet: Sheet, column: str, levels: pd.Categorical) -> bool:
    """Whether the column varies, and one of its values occurs at several levels."""
    codes = distinct_cells(sheet.cells[column])[0]
    spans = pd.Series(levels.codes).groupby(codes).agg(["min", "max"])
    return len(spans) > 1 and (len(levels.categories) == 1 or bool((spans["min"] < spans["max"]).any()))


def _has_metric_column(view: View, options: ReadOptions) -> bool:
    """Without one, or a dataset column, the table is wide, and a column of names holds its datasets."""
    asked = options.metric and match_metric(options.metric, view.others)
    return bool(asked or "dataset" in view.roles or any(is_generic(c) or names_a_metric(c) for c in view.others))


def _completing_the_key(view: View, factors: list[str], levels: pd.Categorical) -> list[str]:
    """The factors that each make the rows unique, if they are not so already."""
    sheet = view.sheet
    keys = [column for role in KEYS if role != "method" for column in view.roles.get(role, [])]
    keys += [column for column in factors if _lists_metrics(sheet, column)]
    codes = {column: distinct_cells(sheet.cells[column])[0] for column in [*keys, *factors]}

    def unique(columns: list[str]) -> bool:
        table = pd.DataFrame(dict(enumerate([levels.codes, *(codes[column] for column in columns)])))
        return not table.duplicated().any()

    return [] if unique(keys) else [column for column in factors if unique([*keys, column])]


def _lists_metrics(sheet: Sheet, column: str) -> bool:
    return all(known_metric(str(cell)) for cell in distinct_cells(sheet.cells[column])[1])
