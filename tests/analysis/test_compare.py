import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, TABLE5, make_results, pick, wide
from pytest import approx
from scipy import stats

import mccstats as ms
from mccstats.comparison import analysis_of

TABLES = ["summary", "ranking", "per_dataset", "win_tie_loss", "omnibus", "pairwise", "by_imbalance", "checks"]


@pytest.fixture(scope="module")
def table5():
    return ms.compare(TABLE5, ir_bins=[1, 9, 20])


def kinds(c):
    return set(c.checks["kind"])


class TestPublishedTable:
    """Values recomputed independently from Table 5 of Boughorbel et al. (2017)."""

    def test_ranking(self, table5):
        ranking = table5.ranking
        assert list(ranking["method"]) == ["SVM-imba", "MCC-classifier", "MCC-bayes"]
        assert list(ranking["mean"]) == approx([0.6548, 0.6227, 0.6086], abs=5e-5)
        assert list(ranking["mean_rank"]) == approx([1.828, 1.906, 2.266], abs=5e-4)
        assert (list(ranking["n_best_alone"]), list(ranking["n_best"])) == ([28, 20, 6], [35, 27, 14])

    def test_p_values(self, table5):
        friedman = pick(table5.omnibus, test="friedman")
        assert [friedman["statistic"], friedman["p_value"]] == approx([7.68966, 0.021390], rel=1e-4)
        p = table5.pairwise.groupby("test")["p_value"].agg(list)
        assert p["wilcoxon"] == approx([0.146611, 0.00129829, 0.06698295], rel=1e-5)
        assert p["paired_t"] == approx([0.020895, 0.00037386, 0.118744], rel=1e-4)

    @pytest.mark.parametrize(
        ("table", "low", "n", "means"),
        [
            ("by_imbalance", 1, 23, [0.7348, 0.6826, 0.6752]),
            ("by_imbalance", 9, 32, [0.6413, 0.6181, 0.6038]),
            ("by_imbalance", 20, 9, [0.4989, 0.4856, 0.4556]),
            ("imbalance_windows", 1, 45, [0.686, 0.652, 0.641]),
            ("imbalance_windows", 35, 2, [0.48, 0.53, 0.52]),
        ],
    )
    def test_imbalance(self, table5, table, low, n, means):
        rows = getattr(table5, table).query(f"ir_low == {low}")
        assert list(rows["mean"]) == approx(means, abs=5e-4)
        assert (set(rows["n_datasets"]), set(rows["enough"])) == ({n}, {low < 20})  # the rest have under 5 sources

    def test_words(self, table5):
        assert table5.headline == "No method is shown to be better than another on MCC."
        assert "would call SVM-imba better than MCC-bayes in general (p = 0.0039)" in " ".join(table5.findings)
        c = ms.compare(TABLE5, independent=True)
        assert (
            "better than MCC-bayes on datasets like these, but is not shown to be better than MCC-classifier"
            in c.headline
        )
        assert {"means_only", "tests_disagree"} <= kinds(c)
        assert set(c.win_tie_loss["test"]) == {"means"}
        assert analysis_of(c).groups == (("SVM-imba", "MCC-classifier"), ("MCC-classifier", "MCC-bayes"))

    def test_ratios_from_a_second_file(self, table5):
        table = pd.read_csv(TABLE5).drop(columns="IR")
        bins = ms.bin_by_imbalance(table, datasets=DATA / "published" / "table4-datasets.csv", ir_bins="9,20")
        pd.testing.assert_frame_equal(bins, table5.by_imbalance)


@pytest.mark.parametrize("repeats", [1, 3])
def test_per_dataset_tests_equal_scipy(repeats):
    frame = make_results(4, repeats=repeats).sample(frac=0.93, random_state=0)
    c = ms.compare(frame)
    assert len(c.per_dataset) == 4 * 3 * 2
    for row in c.per_dataset.itertuples():
        scores = frame[frame["dataset"] == row.dataset].pivot(index=["repeat", "fold"], columns="method", values="mcc")
        d = (scores[row.method_a] - scores[row.method_b]).dropna()
        if row.test == "classic":
            expected = stats.ttest_1samp(d.groupby("repeat").mean() if repeats > 1 else d, 0)
            assert [row.p_value, row.conf_low] == approx([expected.pvalue, expected.confidence_interval().low])
        else:
            t = d.mean() / np.sqrt((1 / len(d) + 1 / 4) * d.var())
            assert [row.statistic, row.p_value] == approx([t, 2 * stats.t.sf(abs(t), len(d) - 1)])
        assert row.outcome == ("tie" if row.p_value > 0.05 else "win" if row.estimate > 0 else "loss")


