"""Scores that say little on imbalanced data: accuracy alone, and methods that do no better than the majority."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.scores.units import SLACK, scale_of
from mccstats.display.numbers import rounding_of
from mccstats.metrics.catalog import Metric

_IMBALANCED = 3
_BY_HITS = ("accuracy", "error_rate")
_MAJORITY_SCORES = {"mcc": 0.0, "kappa": 0.0, "balanced_accuracy": 0.5, "roc_auc": 0.5, "accuracy": np.nan}
_MOST_ROUNDING = 0.005
BASELINE = re.compile(r"majority|dummy|zero_?r|featureless|constant|baseline|chance|^random$|null", re.IGNORECASE)


@dataclass(frozen=True)
class AccuracyOnly(Check):
    kind = "accuracy_only"
    n_imbalanced: int
    largest_ratio: float


@dataclass(frozen=True)
class NoBetterThanMajority(Check):
    """Some methods do no better than always predicting the largest class.

    `methods` has for each the number of datasets on which that is so, and the number that it has.
    """

    kind = "no_better_than_majority"
    metric: Metric
    methods: dict[str, tuple[int, int]]


def check_weak_scores(a: Analysis) -> Iterator[Check]:
    yield from _majority(a)
    ratios = a.datasets["imbalance_ratio"]
    only_hits = a.metric.key in _BY_HITS and all(m.key in _BY_HITS for m in a.metrics if m.kind == "quality")
    if only_hits and (imbalanced := int((ratios >= _IMBALANCED).sum())):
        yield AccuracyOnly(imbalanced, ratios.max())


def _majority(a: Analysis) -> Iterator[Check]:
    """Find the methods that on most datasets do no better than always predicting the largest class.

    They are judged by the first metric of `_MAJORITY_SCORES` that the results have.
    """
    by_key = {scores.metric.key: scores for scores in reversed(a.all_scores)}
    if not (key := next((key for key in _MAJORITY_SCORES if key in by_key), None)):
        return
    scores, ratios = by_key[key], a.paired.ratios
    floor, rounding = np.full(ratios.size, _MAJORITY_SCORES[key]), 0.0
    if key == "accuracy":
        floor, rounding = ratios / (1 + ratios), min(rounding_of(scores.mean), _MOST_ROUNDING)
    margin = (scores.mean - rounding) / scale_of(scores.metric, scores.mean) - floor[:, None]
    counts = zip(scores.methods, (margin <= SLACK).sum(axis=0), (~np.isnan(margin)).sum(axis=0), strict=True)
    if weak := {method: (n, total) for method, n, total in counts if 2 * n > total and not BASELINE.search(method)}:
        yield NoBetterThanMajority(scores.metric, weak)
