"""Results by imbalance ratio: bins, sliding windows and the trend."""

import numpy as np
import pandas as pd

from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.pairs import Pairs
from mccstats.analysis.sample import ANY_P, Range, Sample
from mccstats.analysis.scores import Scores
from mccstats.analysis.verdicts import Decision, adjusted_rows
from mccstats.analysis.within_datasets import DatasetTests
from mccstats.arrays import Bools, Floats
from mccstats.stats.association import slopes
from mccstats.stats.moments import count_and_mean, moments
from mccstats.stats.result import Batch
from mccstats.stats.ties import differences, midranks, noise_at
from mccstats.stats.ttest import t_of_mean

FEWEST_DATASETS = 5
SLOPE = NamedTest("log_ir_slope", "slope on log IR", statistic="t", effect="Pearson's r")
WINDOW_WIDTH = 10
WINDOW_STARTS = range(1, 41)


def bins_table(scores: Scores, ratios: Floats, edges: tuple[float, ...], alpha: float) -> pd.DataFrame:
    """Bins are [low, high); the last has no upper end."""
    low, high = np.array(edges), np.array([*edges[1:], np.inf])
    nudged = ratios + noise_at(ratios)
    return _range_means(scores, low, high, (low[:, None] <= nudged) & (nudged < high[:, None]), alpha)


def windows_table(scores: Scores, ratios: Floats, alpha: float) -> pd.DataFrame:
    """The windows of Boughorbel et al. (2017): [ir, ir + 10], closed, for ir = 1…40."""
    low = np.array(WINDOW_STARTS, dtype=float)
    high, noise = low + WINDOW_WIDTH, noise_at(ratios)
    inside = (low[:, None] <= ratios + noise) & (ratios - noise <= high[:, None])
    return _range_means(scores, low, high, inside, alpha)


def _range_means(scores: Scores, low: Floats, high: Floats, inside: Bools, alpha: float) -> pd.DataFrame:
    inside = inside & scores.complete
    used, k = np.flatnonzero(inside.any(axis=1)), len(scores.methods)
    fields = np.empty((4, used.size, k))
    for i, datasets in enumerate(inside[used]):
        test = t_of_mean(moments(scores.mean[datasets].T), np.zeros(1), 1 - alpha)
        mean_rank = count_and_mean(scores.ranks[datasets[scores.complete]].T)[1]
        fields[:, i] = test.estimate, test.conf_low, test.conf_high, mean_rank
    places = midranks(-scores.metric.sign * fields[0])
    n_datasets = inside[used].sum(axis=1).repeat(k)
    return pd.DataFrame(
        {
            "ir_low": low[used].repeat(k),
            "ir_high": high[used].repeat(k),
            "method": scores.methods[np.tile(np.arange(k), used.size)],
            "n_datasets": n_datasets,
            **dict(zip(["mean", "conf_low", "conf_high", "mean_rank"], fields.reshape(4, -1), strict=True)),
            "best": (places == places.min(axis=1, keepdims=True)).ravel(),
            "enough": n_datasets >= FEWEST_DATASETS,
        }
    )


def _fit_trends(gaps: Floats, ratios: Floats, alpha: float) -> Batch:
    enough = (~np.isnan(gaps + ratios)).sum(axis=1, keepdims=True) >= FEWEST_DATASETS
    return slopes(np.log2(ratios), np.where(enough, gaps, np.nan), 1 - alpha)


def decide_trend(sample: Sample, matters: Range = ANY_P) -> Decision:
    """Whether method a gains as imbalance grows."""
    fit = _fit_trends(differences(sample.a, sample.b)[0], sample.ratios, alpha=0.05)
    return Decision(fit.p_value, fit.estimate)


def trend_table(scores: Scores, ratios: Floats, pairs: Pairs, within: DatasetTests, alpha: float) -> pd.DataFrame:
    """The slope of a − b on log₂ IR, so the change for each doubling. A win: a gains as imbalance grows."""
    gaps = differences(within.a.T, within.b.T)[0]
    fit = _fit_trends(gaps, ratios, alpha)
    table = adjusted_rows(fit, SLOPE.key, scores, pairs, alpha)
    table["intercept"] = count_and_mean(gaps - fit.estimate[:, None] * np.log2(ratios))[1]
    return table[table["outcome"] != "untested"].reset_index(drop=True)
