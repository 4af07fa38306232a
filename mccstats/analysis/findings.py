"""What page one may say, as data."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.procedures.base import Power, Scope
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.pairs import DECIDED, LOSS, OUTCOMES, WIN
from mccstats.arrays import Bools
from mccstats.stats.moments import count_and_mean

_PERCENT = 100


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
    """A finding's outcome under another test, on another metric, or with each source's datasets averaged."""

    varied: Varied
    outcome: str
    test: NamedTest | None = None
    metric: str | None = None


@dataclass(frozen=True)
class Finding:
    """That `method` is better than `rival` (a win), worse (a loss), or neither is shown (a tie).

    For a trend, a win means that it gains as imbalance grows. First place has no rival. `pair` is its row of the
    verdicts. `estimate`, `low`, `high` and `mean` are of method − rival, and `p` is adjusted. `leads` and `trails`
    count datasets by their means, of the `n_shared` that both methods have. `n_units` counts their sources.
    `equivalent` where it is shown to lie within the rope, and `lost_by_failing` where only the leader's failed runs
    leave it undecided.

    The last fields say what it rests on, and are filled in by `robustness`. Without the datasets in `rests_on`, which
    make up the units in `rests_on_units`, it falls; `by_count` where any as many units would do.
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
    n_shared: int = 0
    n_units: int = 0
    equivalent: bool = False
    lost_by_failing: bool = False
    rests_on: tuple[str, ...] = ()
    rests_on_units: tuple[str, ...] = ()
    by_count: bool = False
    alternatives: tuple[Alternative, ...] = ()
    power: Power = Power()  # noqa: RUF009 - it is frozen

    @property
    def decided(self) -> bool:
        return self.outcome in DECIDED

    @property
    def winner_first(self) -> tuple[str, str]:
        """The two methods, turned round where `method` lost."""
        return (str(self.rival), self.method) if self.outcome == "loss" else (self.method, str(self.rival))

    def under(self, varied: Varied) -> list[Alternative]:
        return [alternative for alternative in self.alternatives if alternative.varied is varied]


def difference(e: Evidence, pair: int, row: Any = None) -> Finding:
    """The pair's verdict, or its `row` under another test."""
    row = e.verdicts.iloc[pair] if row is None else row
    gaps = np.subtract(*(side[pair] for side in e.contest.means))
    counts = np.bincount(e.contest.within.outcomes["means"][:, pair], minlength=LOSS + 1)
    return replace(
        _of_row(Subject.DIFFERENCE, row, Scope(row["scope"]), pair),
        mean=float(count_and_mean(gaps)[1]),
        leads=int(counts[WIN]),
        trails=int(counts[LOSS]),
        n_shared=int(np.count_nonzero(~np.isnan(gaps))),
        n_units=_n_units(e, ~np.isnan(gaps)),
        equivalent=bool(row.get("equivalent", False)),
        lost_by_failing=bool(e.judgement.lost_by_failing[pair]),
    )


def _n_units(e: Evidence, datasets: Bools) -> int:
    return np.unique(e.contest.sample.units[datasets]).size


def _of_row(subject: Subject, row: Any, scope: Scope, pair: int) -> Finding:
    numbers: list[Any] = [float(row[column]) for column in ("estimate", "conf_low", "conf_high", "p_adjusted")]
    return Finding(subject, row["method_a"], row["method_b"], row["outcome"], scope, int(row["n"]), pair, *numbers)


def by_usual_count(e: Evidence) -> list[Finding]:
    """What counting every dataset would claim in general, where the sources do not bear it out. The focus's first."""
    procedure = next(iter(e.judgement.procedures), None)
    if not procedure or not (usual := procedure.usual_test):
        return []
    rows, own = procedure.rows[usual], procedure.rows[procedure.test]
    bolder = rows[is_decided(rows) & (rows["outcome"] != own["outcome"])]
    return [difference(e, pair, rows.iloc[pair]) for pair in bolder.index]


def told_differences(e: Evidence) -> list[Finding]:
    """The verdicts that get a sentence: the focus's closest of each kind, and the third pair of three methods."""
    own, rest = e.focus_verdicts, e.verdicts[e.verdicts["method_a"] != e.focus]
    closest = own.assign(equivalent=own["equivalent"] & (own["outcome"] == "tie"))
    closest = closest.drop_duplicates(["outcome", "scope", "equivalent"])
    pairs = [pair for outcome in ("loss", "win", "tie") for pair in closest.index[closest["outcome"] == outcome]]
    if len(rest) == 1:
        pairs += list(rest.index[rest["outcome"] != "untested"])
    return [difference(e, pair) for pair in pairs]


def clearest_trend(e: Evidence) -> Finding | None:
    if not len(trends := e.imbalance_trend):
        return None
    row = trends.iloc[int(trends["p_value"].argmin())]
    same = (e.verdicts["method_a"] == row["method_a"]) & (e.verdicts["method_b"] == row["method_b"])
    pair, sample = int(same.argmax()), e.contest.sample
    n_units = _n_units(e, ~np.isnan(sample.a[pair] - sample.b[pair] + sample.ratios))
    return replace(_of_row(Subject.TREND, row, Scope.GENERAL, pair), n_units=n_units)


def first_place(e: Evidence) -> Finding | None:
    """None where it is shared, or rests on a single dataset."""
    if not e.procedure or e.n_ranked < 2 or e.ranking["mean_rank"][0] == e.ranking["mean_rank"][1]:
        return None
    n_units = _n_units(e, e.contest.scores.complete)
    return Finding(Subject.FIRST, e.methods[0], None, "win", Scope.THESE_DATASETS, e.n_ranked, n_units=n_units)


def dataset_leads(e: Evidence, rival: str) -> pd.DataFrame:
    """`lead` is positive where the focus is the better, and `outcome` is by the corrected test where there is one.

    For a metric that is compared by ratios, the lead and its interval are in percent of the rival's mean.
    """
    contest, within = e.contest, e.contest.within
    own = contest.pairs.of_focus
    pair = own[contest.pairs.b[own] == e.methods.index(rival)][0]
    test, batch = next(iter(within.batches.items()))
    values = e.metric.sign * np.array([field[:, pair] for field in (batch.estimate, batch.conf_low, batch.conf_high)])
    if scale := contest.scores.ratio_scale:
        values *= _PERCENT / np.maximum(np.abs(within.b[:, pair]), scale.floor[:, 0])
    lead, low, high = values[0], values[1:].min(axis=0), values[1:].max(axis=0)
    outcome = OUTCOMES[within.outcomes[test][:, pair]]
    rows = e.datasets[["dataset", "source"]].assign(lead=lead, low=low, high=high, outcome=outcome)
    return rows.dropna(subset="lead")
