"""Checks for methods, datasets and columns that copy each other."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mccstats.analysis.checks import Check, Severity
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.scores import Scores
from mccstats.arrays import Floats
from mccstats.display.words import count, listing

_FEWEST_VALUES = 4  # distinct ones; fewer may agree by chance
_FEWEST_CORRELATED = 20
_SEARCH = 10  # more methods on one dataset are a search, in which many settings change nothing
# Metrics that are one number under usual conditions, such as balanced classes or micro-averaging.
_MAY_AGREE = [
    {"accuracy", "balanced_accuracy", "recall", "precision", "f1"},
    {"error_rate", "error", "ce", "loss", "log_loss", "mse", "mae", "brier"},
    {"fit_time", "time"},
]


def check_copies(e: Evidence) -> Iterator[Check]:
    w = e.workings
    yield from _methods(e)
    for twins in _twins(np.hstack([w.scores.mean, w.scores.sd]), w.scores.mean)[:3]:
        message = (
            f"The datasets {listing(w.scores.datasets[twins], 4)} have the same {e.metric.label} for every method."
        )
        yield Check("warning", "copied_dataset", f"{message} If they are one dataset, it counts more than once.")
    known = [scores for scores in w.all_scores if scores.metric.key]
    for first, second in combinations(known, 2):
        keys = {first.metric.key, second.metric.key}
        if len(keys) == 2 and not any(keys <= family for family in _MAY_AGREE):
            yield from _columns(first, second)


def _twins(rows: Floats, telling: Floats) -> list[list[int]]:
    """The sets of equal rows, where the same row of `telling` has enough distinct values."""
    same = defaultdict(list)
    for i, row in enumerate(np.where(np.isnan(rows), np.inf, rows + 0.0)):
        same[row.tobytes()].append(i)
    return [s for s in same.values() if len(s) > 1 and _varied(telling[s[0]])]


def _varied(values: Floats) -> bool:
    return np.unique(values[~np.isnan(values)]).size >= _FEWEST_VALUES


def _methods(e: Evidence) -> Iterator[Check]:
    """Separate runs can agree, as when a setting has no effect. Their times then tell them from a pasted column."""
    w, scores = e.workings, e.workings.scores
    summaries, telling = np.vstack([scores.mean, scores.sd]).T, scores.mean.T
    if len(scores.datasets) < _FEWEST_VALUES and scores.resampled:
        summaries = telling = w.resamples().swapaxes(0, 1).reshape(len(scores.methods), -1)
    if not (sets := _twins(summaries, telling)):
        return
    times = [other for other in w.all_scores[1:] if other.metric.kind == "time"]
    found: dict[Severity, list[list[str]]] = {}
    for twins in sets:
        names = list(scores.methods[twins])
        apart = any(
            np.nan_to_num(np.ptp(t.mean[:, t.methods.isin(names)], axis=1)).any()
            for t in times
            if t.methods.isin(names).any()
        )
        apart |= len(scores.datasets) == 1 and len(scores.methods) > _SEARCH
        grades: tuple[Severity, ...] = ("fault", "warning", "note")
        found.setdefault(grades[apart + (len(scores.datasets) == 1)], []).append(names)
    for severity, own in found.items():
        told = [f"{listing(names, 4)} have the same {e.metric.label} throughout." for names in own]
        more = f" So do {count(len(own) - 1, 'more set')} of methods." if len(own) > 1 else ""
        places = [(None, method, text) for names, text in zip(own, told, strict=True) for method in names[1:]]
        mend = "If one is a copy, mend it or leave it out with --exclude."
        yield Check(severity, "copied_method", f"{told[0]}{more} {mend}", places)


def _columns(first: Scores, second: Scores) -> Iterator[Check]:
    if len(first.methods) != len(second.methods) or not first.methods.isin(second.methods).all():
        return
    x, y = first.mean.ravel(), second.mean[:, second.methods.get_indexer(first.methods)].ravel()
    both = ~np.isnan(x + y)
    x, y = x[both], y[both]
    names, unlike = f"{first.metric.label} and {second.metric.label}", first.metric.kind != second.metric.kind
    if np.allclose(x, y, rtol=1e-9, atol=0) and _varied(x):
        hard = {first.metric.key, second.metric.key} in ({"roc_auc", "balanced_accuracy"}, {"roc_auc", "accuracy"})
        cause = "That happens where AUC is computed from labels and not from scores." if hard else "One may be a copy."
        yield Check(
            "fault" if unlike else "warning", "copied_column", f"The columns {names} hold the same values. {cause}"
        )
    elif unlike and x.size >= _FEWEST_CORRELATED and _varied(x) and _varied(y):
        r = np.corrcoef(x, y)[0, 1]
        if r > 0.95 and np.abs(x - y).mean() < 0.5 * x.std():
            message = f"The columns {names} are nearly the same numbers (r = {r:.3f}), so the times look like scores."
            yield Check("warning", "copied_column", message)