def test_summary_and_counts():
    frame = make_results(20)
    c = ms.compare(frame)
    expected = frame.groupby(["dataset", "method"])["mcc"].agg(["mean", "std", "count"])
    np.testing.assert_allclose(
        c.summary.set_index(["dataset", "method"]).loc[expected.index, ["mean", "sd", "n"]], expected
    )
    counts = pick(c.win_tie_loss, method_a="A", method_b="C", test="corrected")
    rows = c.per_dataset.query("method_a == 'A' and method_b == 'C' and test == 'corrected'")
    assert counts["wins"] == (rows["p_value"] < 0.05).sum() == 20 - counts["ties"]
    assert counts["chance_wins"] == 0.5


@pytest.mark.parametrize(
    ("change", "design", "ratio"),
    [
        (lambda f: f, None, 1 / 4),
        (lambda f: f.assign(n_train=90, n_test=10), None, 1 / 9),
        (lambda f: f.assign(n_train=90, n_test=10), "holdout:0.25", 1 / 3),
        (lambda f: f, "fixed-split", 0),
        (lambda f: f, "cv:10", 1 / 9),
        (lambda f: f.assign(repeat=f["fold"]).drop(columns="fold"), "cv", 1 / 4),
        (lambda f: f.assign(repeat=f["fold"]).drop(columns="fold"), None, 1),
    ],
)
def test_design(change, design, ratio):
    c = ms.compare(change(make_results()), design=design)
    assert list(c.datasets["test_train_ratio"]) == approx([ratio] * 8)
    assert ("assumed_design" in kinds(c)) == (ratio == 1)


def test_order_of_rows_and_columns_changes_nothing():
    frame = make_results(repeats=2, metrics=["f1", "mcc"])
    first, second = ms.compare(frame), ms.compare(frame.sample(frac=1, random_state=1).iloc[:, ::-1])
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)
    assert str(first) == str(second)


def test_negated_scores_with_the_direction_flipped():
    frame = make_results(12, "ABCD", step=0.008)
    up, down = ms.compare(frame), ms.compare(frame.assign(mcc=-frame["mcc"]), direction="lower")
    assert (up.headline, up.findings, up.firmness) == (down.headline, down.findings, down.firmness)
    pd.testing.assert_frame_equal(up.win_tie_loss, down.win_tie_loss)
    assert list(up.pairwise["p_adjusted"]) == approx(list(down.pairwise["p_adjusted"]))
    assert list(up.pairwise["estimate"]) == approx(list(-down.pairwise["estimate"]))


@pytest.mark.parametrize(
    ("name", "best", "assumed"),
    [("log_loss", "C", False), ("valRMSE", "C", False), ("test_neg_log_loss", "A", False), ("fit_time", "C", False),
     ("f1_macro", "A", False), ("wobble", "A", True), ("false_neg_rate", "C", False), ("1-AUC", "C", True),
     ("accuracy_drop", "A", True), ("neg_log_likelihood", "C", False)],
)  # fmt: skip
def test_direction_comes_from_the_name(name, best, assumed):
    c = ms.compare(make_results(metrics=[name]))
    assert (c.methods[0], "assumed_direction" in kinds(c)) == (best, assumed)


def test_identical_methods():
    frame = make_results(methods="A")
    c = ms.compare(pd.concat([frame, frame.assign(method="B")]))
    assert set(c.per_dataset["p_value"]) == set(c.pairwise["p_adjusted"]) == set(c.omnibus["p_value"]) == {1}
    assert c.findings[0].startswith("A and B have the same mean on every dataset")


def test_one_empty_cell():
    frame = make_results(12).query("not (dataset == 'd3' and method == 'B')")
    c = ms.compare(frame)
    assert tuple(pick(c.checks, kind="missing_cell")[["dataset", "method"]]) == ("d3", "B")
    assert set(c.ranking["n_datasets"]) == {11}
    assert list(c.verdicts["n"]) == [11, 12, 11]
    assert c.pairwise["p_adjusted"].notna().all()


