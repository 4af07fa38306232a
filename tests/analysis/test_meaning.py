"""Signs, degrees of freedom, families and words: each has a test here that a slip in it would fail."""

import numpy as np
import pandas as pd
import pytest
from helpers import make_results, pick, wide
from pytest import approx
from scipy import stats

import mccstats as ms
from mccstats.analysis.checks.rounding import could_print
from mccstats.analysis.gate import run_gate
from mccstats.analysis.scores import pairs
from mccstats.comparison import analysis_of


def test_a_loss_in_another_metric_where_lower_is_better_is_a_loss():
    frame = make_results(3, "AB", metrics=("mcc", "log_loss"), step=0.1)
    outcomes = ms.compare(frame).metric_verdicts.set_index("metric")["outcome"]
    assert outcomes.to_dict() == {"mcc": "win", "log_loss": "loss"}


def test_the_error_of_a_ratio_is_relative_to_the_smaller_mean():
    frame = make_results(3, "AB", metrics=["rmse"], step=-0.1)
    frame["rmse"] *= 1000
    runs = frame.pivot_table("rmse", ["dataset", "fold"], "method")
    means, gaps = runs.groupby("dataset").mean(), (runs["A"] - runs["B"]).groupby("dataset")
    errors = gaps.std() * np.sqrt(1 / 5 + 1 / 4) / means["A"]  # Nadeau and Bengio's, for five folds
    row = ms.compare(frame).verdicts.iloc[0]
    assert row["statistic"] == approx(np.log(means["A"] / means["B"]).sum() / np.linalg.norm(errors))


def test_pairs_that_are_skipped_for_size_stay_in_holms_family(monkeypatch):
    monkeypatch.setattr(pairs, "MAX_METHODS_ALL_PAIRS", 3)
    scores, swing = np.linspace(0.6, 0.8, 12), np.resize([0.01, -0.009], 12)
    verdicts = ms.compare(wide(A=scores, B=scores - swing, C=scores - 0.1, D=scores - 0.2), metric="mcc").verdicts
    assert len(verdicts) == 3
    assert pick(verdicts, method_b="D")["p_adjusted"] == approx(6 * 2 / 2**12)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("true", "fits"), [(72.44, False), (72.46, True), (72.59, True), (72.61, False)])
def test_a_printed_figure_may_be_rounded_or_cut_off(sign, true, fits):
    assert could_print(np.array(sign * 72.5), np.array(0.05), sign * true, sign * true) == fits


@pytest.mark.parametrize(("metric", "sign"), [("mcc", 1), ("error_rate", -1)])
def test_one_large_gain_does_not_open_the_gate_to_a_model_that_is_typically_worse(metric, sign):
    frame = make_results(14, ["new", "old"], metrics=[metric])
    gains = np.where(frame["dataset"] == "d0", 0.45, -0.03) * (frame["method"] == "new")
    frame[metric] = 0.5 + sign * (gains + np.random.default_rng(0).normal(0, 0.002, len(frame)))
    c = ms.compare(frame, reference="new", rope=0.01)
    assert (c.verdicts["outcome"][0], pick(c.pairwise, test="pooled_t")["outcome"]) == ("loss", "win")
    assert run_gate(analysis_of(c), "as-good").shown == {"old": None}


def test_where_lower_is_better_the_best_of_a_bin_has_the_lowest_mean():
    bins = ms.compare(make_results(metrics=["error_rate"], step=0.1)).by_imbalance
    assert set(bins["method"][bins["best"]]) == {"C"}


def test_a_trend_shares_its_family_with_the_levels_and_their_interactions():
    rng, ratios = np.random.default_rng(0), np.geomspace(1, 64, 12)
    gains = 0.02 * np.log2(ratios / 8)
    levels = [wide(A=0.6 + gains + rng.normal(0, 0.005, 12), B=0.6, IR=ratios).assign(learner=name) for name in "xyz"]
    trend = ms.compare(pd.concat(levels), metric="mcc", within="learner").imbalance_trend.iloc[0]
    assert trend["p_adjusted"] / trend["p_value"] == approx(1 + 3 + 3)


def by_item(values, **factors):
    """Make a table from scores as methods × factors × items."""
    levels = {"method": ["A", "B"], **factors, "item": range(values.shape[-1])}
    frame = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    return frame.assign(f1=values.ravel())


def test_seeds_that_vary_far_more_than_the_rows_have_the_degrees_of_freedom_of_welch():
    of_seeds = np.array([[0.70, 0.74, 0.81], [0.60, 0.62, 0.67]])
    values = of_seeds[..., None] + np.random.default_rng(0).normal(0, 1e-5, (2, 3, 20))
    row, welch = (
        ms.compare(by_item(values, seed=range(3))).verdicts.iloc[0],
        stats.ttest_ind(*of_seeds, equal_var=False),
    )
    assert (row["df"], row["p_value"]) == approx((welch.df, welch.pvalue), rel=1e-3)


def test_subjects_with_rows_in_both_subgroups_are_paired_across_them():
    rng = np.random.default_rng(0)
    values = rng.normal(0.6, 0.08, (2, 1, 30)) + rng.normal(0, 0.02, (2, 2, 30))
    frame = by_item(values, eye=["left", "right"])
    frame = frame.assign(patient_id=frame["item"], item=frame["item"] + 30 * (frame["eye"] == "right"))
    row = ms.compare(frame, within="eye", reference="A").interaction.iloc[0]
    assert row["statistic"] == approx(stats.ttest_rel(*(values[0] - values[1])).statistic)


@pytest.mark.parametrize("unit", [1, 100])
def test_an_accuracy_has_the_error_of_agresti_and_caffo_as_a_fraction_or_in_percent(unit):
    right, n = np.array([743, 701]), 872
    shares = (right + 1) / (n + 2)
    row = ms.compare(pd.DataFrame({"method": ["A", "B"], "accuracy": unit * right / n}), test_rows=n).verdicts.iloc[0]
    assert row["statistic"] == approx((743 - 701) / n / np.sqrt(np.sum(shares * (1 - shares) / (n + 2))), rel=0.01)


def test_the_variance_between_seeds_adds_to_known_standard_errors():
    runs = np.array([[0.70, 0.74, 0.81], [0.60, 0.62, 0.67]])
    frame = pd.DataFrame({"method": [*"AAABBB"], "seed": [0, 1, 2] * 2, "f1": runs.ravel(), "f1_stderr": 0.01})
    row, variance = ms.compare(frame).verdicts.iloc[0], 2 * 0.01**2 + np.sum(stats.sem(runs, axis=1) ** 2)
    assert row["statistic"] == approx((runs[0] - runs[1]).mean() / np.sqrt(variance))
