"""Whether each method is practically as good as the reference, or as the best."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.arrays import Floats
from mccstats.stats.adjust import holm
from mccstats.stats.dirichlet import signed_rank_posterior
from mccstats.stats.equivalence import N_SAMPLES, PRIOR, beyond_rope
from mccstats.stats.moments import moments
from mccstats.stats.ties import differences

_COLUMNS = [
    "method_a",
    "method_b",
    "test",
    "rope",
    "n",
    "p_a_better",
    "p_rope",
    "p_b_better",
    "tost_p",
    "tost_p_adjusted",
]


@dataclass(frozen=True)
class Equivalence:
    """`draws` has some of the signed-rank posterior's draws for each rival, for the simplex plot."""

    table: pd.DataFrame
    draws: dict[str, Floats]


def equivalence(e: Evidence) -> Equivalence:
    if not e.rope or e.test not in ("wilcoxon", "corrected_t"):
        return Equivalence(pd.DataFrame(columns=_COLUMNS), {})
    w, across = e.workings, e.test == "wilcoxon"
    own = np.flatnonzero(w.scores.methods[w.pairs.a] == e.focus)
    if across:
        a, b, ratio = w.a[own], w.b[own], 0.0
    else:
        values, ratio = w.resamples()[0], e.design.ratio[0]
        a, b = values[w.pairs.a[own]], values[w.pairs.b[own]]
    d, noise = differences(e.metric.sign * a, e.metric.sign * b)
    enough = (~np.isnan(d)).sum(axis=1) >= (FEWEST_DATASETS if across else 2)
    d, noise, rivals = d[enough], noise[enough], w.scores.methods[w.pairs.b[own[enough]]]
    gaps = moments(d)
    above, below = beyond_rope(gaps, np.fmax.reduce(noise, axis=1), ratio, e.rope)
    shares, draws = np.column_stack([above, np.maximum(1 - above - below, 0), below]), {}
    if across:
        shares, samples = signed_rank_posterior(d, noise, e.rope, PRIOR, N_SAMPLES, seed=0)
        draws = dict(zip(rivals, samples, strict=True))
    tost = np.maximum(above, below)
    test = "bayes_signed_rank" if across else "bayes_t"
    columns = [
        e.focus,
        rivals,
        test,
        e.rope,
        gaps.n.astype(int),
        *shares.T,
        tost,
        holm(tost, e.family_size - tost.size),
    ]
    return Equivalence(pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True))), draws)
