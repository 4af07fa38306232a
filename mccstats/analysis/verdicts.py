"""From a test's results to each pair's verdict, and the groups of methods among which none was reached."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.pairs import DECIDED, OUTCOMES, Pairs, significance_codes
from mccstats.analysis.scores import Scores
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.adjust import holm
from mccstats.stats.result import Batch


@dataclass(frozen=True)
class Decision:
    """Each pair's unadjusted p, and a number that is positive where method a is the better."""

    p: Floats
    advantage: Floats

    @classmethod
    def of(cls, batch: Batch, sign: int) -> "Decision":
        return cls(batch.p_value.ravel(), sign * batch.effect_size.ravel())

    def outcomes(self, alpha: float, unseen: int) -> Ints:
        """By Holm's method, in a family with `unseen` more pairs."""
        return significance_codes(holm(self.p, unseen), alpha, self.advantage)


def empty_rows(scores: Scores, pairs: Pairs) -> pd.DataFrame:
    numbers = dict.fromkeys([*Batch.__annotations__, "p_adjusted"], np.empty(0))
    none = OUTCOMES[:0]
    return pd.DataFrame({**pairs.names(scores.methods, 0), "test": none, **numbers, "outcome": none, "scope": none})


def is_decided(rows: pd.DataFrame) -> Bools:
    return rows["outcome"].isin(DECIDED).to_numpy()


def too_narrow(rows: pd.DataFrame) -> Bools:
    """The undecided pairs whose interval leaves out 0."""
    return ((rows["outcome"] == "tie") & ((rows["conf_low"] > 0) | (rows["conf_high"] < 0))).to_numpy()


def agreeing(rows: pd.DataFrame) -> pd.DataFrame:
    """With intervals that hold 0 where the outcome is a tie, and do not cross it where it is decided."""
    low, high = (rows[end].to_numpy() for end in ("conf_low", "conf_high"))
    tie, decided = (rows["outcome"] == "tie").to_numpy(), is_decided(rows)
    up = rows["effect_size"].to_numpy() > 0
    low = np.select([tie, decided & up], [np.minimum(low, 0), np.maximum(low, 0)], low)
    high = np.select([tie, decided & ~up], [np.maximum(high, 0), np.minimum(high, 0)], high)
    return rows.assign(conf_low=low, conf_high=high)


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
