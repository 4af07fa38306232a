"""The ways in which papers work out an average, a rank or a count of wins from their cells."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mccstats.analysis.checks.rounding import ALMOST, rounding_by_method
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.units import PERCENT
from mccstats.arrays import Bools, Floats
from mccstats.stats.moments import count_and_mean


class Extent(NamedTuple):
    """The least and the most that each method's figure can be under one definition.

    A definition that is not `usual` must fit every figure. A `whole` one gives places, such as 2 or 2.5.
    """

    low: Floats
    high: Floats
    usual: bool = True
    whole: bool = False


def _means(scores: Scores) -> Iterator[Extent]:
    """Yield what a stated mean could be under each definition.

    It may be over the method's own datasets or those that all have, count a gap as 0, be on another scale, or be
    geometric or harmonic.
    """
    rounding = rounding_by_method(scores)
    own, shared = (count_and_mean(cells.T)[1] for cells in (scores.mean, scores.mean[scores.complete]))
    for scale in (1, PERCENT, 1 / PERCENT):
        for mean in (own, shared, np.nan_to_num(scores.mean).mean(axis=0)):
            yield Extent(scale * (mean - rounding), scale * (mean + rounding))
    ends = scores.mean - rounding, scores.mean + rounding
    if np.nanmin(ends[0]) > 0:
        geometric = [np.exp(count_and_mean(np.log(cells).T)[1]) for cells in ends]
        harmonic = [1 / count_and_mean(1 / cells.T)[1] for cells in ends]
        yield from (Extent(low, high, usual=False) for low, high in (geometric, harmonic))


def _medians(scores: Scores) -> Iterator[Extent]:
    median, rounding = np.nanmedian(scores.mean, axis=0), rounding_by_method(scores)
    yield Extent(median - rounding, median + rounding)


def _surely_behind(scores: Scores) -> Iterator[tuple[Bools, Bools]]:
    """Yield for each method where the others beat it and where it beats them, whatever the rounding.

    Both arrays are datasets × methods.
    """
    good, rounding = scores.metric.sign * scores.mean, rounding_by_method(scores)
    for j in range(good.shape[1]):
        gap, least = good - good[:, [j]], (rounding + rounding[j]) * ALMOST
        yield gap >= least, gap <= -least


def _places(scores: Scores) -> tuple[Floats, Floats]:
    """Each cell's best and worst place on its dataset. Rounding may hide the order of tied cells."""
    counts = np.array([(ahead.sum(axis=1), behind.sum(axis=1)) for ahead, behind in _surely_behind(scores)])
    return counts[:, 0].T + 1.0, len(scores.methods) - counts[:, 1].T + 0.0


def _mean_ranks(scores: Scores) -> Iterator[Extent]:
    """Yield what a stated mean rank could be under each definition.

    A missing score may have been ranked last, or its dataset left out. Dense ranks skip no place after a tie.
    """
    best, worst = _places(scores)
    gaps = ~scores.complete[:, None]
    yield Extent(np.where(gaps, 1, best).mean(axis=0), np.where(gaps, len(scores.methods), worst).mean(axis=0))
    if scores.complete.any():
        yield Extent(best[scores.complete].mean(axis=0), worst[scores.complete].mean(axis=0), usual=False)
    dense = np.mean([np.unique(row, return_inverse=True)[1] + 1 for row in best], axis=0)
    yield Extent(dense, dense, usual=False)


def _ranks(scores: Scores) -> Iterator[Extent]:
    """Yield what a bare 'Rank' could be: a mean rank, a sum of ranks, or the place by mean rank, mean or wins."""
    mean_rank, mean, wins = next(_mean_ranks(scores)), next(_means(scores)), next(_wins(scores))
    yield from _mean_ranks(scores)
    yield _place_by(-mean_rank.high, -mean_rank.low)
    yield _place_by(*np.sort(scores.metric.sign * np.array([mean.low, mean.high]), axis=0))
    yield _place_by(wins.low, wins.high)._replace(usual=False)
    yield Extent(len(scores.datasets) * mean_rank.low, len(scores.datasets) * mean_rank.high, usual=False)


def _place_by(low: Floats, high: Floats) -> Extent:
    """Give each method's best and worst place by a merit that lies from `low` to `high`, where higher is better."""
    return Extent(1.0 + (low > high[:, None]).sum(axis=1), 1.0 * (high >= low[:, None]).sum(axis=1), whole=True)


def _wins(scores: Scores) -> Iterator[Extent]:
    """Yield what a stated count of wins could be.

    It may count first places, wins over all others together, wins over one method, or losses to that method.
    """
    best, worst = _places(scores)
    scored, k = ~np.isnan(scores.mean), len(scores.methods)
    yield Extent(1.0 * (worst == 1).sum(axis=0), 1.0 * ((best == 1) & scored).sum(axis=0))
    yield Extent((k - worst).sum(axis=0), (k - best).sum(axis=0), usual=False)
    for j, (ahead, behind) in enumerate(_surely_behind(scores)):
        no_figure = np.where(np.arange(k) == j, np.nan, 0.0)
        for won, lost in ((ahead, behind), (behind, ahead)):
            yield Extent(won.sum(0, float) + no_figure, (~lost).sum(0, float) + no_figure, usual=False)


DEFINITIONS: dict[str, Callable[[Scores], Iterator[Extent]]] = {
    "mean": _means,
    "median": _medians,
    "mean_rank": _mean_ranks,
    "rank": _ranks,
    "wins": _wins,
}
