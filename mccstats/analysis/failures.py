"""Runs that the input records as failed, and how they count against a method that claims a lead."""

from dataclasses import dataclass

import numpy as np

from mccstats.analysis.grid import Grid
from mccstats.analysis.pairs import Pairs
from mccstats.analysis.scores import Scores
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.moments import divide


@dataclass(frozen=True)
class Failures:
    """As pairs × datasets: the share of the other side's resamples on which a, or b, failed."""

    a: Floats
    b: Floats

    def as_losses(self, a: Floats, b: Floats, leaders: Floats, sign: int) -> tuple[Floats, Floats, Floats]:
        """Each failure of a pair's leader as a loss as large as the pair's largest difference.

        Gives the two means, and what the losses add to the variance of the resamples' differences. `leaders` is
        positive where a leads, and `sign` where higher is better.
        """
        share = np.where(leaders[:, None] > 0, self.a, self.b)
        loss = -(np.sign(leaders) * sign * np.fmax.reduce(np.abs(a - b), axis=1))[:, None]
        gaps = np.where(share == 1, loss, (1 - share) * (a - b) + share * loss)
        base, added = np.where(np.isnan(b), a, b), np.nan_to_num(share * (1 - share) * (a - b - loss) ** 2)
        return np.where(share > 0, base + gaps, a), np.where(share > 0, base, b), added


def _failed_rows(grid: Grid, metric: str) -> Bools:
    """Those that say why they have no score, and resamples that have a row but no score of any kind."""
    frame = grid.results.frame
    if not (empty := frame[metric].isna().to_numpy()).any():
        return empty
    recorded = frame["failure"].notna().to_numpy() if "failure" in frame else np.zeros_like(empty)
    if "repeat" in frame or "fold" in frame:
        recorded = recorded | frame[list(grid.results.metrics)].isna().all(axis=1).to_numpy()
    return np.asarray(empty & recorded)


def failed_resamples(grid: Grid, scores: Scores) -> Bools:
    """As datasets × methods × resamples."""
    failed = np.zeros(grid.shape, dtype=bool)
    failed.reshape(-1)[grid.places[_failed_rows(grid, scores.metric.name)]] = True
    return failed.reshape(*grid.shape[:2], -1)[:, scores.columns]


def find_failures(grid: Grid, scores: Scores, pairs: Pairs) -> Failures | None:
    if not (failed := failed_resamples(grid, scores)).any():
        return None
    scored = ~np.isnan(grid.flat(scores.metric.name)[:, scores.columns])

    def shares(own: Ints, other: Ints) -> Floats:
        found = np.zeros((own.size, len(failed)))
        for dataset in np.flatnonzero(failed.any(axis=(1, 2))):
            lost, shared = ((runs[dataset, own] & scored[dataset, other]).sum(axis=1) for runs in (failed, scored))
            found[:, dataset] = divide(1.0 * lost, lost + shared, 0.0)
        return found

    found = Failures(shares(pairs.a, pairs.b), shares(pairs.b, pairs.a))
    return found if found.a.any() or found.b.any() else None
