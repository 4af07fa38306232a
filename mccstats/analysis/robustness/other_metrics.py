"""Each pair's outcome on each metric of the main one's kind."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import OUTCOMES, UNTESTED
from mccstats.analysis.summaries.metrics import comparable
from mccstats.arrays import Ints
from mccstats.once import once

OnMetrics = dict[str, Ints]  # for each metric, a row of outcomes and one of the places of their procedures


def on_other_metrics(a: Analysis, decide: Callable[[PairedScores], tuple[Ints, Ints] | None]) -> OnMetrics:
    """Judge the pairs with `decide` on each other comparable metric, leaving out those that it has no test for."""
    found = {}
    for scores in comparable(a.all_scores)[1:]:
        paired, there = a.paired.on_metric(scores)
        judged = np.array([[UNTESTED], [0]]).repeat(there.size, axis=1)
        if there.any():
            if (decided := decide(paired)) is None:
                continue
            judged[:, there] = decided
        found[scores.metric.name] = judged
    return found


@once
def verdicts_on_other_metrics(a: Analysis) -> OnMetrics:
    return on_other_metrics(a, a.claims.on_metric) if a.procedure else {}


@once
def metric_verdicts_table(a: Analysis) -> pd.DataFrame:
    """List each pair's outcome on each metric."""
    found, pairs = {}, a.paired.pairs
    if a.procedure:
        found = {a.metric.name: np.array([OUTCOMES.get_indexer(pd.Index(a.verdicts["outcome"])), a.claims.chosen])}
    found |= verdicts_on_other_metrics(a)
    outcomes, places = np.hstack([np.empty((2, 0), dtype=np.intp), *found.values()])
    scopes = pd.Index([procedure.scope.value for procedure in a.claims.procedures], dtype=str)
    return pd.DataFrame(
        {
            "metric": pd.Index(list(found), dtype=str).repeat(len(pairs)),
            **pairs.names(a.paired.scores.methods, len(found)),
            "outcome": OUTCOMES[outcomes],
            "scope": scopes[places],
        }
    )
