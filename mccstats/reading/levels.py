"""A condition, or second factor: its levels are read one by one, and the results are their mean."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.display.words import count, listing, natural_order
from mccstats.errors import InputError
from mccstats.files import command_line
from mccstats.limits import MAX_LEVELS, within
from mccstats.reading.method_selection import absent_methods
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.cleaning import without_summaries
from mccstats.reading.roles.items import item_column
from mccstats.reading.roles.model import CONDITION
from mccstats.reading.roles.named_columns import find_roles
from mccstats.reading.roles.names import summary_kind
from mccstats.reading.roles.prediction_columns import find_outputs
from mccstats.reading.roles.row_keys import id_column
from mccstats.reading.roles.sheet_results import Part, quoted
from mccstats.reading.roles.view import View
from mccstats.results import ANNOTATIONS, KEYS, Results
from mccstats.sheets.cells import categorical, is_text, read_labels
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells

_KEPT = ["n_train", "n_test", "imbalance_ratio", *ANNOTATIONS]
_PLAIN, _VARIANT = "plain", "variant"
_WITH_A_COMPONENT = re.compile(r"(?P<learner>.*?) ?(?P<component>(?:\+|w/|with) ?[^\W_][^+]*)")


def at_each_level(view: View, read: Callable[[View], list[Part]]) -> list[Part]:
    """Read the rows of each level on their own. A mean over the levels is no level."""
    columns = view.roles[CONDITION]
    name = ",".join(view.in_file.get(column, column) for column in columns)
    if read_labels(view.sheet, columns).isna().any():  # a 'Total' row or a remark has no level
        view = without_summaries(view, view.others)
    view = replace(view, roles={role: own for role, own in view.roles.items() if role != CONDITION})
    levels = read_labels(view.sheet, columns)
    if (blank := levels.codes < 0).any():
        mend = f"Fill it in, or leave such rows out with --where {command_line(columns[0] + '!=')}."
        raise view.sheet.refuse("the level is missing.", columns[0], blank, mend)
    _check_level_count(len(levels.categories), view.sheet.name, name)
    means = [level for level in levels.categories if summary_kind(level) == "mean"]
    if len(levels.categories) - len(means) < 2:
        means = []
    view = view.dropping(columns).noting(*[f"Not counted as levels: {quoted(means)}."] * bool(means))
    return [
        replace(part, condition=name, level=level)
        for code, level in enumerate(levels.categories)
        if level not in means
        for part in read(view.rows(levels.codes == code))
    ]


def _check_level_count(n: int, source: str, column: str) -> None:
    mend = "Name another column for --within, or select levels with --where."
    within(n, MAX_LEVELS, "levels", f"{source}, column '{column}'", mend)


def names_subgroups(sheet: Sheet, options: ReadOptions) -> bool:
    """Whether --within divides test rows, as 'sex' does. A factor such as the classifier has them all at each level."""
    view = View(sheet, find_roles(sheet, options))
    if len(view.roles.get(CONDITION, [])) != 1:
        return False
    outputs = None if options.truth_col else find_outputs(view)
    truth = outputs[0] if outputs else options.truth_col
    marks = item_column(view, options) or (truth and (id_column(view) or sheet.find(truth, "--truth-col")))
    if not marks:
        return False
    levels, rows = read_labels(sheet, view.roles[CONDITION]).codes, distinct_cells(sheet.cells[marks])[0]
    first, *others = (rows[levels == level] for level in range(max(int(levels.max()), 0) + 1))
    return not all(np.array_equal(np.sort(first), np.sort(other)) for other in others)


def with_added_component_apart(view: View, options: ReadOptions) -> View:
    """Where each of a paper's learners is followed by itself plus one component, the learners are levels.

    The rows 'GCN', '+ ours', 'GAT' and 'GAT + ours' are the methods 'plain' and '+ ours' at the levels 'GCN' and 'GAT'.
    """
    sheet = view.sheet
    if not sheet.printed or options.method_col or options.within or _VARIANT in sheet.columns:
        return view
    for column in (c for c in sheet.columns[:3] if is_text(sheet, c) and c not in view.roles.get("dataset", [])):
        labels = [clean_text(cell) for cell in sheet.cells[column]]
        learners, extended = labels[::2], [_WITH_A_COMPONENT.fullmatch(label) for label in labels[1::2]]
        matches = [match for match in extended if match]
        if len(matches) != len(learners) or len(set(learners)) < 2 or len({m["component"] for m in matches}) > 1:
            continue
        if all(match["learner"] in ("", learner) for match, learner in zip(matches, learners, strict=True)):
            columns = {column: np.repeat(learners, 2), _VARIANT: [_PLAIN, matches[0]["component"]] * len(learners)}
            view = view.with_columns(columns)
            return replace(view, roles=view.roles | {"method": [_VARIANT], CONDITION: [column]})
    return view


def across_levels(levels: dict[str, Results], column: str) -> Results:
    """The mean over the levels. A score that one level lacks has no mean, or lacking a hard level would pay."""
    levels = {name: levels[name] for name in sorted(levels, key=natural_order)}
    each = list(levels.values())
    first = each[0]
    _check_level_count(len(levels), first.name, column)
    if len(levels) == 1:
        raise InputError(
            f"{first.name}, column '{column}': --within needs two or more levels, but there is only "
            f"'{next(iter(levels))}'. Drop the flag, or name another column."
        )
    metrics = tuple(metric for metric in first.metrics if all(metric in level.metrics for level in each))
    if not metrics:
        raise InputError(
            f"{first.name}: no metric has scores at every level of '{column}'. Select levels with --where."
        )
    notes = [*dict.fromkeys(note for level in each for note in level.notes)]
    notes.append(
        f"'{column}' is a second factor with {count(len(levels), 'level')}: {listing(levels)}. Each is read on its "
        "own; the overall score is the mean over them, and is missing where one lacks it."
    )
    if partial := sorted({metric for level in each for metric in level.metrics} - set(metrics)):
        notes.append(f"Not at every level, and so without a mean: {listing(partial)}.")
    warnings = [*dict.fromkeys(warning for level in each for warning in level.warnings)]
    return replace(
        first,
        frame=_mean_frame([level.frame for level in each], metrics),
        metrics=metrics,
        notes=tuple(notes),
        warnings=tuple(warnings),
        stated=(),
        bold=frozenset(),
        options={"within": column},
        unnamed=first.unnamed if first.unnamed in metrics else None,
        test_sets=(),
        levels=levels,
    )


def refuse_absent_methods(results: Results, column: str) -> None:
    """Refuse a method that lacks a level. It is still there only if too few methods have them all."""
    for method, level in absent_methods(results).items():
        raise InputError(
            f"{results.name}: the method '{method}' has no scores where '{column}' is '{level}'. Leave out the "
            f"method with --exclude {command_line(method)}, or the level with "
            f"--where {command_line(f'{column}!={level}')}."
        )


def _mean_frame(frames: list[pd.DataFrame], metrics: Sequence[str]) -> pd.DataFrame:
    keys, facts = ([c for c in names if any(c in frame for frame in frames)] for names in (KEYS, _KEPT))
    stacked = pd.concat([frame.filter([*keys, *metrics, *facts]) for frame in _with_same_labels(frames)])
    grouped = stacked.groupby(keys, observed=True, dropna=False)
    scores = grouped[list(metrics)].sum(min_count=len(frames)) / len(frames)
    mean = pd.concat([scores, grouped[facts].first()], axis="columns").reset_index()
    if "undefined" in facts:
        level = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
        row = np.asarray(grouped.ngroup(), dtype=np.intp)
        mean["undefined"] = _undefined_anywhere(pd.Categorical(stacked["undefined"]), row, level)
    return mean


def _with_same_labels(frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """With the same categories in each column of labels, so that they stay categories when stacked."""
    types = {}
    for column in (*KEYS, *ANNOTATIONS):
        if found := [frame[column].cat.categories for frame in frames if column in frame]:
            types[column] = pd.CategoricalDtype(pd.Index(sorted(set().union(*found), key=natural_order), dtype=str))
    return [frame.reindex(columns=frame.columns.union(list(types))).astype(types) for frame in frames]


def _undefined_anywhere(labels: pd.Categorical, row: Ints, level: Ints) -> pd.Categorical:
    """For each row of the mean, the metrics that were 0/0 at some level."""
    table = np.full((row.max() + 1, level.max() + 1), -1, dtype=labels.codes.dtype)
    table[row, level] = labels.codes
    patterns, codes = np.unique(table, axis=0, return_inverse=True)
    words = [" ".join(labels.categories[pattern[pattern >= 0]]).split() for pattern in patterns]
    return categorical(codes.ravel(), [" ".join(dict.fromkeys(own)) for own in words])
