"""Pairing the rows that each run of each method was tested on, from one file or several."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.display.words import count
from mccstats.errors import InputError
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.named_columns import named_subject_column
from mccstats.results import Results, RunOutput, TestSet

_CHANGES_TO_A_CLASS = 4  # of the true class from row to row; with fewer, the rows may only be sorted by class
_UNPAIRED = (
    "The predictions cannot be tested in pairs. That needs the same rows for all methods, under the same IDs or in "
    "the same order."
)


def with_rows_paired(results: Results, options: ReadOptions) -> Results:
    """Keep one `TestSet` for each dataset if all its runs share their rows, and otherwise keep no rows at all."""
    if not results.test_sets:
        return results
    frame, by_dataset = results.frame, defaultdict(list)
    resampled = any(frame[key].nunique() > 1 for key in ("repeat", "fold") if key in frame)
    methods, datasets = set(results.methods), set(results.datasets)
    for own in results.test_sets:
        if own.dataset in datasets and own.runs.keys() <= methods:
            by_dataset[own.dataset].append(own)
    joined: list[TestSet] = []
    for runs in by_dataset.values():
        if (whole := _joined(runs, results.name, resampled=resampled)) is None:
            break
        joined.append(whole)
    if len(joined) < len(datasets):
        return _without_rows(results, options, resampled=resampled)
    notes = list(results.notes)
    if column := next((own.subject_column for own in joined if own.subject_column), None):
        n_subjects = sum(len(pd.unique(own.subjects)) for own in joined if own.subjects is not None)
        notes.append(f"Rows with the same '{column}' count as one unit: {count(n_subjects, 'subject')}.")
    frame = frame if resampled else frame.drop(columns=["repeat", "fold"], errors="ignore")
    return replace(results, frame=frame, test_sets=tuple(joined), notes=tuple(notes))


def _without_rows(results: Results, options: ReadOptions, *, resampled: bool) -> Results:
    differ = resampled and all(own.ids is not None for own in results.test_sets)
    notes, warnings = results.notes, results.warnings
    if resampled and named_subject_column(options):
        notes += ("--cluster-col has no effect: the resamples have other rows, so their scores are compared.",)
    if not resampled:
        warnings += (_UNPAIRED,)
    return replace(results, test_sets=(), notes=notes, warnings=warnings, splits_differ=differ)


def _joined(each: list[TestSet], name: str, *, resampled: bool) -> TestSet | None:
    """Put the runs of one dataset into the row order of the first; None unless they have the same rows."""
    first = next((own for own in each if own.subjects is not None), each[0])
    classes = pd.Index(first.classes).append([pd.Index(own.classes) for own in each]).unique()
    if resampled and first.ids is None and not _order_tells_rows(first):
        return None
    runs = defaultdict[str, list[RunOutput]](list)
    for own in each:
        if (rows := _rows_in_order(first, own)) is None:
            return None
        own, places = own.take(rows), classes.get_indexer(pd.Index(own.classes))
        if own.truth is not None and not np.array_equal(places[own.truth], np.asarray(first.truth)):
            return None
        _check_subjects(first, own, name)
        for method, (run,) in own.runs.items():
            runs[method].append(run if run.predicted is None else replace(run, predicted=places[run.predicted]))
    return replace(first, classes=tuple(classes), runs=dict(runs))


def _order_tells_rows(own: TestSet) -> bool:
    """Two different splits would not give the same sequence of classes, unless they are sorted by class."""
    return own.truth is not None and int(np.count_nonzero(np.diff(own.truth))) > _CHANGES_TO_A_CLASS * len(own.classes)


def _rows_in_order(first: TestSet, own: TestSet) -> Ints | None:
    """Pair the rows by their IDs, or else by their order within each subject, or else by their order."""
    if own.n_rows != first.n_rows:
        return None
    rows = np.arange(own.n_rows)
    if first.ids is not None and own.ids is not None:
        if not np.array_equal(first.ids, own.ids):
            rows = pd.Index(own.ids).get_indexer(pd.Index(first.ids))
        return rows if rows.min() >= 0 else None
    if first.subjects is not None and own.subjects is not None:
        ours, theirs = pd.factorize(np.concatenate([first.subjects, own.subjects]))[0].reshape(2, -1)
        our_order, their_order = np.argsort(ours, kind="stable"), np.argsort(theirs, kind="stable")
        if np.array_equal(ours[our_order], theirs[their_order]):
            rows[our_order] = their_order
    return rows


def _check_subjects(first: TestSet, own: TestSet, name: str) -> None:
    if own.subjects is None or first.subjects is None or not (differs := own.subjects != first.subjects).any():
        return
    at, (leader,), (method,) = int(differs.argmax()), first.runs, own.runs
    row = f"test row {at + 1}" if own.ids is None else f"the row with the ID '{own.ids[at]}'"
    raise InputError(
        f"{row} has the subject '{first.subjects[at]}' for '{leader}' and '{own.subjects[at]}' for '{method}'.",
        "Give it one subject, or use --cluster-col none.",
        [name, f"column '{own.subject_column}'"],
    )
