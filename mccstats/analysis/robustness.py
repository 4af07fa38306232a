"""What each finding of page one rests on: its datasets, its test and its metric."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.analysis.datasets_to_drop import difference_rests_on, first_place_rests_on, trend_rests_on
from mccstats.analysis.evidence import MOST_SHOWN, Evidence
from mccstats.analysis.findings import Alternative, Finding, Varied, clearest_trend, difference, first_place
from mccstats.analysis.imbalance import decide_trend
from mccstats.analysis.metric_verdicts import on_other_metrics
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.pairs import OUTCOMES, UNTESTED
from mccstats.analysis.procedures.base import Procedure, power_from_interval
from mccstats.analysis.sample import SampleTest
from mccstats.analysis.sources import group_means
from mccstats.arrays import Floats, Ints
from mccstats.stats.ties import midranks

_BY_MEANS = NamedTest("mean", "mean")
_COLUMNS = ["finding", "method_a", "method_b", "outcome", "n", "n_to_drop", "datasets_to_drop"]

Judged = list[tuple[Alternative, Ints]]  # what was varied, and every pair's outcome then


def firm_findings(e: Evidence, told: Sequence[Finding], on_metrics: dict[str, Ints]) -> tuple[Finding, ...]:
    """The findings of page one, each with what it rests on."""
    if not e.procedure:
        return ()
    return (*_differences(e, e.procedure, told, on_metrics), *_trend(e), *_first_place(e))


def _by_metric(outcomes: dict[str, Ints]) -> Judged:
    return [(Alternative(Varied.METRIC, "", metric=metric), codes) for metric, codes in outcomes.items()]


def _by_source(e: Evidence, test: SampleTest | None) -> Judged:
    contest = e.contest
    if not (contest.sources and test):
        return []
    decision = contest.decide(test, contest.sample.grouped(contest.sources.codes))
    return [(Alternative(Varied.GROUPS, ""), contest.outcomes(decision))]


def _with_alternatives(finding: Finding, judged: Judged) -> Finding:
    own = [(alternative, codes[finding.pair]) for alternative, codes in judged]
    tested = tuple(replace(alternative, outcome=OUTCOMES[code]) for alternative, code in own if code != UNTESTED)
    return replace(finding, alternatives=tested)


def _resting_on(e: Evidence, finding: Finding, datasets: Ints) -> Finding:
    return replace(finding, rests_on=tuple(e.contest.scores.datasets[datasets]))


def _code(finding: Finding) -> int:
    return list(OUTCOMES).index(finding.outcome)


def _differences(
    e: Evidence, procedure: Procedure, told: Sequence[Finding], on_metrics: dict[str, Ints]
) -> Iterator[Finding]:
    """The pairs that page one shows, and the focus's weakest win, on which the headline's count depends."""
    contest, test = e.contest, procedure.sample_test
    judged = [(Alternative(Varied.TEST, "", test=other), contest.outcomes(d)) for other, d in procedure.other_tests()]
    judged += _by_metric(on_metrics) + _by_source(e, test)
    weakest = e.focus_verdicts[e.focus_verdicts["outcome"] == "win"].nlargest(1, "p_value")
    for pair in sorted({*e.shown_verdicts(MOST_SHOWN).index, *(finding.pair for finding in told), *weakest.index}):
        finding = _with_alternatives(difference(e, pair), judged)
        if finding.outcome == "tie":
            yield replace(finding, power=procedure.power(pair, e.detect))
        elif finding.decided:
            yield _resting_on(e, finding, difference_rests_on(contest, test, pair, _code(finding))) if test else finding


def _trend(e: Evidence) -> Iterator[Finding]:
    if (finding := clearest_trend(e)) is None:
        return
    on_metrics = on_other_metrics(e, lambda contest: contest.decide(decide_trend, contest.sample))
    finding = _with_alternatives(finding, _by_metric(on_metrics) + _by_source(e, decide_trend))
    if finding.decided:
        yield _resting_on(e, finding, trend_rests_on(e.contest, finding.pair, _code(finding)))
    else:
        yield replace(finding, power=power_from_interval(finding.high - finding.low, finding.n - 2, e.contest))


def _first_place(e: Evidence) -> Iterator[Finding]:
    if (finding := first_place(e)) is None:
        return
    scores, sign = e.contest.scores, e.metric.sign
    others = [Alternative(Varied.TEST, _place(midranks(-sign * e.ranking["mean"].to_numpy())), test=_BY_MEANS)]
    for metric, same in zip(e.metric_agreement["metric"], e.metric_agreement["same_leader"], strict=True):
        others.append(Alternative(Varied.METRIC, "win" if same else "loss", metric=metric))
    if sources := e.contest.sources:
        by_source = group_means(np.where(scores.complete, scores.mean.T, np.nan), sources.codes).T
        by_source = by_source[~np.isnan(by_source[:, 0])]
        others.append(Alternative(Varied.GROUPS, _place(midranks(-sign * by_source).sum(axis=0))))
    dropped = np.flatnonzero(scores.complete)[first_place_rests_on(scores.ranks)]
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
        )
        for f in findings
    ]
    return pd.DataFrame(rows, columns=[*_COLUMNS, "detectable", "datasets_needed"])
