"""Whether each method is practically as good as the reference, or as the best."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.margins import Margins, Posterior
from mccstats.analysis.scores.paired import PairedScores
from mccstats.arrays import Floats

_POSTERIOR = ["p_a_better", "p_rope", "p_b_better"]
_COLUMNS = ["method_a", "method_b", "test", "rope", "n", *_POSTERIOR, "tost_p", "tost_p_adjusted"]


@dataclass(frozen=True)
class Equivalence:
    """`test` is the Bayesian one, if any. `draws` has some of its posterior's draws for each rival."""

    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_COLUMNS))
    test: NamedTest | None = None
    draws: dict[str, Floats] = field(default_factory=dict)


def equivalence_of(paired: PairedScores, rope: float, margins: Margins, posterior: Posterior | None) -> Equivalence:
    own = paired.pairs.of_focus
    a, b = (paired.scores.methods[side[own]] for side in (paired.pairs.a, paired.pairs.b))
    tost, adjusted = margins.tost(paired.pairs.family_size)
    shares = posterior.shares if posterior else np.full((own.size, len(_POSTERIOR)), np.nan)
    columns = [
        a,
        b,
        posterior.test.key if posterior else "tost",
        rope,
        margins.n.astype(int),
        *shares.T,
        tost,
        adjusted,
    ]
    table = pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))[~np.isnan(tost)].reset_index(drop=True)
    if posterior is None:
        return Equivalence(table)
    return Equivalence(table, posterior.test, {b[i]: draws for i, draws in posterior.draws.items()})
