"""Leaving out the rows of bad runs is no advantage, and having fewer runs by plan is no handicap."""

import numpy as np
import pytest
from helpers import make_results

import mccstats as ms
from mccstats.analysis.gate import run_gate
from mccstats.comparison import analysis_of


def scores(seed, gap=0.0, n_datasets=20, folds=10):
    rng, frame = np.random.default_rng(seed), make_results(n_datasets, "AB", folds=folds)[["dataset", "method", "fold"]]
    return frame.assign(mcc=rng.normal(0.6, 0.04, len(frame)) + gap * (frame["method"] == "A"))


def without_worst(frame, n=3):
    return frame[(frame["method"] == "B") | (frame.groupby(["dataset", "method"])["mcc"].rank() > n)]


@pytest.mark.parametrize("reference", ["A", "B"])
@pytest.mark.parametrize("metric", ["mcc", "log_loss", "rmse"])
def test_dropping_the_worst_folds_wins_nothing(metric, reference):
    frame = without_worst(scores(0))
    frame = frame.assign(**{metric: frame.pop("mcc") if metric == "mcc" else 1 - frame.pop("mcc")})
    c = ms.compare(frame, reference=reference)
    assert c.pairwise.query("test == 'paired_t'")["p_value"].item() < 0.05
    assert c.verdicts["outcome"].item() == "tie"
    assert "lost_by_failing" in set(c.checks["kind"])


def test_each_missing_fold_counts_as_the_worst_difference():
    frame = without_worst(scores(1, gap=0.05))
    table = frame.pivot_table("mcc", ["dataset", "fold"], "method")
    leads = (table["A"] - table["B"]).groupby("dataset").transform(lambda own: own.fillna(own.min()))
    filled = leads.groupby("dataset").mean()
    verdict = ms.compare(frame).verdicts.iloc[0]
    assert verdict["outcome"] == "win"
    assert verdict["p_value"] == pytest.approx(ms.wilcoxon_test(filled, 0 * filled).p_value)


@pytest.mark.parametrize("design", ["cv:10", "fixed-split"])
def test_fewer_runs_by_plan_or_equal_losses_cost_nothing(design):
    frame = scores(2, gap=0.02)
    of_b, number = frame["method"] == "B", frame["dataset"].factorize()[0]
    first_few = of_b | (frame["fold"] < 3 + number % 4)
    same_few = of_b | frame["fold"].isin([1, 4, 7])
    one_each = frame["fold"] != (number + 5 * of_b) % 10
    for kept in (first_few, same_few, one_each):
        assert analysis_of(ms.compare(frame[kept], design=design)).paired.omissions is None
    assert analysis_of(ms.compare(frame[one_each | of_b], design=design)).paired.omissions


def test_a_worse_method_does_not_become_as_good():
    frame = without_worst(scores(3, gap=-0.022, n_datasets=60))
    shared = frame[frame.duplicated(["dataset", "fold"], keep=False)]
    found = [ms.compare(rows, reference="A", rope=0.015, design="cv:10") for rows in (shared, frame)]
    assert [c.verdicts["equivalent"].item() for c in found] == [True, False]
    assert [run_gate(analysis_of(c), "as-good").passed for c in found] == [True, False]
