"""Each pair's outcome on each metric of the main one's kind."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mccstats.analysis.across_metrics import comparable
from mccstats.analysis.contest import Contest
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.pairs import OUTCOMES, UNTESTED
from mccstats.analysis.verdicts import Decision
from mccstats.arrays import Ints


def on_other_metrics(e: Evidence, decide: Callable[[Contest], Decision | None]) -> dict[str, Ints]:
    """By metric, leaving out those that `decide` has no test for."""
    found = {}
    for scores in comparable(e.all_scores)[1:]:
        contest, there = e.contest.on_metric(scores)
        outcomes = np.full(there.size, UNTESTED)
        if there.any():
            if (decision := decide(contest)) is None:
                continue
            outcomes[there] = contest.outcomes(decision)
        found[scores.metric.name] = outcomes
    return found


def metric_verdicts_table(e: Evidence, others: dict[str, Ints]) -> pd.DataFrame:
    found = {e.metric.name: OUTCOMES.get_indexer(pd.Index(e.verdicts["outcome"])), **others} if e.procedure else {}
    pairs = e.contest.pairs
    return pd.DataFrame(
        {
            "metric": pd.Index(list(found), dtype=str).repeat(len(pairs)),
            **pairs.names(e.contest.scores.methods, len(found)),
            "outcome": OUTCOMES[np.array(list(found.values()), dtype=np.intp).ravel()],
        }
    )
