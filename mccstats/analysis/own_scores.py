"""Each model's own score on one test set, with its interval."""

import numpy as np
import pandas as pd

from mccstats.analysis.contest import Contest
from mccstats.stats.contributions import wilson_interval
from mccstats.stats.one_test_set import fewest_units


def own_scores_table(contest: Contest, methods: list[str]) -> pd.DataFrame:
    """The intervals are Wilson's, for as many trials as would give a share the score's own variance."""
    rows, metric, found = contest.test_set, contest.scores.metric, []
    assert rows
    n_units = fewest_units(rows.truth * (metric.key != "accuracy"), rows.subjects)
    df, width = np.inf if rows.subjects is None else max(n_units - 1, 1), metric.high - metric.low
    for method in methods:
        place = list(contest.scores.methods).index(method)
        score, own = float(contest.scores.mean[0, place]), rows.contributions(place, metric.key)
        share, variance = (score - metric.low) / width, max(own.of_units @ own.of_units, own.step**2) / width**2
        n = 1 + share * (1 - share) / variance if variance and 0 < share < 1 else n_units
        low, high = wilson_interval(share, n, df, 1 - contest.alpha)
        found.append((method, score, metric.low + width * low, metric.low + width * high))
    return pd.DataFrame(found, columns=["method", "score", "conf_low", "conf_high"])
