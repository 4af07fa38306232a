"""Each pair's outcome on each metric of the main one's kind."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.scores.paired import Contest
from mccstats.analysis.scores.pairs import OUTCOMES, UNTESTED
from mccstats.analysis.summaries.metrics import comparable
from mccstats.arrays import Ints

OnMetrics = dict[str, Ints]  # for each metric, a row of outcomes and one of the places of their procedures


def on_other_metrics(e: Evidence, decide: Callable[[Contest], tuple[Ints, Ints] | None]) -> OnMetrics:
    """Leaving out the metrics that `decide` has no test for."""
    found = {}
    for scores in comparable(e.all_scores)[1:]:
        contest, there = e.contest.on_metric(scores)
        judged = np.array([[UNTESTED], [0]]).repeat(there.size, axis=1)
        if there.any():
            if (decided := decide(contest)) is None:
                continue
            judged[:, there] = decided
        found[scores.metric.name] = judged
    return found


def metric_verdicts_table(e: Evidence, others: OnMetrics) -> pd.DataFrame:
    found, pairs = {}, e.contest.pairs
    if e.procedure:
        found = {e.metric.name: np.array([OUTCOMES.get_indexer(pd.Index(e.verdicts["outcome"])), e.judgement.chosen])}
    found |= others
    outcomes, places = np.hstack([np.empty((2, 0), dtype=np.intp), *found.values()])
    scopes = pd.Index([procedure.scope.value for procedure in e.judgement.procedures], dtype=str)
    return pd.DataFrame(
        {
            "metric": pd.Index(list(found), dtype=str).repeat(len(pairs)),
            **pairs.names(e.contest.scores.methods, len(found)),
            "outcome": OUTCOMES[outcomes],
            "scope": scopes[places],
        }
    )
