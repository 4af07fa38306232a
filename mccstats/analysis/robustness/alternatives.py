"""What each finding of page one rests on: its datasets, its test and its metric."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import MOST_SHOWN, Analysis
from mccstats.analysis.findings import (
    Alternative,
    Finding,
    Varied,
    clearest_trend,
    difference,
    first_place,
    told_differences,
)
from mccstats.analysis.procedures.base import power_from_interval
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import outcomes_on
from mccstats.analysis.robustness.datasets_to_drop import difference_rests_on, first_place_rests_on, trend_rests_on
from mccstats.analysis.robustness.other_metrics import OnMetrics, on_other_metrics, verdicts_on_other_metrics
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import OUTCOMES, TIE, UNTESTED
from mccstats.analysis.verdicts.trend import decide_trend
from mccstats.arrays import Floats, Ints
from mccstats.once import once
from mccstats.stats.clusters import cluster_means, cluster_sums
from mccstats.stats.ties import midranks

_BY_MEANS = NamedTest("mean", "mean")
_COLUMNS = ["finding", "method_a", "method_b", "outcome", "n", "n_to_drop", "datasets_to_drop"]
Judged = list[tuple[Alternative, Ints]]  # what was varied, and every pair's outcome then


@once
def firm_findings(a: Analysis) -> tuple[Finding, ...]:
    """The findings of page one, each with what it rests on."""
    if not a.procedure:
        return ()
    return (*_differences(a, told_differences(a), verdicts_on_other_metrics(a)), *_trend(a), *_first_place(a))


def _by_metric(on_metrics: OnMetrics, procedure: int = 0) -> Judged:
    """Give the pairs' outcomes on each other metric. One that holds there only in a narrower scope counts as a tie."""
    return [
        (
            Alternative(Varied.METRIC, "", metric=metric),
            np.where((places > procedure) & (codes != UNTESTED), TIE, codes),
        )
        for metric, (codes, places) in on_metrics.items()
    ]


def _with_alternatives(finding: Finding, judged: Judged) -> Finding:
    own = [(alternative, codes[finding.pair]) for alternative, codes in judged]
    tested = tuple(replace(alternative, outcome=OUTCOMES[code]) for alternative, code in own if code != UNTESTED)
    return replace(finding, alternatives=tested)


def _resting_on(a: Analysis, finding: Finding, units: Ints, by_count: bool = False) -> Finding:
    paired = a.paired
    datasets = [name for unit in units for name in paired.scores.datasets[paired.sample.units == unit]]
    return replace(finding, rests_on=tuple(datasets), rests_on_units=tuple(paired.unit_names[units]), by_count=by_count)


def _code(finding: Finding) -> int:
    return list(OUTCOMES).index(finding.outcome)


def _differences(a: Analysis, told: Sequence[Finding], on_metrics: OnMetrics) -> Iterator[Finding]:
    """Yield the findings that page one shows, each with what it rests on.

    The focus's weakest win is among them, since the headline's count depends on it.
    """

    @cache
    def judged(place: int) -> Judged:
        others = a.claims.procedures[place].other_tests()
        tests = [(Alternative(Varied.TEST, "", test=other), d.outcomes(a.paired)) for other, d in others]
        return tests + _by_metric(on_metrics, place)

    weakest = a.focus_verdicts[a.focus_verdicts["outcome"] == "win"].nlargest(1, "p_value")
    for pair in sorted({*a.shown_verdicts(MOST_SHOWN).index, *(finding.pair for finding in told), *weakest.index}):
        procedure = a.claims.procedure_of(pair)
        finding = _with_alternatives(difference(a, pair), judged(int(a.claims.chosen[pair])))
        if finding.outcome == "tie":
            yield replace(finding, power=procedure.power(pair, a.as_gap(a.detect)))
        elif finding.decided and (test := procedure.sample_test):
            yield _resting_on(a, finding, *difference_rests_on(procedure, test, pair, _code(finding)))
        elif finding.decided:
            yield finding


def _trend(a: Analysis) -> Iterator[Finding]:
    if (finding := clearest_trend(a)) is None:
        return

    family = a.secondary.of_trend

    def decide(paired: PairedScores) -> tuple[Ints, Ints]:
        outcomes = outcomes_on(replace(paired, secondary=family.secondary), decide_trend, paired.sample)
        return outcomes, np.zeros_like(outcomes)

    finding = _with_alternatives(finding, _by_metric(on_other_metrics(a, decide)))
    if finding.decided:
        yield _resting_on(a, finding, trend_rests_on(family, finding.pair, _code(finding)))
    else:
        df = float(a.imbalance_trend["df"].iloc[int(a.imbalance_trend["p_value"].argmin())])
        yield replace(finding, power=power_from_interval(finding.high - finding.low, df, family))


def _first_place(a: Analysis) -> Iterator[Finding]:
    if (finding := first_place(a)) is None:
        return
    scores, sign = a.paired.scores, a.metric.sign
    means, units = scores.scaled(scores.mean)[scores.complete].T, a.paired.sample.units[scores.complete]
    others = [Alternative(Varied.TEST, _place(midranks(-sign * means.mean(axis=1))), test=_BY_MEANS)]
    for metric, same in zip(a.metric_agreement["metric"], a.metric_agreement["same_leader"], strict=True):
        others.append(Alternative(Varied.METRIC, "win" if same else "loss", metric=metric))
    if a.sources:
        others.append(Alternative(Varied.GROUPS, _place(midranks(-sign * cluster_means(means, units).T).sum(axis=0))))
    dropped = np.unique(units)[first_place_rests_on(cluster_sums(scores.ranks.T, units).T)]
    yield _resting_on(a, replace(finding, alternatives=tuple(others)), dropped)


def _place(ranks: Floats) -> str:
    """Say whether the first method's rank wins, ties or loses against the best of the others."""
    if ranks[0] == ranks[1:].min():
        return "tie"
    return "win" if ranks[0] < ranks[1:].min() else "loss"


def robustness_table(findings: Sequence[Finding]) -> pd.DataFrame:
    rows = [
        (
            f.subject.value,
            f.method,
            f.rival,
            f.outcome,
            f.n,
            len(f.rests_on) or math.nan,
            f.rests_on,
            *vars(f.power).values(),
            f.scope.value,
            f.rests_on_units,
        )
        for f in findings
    ]
    return pd.DataFrame(rows, columns=[*_COLUMNS, "detectable", "datasets_needed", "scope", "sources_to_drop"])
