"""Whether the methods differ at all, over the datasets."""

import numpy as np
import pandas as pd

from mccstats.analysis.scores import Scores
from mccstats.stats.omnibus import aligned_ranks_test, friedman_test, quade_test, skillings_mack_test
from mccstats.stats.result import HTest

_MOST_METHODS_SKILLINGS_MACK = 1_000  # it solves a system of that size
_FIGURES = ["statistic", "df", "df2", "p_value", "effect_size"]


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
