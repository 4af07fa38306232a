"""Tests on the predictions that several methods made for one test set."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.pairs import Pairs
from mccstats.analysis.scores import Scores
from mccstats.arrays import Floats, Ints
from mccstats.metrics.catalog import FROM_SCORES
from mccstats.metrics.confusion import FORMULAS
from mccstats.results.model import Results
from mccstats.stats.bootstrap import N_RESAMPLES, bootstrap_test
from mccstats.stats.one_test_set import delong_test, mcnemar_test
from mccstats.stats.result import Batch, HTest

MAX_METHODS_RESAMPLED = 20
METRIC_OF_TEST = {"mcnemar": "accuracy", "delong": "roc_auc"}
_MOST_RESAMPLES = 200_000


@dataclass(frozen=True)
class TestSet:
    """Class numbers for the same rows, in the order of `Scores.methods`. `test` is the deciding one."""

    test: str
    truth: Ints
    predicted: list[Ints]
    scores: list[Floats | None]
    positive: int | None


def shared_test_set(results: Results, scores: Scores) -> TestSet | None:
    """None unless every method predicts the same rows: by ID where all have one, else in the same order."""
    key = scores.metric.key
    if len(scores.methods) < 2 or len(scores.datasets) > 1 or not set(scores.methods) <= results.predictions.keys():
        return None
    own = [results.predictions[method] for method in scores.methods]
    first = own[0]
    if first.ids is not None and all(p.ids is not None for p in own):
        places = [pd.Index(np.asarray(p.ids)).get_indexer(pd.Index(first.ids)) for p in own]
        if any(p.truth.size != first.truth.size or (rows < 0).any() for p, rows in zip(own, places, strict=True)):
            return None
        own = [p.take(rows) for p, rows in zip(own, places, strict=True)]
    if not all(np.array_equal(p.truth, first.truth) for p in own):
        return None
    codes, classes = pd.factorize(np.concatenate([first.truth, *(p.predicted for p in own)]), sort=True)
    truth, *predicted = codes.reshape(len(own) + 1, -1)
    rankable = len(classes) == 2 and np.bincount(truth).min() > 1
    given = [p.scores if rankable else None for p in own]
    if key not in FORMULAS and (key not in FROM_SCORES or any(s is None for s in given)):
        return None
    test = next((test for test, metric in METRIC_OF_TEST.items() if metric == key), "bootstrap")
    return TestSet(
        test, truth, predicted, given, None if first.positive is None else list(classes).index(first.positive)
    )


def n_resamples(family_size: int, alpha: float) -> int:
    """Enough for a p-value that can pass Holm's first step, up to a limit."""
    return min(max(N_RESAMPLES, math.ceil(8 * family_size / alpha)), _MOST_RESAMPLES)


def run_tests(rows: TestSet, scores: Scores, pairs: Pairs, alpha: float) -> dict[str, Batch]:
    """The deciding test, then McNemar's and, where there are scores, DeLong's."""
    level, size = 1 - alpha, n_resamples(len(pairs) + pairs.unseen, alpha)

    def run(test: str, i: int, j: int) -> HTest | None:
        labels = rows.truth, rows.predicted[i], rows.predicted[j]
        a, b = rows.scores[i], rows.scores[j]
        ranked = None if a is None or b is None else (rows.truth, a, b)
        if test == "mcnemar":
            return mcnemar_test(*labels, conf_level=level)
        if test == "delong":
            return ranked and delong_test(*ranked, pos_label=rows.positive, conf_level=level)
        given = labels if scores.metric.key in FORMULAS else ranked
        return given and bootstrap_test(
            *given, metric=scores.metric.key, pos_label=rows.positive, conf_level=level, n_resamples=size
        )

    found = {
        test: [run(test, i, j) for i, j in zip(pairs.a, pairs.b, strict=True)]
        for test in dict.fromkeys([rows.test, *METRIC_OF_TEST])
    }
    return {test: Batch.of(results) for test, results in found.items() if any(results)}
