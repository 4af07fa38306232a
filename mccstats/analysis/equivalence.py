"""Whether each method is practically as good as the reference, or as the best."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mccstats.analysis.contest import Contest
from mccstats.analysis.named_test import NamedTest
from mccstats.arrays import Floats, Ints
from mccstats.stats.adjust import holm

_POSTERIOR = ["p_a_better", "p_rope", "p_b_better"]
_COLUMNS = ["method_a", "method_b", "test", "rope", "n", *_POSTERIOR, "tost_p", "tost_p_adjusted"]


@dataclass(frozen=True)
class Equivalence:
    """`test` is the Bayesian one. `draws` has some of its posterior's draws for each rival, for the simplex plot."""

    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_COLUMNS))
    test: NamedTest | None = None
    draws: dict[str, Floats] = field(default_factory=dict)


def equivalence_of(
    contest: Contest, pairs: Ints, rope: float, test: NamedTest, n: Floats, posterior: Floats, tost: Floats
) -> Equivalence:
    """For some of the focus's pairs. `posterior` has a row for each: a is better, within the rope, b is better."""
    a, b = (contest.scores.methods[side[pairs]] for side in (contest.pairs.a, contest.pairs.b))
    adjusted = holm(tost, contest.pairs.family_size - tost.size)
    columns = [a, b, test.key, rope, n.astype(int), *np.transpose(posterior), tost, adjusted]
    return Equivalence(pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True))), test)
