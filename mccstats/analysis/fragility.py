"""How few datasets would have to go for a finding to fall."""

from bisect import bisect_left

import numpy as np

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.pairs import WIN
from mccstats.analysis.rejudge import Sample, judge
from mccstats.arrays import Floats, Ints

_MOST_SEARCHED = 150  # datasets


def pair_rests_on(e: Evidence, sample: Sample, finding: str, pair: int, outcome: int) -> Ints:
    """The fewest of the datasets that favour the finding most, without which it is no longer significant.

    Holm's p lies between the pair's own and Bonferroni's, so the whole family is tested only between those two.
    """
    own, side = sample.pair(pair), 1 if outcome == WIN else -1
    support = side * (own.a - own.b)[0]
    if finding == "trend" and support.size <= _MOST_SEARCHED:
        return _trend_rests_on(e, sample, pair, outcome)
    if finding == "trend":
        x = np.log(sample.ratios) + 0 * support
        support = (x - np.nanmean(x)) * (support - np.nanmean(support + 0 * x))
    order = np.argsort(-support.round(12), kind="stable")[: np.count_nonzero(~np.isnan(support))]

    def fewest_for(level: float) -> int:
        def falls(n: int) -> bool:
            p, advantage = own.without(order[:n]).test(finding)
            return not (p[0] <= level and side * advantage[0] > 0)

        return bisect_left(range(order.size), True, lo=1, key=falls)

    def falls_in_family(n: int) -> bool:
        p = own.without(order[:n]).test(finding)[0][0]
        return bool(judge(e, sample.without(order[:n]), finding, upto=p)[pair] != outcome)

    most = fewest_for(e.alpha)
    least = min(fewest_for(e.alpha / e.family_size), most)
    return order[: bisect_left(range(most), True, lo=least, key=falls_in_family)]


def _trend_rests_on(e: Evidence, sample: Sample, pair: int, outcome: int) -> Ints:
    """A slope's p does not rise steadily as datasets go, so each step tries every one and takes the most harmful."""
    own, dropped = sample.pair(pair), np.empty(0, dtype=np.intp)
    while judge(e, sample.without(dropped), "trend")[pair] == outcome:
        left = np.setdiff1d(np.flatnonzero(~np.isnan(own.a - own.b + own.ratios)), dropped)
        trials = np.where(np.eye(left.size, dtype=bool), np.nan, own.a[:, left])
        p, _ = Sample(trials, own.b[:, left], own.ratios[left]).test("trend")
        dropped = np.append(dropped, left[np.nan_to_num(p, nan=1).argmax()])
    return dropped


def first_place_rests_on(ranks: Floats) -> Ints:
    """The fewest rows without which another column's mean rank is as good as the first column's."""
    leads = ranks[:, 1:] - ranks[:, :1]
    order = np.argsort(-leads, axis=0, kind="stable")
    left = leads.sum(axis=0) - np.take_along_axis(leads, order, axis=0).cumsum(axis=0)
    needed = (left <= 0).argmax(axis=0) + 1
    return order[: needed.min(), needed.argmin()]
