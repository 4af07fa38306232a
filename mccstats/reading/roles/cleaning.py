"""Rows and cells that are no results: remarks, summaries over the resamples, abandoned runs and mistyped numbers."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.display.words import count, listing
from mccstats.errors import InputError
from mccstats.metrics.catalog import names_a_metric
from mccstats.reading.formats.typeset import MOST_ROWS
from mccstats.reading.roles.familiar_names import is_finished
from mccstats.reading.roles.model import CONDITION, METRIC
from mccstats.reading.roles.names import describes_dataset, is_a_cost, plainest, summary_kind
from mccstats.reading.roles.score_columns import number_columns
from mccstats.reading.roles.sheet_results import quoted
from mccstats.reading.roles.view import View
from mccstats.results import KEYS
from mccstats.sheets.cells import categorical, class_label, read_labels, read_numbers, rows_labelled
from mccstats.sheets.failures import is_failure
from mccstats.sheets.headings import squash
from mccstats.sheets.numbers import is_missing, looks_numeric, parse_cell
from mccstats.sheets.sheet import clean_text, distinct_cells

_MOST_SUMMARIES = 4  # among the labels of resamples
_MOST_LABELS = 10_000
_STAND_IN = re.compile(r"(is|was)?imputed(score|result)?|(is|used)fallback")
_YES, _NO = {"1", "true", "yes"}, {"0", "false", "no"}
_SLASHED_SCORES = re.compile(r"\W*\d+\.\d+[^/+]*/\W*\d+\.\d")
_LAST_UNIT = re.compile(r"[ _(\[](%|[^\W\d_]{1,4})[)\]]?$")
_LARGEST = 1e150
_TWO_SCORES = re.compile(r"\W*\d+\.\d+\W+\d")


def without_rows_of_text(view: View) -> View:
    """Leave out rows with words where the others have scores, such as '3/1/0' under 'W/T/L'."""
    cells = view.sheet.cells
    typed = [c for c in view.others[:MOST_ROWS] if not pd.api.types.is_numeric_dtype(cells[c])]
    if not typed or len(cells) > MOST_ROWS or cells.size > 100 * MOST_ROWS:
        return view
    texts = np.vectorize(clean_text, otypes=[object])(cells.astype(object).to_numpy(na_value=""))
    numeric = np.vectorize(looks_numeric, otypes=[bool])(texts)
    worded = ~numeric & ~np.vectorize(lambda text: is_missing(text) or is_failure(text), otypes=[bool])(texts)
    scored = (numeric.sum(axis=0) >= worded.sum(axis=0)) & numeric.any(axis=0) & cells.columns.isin(view.others)
    if not worded[:, scored].any():
        return view
    labels = [" ".join(filter(None, row)) for row in texts[:, ~scored]]
    keep = np.ones(len(cells), dtype=bool)
    for i in np.flatnonzero(worded[:, scored].any(axis=1)):
        words = texts[i, scored & worded[i]]
        named = any(summary_kind(cell) or is_a_cost(cell) or describes_dataset(cell) for cell in texts[i, ~scored])
        all_words = not numeric[i, scored].any() and len(set(words)) > 1 and not any(map(_TWO_SCORES.match, words))
        keep[i] = not (named or all_words)
    if keep.all() or not keep.any():
        return view
    return view.rows(keep).noting(f"Rows not used: {quoted([labels[i] for i in np.flatnonzero(~keep)])}.")


def without_summaries(view: View, scores: list[str]) -> View:
    """Leave out summaries over the resamples, and remarks: rows that have neither a whole key nor a score.

    A summary over datasets or methods stays, to be told by its values, unless it lacks a key.
    """
    sheet = view.sheet
    summary, named, keyless = np.zeros((3, len(sheet.cells)), dtype=bool)
    roles = [role for role in (*KEYS, CONDITION, METRIC) if role in view.roles]
    if all(_is_plain(sheet.cells[column], role) for role in roles for column in view.roles[role]):
        return _without_trailing_text(view, scores)
    labels = {role: read_labels(sheet, view.roles[role]) for role in roles}
    for role, own in labels.items():
        keyless |= own.codes < 0 if len(own.categories) else False
        if role in ("repeat", "fold"):
            odd = rows_labelled(own, _odd_resamples(list(own.categories)).__contains__)
            datasets = labels["dataset"].codes if "dataset" in labels else np.zeros(odd.size)
            summary |= odd & (np.isin(datasets, datasets[~odd]) | rows_labelled(own, summary_kind))
        elif len(own.categories) <= _MOST_LABELS:
            named |= rows_labelled(own, summary_kind)
    summary |= named & keyless
    remark = keyless & ~summary
    if remark.any():
        remark[remark] = sheet.cells.loc[remark, scores].isna().all(axis="columns")
    if (summary | remark).all():
        raise sheet.refuse("no row has both its names and a score.", mend="Check that the file was saved in full.")
    notes = [f"Summary rows not used: {_rows(view, summary)}."] if summary.any() else []
    notes += [f"Not used, for want of a key and a score: {_rows(view, remark)}."] if remark.any() else []
    return _without_trailing_text(view.rows(~(summary | remark)).noting(*notes), scores)


def _rows(view: View, marked: Bools) -> str:
    rows = view.sheet.cells.index[marked].unique()
    return f"{count(len(rows), 'row')} ({listing(rows[:1000])})"


def _is_plain(cells: "pd.Series[Any]", role: str) -> bool:
    """Whether every row has a label, and none stands out among resamples."""
    codes, distinct = distinct_cells(cells)
    labels = [clean_text(cell) for cell in distinct[:_MOST_LABELS]]
    return codes.min() >= 0 and all(labels) and not (role in ("repeat", "fold") and _odd_resamples(labels))


def _odd_resamples(labels: list[str]) -> set[str]:
    """Among numbered resamples, a word is their summary in any language, or a score on the training rows."""
    words = {label for label in labels if label and not re.search(r"\d", label)}
    if len(labels) - len(words) >= 2 and len(words) <= _MOST_SUMMARIES:
        return words
    summaries = set(filter(summary_kind, words))
    return summaries if len(summaries) < len(labels) else set()


def _without_trailing_text(view: View, scores: list[str]) -> View:
    """A remark under a wide table stands in the column of names, and has no scores."""
    sheet = view.sheet
    if not view.headers or not scores or not view.unreadable.keys().isdisjoint(scores):
        return view
    scored = sheet.cells[scores].notna().any(axis="columns").to_numpy()
    for words in sheet.failures.values():
        scored = scored | words.notna()
    rows = pd.factorize(sheet.cells.index)[0]
    trailing = rows > rows[scored].max(initial=-1)
    if trailing.all():
        raise sheet.refuse("no row holds scores for a dataset.", mend="Check that the file was saved in full.")
    if not trailing.any():
        return view
    return view.rows(~trailing).noting(f"Not used, for want of a score: {_rows(view, trailing)}.")


def without_abandoned_runs(view: View) -> View:
    """A run that a tracker marks as not finished counts unless it was run again, or lacks both a key and a score."""
    sheet = view.sheet
    column = next((c for c in sheet.columns if squash(c) in ("status", "state") and c not in view.taken), None)
    if column is None:
        return view
    finished = rows_labelled(read_labels(sheet, [column]), is_finished)
    if finished.all() or not finished.any():
        return view
    keys = [key for role in KEYS for key in view.roles.get(role, [])]
    scores = [c for c in view.others if names_a_metric(c) and not is_a_cost(c)]
    kept = ~finished & sheet.cells[scores].notna().any(axis="columns").to_numpy()
    if "method" in view.roles:
        codes = read_labels(sheet, keys).codes
        whole = sheet.cells[keys].notna().all(axis="columns").to_numpy()
        kept = ~finished & whole & ~np.isin(codes, codes[finished]) & ~pd.Series(codes).duplicated().to_numpy()
    dropped = ~finished & ~kept
    if dropped.any():
        view = view.noting(f"Not used, as '{column}' says that they did not finish: {_rows(view, dropped)}.")
    if kept.any():
        warning = f"'{column}' marks {count(int(kept.sum()), 'run')} as not finished; any scores of theirs are used. "
        warning += f"--where {column}={clean_text(sheet.cells[column][finished].iloc[0])} leaves them out."
        view = replace(view, warnings=(*view.warnings, warning))
    return view.rows(~dropped)


def with_imputed_as_failed(view: View) -> View:
    """A score that a flag marks as imputed stands in for a run that failed, so the run is recorded as failed."""
    column = next((c for c in view.others if _STAND_IN.fullmatch(squash(c))), None)
    if column is None:
        return view
    flags = read_labels(view.sheet, [column], lambda label: class_label(label).casefold())
    imputed = rows_labelled(flags, _YES.__contains__)
    if not set(flags.categories) <= _YES | _NO or imputed.all():
        return view
    view = view.dropping([column])
    scores, reason = number_columns(view), categorical(np.where(imputed, 0, -1), ["imputed"])
    sheet = replace(view.sheet, failures={**view.sheet.failures, **dict.fromkeys(scores, reason)})
    view = replace(view, sheet=sheet).with_columns({c: sheet.cells[c].mask(imputed) for c in scores})
    warning = f"'{column}' marks {count(int(imputed.sum()), 'score')} as imputed. Those count as failed runs."
    return replace(view, warnings=(*view.warnings, warning)) if imputed.any() else view


def without_units_of_headings(view: View) -> View:
    """A unit that ends a heading, as in 'time (s)', adds nothing where it is typed again beside the numbers."""
    cells = view.sheet.cells
    for column in view.others if len(cells) <= MOST_ROWS else ():
        unit = _LAST_UNIT.search(column)
        if unit and not pd.api.types.is_numeric_dtype(cells[column]):
            again = rf"(?<=\d) ?{re.escape(unit[1])}(?!\w)"
            view = view.with_columns({column: cells[column].astype(object).replace(again, "", regex=True)})
    return view


def with_unreadable_cells_apart(view: View) -> View:
    """Empty the cells among the numbers that are none. Whether that stops the reading depends on the column's role.

    Of several scores in a cell of a printed table, as in '59.0 / 64.2', the first is taken.
    """
    sheet, unreadable, several = view.sheet, {}, []
    if len(sheet.cells) > MOST_ROWS:
        return view
    typed = [c for c in view.others if not pd.api.types.is_numeric_dtype(sheet.cells[c])]
    for column in number_columns(view.only(typed)):
        if not (error := _error_in(view, column)):
            continue
        texts = sheet.cells[column].astype(object).map(clean_text)
        if sheet.printed and texts.str.match(_SLASHED_SCORES).any():
            several.append(column)
            view = view.with_columns({column: (texts := texts.map(_first_score))})
            error = _error_in(view, column)
        if error:
            unreadable[column] = error
            view = view.with_columns({column: texts.where(texts.map(lambda text: _is_readable(text, sheet.decimal)))})
    notes = [f"Of the several scores in a cell of {quoted(several)}, the first is used."] if several else []
    return replace(view, unreadable=unreadable).noting(*notes)


def _error_in(view: View, column: str) -> InputError | None:
    try:
        read_numbers(view.sheet, [column])
    except InputError as error:
        return error
    return None


def _first_score(text: str) -> str:
    first = text.partition("/")[0].strip(" *")
    if "+/-" in text or not (looks_numeric(first) or is_missing(first)):
        return text
    return f"**{first}**" if text.startswith("**") else first


def _is_readable(text: str, decimal: str) -> bool:
    try:
        return not abs(parse_cell(text, decimal).mean) > _LARGEST
    except ValueError:
        return False


def without_stray_predictions(view: View) -> View:
    """Leave out a closing 'Total' row, and give a name that a few rows spell differently its usual spelling."""
    first = view.sheet.cells.iloc[:, 0]
    if summary_kind(clean_text(first.iloc[-1])) and (last := (first == first.iloc[-1]).to_numpy()).sum() == 1:
        view = view.rows(~last).noting(f"Summary rows not used: {_rows(view, last)}.")
    for column in (*view.roles.get("method", []), *view.roles.get("dataset", [])):
        labels = read_labels(view.sheet, [column])
        if len(set(map(plainest, labels.categories))) == len(labels.categories):
            continue
        counts = pd.Series(labels).value_counts()
        usual = {plainest(str(name)): str(name) for name in reversed(counts.index)}
        rare = {name: own for name in labels.categories if 2 * counts[name] < counts[own := usual[plainest(name)]]}
        if rare:
            spelled = categorical(labels.codes, [rare.get(name, name) for name in labels.categories])
            view = view.with_columns({column: spelled}).noting(f"Taken as other spellings: {quoted(list(rare))}.")
    return view
