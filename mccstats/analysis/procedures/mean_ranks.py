"""The tests of a difference between two methods' mean ranks."""

from dataclasses import dataclass

from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.scores.paired import PairedScores
from mccstats.arrays import Floats
from mccstats.stats.moments import count_and_mean
from mccstats.stats.posthoc import rank_z

FRIEDMAN_Z = NamedTest("friedman_z", "Friedman z-test")
NEMENYI = NamedTest("nemenyi", "Nemenyi test")
BONFERRONI_DUNN = NamedTest("bonferroni_dunn", "Bonferroni–Dunn test")


@dataclass(frozen=True)
class RankGaps:
    """For each pair: a's mean rank minus b's, Friedman's z, and its p."""

    gap: Floats
    z: Floats
    p: Floats


def rank_gaps(paired: PairedScores) -> RankGaps:
    ranks, pairs = paired.scores.ranks, paired.pairs
    mean_ranks = count_and_mean(ranks.T)[1]
    gap = mean_ranks[pairs.a] - mean_ranks[pairs.b]
    return RankGaps(gap, *rank_z(gap, mean_ranks.size, len(ranks)))
