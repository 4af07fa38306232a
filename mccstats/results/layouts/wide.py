"""The wide layout: one metric, with datasets down and methods across, or the other way round."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.results.key_columns import read_keys
from mccstats.results.layouts.view import View, failure_column
from mccstats.results.layouts.wide_columns import ROW_NUMBERS, score_columns
from mccstats.results.model import UNNAMED_METRIC, Stated, sd_column
from mccstats.results.names import metric_in, summary_kind
from mccstats.results.options import ReadOptions
from mccstats.results.roles import Roles
from mccstats.results.sheet_results import Part, describe_roles, quoted
from mccstats.tabular.cells import categorical, is_text, read_labels, read_numbers, rows_labelled
from mccstats.tabular.failures import failures_in
from mccstats.tabular.headings import is_unnamed, squash
from mccstats.tabular.numbers import parse_cell
from mccstats.tabular.sheet import Sheet, clean_text

_MEAN = re.compile(r"[ _~.(]+(mean|avg)\)?$|^(mean|avg)[ _~.]+", re.IGNORECASE)


def read_wide(view: View, options: ReadOptions) -> Part:
    sheet, roles = view.sheet, _with_row_names(view.sheet, view.roles, options)
    across = "dataset" if "method" in roles else "method"
    down = "method" if across == "dataset" else "dataset"
    whole, (sheet, footers) = sheet, _without_footers(sheet, roles)
    view = replace(view, sheet=sheet, roles=roles)
    columns, spreads = score_columns(view)
    _check_columns(sheet, roles, columns, across)
    names = [_MEAN.sub("", column) if column in spreads else column for column in columns]
    keys = read_keys(sheet, roles)
    scores = read_numbers(sheet, columns)
    n = len(sheet.cells)
    rows = np.tile(np.arange(n), len(columns))
    data: dict[str, Any] = {role: values[rows] for role, values in keys.items()}
    data[across] = categorical(np.repeat(np.arange(len(columns)), n), names)
    metric = metric_in(sheet.stem) or UNNAMED_METRIC
    data[metric] = scores.values
    if spreads.keys() == set(columns):
        data[sd_column(metric)] = read_numbers(sheet, [spreads[c] for c in columns]).values
    elif scores.sds is not None and _are_ranks(scores.sds, scores.values, n, across):
        view = view.noting("The numbers in brackets are ranks, and are not used.")
    elif scores.sds is not None:
        data[sd_column(metric)] = scores.sds
    if sheet.failures:
        data |= failure_column(data, [failures_in(sheet, columns)])
    kind = "mean ± SD" if sd_column(metric) in data else "score"
    found = ", ".join(filter(None, [describe_roles(roles), f"a {across} in each of {len(columns)} columns"]))
    notes = [
        *view.notes,
        f"Wide table, one {kind} to a cell: {found}.",
        *view.unused_note([*columns, *spreads.values()]),
    ]
    if footers:
        notes.append(f"Rows not used: {quoted(list(footers.values()))}.")
    if down == "dataset":
        claims = [(name, c, whole.cells.at[row, c]) for row, name in footers.items() for c in columns]
    else:
        summaries = [c for c in view.others if summary_kind(c)]
        claims = [(c, m, cell) for c in summaries for m, cell in zip(keys["method"], sheet.cells[c], strict=True)]
    frame = pd.DataFrame(data, index=sheet.cells.index[rows], copy=False)
    return Part(sheet, frame, [metric], notes, view.warnings, _stated(claims, sheet.decimal), unnamed=metric)


def _are_ranks(brackets: Floats, scores: Floats, n_rows: int, across: str) -> bool:
    """Whether they run in halves from 1 to the number of methods, and the lowest marks a dataset's extreme score."""
    brackets, scores = (
        v.reshape(-1, n_rows).T if across == "method" else v.reshape(-1, n_rows) for v in (brackets, scores)
    )
    given = brackets[~np.isnan(brackets)]
    if (given % 0.5).any() or given.min() < 1 or given.max() > brackets.shape[1] or not np.ptp(given):
        return False
    first = np.take_along_axis(scores, np.nan_to_num(brackets, nan=np.inf).argmin(axis=1)[:, None], axis=1)[:, 0]
    return any((first == extreme.reduce(scores, axis=1)).mean() >= 0.8 for extreme in (np.fmax, np.fmin))


