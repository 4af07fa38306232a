"""What each finding of page one rests on: its datasets, its test and its metric."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from mccstats.analysis.evidence import MOST_SHOWN, Evidence
from mccstats.analysis.findings import Alternative, Finding, Varied, clearest_trend, difference, first_place
from mccstats.analysis.procedures.base import power_from_interval
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import outcomes_on
from mccstats.analysis.robustness.datasets_to_drop import difference_rests_on, first_place_rests_on, trend_rests_on
from mccstats.analysis.robustness.other_metrics import OnMetrics, on_other_metrics
from mccstats.analysis.scores.paired import Contest
from mccstats.analysis.scores.pairs import OUTCOMES, TIE, UNTESTED
from mccstats.analysis.verdicts.trend import decide_trend
from mccstats.arrays import Floats, Ints
from mccstats.stats.clusters import cluster_means, cluster_sums
from mccstats.stats.ties import midranks

_BY_MEANS = NamedTest("mean", "mean")
_COLUMNS = ["finding", "method_a", "method_b", "outcome", "n", "n_to_drop", "datasets_to_drop"]
Judged = list[tuple[Alternative, Ints]]  # what was varied, and every pair's outcome then


def firm_findings(e: Evidence, told: Sequence[Finding], on_metrics: OnMetrics) -> tuple[Finding, ...]:
    """The findings of page one, each with what it rests on."""
    if not e.procedure:
        return ()
    return (*_differences(e, told, on_metrics), *_trend(e), *_first_place(e))


def _by_metric(on_metrics: OnMetrics, procedure: int = 0) -> Judged:
    """A claim holds on another metric only if it reaches as far there."""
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


def _resting_on(e: Evidence, finding: Finding, units: Ints, by_count: bool = False) -> Finding:
    contest = e.contest
    datasets = [name for unit in units for name in contest.scores.datasets[contest.sample.units == unit]]
    return replace(
        finding, rests_on=tuple(datasets), rests_on_units=tuple(contest.unit_names[units]), by_count=by_count
    )


def _code(finding: Finding) -> int:
    return list(OUTCOMES).index(finding.outcome)


def _differences(e: Evidence, told: Sequence[Finding], on_metrics: OnMetrics) -> Iterator[Finding]:
    """The pairs that page one shows, and the focus's weakest win, on which the headline's count depends."""

    @cache
    def judged(place: int) -> Judged:
        others = e.judgement.procedures[place].other_tests()
        tests = [(Alternative(Varied.TEST, "", test=other), d.outcomes(e.contest)) for other, d in others]
        return tests + _by_metric(on_metrics, place)

    weakest = e.focus_verdicts[e.focus_verdicts["outcome"] == "win"].nlargest(1, "p_value")
    for pair in sorted({*e.shown_verdicts(MOST_SHOWN).index, *(finding.pair for finding in told), *weakest.index}):
        procedure = e.judgement.procedure_of(pair)
        finding = _with_alternatives(difference(e, pair), judged(int(e.judgement.chosen[pair])))
        if finding.outcome == "tie":
            yield replace(finding, power=procedure.power(pair, e.as_gap(e.detect)))
        elif finding.decided and (test := procedure.sample_test):
            yield _resting_on(e, finding, *difference_rests_on(procedure, test, pair, _code(finding)))
        elif finding.decided:
            yield finding


def _trend(e: Evidence) -> Iterator[Finding]:
    if (finding := clearest_trend(e)) is None:
        return

    def decide(contest: Contest) -> tuple[Ints, Ints]:
        outcomes = outcomes_on(contest, decide_trend, contest.sample)
        return outcomes, np.zeros_like(outcomes)

    finding = _with_alternatives(finding, _by_metric(on_other_metrics(e, decide)))
    if finding.decided:
        yield _resting_on(e, finding, trend_rests_on(e.contest, finding.pair, _code(finding)))
    else:
        df = float(e.imbalance_trend["df"].iloc[int(e.imbalance_trend["p_value"].argmin())])
        yield replace(finding, power=power_from_interval(finding.high - finding.low, df, e.contest))


def _first_place(e: Evidence) -> Iterator[Finding]:
    if (finding := first_place(e)) is None:
        return
    scores, sign = e.contest.scores, e.metric.sign
    means, units = scores.scaled(scores.mean)[scores.complete].T, e.contest.sample.units[scores.complete]
    others = [Alternative(Varied.TEST, _place(midranks(-sign * means.mean(axis=1))), test=_BY_MEANS)]
    for metric, same in zip(e.metric_agreement["metric"], e.metric_agreement["same_leader"], strict=True):
        others.append(Alternative(Varied.METRIC, "win" if same else "loss", metric=metric))
    if e.sources:
        others.append(Alternative(Varied.GROUPS, _place(midranks(-sign * cluster_means(means, units).T).sum(axis=0))))
    dropped = np.unique(units)[first_place_rests_on(cluster_sums(scores.ranks.T, units).T)]
    yield _resting_on(e, replace(finding, alternatives=tuple(others)), dropped)


def _place(ranks: Floats) -> str:
    """The outcome for the first method against the best of the others."""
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
