"""The long layout: a row for each method and resample, and a column for each metric."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.arrays import Floats
from mccstats.display.words import listing
from mccstats.errors import located
from mccstats.metrics.catalog import describe_metric, known_metric, match_metric, names_a_metric
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.cleaning import without_summaries
from mccstats.reading.roles.key_columns import read_keys
from mccstats.reading.roles.main_metric import main_of
from mccstats.reading.roles.names import is_generic, is_setting, method_in, metric_in, stem_of
from mccstats.reading.roles.score_columns import number_columns, score_columns
from mccstats.reading.roles.sheet_results import AS_PRINTED, OTHER_BRACKETS, Part, describe_roles, quoted
from mccstats.reading.roles.view import View, failure_column, may_be_a_label
from mccstats.results import sd_column, se_column
from mccstats.sheets.cells import Numbers, constant, is_text, read_numbers
from mccstats.sheets.headings import RUN_COUNTS, is_spread, squash, statistic_of, without_error_words
from mccstats.sheets.sheet import Sheet

_SAMPLE = 100_000  # rows


def metric_columns(view: View, options: ReadOptions) -> list[str]:
    """The columns that are surely scores, the likeliest main one first, while the keys are still unknown."""
    if view.headers:
        return view.others
    asked = _asked(view, options)
    scores, spreads = score_columns(view)
    named = [c for c in scores if c == asked or is_generic(c) or names_a_metric(c)]
    rest = [c for c in scores if not named or not may_be_a_label(view.sheet.cells[c])]
    ordered = sorted(dict.fromkeys(named + rest), key=lambda c: (c != asked, describe_metric(c).kind == "time"))
    return [*ordered, *spreads.values()]


def _asked(view: View, options: ReadOptions) -> str | None:
    return match_metric(options.metric, view.others) if options.metric else None


def read_long(view: View, options: ReadOptions) -> Part:
    asked, errors = _asked(view, options), _error_columns(view)
    view = view.without(errors.values())
    candidates = [
        c for c in view.others if c == asked or (view.headers and not is_spread(c)) or _may_be_metric(view.sheet, c)
    ]
    if any(statistic_of(column) == "mean" for column in candidates):  # as from pandas' describe()
        candidates = [c for c in candidates if c == asked or not _is_other_statistic(c)]
    view = without_summaries(view, candidates)
    sheet = view.sheet
    keys = read_keys(sheet, view.roles, view.in_file)
    if "group" in keys and not _groups_datasets(keys["group"], keys["dataset"]):
        del keys["group"]
        view = replace(view, roles={role: own for role, own in view.roles.items() if role != "group"})
    keys.setdefault("method", constant(method_in(sheet.stem), len(sheet.cells)))
    scores = _scores(view, candidates, candidates if view.headers else [asked or ""], keys)
    scores, warnings = _without_unreadable(view, scores, asked)
    mixed = _mixed(sheet, scores, asked)
    scores = {c: numbers for c, numbers in scores.items() if c not in mixed}
    columns: dict[str, np.ndarray] = {metric: numbers.values for metric, numbers in scores.items()}
    spreads = {m: c for c in view.others if is_spread(c) for m in scores if _spread_of(c, m, scores)}
    for column in view.unreadable.keys() & {*spreads.values(), *errors.values(), *view.taken}:
        raise view.unreadable[column]
    for metric, numbers in scores.items():
        sds = read_numbers(sheet, [spreads[metric]]).values if metric in spreads else numbers.sds
        if sds is not None:
            columns[sd_column(metric)] = sds
        if metric in errors:
            columns[se_column(metric)] = read_numbers(sheet, [errors[metric]]).values
        if sheet.printed:
            printed = metric + AS_PRINTED
            columns[printed] = sheet.cells[printed if printed in sheet.cells else metric].to_numpy(dtype=object)
    layout = _describe(view, list(scores), any(sd_column(metric) in columns for metric in scores))
    notes = [
        *view.notes,
        layout,
        *filter(None, mixed.values()),
        *view.unused_note([*scores, *spreads.values(), *errors.values()]),
    ]
    notes += [OTHER_BRACKETS] * any(numbers.other_brackets for numbers in scores.values())
    failed = failure_column(keys, [sheet.failures[c] for c in scores if c in sheet.failures])
    frame = pd.DataFrame(keys | columns | failed, index=sheet.cells.index, copy=False)
    part = Part(sheet, frame, list(scores), notes, (*view.warnings, *warnings), from_headings=bool(view.headers))
    main = [c for c in scores if describe_metric(c).kind == "quality" and "train" not in c.casefold()]
    if len(main) == 1 and is_generic(main[0]):
        hint = metric_in(sheet.stem) if len(scores) == 1 else None
        return part.renaming(main[0], hint or main[0], unnamed=True)
    return part


def _without_unreadable(
    view: View, scores: dict[str, Numbers], asked: str | None
) -> tuple[dict[str, Numbers], list[str]]:
    """A cell that is no number stops the reading if it is the main metric's. Any other metric is left out."""
    spoilt = {column: view.unreadable[column] for column in scores if column in view.unreadable}
    main = asked or main_of(sorted(scores, key=view.sheet.columns.index))
    if main in spoilt:
        raise spoilt[main]
    warnings = [f"{located(error.problem, error.place)} So '{c}' is not used." for c, error in spoilt.items()]
    return {column: numbers for column, numbers in scores.items() if column not in spoilt}, warnings


