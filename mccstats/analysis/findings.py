"""What page one may say, as data."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.pairs import LOSS, WIN
from mccstats.analysis.procedures.base import Power, Scope
from mccstats.stats.moments import count_and_mean


class Subject(StrEnum):
    DIFFERENCE = "difference"
    TREND = "trend"
    FIRST = "first"


class Varied(StrEnum):
    TEST = "test"
    METRIC = "metric"
    GROUPS = "groups"


@dataclass(frozen=True)
class Alternative:
    """A finding's outcome under another test, on another metric, or with related datasets counted as one."""

    varied: Varied
    outcome: str
    test: NamedTest | None = None
    metric: str | None = None


@dataclass(frozen=True)
class Finding:
    """That `method` is better than `rival` (a win), worse (a loss), or neither is shown (a tie).

    For a trend, a win means that it gains as imbalance grows. First place has no rival. `pair` is its row of the
    verdicts. `estimate`, `low`, `high` and `mean` are of method − rival, and `p` is adjusted. `leads` and `trails`
    count datasets by their means.

    The last three fields say what it rests on, and are filled in by `robustness`. Without the datasets in `rests_on`,
    it falls.
    """

    subject: Subject
    method: str
    rival: str | None
    outcome: str
    scope: Scope
    n: int
    pair: int = -1
    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan
    mean: float = math.nan
    leads: int = 0
    trails: int = 0
    rests_on: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    power: Power = Power()  # noqa: RUF009 - it is frozen

    @property
    def decided(self) -> bool:
        return self.outcome in ("win", "loss")

    @property
    def winner_first(self) -> tuple[str, str]:
        """The two methods, turned round where `method` lost."""
        return (str(self.rival), self.method) if self.outcome == "loss" else (self.method, str(self.rival))

    def under(self, varied: Varied) -> list[Alternative]:
        return [alternative for alternative in self.alternatives if alternative.varied is varied]


def difference(e: Evidence, pair: int) -> Finding:
    assert e.scope
    a, b = (side[pair] for side in e.contest.means)
    counts = np.bincount(e.contest.within.outcomes["means"][:, pair], minlength=LOSS + 1)
    mean = float(count_and_mean(a - b)[1])
    return _of_row(Subject.DIFFERENCE, e.verdicts.iloc[pair], e.scope, pair, mean, int(counts[WIN]), int(counts[LOSS]))


def _of_row(subject: Subject, row: Any, scope: Scope, pair: int, *record: Any) -> Finding:
    numbers = (float(row[column]) for column in ("estimate", "conf_low", "conf_high", "p_adjusted"))
    fields: list[Any] = [*numbers, *record]
    return Finding(subject, row["method_a"], row["method_b"], row["outcome"], scope, int(row["n"]), pair, *fields)


def told_differences(e: Evidence) -> list[Finding]:
    """The verdicts that get a sentence: the focus's closest loss, win and tie, and the third pair of three methods."""
    own, rest = e.focus_verdicts, e.verdicts[e.verdicts["method_a"] != e.focus]
    pairs = [pair for outcome in ("loss", "win", "tie") for pair in own.index[own["outcome"] == outcome][:1]]
    if len(rest) == 1:
        pairs += list(rest.index[rest["outcome"] != "untested"])
    return [difference(e, pair) for pair in pairs]


def clearest_trend(e: Evidence) -> Finding | None:
    if not len(trends := e.imbalance_trend):
        return None
    row = trends.iloc[int(trends["p_value"].argmin())]
    same = (e.verdicts["method_a"] == row["method_a"]) & (e.verdicts["method_b"] == row["method_b"])
    return _of_row(Subject.TREND, row, Scope.GENERAL, int(same.argmax()))


def first_place(e: Evidence) -> Finding | None:
    """None where it is shared, or rests on a single dataset."""
    if not e.procedure or e.n_ranked < 2 or e.ranking["mean_rank"][0] == e.ranking["mean_rank"][1]:
        return None
    return Finding(Subject.FIRST, e.methods[0], None, "win", Scope.THESE_DATASETS, e.n_ranked)