def test_a_patchy_method_is_named_with_the_flag():
    frame = make_results(12).query("method != 'C' or dataset < 'd3'")
    assert any("--exclude C" in limit for limit in ms.compare(frame).limits)
    assert set(ms.compare(frame, exclude="C").ranking["n_datasets"]) == {12}


def test_methods_on_different_seeds_are_not_paired():
    frame = make_results().drop(columns="repeat").rename(columns={"fold": "seed"})
    c = ms.compare(frame.assign(seed=frame["seed"] + 10 * (frame["method"] == "B")))
    assert pick(c.win_tie_loss, method_a="A", method_b="B", test="corrected")["untested"] == 8
    assert "unpaired" in kinds(c)


def test_reference_narrows_the_family():
    c = ms.compare(make_results(10, "ABCD", step=0.05), reference="c")
    assert list(c.verdicts["method_a"] + c.verdicts["method_b"]) == ["CA", "CB", "CD"]
    assert list(c.verdicts["p_adjusted"]) == approx([3 * 2 / 2**10] * 3)
    assert c.headline == "On MCC, C is better than D and is worse than A and B on datasets like these."


def test_one_dataset_uses_the_corrected_t_with_holm():
    c = ms.compare(make_results(1, folds=10, step=0.08))
    p = c.per_dataset.query("test == 'corrected'")["p_value"]
    assert list(c.pairwise["p_adjusted"]) == approx(list(ms.adjust_p(p)))
    assert c.omnibus.empty
    assert "one_dataset" in kinds(c)


def test_too_few_datasets():
    c = ms.compare(make_results(5, "AB", folds=1, step=0.2))
    assert "too few datasets" in c.headline
    assert any("takes 6 datasets" in limit for limit in c.limits)
    assert "is better than B" in ms.compare(make_results(6, "AB", step=0.2)).headline


def test_alpha_reaches_everything():
    c = ms.compare(make_results(7, "AB", folds=1, step=0.2), alpha=0.01)
    assert list(c.verdicts["outcome"]) == ["tie"]  # p = 2 / 2⁷
    assert "99% interval" in str(c)
    assert "95%" not in str(c)


def test_no_group_spans_a_pair_that_differs():
    # B is always a hair below A; C is far above or far below both.
    swing = np.r_[np.full(6, 0.2), np.full(14, -0.15)]
    a = np.linspace(0.4, 0.6, 20)
    c = ms.compare(wide(A=a, B=a - 0.001, C=a + swing, D=a - 0.3))
    outcomes = {row.method_a + row.method_b: row.outcome for row in c.verdicts.itertuples()}
    assert (c.methods, outcomes["AB"], outcomes["AC"]) == (["A", "B", "C", "D"], "win", "tie")
    assert analysis_of(c).groups == (("B", "C"),)


@pytest.mark.parametrize("seed", range(8))
def test_groups_hold_only_undecided_pairs(seed):
    c = ms.compare(make_results(14, "ABCDEF", step=0.006, seed=seed))
    undecided = {(row.method_a, row.method_b) for row in c.verdicts.itertuples() if row.outcome == "tie"}
    assert analysis_of(c).groups
    assert all(pair in undecided for group in analysis_of(c).groups for pair in itertools.combinations(group, 2))


def test_bins_are_half_open_and_windows_closed():
    table = wide(A=[0.1, 0.2, 0.3, 0.4], B=[0.2] * 4, IR=[1, 3, 11, 50])
    c = ms.compare(table)
    assert list(c.by_imbalance["ir_low"].unique()) == [1, 3, 9, 50]
    assert pick(c.imbalance_windows, ir_low=1, method="A")["n_datasets"] == 3
    assert pick(c.imbalance_windows, ir_low=40, method="A")["mean"] == 0.4
    assert c.imbalance_trend.empty


def test_trend_equals_a_regression_on_log_ir():
    ratios = np.geomspace(1, 64, 15)
    gap = 0.02 * np.log2(ratios) + np.random.default_rng(0).normal(0, 0.01, 15)
    c = ms.compare(wide(A=0.5 + gap, B=[0.5] * 15, IR=ratios))
    fit, row = stats.linregress(np.log2(ratios), gap), c.imbalance_trend.iloc[0]
    assert [row["estimate"], row["intercept"]] == approx([fit.slope, fit.intercept])
    assert any("with growing imbalance A gains on B" in finding for finding in c.findings)


