"""The methods over all datasets: their means and ranks, how the ranks would vary, and whether they differ at all."""

import numpy as np
import pandas as pd

from mccstats.analysis.scores.means import Scores, overall_means
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import Pairs
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.stats.clusters import cluster_sums
from mccstats.stats.moments import moments
from mccstats.stats.omnibus import aligned_ranks_test, friedman_test, quade_test, skillings_mack_test
from mccstats.stats.result import HTest
from mccstats.stats.ties import midranks

N_RESAMPLES = 2_000
_INTERVAL_COLUMNS = ["method", "mean_rank", "conf_low", "conf_high", "place_low", "place_high", "share_first"]
_MOST_METHODS_SKILLINGS_MACK = 1_000  # it solves a system of that size
_FIGURES = ["statistic", "df", "df2", "p_value", "effect_size"]


def summary_table(scores: Scores) -> pd.DataFrame:
    dataset, method = np.nonzero(scores.n)
    return pd.DataFrame(
        {
            "dataset": scores.datasets[dataset],
            "method": scores.methods[method],
            "mean": scores.mean[dataset, method],
            "sd": scores.sd[dataset, method],
            "n": scores.n[dataset, method].astype(int),
            "best": scores.best[dataset, method],
        }
    )


def ranking_table(scores: Scores) -> pd.DataFrame:
    means = scores.mean[scores.complete]
    overall = moments(means.T)
    best = scores.best[scores.complete]
    return pd.DataFrame(
        {
            "method": scores.methods,
            "mean": overall_means(scores.mean, scores.complete),
            "sd": overall.sd,
            "median": np.median(means, axis=0) if means.size else np.nan,
            "mean_rank": moments(scores.ranks.T).mean,
            "n_datasets": len(means),
            "n_best": best.sum(axis=0),
            "n_best_alone": best[best.sum(axis=1) == 1].sum(axis=0),
        }
    )


def undecided_groups(ranking: pd.DataFrame, pairs: Pairs, verdicts: pd.DataFrame) -> tuple[tuple[str, ...], ...]:
    """The longest runs of neighbours in the ranking in which every pair was tested and none differs.

    Methods with the same mean rank stand at one point of a diagram, so a run takes all of them or none.
    """
    methods, ranks = ranking["method"].tolist(), ranking["mean_rank"].to_numpy()
    k = len(methods)
    if len(verdicts) < k * (k - 1) // 2 or np.isnan(ranks).any():
        return ()
    alike = np.ones((k, k), dtype=bool)
    alike[pairs.a, pairs.b] = alike[pairs.b, pairs.a] = verdicts["outcome"].to_numpy() == "tie"
    edges = [0, *(np.flatnonzero(np.diff(ranks)) + 1), k]
    groups, reached = [], 0
    for start in edges[:-1]:
        end = max((end for end in edges if end > start and alike[start:end, start:end].all()), default=start)
        if end > reached and end - start > 1:
            groups.append(tuple(methods[start:end]))
            reached = end
    return tuple(groups)


def rank_intervals_table(paired: PairedScores) -> pd.DataFrame:
    """Percentile intervals of each mean rank and each place, over bootstrap resamples of whole sources."""
    scores, alpha = paired.scores, paired.alpha
    ranks, units = scores.ranks, paired.sample.units[scores.complete]
    sizes = np.unique(units, return_counts=True)[1]
    if (n := sizes.size) < FEWEST_DATASETS or len(scores.methods) < 2:
        return pd.DataFrame(columns=_INTERVAL_COLUMNS)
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
    return pd.DataFrame(dict(zip(_INTERVAL_COLUMNS, columns, strict=True)))


def omnibus_table(scores: Scores) -> pd.DataFrame:
    means, tests = scores.scaled(scores.mean)[scores.complete], dict[str, HTest]()
    if min(means.shape) >= 2:
        friedman = friedman_test(means)
        tests = {"friedman": friedman, "iman_davenport": friedman.iman_davenport}
        tests |= {"quade": quade_test(means), "aligned_ranks": aligned_ranks_test(means)}
    usable = np.count_nonzero(np.count_nonzero(scores.n, axis=1) > 1)
    if not scores.complete.all() and usable > 1 and len(scores.methods) <= _MOST_METHODS_SKILLINGS_MACK:
        tests["skillings_mack"] = skillings_mack_test(scores.mean)
    figures = {name: np.array([getattr(test, name) for test in tests.values()], dtype=float) for name in _FIGURES}
    sizes = np.array([test.n for test in tests.values()], dtype=int)
    return pd.DataFrame({"test": np.array(list(tests), dtype=object), **figures, "n": sizes})
