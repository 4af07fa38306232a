"""How the ranking would vary with other datasets like these."""

import numpy as np
import pandas as pd

from mccstats.analysis.contest import Contest
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.stats.clusters import cluster_sums
from mccstats.stats.ties import midranks

N_RESAMPLES = 2_000
_COLUMNS = ["method", "mean_rank", "conf_low", "conf_high", "place_low", "place_high", "share_first"]


def rank_intervals_table(contest: Contest) -> pd.DataFrame:
    """Percentile intervals of each mean rank and each place, over bootstrap resamples of whole sources."""
    scores, alpha = contest.scores, contest.alpha
    ranks, units = scores.ranks, contest.sample.units[scores.complete]
    sizes = np.unique(units, return_counts=True)[1]
    if (n := sizes.size) < FEWEST_DATASETS or len(scores.methods) < 2:
        return pd.DataFrame(columns=_COLUMNS)
    drawn = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), N_RESAMPLES)
    totals = drawn @ cluster_sums(ranks.T, units).T
    ends = [alpha / 2, 1 - alpha / 2]
    low, high = np.quantile(midranks(totals, np.zeros_like(totals)), ends, axis=0, method="inverted_cdf")
    first = totals == totals.min(axis=1, keepdims=True)
    columns = [scores.methods, ranks.mean(axis=0), *np.quantile(totals / (drawn @ sizes)[:, None], ends, axis=0)]
    columns += [
        np.floor(low).astype(int),
        np.ceil(high).astype(int),
        (first / first.sum(axis=1, keepdims=True)).mean(axis=0),
    ]
    return pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))
