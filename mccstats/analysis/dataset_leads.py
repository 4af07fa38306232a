"""By how much the focus is ahead of one rival on each dataset."""

import numpy as np
import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.pairs import OUTCOMES

_PERCENT = 100


def dataset_leads(e: Evidence, rival: str) -> pd.DataFrame:
    """`lead` is positive where the focus is the better, and `outcome` is by the corrected test where there is one.

    For a metric that is compared by ratios, the lead and its interval are in percent of the rival's mean.
    """
    contest, within = e.contest, e.contest.within
    own = contest.pairs.of_focus
    pair = own[contest.pairs.b[own] == e.methods.index(rival)][0]
    test, batch = next(iter(within.batches.items()))
    values = e.metric.sign * np.array([field[:, pair] for field in (batch.estimate, batch.conf_low, batch.conf_high)])
    if scale := contest.scores.ratio_scale:
        values *= _PERCENT / np.maximum(np.abs(within.b[:, pair]), scale.floor[:, 0])
    lead, low, high = values[0], values[1:].min(axis=0), values[1:].max(axis=0)
    outcome = OUTCOMES[within.outcomes[test][:, pair]]
    rows = e.datasets[["dataset", "source"]].assign(lead=lead, low=low, high=high, outcome=outcome)
    return rows.dropna(subset="lead")