def test_metrics_that_disagree():
    frame = make_results(step=0.1)
    c = ms.compare(frame.assign(accuracy=1 - frame["mcc"], error_rate=1 - frame["mcc"], fit_time=frame["mcc"]))
    rows = c.metric_agreement.set_index("metric")[["leader", "kendall_tau", "n_changed"]]
    assert rows.T.to_dict("list") == {"accuracy": ["C", -1, 8], "error_rate": ["A", 1, 0]}
    assert any("C ranks first on accuracy" in finding for finding in c.findings)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "mc"}, "Did you mean 'mcc'"),
        ({"reference": "Z"}, "Choose from A, B or C"),
        ({"alpha": 5}, "such as 0.05"),
        ({"ir_bins": "9,3"}, "rising"),
        ({"design": "holdout:30"}, "holdout:0.3"),
        ({"direction": "up"}, "lower"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.compare(make_results(), **options)


def test_deep_learning_benchmark(shared):
    c = ms.compare(shared / "results" / "dl4tsc_results-ucr-128.csv", design="fixed-split")
    assert (c.metric.name, c.methods[:2]) == ("accuracy", ["resnet", "fcn"])
    assert c.ranking["mean"][0] == approx(0.8065609245)
    assert "fixed_split" in kinds(c)


def test_one_far_dataset_makes_no_trend():
    gap = np.r_[np.random.default_rng(0).normal(0, 0.01, 9), 0.3]
    c = ms.compare(wide(A=0.5 + gap, B=[0.5] * 10, IR=[*np.linspace(2, 2.8, 9), 130]))
    assert list(c.imbalance_trend["outcome"]) == ["tie"]


def test_a_training_score_is_not_the_main_metric():
    frame = make_results(metrics=["train_mcc", "val_accuracy"])
    assert ms.compare(frame).metric.name == "val_accuracy"
    assert "training_score" in kinds(ms.compare(frame, metric="train_mcc"))


def test_a_method_gains_nothing_by_skipping_hard_folds():
    frame = make_results(8, "BA", folds=10, step=0.05)
    frame["mcc"] -= 0.3 * (frame["fold"] >= 5)
    c = ms.compare(frame.query("method == 'B' or fold < 5"))
    assert c.headline == "B ranks first on MCC. It is better than A on datasets like these."


def test_metrics_are_compared_on_the_datasets_that_both_have():
    frame = make_results(9, "AB", step=0.1)
    frame["mcc"] = frame["mcc"].where(frame["dataset"] > "d2", 1 - frame["mcc"])
    c = ms.compare(frame.assign(auc=frame["mcc"].where(frame["dataset"] <= "d2")))
    assert c.metric_agreement[["kendall_tau", "n_datasets", "n_changed"]].to_numpy().tolist() == [[1, 3, 0]]


def test_a_win_among_ties_is_not_called_a_win_by_zero():
    c = ms.compare(wide(A=[0.6] * 10 + [0.5] * 54, B=[0.5] * 64), metric="mcc")
    assert "leads on 10 of 64 datasets and trails on 0" in c.findings[0]
    assert "mean difference is 0.016" in c.findings[0]


def test_shifted_fold_labels_and_near_names_are_pointed_out():
    frame = make_results(methods="AB")
    assert "partial_cell" in kinds(ms.compare(frame.assign(fold=frame["fold"] + (frame["method"] == "B"))))
    typo = frame.assign(method=frame["method"].mask((frame["dataset"] == "d0") & (frame["method"] == "B"), "B_"))
    assert "near_names" in kinds(ms.compare(typo))


@pytest.mark.parametrize("third", ["SVM", "Heron"])
def test_a_method_beside_others_that_are_named_after_a_metric_is_kept(third):
    scores = {"MCC-Bayes": [0.5, 0.6, 0.71], "MCC-Boost": [0.52, 0.58, 0.7], third: [0.55, 0.61, 0.66]}
    assert set(ms.compare({"dataset": ["fjord", "mesa", "tundra"], **scores}).methods) == set(scores)
