"""Signs, degrees of freedom, families and words: each has a test here that a slip in it would fail."""

import numpy as np
import pytest
from helpers import make_results, pick, wide
from pytest import approx

import mccstats as ms
from mccstats.analysis.checks.rounding import could_print
from mccstats.analysis.scores import pairs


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
