"""The arrays behind a comparison, kept for the analyses that run only when asked for."""

from dataclasses import dataclass

from mccstats.analysis.grid import Grid
from mccstats.analysis.pairs import Pairs
from mccstats.analysis.scores import Scores
from mccstats.arrays import Floats


@dataclass(frozen=True)
class Workings:
    """`all_scores` has the main metric first. `a` and `b` are the two sides' means, as pairs × datasets."""

    grid: Grid
    all_scores: list[Scores]
    pairs: Pairs
    a: Floats
    b: Floats

    @property
    def scores(self) -> Scores:
        return self.all_scores[0]

    def resamples(self) -> Floats:
        """The main metric as datasets × methods × resamples, with the methods in the order of `scores`."""
        return self.grid.flat(self.scores.metric.name)[:, self.scores.columns]
