"""Checks of a table of means ± SDs: leads that are smaller than their spread, and cells of 0 ± 0."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.checks.variants import variants_of
from mccstats.analysis.checks.weak_scores import BASELINE
from mccstats.analysis.scores.means import Scores
from mccstats.metrics.catalog import Metric
from mccstats.stats.ties import noise_of


class Lead(NamedTuple):
    """How far the focus is ahead of the runner-up on one dataset, and its own SD there."""

    dataset: str
    rival: str
    size: float
    sd: float


class ZeroCell(NamedTuple):
    metric: Metric
    dataset: str
    method: str


@dataclass(frozen=True)
class SmallLeads(Check):
    """The focus leads by less than its own SD on some of the `n_leads` datasets where it is first and has an SD."""

    kind = "lead_within_spread"
    leads: list[Lead]
    n_leads: int


@dataclass(frozen=True)
class ZeroCells(Check):
    kind = "zero_cell"
    cells: list[ZeroCell]


def check_spreads(a: Analysis) -> Iterator[Check]:
    if zeros := [cell for scores in a.all_scores if not scores.resampled for cell in _zeros(scores)]:
        yield ZeroCells(zeros)
    if not a.paired.scores.resampled and len(a.methods) > 1 and not a.metric.assumed:
        yield from _small_leads(a)


def _zeros(scores: Scores) -> Iterator[ZeroCell]:
    """Find scores of 0 ± 0 on a dataset where others score more.

    A loss of 0 is a perfect score, and a baseline that predicts one class earns its 0, so neither counts.
    """
    metric = scores.metric
    if not metric.higher_is_better:
        return
    zero = (scores.mean == 0) & (scores.sd == 0) & (scores.mean > 0).any(axis=1, keepdims=True)
    for row, column in zip(*np.nonzero(zero), strict=True):
        if not BASELINE.search(scores.methods[column]):
            yield ZeroCell(metric, scores.datasets[row], scores.methods[column])


def _small_leads(a: Analysis) -> Iterator[Check]:
    """Find the datasets on which the focus leads by less than its own SD.

    With many runs a small lead can be a clear one, so a significant lead is left out. A paper need not claim that one
    variant of its method beats another, so there the lead is over the other methods.
    """
    scores, own = a.paired.scores, a.methods.index(a.focus)
    good = a.metric.sign * scores.mean
    no_rivals = {a.focus, *(variants_of(a.focus, a.methods) if a.results.caption else ())}
    others = np.where(np.isnan(good) | scores.methods.isin(no_rivals), -np.inf, good)
    sizes, sds, noise = good[:, own] - others.max(axis=1), scores.sd[:, own], noise_of(good)[:, own]
    leading = scores.best[:, own] & (sizes > noise) & np.isfinite(sizes) & ~np.isnan(sds)
    if not (small := np.flatnonzero(leading & (sizes + noise < sds)).tolist()):
        return
    tests = a.focus_per_dataset
    won = tests[(tests["test"] == "corrected") & (tests["outcome"] == "win")]
    clear = set(zip(won["dataset"], won["method_b"], strict=True))
    leads = [Lead(scores.datasets[i], scores.methods[others[i].argmax()], sizes[i], sds[i]) for i in small]
    if leads := [lead for lead in leads if (lead.dataset, lead.rival) not in clear]:
        yield SmallLeads(leads, leading.sum(), severity="warning" if 2 * len(leads) > leading.sum() else "note")
