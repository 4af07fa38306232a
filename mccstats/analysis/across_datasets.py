"""Tests over all datasets, on each method's per-dataset means."""

import numpy as np
import pandas as pd

from mccstats.analysis.pairs import OUTCOMES, Pairs, significance_codes
from mccstats.analysis.per_dataset import DatasetTests
from mccstats.analysis.scores import Scores
from mccstats.stats.adjust import holm
from mccstats.stats.omnibus import friedman_test
from mccstats.stats.result import Batch
from mccstats.stats.sign import sign
from mccstats.stats.ttest import paired_t
from mccstats.stats.wilcoxon import wilcoxon

TEST_NAMES = {
    "wilcoxon": "Wilcoxon signed-rank test",
    "paired_t": "paired t-test",
    "sign": "sign test",
    "corrected_t": "corrected t-test",
}
_OMNIBUS_COLUMNS = ["test", "statistic", "df", "df2", "p_value", "effect_size", "n"]


def deciding_test(scores: Scores) -> str | None:
    """The test behind the conclusions; None where nothing can be tested."""
    if len(scores.methods) < 2:
        return None
    return "wilcoxon" if len(scores.datasets) > 1 else "corrected_t" if scores.resampled else None


def omnibus_table(scores: Scores) -> pd.DataFrame:
    means = scores.mean[scores.complete]
    if min(means.shape) < 2:
        return pd.DataFrame(columns=_OMNIBUS_COLUMNS)
    friedman = friedman_test(means)
    tests = {"friedman": friedman, "iman_davenport": friedman.iman_davenport}
    rows = [result.to_frame().assign(test=name) for name, result in tests.items()]
    return pd.concat(rows, ignore_index=True)[_OMNIBUS_COLUMNS]


def pairwise_table(scores: Scores, pairs: Pairs, within: DatasetTests, alpha: float) -> pd.DataFrame:
    """Each test is a family of its own for Holm's method."""
    batches: dict[str, Batch] = {}
    if deciding_test(scores) == "wilcoxon":
        a, b = np.ascontiguousarray(within.a.T), np.ascontiguousarray(within.b.T)
        batches = {"wilcoxon": wilcoxon(a, b, 1 - alpha), "paired_t": paired_t(a, b, 1 - alpha)}
        batches["sign"] = sign(a, b, 1 - alpha)
    elif deciding_test(scores):
        batches = {"corrected_t": within.batches["corrected"]}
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
