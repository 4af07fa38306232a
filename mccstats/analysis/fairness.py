"""Checks of the experiment: the same splits for all, a metric fit for the data, and methods that learn."""

import re
from collections.abc import Iterator

import numpy as np

from mccstats.analysis.checks import Check, Severity
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.scale import SLACK, scale_of
from mccstats.display.numbers import rounding_of
from mccstats.display.words import count, listing

_IMBALANCED = 3
_BY_HITS = ("accuracy", "error_rate")
_MAJORITY_SCORES = {"mcc": 0.0, "kappa": 0.0, "balanced_accuracy": 0.5, "roc_auc": 0.5, "accuracy": np.nan}
_BASELINE = re.compile(r"majority|dummy|zero_?r|featureless|constant|baseline|chance|^random$|null", re.IGNORECASE)


def check_fairness(e: Evidence) -> Iterator[Check]:
    yield from _splits(e)
    yield from _majority(e)
    imbalanced = int((e.datasets["imbalance_ratio"] >= _IMBALANCED).sum())
    if imbalanced and all(m.key in _BY_HITS for m in e.metrics if m.kind == "quality") and e.metric.key in _BY_HITS:
        ratio = e.datasets["imbalance_ratio"].max()
        message = (
            f"The only metric is {e.metric.label}, and {count(imbalanced, 'dataset')} of {len(e.datasets)} "
            f"{'is' if imbalanced == 1 else 'are'} imbalanced (up to {ratio:.3g} to 1). There, ignoring the rare class "
            "scores well. Add MCC or balanced accuracy."
        )
        yield Check("warning", "accuracy_only", message)


def _splits(e: Evidence) -> Iterator[Check]:
    grid, datasets = e.workings.grid, e.workings.scores.datasets
    sizes: list[tuple[str, Severity, str]] = [
        ("n_test", "fault", "so they were not tested on the same rows, and paired tests do not apply"),
        ("n_train", "warning", "so they did not learn from the same rows, unless by resampling them"),
    ]
    for column, severity, upshot in sizes:
        if column in e.results.frame:
            values = grid.flat(column)
            uneven = datasets[(np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)).any(axis=1)]
            if len(uneven):
                message = f"On {listing(uneven, 3)}, the methods' {column} differ for the same resample, {upshot}."
                places = [(d, None, f"On {d}, the methods' {column} differ for the same resample.") for d in uneven]
                yield Check(severity, "unequal_splits", message, places)
                break
    if e.resampled and np.ptp(grid.n_resamples):
        message = (
            f"The datasets have from {grid.n_resamples.min()} to {grid.n_resamples.max()} resamples; each counts once."
        )
        yield Check("note", "unequal_resamples", message)


def _majority(e: Evidence) -> Iterator[Check]:
    """By the first metric that tells: methods that do no better than that on most datasets."""
    by_key = {scores.metric.key: scores for scores in reversed(e.workings.all_scores)}
    if not (key := next((key for key in _MAJORITY_SCORES if key in by_key), None)):
        return
    scores, ratios = by_key[key], e.datasets["imbalance_ratio"].to_numpy()
    floor = ratios / (1 + ratios) if key == "accuracy" else np.full(ratios.size, _MAJORITY_SCORES[key])
    rounding = min(rounding_of(scores.mean), 0.005) if key == "accuracy" else 0
    margin = (scores.mean - rounding) / scale_of(scores.metric, scores.mean) - floor[:, None]
    failing, known = (margin <= SLACK).sum(axis=0), (~np.isnan(margin)).sum(axis=0)
    proviso = " (if there are two classes)" if key in ("accuracy", "balanced_accuracy") else ""
    places = [
        (
            None,
            method,
            f"By {scores.metric.label}, {method} does no better than always predicting the majority class{proviso}, "
            f"on {n} of {count(total, 'dataset')}.",
        )
        for method, n, total in zip(scores.methods, failing, known, strict=True)
        if 2 * n > total and not _BASELINE.search(method)
    ]
    if places:
        more = f" The same goes for {listing([place[1] for place in places[1:]], 3)}." if len(places) > 1 else ""
        yield Check("warning", "no_better_than_majority", places[0][2] + more, places)
