"""Whether each method is practically as good as the reference, or as the best."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mccstats.analysis.contest import Contest
from mccstats.analysis.named_test import NamedTest
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.adjust import holm
from mccstats.stats.equivalence import tails_beyond
from mccstats.stats.pooled import Estimates
from mccstats.stats.ties import magnitude, noise_at

_POSTERIOR = ["p_a_better", "p_rope", "p_b_better"]
_COLUMNS = ["method_a", "method_b", "test", "rope", "n", *_POSTERIOR, "tost_p", "tost_p_adjusted"]


@dataclass(frozen=True)
class Margins:
    """For each pair, the p of 'a is better by more than the rope', and that of 'worse by more'.

    A small one rules that side out. NaN marks a pair with too little data.
    """

    above: Floats
    below: Floats
    n: Floats

    @classmethod
    def of(cls, gaps: Estimates, n: Floats, rope: float, contest: Contest) -> "Margins":
        """From every pair's a − b."""
        noise = noise_at(magnitude(np.hstack(contest.means)))
        above, below = tails_beyond(gaps, rope, noise)[:: contest.scores.metric.sign]
        return cls(above, below, n)

    def keeping(self, above: Bools, below: Bools) -> "Margins":
        """The same, where a side that is not kept is not ruled out."""
        return Margins(np.maximum(self.above, ~above), np.maximum(self.below, ~below), self.n)

    def take(self, pairs: Ints) -> "Margins":
        return Margins(self.above[pairs], self.below[pairs], self.n[pairs])

    def tost(self, family_size: int) -> tuple[Floats, Floats]:
        """The p of equivalence, and Holm's."""
        p = np.maximum(self.above, self.below)
        return p, holm(p, family_size - p.size)


@dataclass(frozen=True)
class Posterior:
    """A row for each of the focus's pairs: a is better, within the rope, b is better. `draws` is for the simplex."""

    test: NamedTest
    shares: Floats
    draws: dict[int, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Equivalence:
    """`test` is the Bayesian one, if any. `draws` has some of its posterior's draws for each rival."""

    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_COLUMNS))
    test: NamedTest | None = None
    draws: dict[str, Floats] = field(default_factory=dict)


def equivalence_of(contest: Contest, rope: float, margins: Margins, posterior: Posterior | None) -> Equivalence:
    own = contest.pairs.of_focus
    a, b = (contest.scores.methods[side[own]] for side in (contest.pairs.a, contest.pairs.b))
    tost, adjusted = margins.tost(contest.pairs.family_size)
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
