"""How few datasets, or sources, would have to go for a finding to fall."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mccstats.analysis.procedures.base import Procedure
from mccstats.analysis.procedures.multiplicity import SampleTest, outcome_on, outcomes_on, run_on
from mccstats.analysis.scores.paired import PairedScores, Sample
from mccstats.analysis.scores.pairs import TIE, WIN
from mccstats.analysis.verdicts.trend import decide_trend
from mccstats.arrays import Floats, Ints
from mccstats.stats.clusters import cluster_sizes, cluster_sums
from mccstats.stats.moments import divide
from mccstats.stats.ties import midranks

_MOST_SEARCHED = 150  # datasets
_SORTED_DECIMALS = 12  # so that float noise does not order equal differences


def difference_rests_on(procedure: Procedure, test: SampleTest, pair: int, outcome: int) -> tuple[Ints, bool]:
    """Find the datasets or sources without which a pair's verdict falls, or none if it takes all of them.

    Also say whether dropping as many of the least favourable ones would overturn it too.
    """
    paired, side = procedure.with_failures, 1 if outcome == WIN else -1
    sample = procedure.sample_of(paired)
    support = sample.a[pair] - sample.b[pair]
    if sample.estimates:
        support = np.where(cluster_sizes(support, sample.units) > 0, cluster_sums(support, sample.units), np.nan)
    elif sample.sources is not None:  # as the test weighs them
        signed_ranks = np.sign(support) * midranks(np.abs(support))
        support = divide(cluster_sums(signed_ranks, sample.units), np.sqrt(cluster_sizes(support, sample.units)))
    last_step = paired.alpha / (paired.pairs.unseen + np.count_nonzero(procedure.outcomes == TIE) + 1)
    units = _most_favourable(paired, sample, test, pair, outcome, support, last_step)
    if units.size == np.count_nonzero(~np.isnan(support)):
        return units[:0], False
    weakest = np.argsort(side * support, kind="stable")[: units.size]
    if _holds_alone(test, sample.pair(pair).without(weakest), side, paired.strictest_level):
        return units, False
    return units, outcome_on(paired, test, sample.without(weakest), pair) != outcome


def trend_rests_on(paired: PairedScores, pair: int, outcome: int) -> Ints:
    gaps, units = paired.sample.a[pair] - paired.sample.b[pair], paired.sample.units
    if gaps.size <= _MOST_SEARCHED:
        return _most_harmful(paired, pair, outcome)
    x, y = np.where(np.isnan(gaps + paired.ratios), np.nan, [np.log(paired.ratios), gaps])
    pull = (x - np.nanmean(x)) * (y - np.nanmean(y))
    support = np.where(cluster_sizes(pull, units) > 0, cluster_sums(pull, units), np.nan)
    return _most_favourable(paired, paired.sample, decide_trend, pair, outcome, support, paired.strictest_level)


def _most_favourable(
    paired: PairedScores, sample: Sample, test: SampleTest, pair: int, outcome: int, support: Floats, level: float
) -> Ints:
    """Drop the units that favour a finding most until it is no longer significant, and return them.

    `support` says how much each dataset or source favours method a. Holm's p lies between the pair's own and
    Bonferroni's, so the whole family is tested only between those two, starting where the pair's own p passes `level`.
    """
    own, side = sample.pair(pair), 1 if outcome == WIN else -1
    order = np.argsort(-side * support.round(_SORTED_DECIMALS), kind="stable")[: np.count_nonzero(~np.isnan(support))]

    def fewest_for(level: float) -> int:
        def falls(n: int) -> bool:
            return not _holds_alone(test, own.without(order[:n]), side, level)

        return bisect_left(range(order.size), True, lo=1, key=falls)

    def falls_in_family(n: int) -> bool:
        return outcome_on(paired, test, sample.without(order[:n]), pair) != outcome

    most = fewest_for(paired.alpha)
    least = min(fewest_for(paired.strictest_level), most)
    likely = min(max(fewest_for(level), least), most)
    return order[: _first_near(likely, least, most, falls_in_family)]


def _holds_alone(test: SampleTest, own: Sample, side: int, level: float) -> bool:
    alone = run_on(test, own, (level, level))
    return bool(alone.p[0] <= level and side * alone.advantage[0] > 0)


def _first_near(guess: int, least: int, most: int, falls: Callable[[int], bool]) -> int:
    """Find the first number from `least` to `most` for which `falls` is true, as it is for `most`.

    The search widens from the guess, and then halves.
    """
    step = 1
    while least <= guess < most:
        if falls(guess):
            most, guess = guess, guess - step
        else:
            least, guess = guess + 1, guess + step
        step *= 2
    return bisect_left(range(most), True, lo=least, key=falls)


def _most_harmful(paired: PairedScores, pair: int, outcome: int) -> Ints:
    """Drop datasets or sources until a trend's verdict changes, and return them.

    A slope's p does not rise steadily as they go, so each step tries every one and drops the one that raises it most.
    """
    own, dropped = paired.sample.pair(pair), np.empty(0, dtype=np.intp)
    while outcomes_on(paired, decide_trend, paired.sample.without(dropped))[pair] == outcome:
        left = np.setdiff1d(own.units[~np.isnan(own.a - own.b + own.ratios)[0]], dropped)
        trials = np.where((own.units == left[:, None]) | np.isin(own.units, dropped), np.nan, own.a)
        p = decide_trend(replace(own, a=trials)).p
        dropped = np.append(dropped, left[np.nan_to_num(p, nan=1).argmax()])
    return dropped


def first_place_rests_on(ranks: Floats) -> Ints:
    """The fewest rows without which another column's mean rank is as good as the first column's."""
    leads = ranks[:, 1:] - ranks[:, :1]
    order = np.argsort(-leads, axis=0, kind="stable")
    left = leads.sum(axis=0) - np.take_along_axis(leads, order, axis=0).cumsum(axis=0)
    needed = (left <= 0).argmax(axis=0) + 1
    return order[: needed.min(), needed.argmin()]
