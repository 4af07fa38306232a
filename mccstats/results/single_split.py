"""Predictions for one test set, from one file or several: every method gives a row the same subject."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.display.words import count
from mccstats.errors import InputError
from mccstats.results.model import Predictions, Results
from mccstats.results.options import ReadOptions
from mccstats.results.roles import named_subject_column


def as_single_split(results: Results, options: ReadOptions) -> Results:
    """Keep the rows only if they are of one test set, whose repeat and fold then say nothing."""
    frame = results.frame
    resamples = [key for key in ("repeat", "fold") if key in frame]
    if results.predictions and all(frame[key].nunique() <= 1 for key in ("dataset", *resamples)):
        return _with_shared_subjects(replace(results, frame=frame.drop(columns=resamples)))
    notes = results.notes
    if named_subject_column(options):
        notes += ("--cluster-col has no effect: with several test sets, their scores are compared, and not rows.",)
    return replace(results, predictions={}, notes=notes)


def _with_shared_subjects(results: Results) -> Results:
    predictions = {method: own for method, own in results.predictions.items() if method in results.methods}
    leader = next((method for method, own in predictions.items() if own.subjects is not None), None)
    if leader is None:
        return results
    first = predictions[leader]
    shared = {method: _matched(results, leader, method) for method in predictions}
    subjects = count(len(pd.unique(np.asarray(first.subjects))), "subject")
    note = f"Rows with the same '{first.subject_column}' count as one unit: {subjects}."
    return replace(results, predictions=shared, notes=(*results.notes, note))


def _matched(results: Results, leader: str, method: str) -> Predictions:
    """A method's rows with the subjects of the leader's, if they are the same rows."""
    first, own = results.predictions[leader], results.predictions[method]
    if method == leader or own.truth.size != first.truth.size:
        return own
    expected = np.asarray(first.subjects)
    if first.ids is not None and own.ids is not None:
        places = pd.Index(first.ids).get_indexer(pd.Index(own.ids))
        if (places < 0).any():
            return own
        expected = expected[places]
    else:
        if own.subjects is not None and (rows := _order_within_subjects(expected, own.subjects)) is not None:
            own = own.take(rows)
        if not np.array_equal(own.truth, first.truth):
            return own
    if own.subjects is not None and (differs := own.subjects != expected).any():
        at = int(differs.argmax())
        row = f"test row {at + 1}" if own.ids is None else f"the row with the ID '{own.ids[at]}'"
        raise InputError(
            f"{results.name}, column '{own.subject_column}': {row} has the subject '{expected[at]}' for '{leader}' "
            f"and '{own.subjects[at]}' for '{method}'. Give it one subject, or use --cluster-col none."
        )
    return replace(own, subjects=expected, subject_column=first.subject_column)


def _order_within_subjects(wanted: np.ndarray, given: np.ndarray) -> Ints | None:
    """The rows of `given` that pair a subject's k-th row with its k-th in `wanted`; None if the subjects differ."""
    ours, theirs = pd.factorize(np.concatenate([wanted, given]))[0].reshape(2, -1)
    our_order, their_order = np.argsort(ours, kind="stable"), np.argsort(theirs, kind="stable")
    if not np.array_equal(ours[our_order], theirs[their_order]):
        return None
    rows = np.empty_like(our_order)
    rows[our_order] = their_order
    return rows
