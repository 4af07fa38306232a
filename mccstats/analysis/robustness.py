"""How firm each finding of page one is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import told_pairs, told_trend
from mccstats.analysis.fragility import first_place_rests_on, pair_rests_on
from mccstats.analysis.groups import group_means, groups_of
from mccstats.analysis.overview import MOST_SHOWN, overview_pairs
from mccstats.analysis.pairs import LOSS, OUTCOMES, TIE, UNTESTED, WIN
from mccstats.analysis.rejudge import Sample, judge, main_sample, other_metrics, other_tests
from mccstats.arrays import Ints
from mccstats.metrics.confusion import FORMULAS
from mccstats.stats.moments import moments
from mccstats.stats.power import datasets_needed, detectable_difference, detectable_from_interval
from mccstats.stats.ties import midranks

KEY = ["finding", "method_a", "method_b"]
_FINDINGS = [*KEY, "outcome", "n", "n_to_drop", "datasets_to_drop", "detectable", "datasets_needed"]
_ALTERNATIVES = [*KEY, "varied", "name", "outcome", "holds"]

_FEWEST_DISCORDANT = 30  # test rows that only one of two gets right; with fewer, the normal curve overstates power

Row = dict[str, Any]
Judged = list[tuple[str, str, Ints]]  # what was varied, to what, and each pair's outcome then


@dataclass(frozen=True)
class Robustness:
    findings: pd.DataFrame
    alternatives: pd.DataFrame


def robustness(e: Evidence, metric_verdicts: pd.DataFrame) -> Robustness:
    found = [*_differences(e, metric_verdicts), *_trend(e), *_first_place(e)] if e.test else []
    alternatives = [
        (*(row[key] for key in KEY), varied, name, OUTCOMES[code], OUTCOMES[code] == row["outcome"])
        for row, others in found
        for varied, name, code in others
        if code != UNTESTED
    ]
    rows = [{"datasets_to_drop": (), **row} for row, _ in found]
    return Robustness(pd.DataFrame(rows, columns=_FINDINGS), pd.DataFrame(alternatives, columns=_ALTERNATIVES))


def _as_groups(e: Evidence, sample: Sample, finding: str) -> Judged:
    groups = groups_of(e.datasets)
    return [] if groups is None else [("groups", groups.description, judge(e, sample.grouped(groups.codes), finding))]


def _pair_row(e: Evidence, sample: Sample, finding: str, pair: int, verdict: "pd.Series[Any]") -> Row:
    row: Row = {"finding": finding} | {key: verdict[key] for key in ("method_a", "method_b", "outcome", "n")}
    if verdict["outcome"] != "tie" and e.test == "wilcoxon":
        row |= _dropped(e, pair_rests_on(e, sample, finding, pair, WIN if verdict["outcome"] == "win" else LOSS))
    return row


def _dropped(e: Evidence, datasets: Ints) -> Row:
    return {"n_to_drop": datasets.size, "datasets_to_drop": tuple(e.workings.scores.datasets[datasets])}


def _differences(e: Evidence, metric_verdicts: pd.DataFrame) -> Iterator[tuple[Row, list[tuple[str, str, int]]]]:
    """The pairs that page one shows, and the focus's weakest win, on which the headline's count depends."""
    sample = main_sample(e)
    judged: Judged = [("test", name, codes) for name, codes in other_tests(e)]
    for metric, rows in list(metric_verdicts.groupby("metric", sort=False))[1:]:
        judged.append(("metric", str(metric), OUTCOMES.get_indexer(pd.Index(rows["outcome"]))))
    judged += _as_groups(e, sample, "difference")
    weakest = e.focus_verdicts[e.focus_verdicts["outcome"] == "win"].nlargest(1, "p_value")
    for pair in sorted({*overview_pairs(e, MOST_SHOWN).index, *told_pairs(e).index, *weakest.index}):
        verdict = e.verdicts.iloc[pair]
        if verdict["outcome"] != "untested":
            row = _pair_row(e, sample, "difference", pair, verdict)
            row |= _power(e, sample.pair(pair), verdict) if verdict["outcome"] == "tie" else {}
            yield row, [(varied, name, codes[pair]) for varied, name, codes in judged]


def _power(e: Evidence, pair: Sample, verdict: "pd.Series[Any]") -> Row:
    """At the level of Holm's first step. Differences that do not vary give nothing to go by."""
    level, width = e.alpha / e.family_size, verdict["conf_high"] - verdict["conf_low"]
    if e.design.kind == "test-set" and e.metric.key in FORMULAS:
        counts = (
            e.pairwise[e.pairwise["test"] == "mcnemar"]
            .set_index(KEY[1:])
            .to_dict("index")[verdict["method_a"], verdict["method_b"]]
        )
        if 2 * counts["statistic"] - counts["estimate"] * counts["n"] < _FEWEST_DISCORDANT:
            return {}
    if e.test != "wilcoxon":
        return {"detectable": detectable_from_interval(width, verdict["df"], e.alpha, level)} if width > 0 else {}
    sd = float(moments(pair.a - pair.b).sd[0])
    if not sd > 0:
        return {}
    needed = datasets_needed(e.detect, sd, alpha=level) if e.detect else math.nan
    return {"detectable": detectable_difference(sd, int(verdict["n"]), alpha=level), "datasets_needed": needed}


def _trend(e: Evidence) -> Iterator[tuple[Row, list[tuple[str, str, int]]]]:
    if (verdict := told_trend(e)) is None:
        return
    names, sample = e.verdicts, main_sample(e)
    pair = int(((names["method_a"] == verdict["method_a"]) & (names["method_b"] == verdict["method_b"])).argmax())
    row = _pair_row(e, sample, "trend", pair, verdict)
    if verdict["outcome"] == "tie" and (width := verdict["conf_high"] - verdict["conf_low"]) > 0:
        row["detectable"] = detectable_from_interval(width, verdict["df"], e.alpha, e.alpha / e.family_size)
    judged = [("metric", name, codes) for name, codes in other_metrics(e, "trend")] + _as_groups(e, sample, "trend")
    yield row, [(varied, name, codes[pair]) for varied, name, codes in judged]


def _first_place(e: Evidence) -> Iterator[tuple[Row, list[tuple[str, str, int]]]]:
    scores = e.workings.scores
    if e.n_ranked < 2 or e.ranking["mean_rank"][0] == e.ranking["mean_rank"][1]:
        return

    def place(ranks: Any) -> int:
        return WIN if ranks[0] < ranks[1:].min() else TIE if ranks[0] == ranks[1:].min() else LOSS

    row = {"finding": "first", "method_a": e.methods[0], "method_b": None, "outcome": "win", "n": e.n_ranked}
    row |= _dropped(e, np.flatnonzero(scores.complete)[first_place_rests_on(scores.ranks)])
    others = [("test", "mean", place(midranks(-e.metric.sign * e.ranking["mean"].to_numpy())))]
    agreement = zip(e.metric_agreement["metric"], e.metric_agreement["same_leader"], strict=True)
    others += [("metric", metric, WIN if same else LOSS) for metric, same in agreement]
    if groups := groups_of(e.datasets):
        by_group = group_means(np.where(scores.complete, scores.mean.T, np.nan), groups.codes).T
        by_group = by_group[~np.isnan(by_group[:, 0])]
        others.append(("groups", groups.description, place(midranks(-e.metric.sign * by_group).sum(axis=0))))
    yield row, others
