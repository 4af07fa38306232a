"""The tests of whether a difference lies within the rope, as each procedure gives them."""

from dataclasses import dataclass, field

import numpy as np

from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.scores.paired import PairedScores
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.adjust import holm
from mccstats.stats.equivalence import tails_beyond
from mccstats.stats.pooled import Estimates
from mccstats.stats.ties import magnitude, noise_at


@dataclass(frozen=True)
class Margins:
    """For each pair, the p of 'a is better by more than the rope', and that of 'worse by more'.

    A small one rules that side out. NaN marks a pair with too little data.
    """

    above: Floats
    below: Floats
    n: Floats

    @classmethod
    def of(cls, gaps: Estimates, n: Floats, rope: float, paired: PairedScores) -> "Margins":
        """From every pair's a − b."""
        noise = noise_at(magnitude(np.hstack(paired.means)))
        above, below = tails_beyond(gaps, rope, noise)[:: paired.scores.metric.sign]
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
