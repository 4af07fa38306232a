"""Runs that a method lacks, and how they count against it where it claims a lead.

A run that the input records as failed counts as a loss. One that is only absent may have been lost at random or left
out for being bad, which no test can tell. So a lead must also hold with each of those as bad as its worst.
"""

from dataclasses import dataclass

import numpy as np

from mccstats.analysis.scores.design import Design, Kind
from mccstats.analysis.scores.grid import Grid
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import Pairs
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.moments import count_and_mean, divide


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


@dataclass(frozen=True)
class Omissions:
    """As datasets × pairs: what a's, or b's, mean would lose if each that it lacks went as badly as its worst."""

    a: Floats
    b: Floats

    def at_worst(self, a: Floats, b: Floats, leaders: Floats, sign: int) -> tuple[Floats, Floats]:
        """The two means, with the loss taken from each pair's leader. `leaders` is positive where a leads."""
        return a - sign * self.a * (leaders > 0), b - sign * self.b * (leaders < 0)


def _by_plan(ran: Bools, lacks: Bools) -> Bools:
    """The methods that have fewer runs on purpose: the first few everywhere, or the same few on several datasets."""
    ends_early = ~(np.logical_or.accumulate(lacks, axis=2) & ran).any(axis=(0, 2))
    same_everywhere = ~np.any(ran.any(axis=0) & lacks.any(axis=0), axis=1)
    several = np.count_nonzero(lacks.any(axis=2), axis=0) > 1
    return np.asarray(ends_early | (same_everywhere & several))


def find_omissions(grid: Grid, scores: Scores, pairs: Pairs, design: Design) -> Omissions | None:
    if not (design.resampled and scores.resampled and scores.partial(grid).any()):
        return None
    values = scores.metric.sign * grid.flat(scores.metric.name)[:, scores.columns]
    scored = ~np.isnan(values)
    ran = scored | failed_resamples(grid, scores)
    lacks = ~ran & scored.any(axis=1, keepdims=True) & scored.any(axis=2, keepdims=True)
    lacks[:, _by_plan(ran, lacks)] = False

    def losses(own: Ints, other: Ints) -> tuple[Floats, Floats]:
        """And how many each pair's side lacks in all."""
        found, totals = np.zeros((len(values), own.size)), np.zeros(own.size)
        for dataset in np.flatnonzero(lacks.any(axis=(1, 2))):
            places = np.flatnonzero(lacks[dataset].any(axis=1)[own])
            mine, theirs = own[places], other[places]
            leads = values[dataset, mine] - values[dataset, theirs]
            n, mean = count_and_mean(leads)
            missing = np.count_nonzero(lacks[dataset, mine] & scored[dataset, theirs], axis=1)
            if design.kind is Kind.FIXED_SPLIT:  # there a method may have seeds of its own in their place
                missing = np.clip(scores.had[dataset, theirs] - scores.had[dataset, mine], 0, missing)
            found[dataset, places] = divide(missing * (mean - np.fmin.reduce(leads, axis=1)), n + missing, 0.0)
            totals[places] += missing
        return np.nan_to_num(found), totals

    (a, a_lacks), (b, b_lacks) = losses(pairs.a, pairs.b), losses(pairs.b, pairs.a)
    excess = divide(a_lacks - b_lacks, np.maximum(a_lacks, b_lacks), 0.0)
    found = Omissions(a * np.maximum(excess, 0), b * np.maximum(-excess, 0))
    return found if found.a.any() or found.b.any() else None