def _with_row_names(sheet: Sheet, roles: Roles, options: ReadOptions) -> Roles:
    """Settle which column names the rows, and whether they are datasets or methods."""
    roles = dict(roles)
    if not roles.keys() & {"dataset", "method"}:
        taken = {column for columns in roles.values() for column in columns}
        texts = [c for c in sheet.columns if c not in taken and is_text(sheet, c)]
        first = sheet.columns[0]
        if texts:
            roles["dataset"] = [max(texts, key=lambda column: len(read_labels(sheet, [column]).categories))]
        elif not roles.keys() & {"repeat", "fold"}:
            if is_unnamed(first) or squash(first) in {*ROW_NUMBERS, "name"}:
                roles["dataset"] = [first]
            elif len(sheet.cells) > 1:
                raise sheet.refuse(
                    "no column says what the rows are. Add a 'dataset' column, or a 'fold' column if the rows "
                    "are resamples of one dataset, or name one with --dataset-col or --fold-col."
                )
    if options.transpose:
        swapped = {"dataset": "method", "method": "dataset"}
        roles = {swapped.get(role, role): columns for role, columns in roles.items()}
    return roles


def _without_footers(sheet: Sheet, roles: Roles) -> tuple[Sheet, dict[Any, str]]:
    """Set apart rows such as 'Average' and 'Wins', and remarks under the table: row number → name."""
    column = next((roles[role] for role in ("dataset", "method", "fold", "repeat") if role in roles), None)
    if column is None:  # a single row
        return sheet, {}
    labels = read_labels(sheet, column)
    if labels.isna().any() and sheet.columns[0] not in column:  # a footer's name may start in a column of row numbers
        first = read_labels(sheet, sheet.columns[:1])
        moved = labels.isna() & rows_labelled(first, summary_kind)
        labels = categorical(
            np.where(moved, len(labels.categories) + first.codes.astype(int), labels.codes),
            [*labels.categories, *first.categories],
        )
    apart = rows_labelled(labels, summary_kind)
    if "method" in roles:  # a method may be called 'Max' or 'Mean teacher'; only the last rows are footers
        apart = np.logical_and.accumulate(apart[::-1])[::-1]
    scored = sheet.cells.drop(columns=column).notna().any(axis="columns").to_numpy()
    for words in sheet.failures.values():
        scored = scored | words.notna()
    apart |= ~np.logical_or.accumulate(scored[::-1])[::-1]
    if apart.all():
        raise sheet.refuse("no row holds scores for a dataset. Check that the file was saved in full.")
    return sheet.rows(~apart), dict(zip(sheet.cells.index[apart], labels[apart], strict=True))


def _check_columns(sheet: Sheet, roles: Roles, columns: list[str], across: str) -> None:
    if not columns:
        raise sheet.refuse(
            f"no column holds scores; the columns are {quoted(sheet.columns)}. A table needs 'method' and a "
            "metric such as 'mcc', or 'dataset' and a column of numbers for each method."
        )
    taken = {column for named in roles.values() for column in named}
    places = [sheet.columns.index(column) for column in columns]
    for column in sheet.columns[min(places) :]:
        if is_unnamed(column) and column not in taken and not is_text(sheet, column):
            raise InputError(f"{sheet.name}, {column}: these scores have no heading. Type the {across}'s name.")


def _stated(claims: list[tuple[str, str, Any]], decimal: str) -> list[Stated]:
    stated = []
    for label, method, cell in claims:
        try:
            value = parse_cell(clean_text(cell), decimal).mean
        except ValueError:  # such as '12/3/5' under 'W/T/L'
            continue
        if (kind := summary_kind(label)) and not np.isnan(value):
            stated.append(Stated(kind, label, method, value))
    return stated
