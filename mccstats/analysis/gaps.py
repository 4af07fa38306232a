"""Checks for what is missing from the results, and what was left out because of it."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mccstats.analysis.checks import Check
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.grid import Grid
from mccstats.analysis.scores import Scores
from mccstats.display.words import count, listing


def check_gaps(e: Evidence) -> Iterator[Check]:
    label, scores, grid = e.metric.label, e.workings.scores, e.workings.grid
    if empty := [method for method in e.results.methods if method not in scores.methods]:
        message = f"Left out, with no {label} score at all: {listing(empty, 4)}."
        yield Check("warning", "empty_method", message, [(None, m, f"{m} has no {label} score.") for m in empty])
    yield from _missing_cells(e, scores)
    yield from _partial_cells(scores, grid)
    yield from _near_names(e)
    yield from _unpaired(e)
    yield from _failed_fits(e)
    yield from (Check("warning", "input", warning) for warning in e.results.warnings)
    yield from _undefined_scores(e)
    if asked := [f"--{name}" for name in ("where", "include", "exclude") if name in e.results.options]:
        yield Check("warning", "selection", f"Only part of the input is compared, chosen with {listing(asked)}.")
    ratios = e.datasets["imbalance_ratio"]
    if ratios.notna().any() and (unknown := list(e.datasets["dataset"][ratios.isna()])):
        message = (
            f"The results by imbalance leave out {count(len(unknown), 'dataset')} with no imbalance ratio: "
            f"{listing(unknown, 3)}."
        )
        yield Check("warning", "missing_ratio", message, [(d, None, f"{d} has no imbalance ratio.") for d in unknown])


def _cells(scores: Scores, where: np.ndarray) -> list[tuple[str, str]]:
    dataset, method = np.nonzero(where)
    return list(zip(scores.datasets[dataset].tolist(), scores.methods[method].tolist(), strict=True))


def _missing_cells(e: Evidence, scores: Scores) -> Iterator[Check]:
    missing, n = scores.n == 0, len(scores.datasets)
    if not (cells := _cells(scores, missing)):
        return
    message = (
        f"There is no score for {listing([f'{m} on {d}' for d, m in cells], 3)}. Ranks and overall means use the "
        f"{e.n_ranked} of {n} datasets that every method has; each pair is tested on what that pair has."
    )
    yield Check("warning", "missing_cell", message, [(d, m, f"{m} has no score on {d}.") for d, m in cells])
    cost = missing[missing.sum(axis=1) == 1].sum(axis=0)
    if cost.max() >= max(2, 0.1 * n) and len(scores.methods) > 2:
        method = scores.methods[cost.argmax()]
        message = (
            f"{method} alone keeps {count(cost.max(), 'dataset')} out of the ranking. "
            f"--exclude {shlex.quote(method)} leaves it out instead."
        )
        yield Check("warning", "patchy_method", message, [(None, method, message)])


def _partial_cells(scores: Scores, grid: Grid) -> Iterator[Check]:
    full = np.broadcast_to(grid.n_resamples[:, None], scores.n.shape)
    partial = scores.partial(grid)
    if not scores.resampled or not (cells := _cells(scores, partial)):
        return
    sizes = zip(cells, scores.n[partial], full[partial], strict=True)
    places = [(d, m, f"{m} has {n:g} of {most:g} resamples on {d}.") for (d, m), n, most in sizes]
    message = (
        f"Some resamples are missing for {listing([f'{m} on {d}' for d, m in cells], 3)}. "
        "Means and ranks use those that are there, and a pair's tests those that both methods have."
    )
    yield Check("warning", "partial_cell", message, places)


def _unpaired(e: Evidence) -> Iterator[Check]:
    rows = e.per_dataset[e.per_dataset["n"] < 2] if e.resampled else e.per_dataset[:0]
    rows = rows[rows["test"] == "corrected"]
    if len(rows):
        first = rows.iloc[0]
        message = (
            f"In {count(len(rows), 'case')} two methods share fewer than two resamples of a dataset, such as "
            f"{first['method_a']} and {first['method_b']} on {first['dataset']}, so there is no paired test. "
            "Methods must be run on the same splits, under the same labels."
        )
        datasets = rows["dataset"].unique()
        yield Check(
            "warning", "unpaired", message, [(d, None, f"Some methods on {d} cannot be paired.") for d in datasets]
        )


def _near_names(e: Evidence) -> Iterator[Check]:
    """'svm' beside 'SVM' is likely one name, if it leaves cells empty."""
    for names in (e.methods, e.results.datasets) if e.n_ranked < len(e.datasets) else ():
        spellings = defaultdict(list)
        for name in names:
            spellings[re.sub(r"[\s_-]", "", name.casefold())].append(f"'{name}'")
        if twins := next((group for group in spellings.values() if len(group) > 1), None):
            message = f"{listing(twins)} count as different names. If they are one, spell them alike."
            yield Check("warning", "near_names", message)


def _failed_fits(e: Evidence) -> Iterator[Check]:
    frame = e.results.frame
    if "failure" in frame and len(failed := frame["method"][frame["failure"].notna()]):
        message = f"{count(len(failed), 'fit')} failed, with no scores ({_tally(failed)}); see the 'failure' column."
        yield Check("warning", "failed_fit", message)


def _undefined_scores(e: Evidence) -> Iterator[Check]:
    """How often the rule for 0/0 applied: a limit for the main metric, and a note for the others."""
    frame = e.results.frame
    if "undefined" not in frame:
        return
    for metric in e.metrics:
        labels = [label for label in frame["undefined"].cat.categories if metric.key in label.split()]
        if len(methods := frame["method"][frame["undefined"].isin(labels)]):
            cause = ", as when a classifier predicts one class" if metric.key == "mcc" else ""
            message = (
                f"In {len(methods):,} of {count(frame[metric.name].count(), 'score')} {metric.label} divides by zero"
                f"{cause} ({_tally(methods)}). Such a ratio counts as 0."
            )
            yield Check("warning" if metric == e.metric else "note", "undefined", message)


def _tally(methods: "pd.Series[str]") -> str:
    counts = methods.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    return listing([f"{method}: {n:,}" for method, n in counts.items() if n], 3)
