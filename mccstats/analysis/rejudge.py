"""The verdicts again: with another test, another metric, or related datasets counted as one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.analysis.across_metrics import comparable
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.further import cv5x2_table, rank_gaps
from mccstats.analysis.groups import group_means
from mccstats.analysis.imbalance import fit_trends
from mccstats.analysis.pairs import OUTCOMES, UNTESTED, significance_codes
from mccstats.analysis.per_dataset import run_dataset_tests
from mccstats.analysis.predictions import METRIC_OF_TEST
from mccstats.analysis.scores import Scores
from mccstats.arrays import Floats, Ints
from mccstats.stats.adjust import holm
from mccstats.stats.ties import differences
from mccstats.stats.wilcoxon import signed_rank


@dataclass(frozen=True)
class Sample:
    """The two sides' means as pairs × datasets, turned so that higher is better, and each dataset's IR."""

    a: Floats
    b: Floats
    ratios: Floats

    def without(self, datasets: Ints) -> "Sample":
        return Sample(*(np.delete(values, datasets, axis=-1) for values in (self.a, self.b, self.ratios)))

    def pair(self, i: int) -> "Sample":
        return Sample(self.a[i : i + 1], self.b[i : i + 1], self.ratios)

    def grouped(self, groups: Ints) -> "Sample":
        """Each group's mean, over the datasets that both sides have; for the IR, its geometric mean."""
        a, b, logs = (group_means(v, groups) for v in (self.a + 0 * self.b, self.b + 0 * self.a, np.log(self.ratios)))
        return Sample(a, b, np.exp(logs))

    def test(self, finding: str, matters: tuple[float, float] = (0, 1)) -> tuple[Floats, Floats]:
        """Each pair's unadjusted p, exact within `matters`, and a number that is positive where a is ahead."""
        if not self.ratios.size:
            return np.full(len(self.a), np.nan), np.zeros(len(self.a))
        d, noise = differences(self.a, self.b)
        if finding == "trend":
            fit = fit_trends(d, self.ratios, 0.05)
            return fit.p_value, fit.estimate
        _, effect, p = signed_rank(d, noise, matters=matters)
        return np.where(np.isnan(d).all(axis=1), np.nan, p), effect


def main_sample(e: Evidence) -> Sample:
    w, sign = e.workings, e.metric.sign
    return Sample(sign * w.a, sign * w.b, e.datasets["imbalance_ratio"].to_numpy())


def judge(e: Evidence, sample: Sample, finding: str, upto: float = 1) -> Ints:
    """Each pair's outcome for a 'difference' or a 'trend', as `compare` would find it on this sample.

    Only pairs whose own p is at most `upto` can be relied on; Holm's method never looks past them.
    """
    return _outcomes(e, *sample.test(finding, (e.alpha / e.family_size, min(upto, e.alpha))))


def _outcomes(e: Evidence, p: Floats, advantage: Floats) -> Ints:
    return significance_codes(holm(p, e.workings.pairs.unseen), e.alpha, advantage)


def _codes_of(e: Evidence, test: str) -> Ints:
    return OUTCOMES.get_indexer(pd.Index(e.pairwise["outcome"][e.pairwise["test"] == test]))


def other_tests(e: Evidence) -> Iterator[tuple[str, Ints]]:
    """Each other reasonable test of the main metric, with Holm's method."""
    if e.test == "wilcoxon":
        yield from ((test, _codes_of(e, test)) for test in ("paired_t", "sign"))
        if e.n_ranked > 1:
            gap, _, p = rank_gaps(e)
            yield "friedman_z", _outcomes(e, p, -gap)
    elif len(rows := cv5x2_table(e)):  # of the focus's pairs; the others count with p = 1
        rows = e.verdicts[["method_a", "method_b"]].merge(rows, how="left")
        yield "cv5x2_f", _outcomes(e, rows["f_p"].fillna(1).to_numpy(), e.metric.sign * rows["estimate"].to_numpy())


def other_metrics(e: Evidence, finding: str = "difference") -> Iterator[tuple[str, Ints]]:
    """The deciding test on each other metric of the main one's kind."""
    for scores in comparable(e.workings.all_scores)[1:] if e.test else ():
        if e.design.kind != "test-set":
            yield scores.metric.name, _on_metric(e, scores, finding)
        for test, metric in METRIC_OF_TEST.items():
            if metric == scores.metric.key and (codes := _codes_of(e, test)).size:
                yield scores.metric.name, codes


def _on_metric(e: Evidence, scores: Scores, finding: str) -> Ints:
    w, sign = e.workings, scores.metric.sign
    places = scores.methods.get_indexer(w.scores.methods)
    there = (places[w.pairs.a] >= 0) & (places[w.pairs.b] >= 0)
    pairs = replace(w.pairs, a=places[w.pairs.a[there]], b=places[w.pairs.b[there]])
    codes = np.full(there.size, UNTESTED)
    if not there.any() or (e.test == "corrected_t" and not scores.resampled):
        return codes
    a, b = scores.mean[:, pairs.a], scores.mean[:, pairs.b]
    if e.test == "corrected_t" or scores.partial(w.grid).any():
        within = run_dataset_tests(w.grid, scores, pairs, e.design, e.alpha)
        a, b = within.a, within.b
        if e.test == "corrected_t":
            t = within.batches["corrected"]
            codes[there] = _outcomes(e, t.p_value[0], sign * t.estimate[0])
            return codes
    codes[there] = judge(e, Sample(sign * a.T, sign * b.T, e.datasets["imbalance_ratio"].to_numpy()), finding)
    return codes


def metric_verdicts_table(e: Evidence) -> pd.DataFrame:
    found = {e.metric.name: _codes_of(e, e.test), **dict(other_metrics(e))} if e.test else {}
    pairs = e.workings.pairs
    return pd.DataFrame(
        {
            "metric": pd.Index(list(found), dtype=str).repeat(len(pairs)),
            **pairs.names(e.workings.scores.methods, len(found)),
            "outcome": OUTCOMES[np.array(list(found.values()), dtype=np.intp).ravel()],
        }
    )
