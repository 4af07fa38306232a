"""Resamples that a method lacks with no word of why, and how they count against it where it claims a lead.

No test can tell resamples that were lost at random from bad ones that were left out. So a lead must also hold with
each as bad as the worst that is there. Losses that befall both methods favour neither, so only the excess counts.
"""

from dataclasses import dataclass

import numpy as np

from mccstats.analysis.design import Design, Kind
from mccstats.analysis.failures import failed_resamples
from mccstats.analysis.grid import Grid
from mccstats.analysis.pairs import Pairs
from mccstats.analysis.scores import Scores
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.moments import count_and_mean, divide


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
