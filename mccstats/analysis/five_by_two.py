"""Dietterich's t and Alpaydin's F for the focus on each dataset, where the design is 5 × 2-fold."""

import numpy as np
import pandas as pd

from mccstats.analysis.contest import Contest
from mccstats.analysis.design import Kind
from mccstats.stats.cv5x2 import cv5x2

_COLUMNS = ["dataset", "method_a", "method_b", "estimate", "t", "t_p", "f", "f_p"]


def cv5x2_table(contest: Contest) -> pd.DataFrame:
    scores = contest.scores
    if contest.grid.shape[2:] != (5, 2) or contest.design.kind in (Kind.FIXED_SPLIT, Kind.HOLDOUT):
        return pd.DataFrame(columns=_COLUMNS)
    name = contest.pairs.reference or scores.methods[0]
    values, focus = contest.resamples(), scores.methods == name
    whole = ~np.isnan(values.sum(axis=-1))
    dataset, rival = np.nonzero(whole & whole[:, focus] & ~focus)
    names = {"dataset": scores.datasets[dataset], "method_a": name, "method_b": scores.methods[rival]}
    return pd.DataFrame(names | cv5x2(values[dataset, focus.argmax()], values[dataset, rival]))
