"""Tests over all datasets, on each method's per-dataset means."""

import numpy as np
import pandas as pd

from mccstats.analysis.pairs import OUTCOMES, Pairs, significance_codes
from mccstats.analysis.per_dataset import DatasetTests
from mccstats.analysis.scores import Scores
from mccstats.stats.adjust import holm
from mccstats.stats.omnibus import aligned_ranks_test, friedman_test, quade_test, skillings_mack_test
from mccstats.stats.result import Batch, HTest
from mccstats.stats.sign import sign
from mccstats.stats.ttest import paired_t
from mccstats.stats.wilcoxon import wilcoxon

TEST_NAMES = {
    "wilcoxon": "Wilcoxon signed-rank test",
    "paired_t": "paired t-test",
    "sign": "sign test",
    "corrected_t": "corrected t-test",
    "bootstrap": "paired bootstrap",
    "mcnemar": "McNemar test",
    "delong": "DeLong test",
    "friedman_z": "Friedman z-test",
    "nemenyi": "Nemenyi test",
    "bonferroni_dunn": "Bonferroni–Dunn test",
    "cv5x2_f": "5×2cv F-test",
}
_MOST_METHODS_SKILLINGS_MACK = 1_000  # it solves a system of that size
_OMNIBUS_COLUMNS = ["test", "statistic", "df", "df2", "p_value", "effect_size", "n"]


def omnibus_table(scores: Scores) -> pd.DataFrame:
    means, tests = scores.mean[scores.complete], dict[str, HTest]()
    if min(means.shape) >= 2:
        friedman = friedman_test(means)
        tests = {"friedman": friedman, "iman_davenport": friedman.iman_davenport}
        tests |= {"quade": quade_test(means), "aligned_ranks": aligned_ranks_test(means)}
    usable = np.count_nonzero(np.count_nonzero(scores.n, axis=1) > 1)
    if not scores.complete.all() and usable > 1 and len(scores.methods) <= _MOST_METHODS_SKILLINGS_MACK:
        tests["skillings_mack"] = skillings_mack_test(scores.mean)
    rows = [[name, *(getattr(result, column) for column in _OMNIBUS_COLUMNS[1:])] for name, result in tests.items()]
    return pd.DataFrame(rows, columns=_OMNIBUS_COLUMNS).astype(dict.fromkeys(_OMNIBUS_COLUMNS[1:-1], float))


def pair_tests(scores: Scores, within: DatasetTests, alpha: float) -> dict[str, Batch]:
    """The test behind the conclusions first; none where nothing can be tested."""
    if len(scores.methods) < 2:
        return {}
    if len(scores.datasets) == 1:
        return {"corrected_t": within.batches["corrected"]} if scores.resampled else {}
    a, b = np.ascontiguousarray(within.a.T), np.ascontiguousarray(within.b.T)
    return {"wilcoxon": wilcoxon(a, b, 1 - alpha), "paired_t": paired_t(a, b, 1 - alpha), "sign": sign(a, b, 1 - alpha)}


def pairwise_table(batches: dict[str, Batch], scores: Scores, pairs: Pairs, alpha: float) -> pd.DataFrame:
    """Each test is a family of its own for Holm's method."""
    if not batches:
        numbers = dict.fromkeys([*Batch.__annotations__, "p_adjusted"], np.empty(0))
        return pd.DataFrame(
            {**pairs.names(scores.methods, 0), "test": OUTCOMES[:0], **numbers, "outcome": OUTCOMES[:0]}
        )
    frames = [adjusted_rows(batch, test, scores, pairs, alpha) for test, batch in batches.items()]
    return pd.concat(frames, ignore_index=True)


def adjusted_rows(batch: Batch, test: str, scores: Scores, pairs: Pairs, alpha: float) -> pd.DataFrame:
    """One result for each pair, with Holm's p-value and the outcome for method a."""
    columns = batch.columns()
    adjusted = holm(columns["p_value"], pairs.unseen)
    outcome = OUTCOMES[significance_codes(adjusted, alpha, scores.metric.sign * columns["effect_size"])]
    names = pairs.names(scores.methods)
    return pd.DataFrame({**names, "test": test, **columns, "p_adjusted": adjusted, "outcome": outcome})


def undecided_groups(ranking: pd.DataFrame, verdicts: pd.DataFrame) -> tuple[tuple[str, ...], ...]:
    """The longest runs of neighbours in the ranking in which every pair was tested and none differs.

    Methods with the same mean rank stand at one point of a diagram, so a run takes all of them or none.
    """
    methods, ranks = pd.Index(ranking["method"]), ranking["mean_rank"].to_numpy()
    k = len(methods)
    if len(verdicts) < k * (k - 1) // 2 or np.isnan(ranks).any():
        return ()
    alike = np.ones((k, k), dtype=bool)
    a, b = (methods.get_indexer(pd.Index(verdicts[side])) for side in ("method_a", "method_b"))
    alike[a, b] = alike[b, a] = verdicts["outcome"] == "tie"
    edges = [0, *(np.flatnonzero(np.diff(ranks)) + 1), k]
    groups, reached = [], 0
    for start in edges[:-1]:
        end = max((end for end in edges if end > start and alike[start:end, start:end].all()), default=start)
        if end > reached and end - start > 1:
            groups.append(tuple(methods[start:end]))
            reached = end
    return tuple(groups)
