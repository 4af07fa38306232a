"""What page one may say, as data."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.base import Power, Scope
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.pairs import DECIDED, LOSS, OUTCOMES, WIN
from mccstats.arrays import Bools
from mccstats.once import once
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


def difference(a: Analysis, pair: int, row: Any = None) -> Finding:
    """The pair's verdict, or its `row` under another test."""
    row = a.verdicts.iloc[pair] if row is None else row
    gaps = np.subtract(*(side[pair] for side in a.paired.means))
    counts = np.bincount(a.paired.within.outcomes["means"][:, pair], minlength=LOSS + 1)
    return replace(
        _of_row(Subject.DIFFERENCE, row, Scope(row["scope"]), pair),
        mean=float(count_and_mean(gaps)[1]),
        leads=int(counts[WIN]),
        trails=int(counts[LOSS]),
        n_shared=int(np.count_nonzero(~np.isnan(gaps))),
        n_units=_n_units(a, ~np.isnan(gaps)),
        equivalent=bool(row.get("equivalent", False)),
        lost_by_failing=bool(a.claims.lost_by_failing[pair]),
    )


def _n_units(a: Analysis, datasets: Bools) -> int:
    return np.unique(a.paired.sample.units[datasets]).size


def _of_row(subject: Subject, row: Any, scope: Scope, pair: int) -> Finding:
    numbers: list[Any] = [float(row[column]) for column in ("estimate", "conf_low", "conf_high", "p_adjusted")]
    return Finding(subject, row["method_a"], row["method_b"], row["outcome"], scope, int(row["n"]), pair, *numbers)


def by_usual_count(a: Analysis) -> list[Finding]:
    """What counting every dataset would claim in general, where the sources do not bear it out. The focus's first."""
    procedure = next(iter(a.claims.procedures), None)
    if not procedure or not (usual := procedure.usual_test):
        return []
    rows, own = procedure.rows[usual], procedure.rows[procedure.test]
    bolder = rows[is_decided(rows) & (rows["outcome"] != own["outcome"])]
    return [difference(a, pair, rows.iloc[pair]) for pair in bolder.index]


@once
def told_differences(a: Analysis) -> list[Finding]:
    """The verdicts that get a sentence: the focus's closest of each kind, and the third pair of three methods."""
    own, rest = a.focus_verdicts, a.verdicts[a.verdicts["method_a"] != a.focus]
    closest = own.assign(equivalent=own["equivalent"] & (own["outcome"] == "tie"))
    closest = closest.drop_duplicates(["outcome", "scope", "equivalent"])
    pairs = [pair for outcome in ("loss", "win", "tie") for pair in closest.index[closest["outcome"] == outcome]]
    if len(rest) == 1:
        pairs += list(rest.index[rest["outcome"] != "untested"])
    return [difference(a, pair) for pair in pairs]


@once
def clearest_trend(a: Analysis) -> Finding | None:
    if not len(trends := a.imbalance_trend):
        return None
    row = trends.iloc[int(trends["p_value"].argmin())]
    same = (a.verdicts["method_a"] == row["method_a"]) & (a.verdicts["method_b"] == row["method_b"])
    pair, sample = int(same.argmax()), a.paired.sample
    n_units = _n_units(a, ~np.isnan(sample.a[pair] - sample.b[pair] + sample.ratios))
    return replace(_of_row(Subject.TREND, row, Scope.GENERAL, pair), n_units=n_units)


def first_place(a: Analysis) -> Finding | None:
    """None where it is shared, or rests on a single dataset."""
    if not a.procedure or a.n_ranked < 2 or a.ranking["mean_rank"][0] == a.ranking["mean_rank"][1]:
        return None
    n_units = _n_units(a, a.paired.scores.complete)
    return Finding(Subject.FIRST, a.methods[0], None, "win", Scope.THESE_DATASETS, a.n_ranked, n_units=n_units)


def dataset_leads(a: Analysis, rival: str) -> pd.DataFrame:
    """`lead` is positive where the focus is the better, and `outcome` is by the corrected test where there is one.

    For a metric that is compared by ratios, the lead and its interval are in percent of the rival's mean.
    """
    paired, within = a.paired, a.paired.within
    own = paired.pairs.of_focus
    pair = own[paired.pairs.b[own] == a.methods.index(rival)][0]
    test, batch = next(iter(within.batches.items()))
    values = a.metric.sign * np.array([field[:, pair] for field in (batch.estimate, batch.conf_low, batch.conf_high)])
    if scale := paired.scores.ratio_scale:
        values *= _PERCENT / np.maximum(np.abs(within.b[:, pair]), scale.floor[:, 0])
    lead, low, high = values[0], values[1:].min(axis=0), values[1:].max(axis=0)
    outcome = OUTCOMES[within.outcomes[test][:, pair]]
    rows = a.datasets[["dataset", "source"]].assign(lead=lead, low=low, high=high, outcome=outcome)
    return rows.dropna(subset="lead")
