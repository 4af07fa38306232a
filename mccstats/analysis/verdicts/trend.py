"""Whether the difference between two methods changes with the imbalance ratio."""

import numpy as np
import pandas as pd

from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import ANY_P, Decision, PRange, Tested, tidy_rows
from mccstats.analysis.scores.paired import PairedScores, Sample
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.arrays import Floats
from mccstats.stats.association import slopes
from mccstats.stats.clusters import cluster_sizes
from mccstats.stats.moments import count_and_mean
from mccstats.stats.result import Batch
from mccstats.stats.ties import differences

SLOPE = NamedTest("log_ir_slope", "slope on log IR", statistic="t", effect="Pearson's r")


def _fit_trends(gaps: Floats, sample: Sample, alpha: float) -> Batch:
    n_units = np.count_nonzero(cluster_sizes(gaps + sample.ratios, sample.units), axis=1, keepdims=True)
    return slopes(np.log2(sample.ratios), np.where(n_units >= FEWEST_DATASETS, gaps, np.nan), 1 - alpha, sample.sources)


def decide_trend(sample: Sample, matters: PRange = ANY_P) -> Decision:
    """Whether method a gains as imbalance grows."""
    fit = _fit_trends(differences(sample.a, sample.b)[0], sample, alpha=0.05)
    return Decision(fit.p_value, fit.estimate)


def trend_table(paired: PairedScores) -> pd.DataFrame:
    """The slope of a − b on log₂ IR, so the change for each doubling. A win: a gains as imbalance grows."""
    gaps, ratios = differences(*paired.means)[0], paired.ratios
    fit = _fit_trends(gaps, paired.sample, paired.alpha)
    intercept = count_and_mean(gaps - fit.estimate[:, None] * np.log2(ratios))[1]
    table = tidy_rows([Tested.of(paired, SLOPE.key, fit)], paired.scores, paired.pairs, intercept=intercept)
    untested = np.isnan(fit.p_value)
    return table[~untested].reset_index(drop=True) if untested.any() else table
