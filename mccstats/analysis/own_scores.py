"""Each model's own score on one test set, with its interval."""

import math

import numpy as np
import pandas as pd
from scipy import special

from mccstats.analysis.contest import Contest
from mccstats.analysis.test_rows import TestSet
from mccstats.arrays import Floats
from mccstats.metrics.confusion import FORMULAS
from mccstats.stats.bootstrap import bootstrap_test
from mccstats.stats.one_test_set import delong_test
from mccstats.stats.result import HTest

N_RESAMPLES = 1_999


def own_scores_table(contest: Contest, methods: list[str]) -> pd.DataFrame:
    """Intervals are DeLong's on the logit scale for ROC AUC, and else percentiles of a bootstrap.

    A perfect model scores the same on every resample. So a model's difference from it varies just as the model's own
    score does, and the paired tests give the interval, with their allowance for subjects and for few rows.
    There is none where every resample gives the same score, as that says nothing of the uncertainty.
    """
    assert contest.test_set
    rows = []
    for method in methods:
        place = list(contest.scores.methods).index(method)
        score = float(contest.scores.mean[0, place])
        low, high = _interval(contest.test_set, place, contest.scores.metric.key, score, 1 - contest.alpha)
        ends = np.clip([low, high], contest.scores.metric.low, contest.scores.metric.high)
        rows.append((method, score, *(ends if high > low else (math.nan, math.nan))))
    return pd.DataFrame(rows, columns=["method", "score", "conf_low", "conf_high"])


def _interval(rows: TestSet, place: int, metric: str, score: float, level: float) -> Floats:
    own = rows.predicted[place] if metric in FORMULAS else rows.scores[place]
    perfect = rows.truth if metric in FORMULAS else 1.0 * (rows.truth == rows.positive)
    assert own is not None
    test: HTest
    if metric == "roc_auc":
        test = delong_test(rows.truth, own, perfect, pos_label=rows.positive, clusters=rows.subjects, conf_level=level)
    else:
        test = bootstrap_test(
            rows.truth,
            own,
            perfect,
            metric=metric,
            pos_label=rows.positive,
            clusters=rows.subjects,
            conf_level=level,
            n_resamples=N_RESAMPLES,
        )
    reach = np.array(test.conf_int) - np.array(test.estimate)
    if metric == "roc_auc" and 0 < score < 1:
        return np.asarray(special.expit(special.logit(score) + reach / (score * (1 - score))))
    return np.asarray(score + reach)
