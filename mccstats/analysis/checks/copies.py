"""Checks for methods, datasets and columns that copy each other."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import SEVERITIES, Check, Severity
from mccstats.analysis.scores.means import Scores
from mccstats.arrays import Floats
from mccstats.metrics.catalog import Metric

_FEWEST_VALUES = 4  # distinct ones; fewer may agree by chance
_FEWEST_CORRELATED = 20
_SAME, _NEARLY_SAME_R = 1e-9, 0.95
_MOST_SETS = 3  # of copied datasets that are reported
_SEARCH = 10  # more methods on one dataset are a search, in which many settings change nothing
# Metrics that are one number under usual conditions, such as balanced classes or micro-averaging.
_MAY_AGREE = [
    {"accuracy", "balanced_accuracy", "recall", "precision", "f1"},
    {"error_rate", "error", "ce", "loss", "log_loss", "mse", "mae", "brier"},
    {"fit_time", "time"},
]


@dataclass(frozen=True)
class CopiedMethods(Check):
    kind = "copied_method"
    sets: list[list[str]]


@dataclass(frozen=True)
class CopiedDatasets(Check):
    kind = "copied_dataset"
    datasets: list[str]


@dataclass(frozen=True)
class CopiedColumn(Check):
    """Two metrics have the same values.

    It is `from_labels` if an AUC computed from predicted labels would explain that.
    """

    kind = "copied_column"
    metrics: tuple[Metric, Metric]
    from_labels: bool


@dataclass(frozen=True)
class TimesLikeScores(Check):
    kind = "copied_column"
    metrics: tuple[Metric, Metric]
    r: float


def check_copies(a: Analysis) -> Iterator[Check]:
    main = a.paired.scores
    yield from _methods(a)
    for twins in _twins(np.hstack([main.mean, main.sd]), main.mean)[:_MOST_SETS]:
        yield CopiedDatasets(list(main.datasets[twins]))
    known = [scores for scores in a.all_scores if scores.metric.key]
    for first, second in combinations(known, 2):
        keys = {first.metric.key, second.metric.key}
        if len(keys) == 2 and not any(keys <= family for family in _MAY_AGREE):
            yield from _columns(first, second)


def _twins(rows: Floats, telling: Floats) -> list[list[int]]:
    """Find the sets of equal rows.

    A set counts only if its row of `telling` has too many distinct values for chance.
    """
    same = defaultdict(list)
    for i, row in enumerate(np.where(np.isnan(rows), np.inf, rows + 0.0)):
        same[row.tobytes()].append(i)
    return [s for s in same.values() if len(s) > 1 and _varied(telling[s[0]])]


def _varied(values: Floats) -> bool:
    return np.unique(values[~np.isnan(values)]).size >= _FEWEST_VALUES


def _methods(a: Analysis) -> Iterator[Check]:
    """Find methods with the same scores throughout.

    Separate runs can agree, as when a setting has no effect, so it is less grave where their times differ.
    """
    scores = a.paired.scores
    summaries, telling = np.vstack([scores.mean, scores.sd]).T, scores.mean.T
    if len(scores.datasets) < _FEWEST_VALUES and scores.resampled:
        summaries = telling = a.paired.resamples().swapaxes(0, 1).reshape(len(scores.methods), -1)
    if not (sets := _twins(summaries, telling)):
        return
    times = [other for other in a.all_scores[1:] if other.metric.kind == "time"]
    found: dict[Severity, list[list[str]]] = {}
    for twins in sets:
        names = list(scores.methods[twins])
        apart = any(
            np.nan_to_num(np.ptp(t.mean[:, t.methods.isin(names)], axis=1)).any()
            for t in times
            if t.methods.isin(names).any()
        )
        apart |= len(scores.datasets) == 1 and len(scores.methods) > _SEARCH
        excuses = apart + (len(scores.datasets) == 1)
        found.setdefault(SEVERITIES[excuses], []).append(names)
    yield from (CopiedMethods(own, severity=severity) for severity, own in found.items())


def _columns(first: Scores, second: Scores) -> Iterator[Check]:
    if len(first.methods) != len(second.methods) or not first.methods.isin(second.methods).all():
        return
    x, y = first.mean.ravel(), second.mean[:, second.methods.get_indexer(first.methods)].ravel()
    both = ~np.isnan(x + y)
    x, y = x[both], y[both]
    metrics, unlike = (first.metric, second.metric), first.metric.kind != second.metric.kind
    if np.allclose(x, y, rtol=_SAME, atol=0) and _varied(x):
        keys = {metric.key for metric in metrics}
        from_labels = keys in ({"roc_auc", "balanced_accuracy"}, {"roc_auc", "accuracy"})
        yield CopiedColumn(metrics, from_labels, severity="fault" if unlike else "warning")
    elif unlike and x.size >= _FEWEST_CORRELATED and _varied(x) and _varied(y):
        r = np.corrcoef(x, y)[0, 1]
        if r > _NEARLY_SAME_R and np.abs(x - y).mean() < x.std() / 2:
            yield TimesLikeScores(metrics, r)