def _error_columns(view: View) -> dict[str, str]:
    """Map each column of scores to that of its standard errors. One beside a number of runs is no test set's."""
    if any(squash(column) in (*RUN_COUNTS, "n") for column in view.sheet.columns):
        return {}
    stems = {column: stem for column in view.others if (stem := without_error_words(column)) is not None}
    scores = [c for c in view.others if c not in stems and (is_generic(c) or names_a_metric(c))]
    found = {}
    for column, stem in stems.items():
        owners = [score for score in scores if stem_of(score) == stem_of(stem)] if stem else scores
        if len(owners) == 1 and not is_text(view.sheet, column):
            found[owners[0]] = column
    return found


def _is_other_statistic(column: str) -> bool:
    return statistic_of(column) not in (None, "mean") or column.removesuffix("%").isdecimal()


def _groups_datasets(groups: pd.Categorical, datasets: pd.Categorical) -> bool:
    """A 'group' or 'family' that varies within most datasets is one of methods or of runs."""
    pairs = pd.DataFrame({"group": groups.codes[:_SAMPLE], "dataset": datasets.codes[:_SAMPLE]}).drop_duplicates()
    return bool((pairs.loc[pairs["group"] >= 0, "dataset"].value_counts() > 1).sum() * 2 <= pairs["dataset"].nunique())


def _describe(view: View, scores: list[str], with_sds: bool) -> str:
    across = [role for role, columns in view.roles.items() if tuple(columns) == view.headers]
    if view.across and across:
        down = describe_roles({role: columns for role, columns in view.roles.items() if role not in across})
        found = ", ".join(filter(None, [down, f"a {across[0]} in each of {view.across} columns"]))
        return f"Wide table, one {'mean ± SD' if with_sds else 'score'} to a cell: {found}."
    by_file = "method from the file's name" if "method" not in view.roles and view.sheet.stem else ""
    found = ", ".join(filter(None, [by_file, describe_roles(view.roles)]))
    return f"Long table: {'; '.join(filter(None, [found, f'scores from {quoted(scores)}']))}."


def _may_be_metric(sheet: Sheet, column: str) -> bool:
    if is_spread(column) or (is_setting(column) and not is_generic(column)):
        return False
    metric = known_metric(column)
    # 'error' may hold messages and 'time' dates, but text under 'mcc' is a fault to report.
    return bool(metric and metric.higher_is_better) or not is_text(sheet, column)


def _scores(view: View, candidates: list[str], asked: list[str], keys: dict[str, pd.Categorical]) -> dict[str, Numbers]:
    """The columns named like a metric, and those others that behave like one."""
    sheet = view.sheet
    sure = [c for c in candidates if c in asked or is_generic(c) or names_a_metric(c)]
    scores = {c: read_numbers(sheet, [c]) for c in sure}
    unsure = {c: read_numbers(sheet, [c]) for c in number_columns(view.only(set(candidates).difference(sure)))}
    measured = {c: numbers for c, numbers in unsure.items() if not _looks_set(numbers, keys)}
    scores |= measured if scores or measured else unsure
    filled = [c for c in scores if c in view.unreadable or not np.isnan(scores[c].values).all()]
    scores = {c: scores[c] for c in sorted(filled or scores.keys() & sheet.failures)}
    if not scores:
        raise sheet.refuse(
            f"no column holds scores; the columns are {quoted(sheet.columns)}.",
            mend="Add one such as 'mcc', or name it with --metric.",
        )
    return scores


def _looks_set(numbers: Numbers, keys: dict[str, pd.Categorical]) -> bool:
    """Whole numbers, or one value for each method or dataset, suggest a setting and not a measurement."""
    values = numbers.values[:_SAMPLE]
    if (np.nan_to_num(values) % 1 == 0).all():
        return True
    for key in ("method", "dataset"):
        grouped = pd.Series(values).groupby(keys[key].codes[: values.size])
        if grouped.count().max() > 1 and grouped.nunique().max() <= 1:
            return True
    return False


def _mixed(sheet: Sheet, scores: dict[str, Numbers], asked: str | None) -> dict[str, str]:
    """Columns such as 'result' that only repeat named metrics, with a note for those that mix several."""
    named = {c: numbers.values for c, numbers in scores.items() if not is_generic(c)}
    copies = {}
    for column in sorted(scores.keys() - named.keys()):
        sources = sorted(_copied_from(scores[column].values, named))
        mix = f"'{column}' mixes {listing(sources)}" if len(sources) > 1 else ""
        if mix and column == asked:
            raise sheet.refuse(f"{mix}, which cannot be averaged.", mend=f"Choose one, as in --metric {sources[0]}.")
        if sources and column != asked:
            copies[column] = mix and f"{mix}, so it is not used."
    return copies


def _spread_of(column: str, metric: str, scores: dict[str, Numbers]) -> bool:
    return stem_of(column) == stem_of(metric) or (not stem_of(column) and len(scores) == 1)


def _copied_from(values: Floats, named: dict[str, Floats]) -> list[str]:
    """The named metrics from which a column such as 'result' takes all its values, perhaps negated."""
    rest, sources = ~np.isnan(values), []
    matches = {name: np.abs(values) == np.abs(other) for name, other in named.items()}
    while rest.any() and matches:
        best = max(matches, key=lambda name: (matches[name] & rest).sum())
        if not (matches[best] & rest).any():
            break
        rest &= ~matches.pop(best)
        sources.append(best)
    return [] if rest.any() else sources
