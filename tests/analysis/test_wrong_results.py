"""Inputs that invite a wrong result under the defaults, each with its right one."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, make_results, pick, wide
from pytest import approx
from scipy import special, stats
from sklearn.metrics import brier_score_loss, matthews_corrcoef, roc_auc_score

import mccstats as ms

WRONG = DATA / "cases" / "wrong"


def case(name):
    return pd.read_csv(WRONG / f"{name}.csv")


def report(results, tmp_path, **options):
    ms.write_report(ms.compare(results, **options), tmp_path / "report.html")
    return (tmp_path / "report.html").read_text(encoding="utf-8")


class TestProbabilities:
    def test_scores_alone(self, tmp_path):
        c = ms.compare(WRONG / "scores_only.csv")
        assert [c.curves[name].brier for name in ("Heron", "Fern")] == approx([0.0285, 0.1701], abs=5e-5)
        assert 0 <= c.curves["Fern"].mcc.x.min() < 0.5 < c.curves["Fern"].mcc.x.max() <= 1
        assert "Fern 0.170" in report(WRONG / "scores_only.csv", tmp_path)

    @pytest.mark.parametrize("labelled", [False, True])
    def test_those_of_the_majority_class(self, labelled):
        frame = case("scores_only").assign(y_true=lambda f: 1 - f["y_true"], y_score=lambda f: 1 - f["y_score"])
        frame = frame.assign(y_pred=1 * (frame["y_score"] > 0.5)) if labelled else frame
        fern = frame[frame["method"] == "Fern"]
        assert ms.compare(frame).curves["Fern"].brier == approx(brier_score_loss(fern["y_true"], fern["y_score"]))

    @pytest.mark.parametrize("positive", [0, 1])
    def test_tiny_ones_keep_their_order(self, positive):
        frame = case("scores_only").assign(y_score=lambda f: f["y_score"] * 1e-30).rename(columns={"y_score": "prob_1"})
        fern = frame[frame["method"] == "Fern"]
        found = pick(ms.read_results(frame, positive=positive).frame, method="Fern")["roc_auc"]
        assert found == approx(roc_auc_score(fern["y_true"], fern["prob_1"]))

    def test_each_method_has_its_own_scale(self, tmp_path):
        frame = case("scores_only")
        fern = frame[frame["method"] == "Fern"]
        frame.loc[frame["method"] == "Heron", "y_score"] = special.logit(frame["y_score"].clip(1e-3, 0.999))
        expected = matthews_corrcoef(fern["y_true"], fern["y_score"] > 0.5)
        assert pick(ms.compare(frame).summary, method="Fern")["mean"] == approx(expected)
        assert "The scores of Heron are no probabilities" in report(frame, tmp_path)

    def test_scores_of_the_other_class_are_asked_about(self):
        with pytest.raises(ms.InputError, match="may be those of the other class") as asked:
            ms.compare(WRONG / "scores_of_other_class.csv")
        assert ms.compare(WRONG / "scores_of_other_class.csv", **asked.value.readings[0]).methods == ["Heron", "Fern"]

    def test_one_reversed_model_is_only_a_bad_one(self):
        frame = pd.concat([case("scores_only").query("method == 'Fern'"), case("scores_of_other_class")[:60]])
        assert ms.compare(frame).methods == ["Fern", "Heron"]

    def test_labels_given_as_scores(self):
        c = ms.compare(WRONG / "labels_as_scores.csv")
        assert any(limit.startswith("The scores of Fern are only 0 and 1") for limit in c.limits)
        assert "Heron ranks first on ROC AUC" in c.findings[-1]
        assert not any("only 0 and 1" in limit for limit in ms.compare(WRONG / "scores_only.csv").limits)


class TestSubjectsUnderAnyName:
    def test_a_column_that_groups_the_rows_is_asked_about(self):
        with pytest.raises(ms.InputError, match="same 'Proband' are right or wrong together") as asked:
            ms.compare(WRONG / "proband.csv")
        assert asked.value.readings == [{"cluster_col": "Proband"}, {"cluster_col": "none"}]
        named = ms.compare(case("proband").rename(columns={"Proband": "patient"}))
        assert ms.compare(WRONG / "proband.csv", cluster_col="Proband").verdicts.equals(named.verdicts)
        assert list(named.verdicts["outcome"]) == ["tie"]

    @pytest.mark.parametrize("seed", range(5))
    def test_a_column_that_says_nothing_is_not(self, seed):
        frame = case("proband").drop(columns="Proband")
        frame["ward"] = np.random.default_rng(seed).integers(10 * 2**seed, size=1000)[frame["id"]]
        assert "'ward'" in ms.read_results(frame).notes[-1]


@pytest.mark.parametrize("spelling", [{}, {True: "yes", False: "no"}, {True: 1, False: 0}])
def test_imputed_scores_are_failed_runs(spelling):
    frame = case("imputed")
    c = ms.compare(frame.assign(imputed=frame["imputed"].map(spelling)) if spelling else frame)
    n = frame["imputed"].sum()
    assert len(c.summary) == len(frame) - n
    assert f"{n} fits failed, with no scores (all for Fern)." in c.limits
    assert f"'imputed' marks {n} scores as imputed. Those count as failed runs." in c.limits


@pytest.mark.parametrize("metric", ["mean_absolute_percentage_error", "root_mean_squared_error", "pinball_loss", "own"])
def test_autogluon_points_every_metric_up(metric):
    assert ms.compare(case("autogluon_mape").assign(eval_metric=metric)).methods[0] == "WeightedEnsemble_L2"


@pytest.mark.parametrize("metric", ["r2", "spearman", "auc", "user_defined_metric"])
def test_mljar_points_every_metric_down(metric):
    assert ms.compare(case("mljar_r2").assign(metric_type=metric)).methods[0] == "Xgboost"


@pytest.mark.parametrize(("shift", "best"), [(1, "Linear"), (-1, "Linear")])
def test_mljar_with_its_signs_restored(shift, best):
    """An R² above 0 was not negated, and nor was one under −1."""
    assert ms.compare(case("mljar_r2").assign(metric_value=lambda f: f["metric_value"] + shift)).methods[0] == best


@pytest.mark.parametrize("name", ["metric_error", "log_loss", "val_loss", "mape", "regret"])
def test_no_unit_of_a_dataset_matters(name):
    one, thousand = (ms.compare(case(f"units_{n}").rename(columns={"metric_error": name})) for n in (1, 1000))
    assert (one.headline, one.findings) == (thousand.headline, thousand.findings)
    means = np.log(case("units_1").pivot_table("metric_error", "dataset", "method"))
    assert one.pairwise["p_value"][0] == approx(stats.wilcoxon(means["A"], means["B"]).pvalue)


def test_a_table_is_utf8_whatever_the_code_page(save):
    path = save(wide(A=[-0.025, 0.5], B=[0.1, 0.2]).to_csv(index=False), "mcc.csv")
    command, env = [sys.executable, "-m", "mccstats", "table", path], os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "−0.025" in subprocess.run(command, env=env, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("n", [2, 3])
def test_equal_rounded_differences_are_untested(n):
    c = ms.compare(wide(A=[0.81, 0.72, 0.63][:n], B=[0.80, 0.71, 0.62][:n]), metric="mcc")
    assert pick(c.pairwise, test="paired_t")["outcome"] == "untested"
    assert "t-test" not in " ".join(c.limits)


@pytest.mark.parametrize("required", ["better", "as-good"])
def test_a_fault_fails_the_gate_and_stands_beside_the_verdict(cli, required):
    code, out, _ = cli("compare", WRONG / "gate_percent.csv", "--reference", "New", "--require", required)
    lines = out.splitlines()
    assert (code, lines[-1]) == (1, "Failed: the input has 1 fault, listed above. Mend the input first.")
    assert lines[lines.index("On accuracy, New is better than Old on datasets like these.") + 1].startswith(
        "  - Fault in the input"
    )


class TestTypicalAgainstMean:
    def test_both_are_said(self):
        c = ms.compare(WRONG / "opposite_scopes.csv")
        assert c.headline.endswith("better than B on most datasets where they differ, but worse on average.")
        means = case("opposite_scopes").groupby("method")["mcc"].mean()
        assert f"But its mean over these datasets is worse, by {means['B'] - means['A']:.3f}." in c.findings[0]
        assert ms.compare(WRONG / "opposite_scopes.csv", reference="B").headline.endswith("but better on average.")

    @pytest.mark.parametrize("required", ["better", "as-good"])
    def test_the_gate_fails(self, cli, required):
        code, out, _ = cli("compare", WRONG / "opposite_scopes.csv", "--reference", "A", "--require", required)
        assert (code, out.splitlines()[-1]) == (1, "Failed: A is worse than B on average.")


class TestAsGood:
    def test_it_speaks_of_the_typical_difference_in_general(self):
        c = ms.compare(WRONG / "as_good_unseen_tail.csv")
        assert c.headline == "On MCC, B is typically as good as A, within 0.01."
        assert "mean difference" not in " ".join(c.findings)
        d = case("as_good_unseen_tail").pivot_table("mcc", "dataset", "method").eval("B - A")
        sides = stats.wilcoxon(d - 0.01, alternative="less"), stats.wilcoxon(d + 0.01, alternative="greater")
        assert c.equivalence["tost_p"][0] == approx(max(side.pvalue for side in sides))

    def test_a_collapse_that_happened_rules_it_out(self):
        b = np.linspace(0.5, 0.9, 20)
        a = b + np.linspace(-0.002, 0.002, 20) - 0.4 * (np.arange(20) == 7)
        assert not ms.compare(wide(A=a, B=b), metric="mcc").verdicts["equivalent"].any()

    def test_the_interval_that_is_shown_must_fit(self, cli):
        c = ms.compare(WRONG / "as_good_interval.csv")
        assert (c.verdicts["conf_high"][0] > 0.01, c.verdicts["equivalent"][0]) == (True, False)
        assert cli("compare", WRONG / "as_good_interval.csv", "--reference", "B", "--require", "as-good")[0] == 1
        assert cli("compare", WRONG / "as_good_interval.csv", "--reference", "A", "--require", "as-good")[0] == 0

    def test_an_interval_of_width_zero_shows_nothing(self, cli):
        c = ms.compare(WRONG / "perfect_folds.csv")
        assert "as good" not in c.headline
        assert c.verdicts[["conf_low", "conf_high"]].isna().all(axis=None)
        assert cli("compare", WRONG / "perfect_folds.csv", "--reference", "A", "--require", "as-good")[0] == 1


@pytest.mark.parametrize(("datasets", "where"), [(["d2"], "on this split"), (["d0", "d1", "d2", "d3"], "fixed splits")])
def test_seeds_on_one_split_say_so_in_the_headline(datasets, where):
    c = ms.compare(case("one_split").query("dataset in @datasets"), design="fixed-split")
    assert set(c.verdicts["scope"]) == {"this_split"}
    assert where in c.headline
    assert c.headline.endswith("That is more than seed noise, but other test rows could give another result.")


class TestIdenticalResamples:
    @pytest.mark.parametrize("folds", [2, 5])
    def test_they_count_once(self, folds):
        once = make_results(1, "AB", folds=folds, step=0.05)
        orders = [np.random.default_rng(repeat).permutation(folds) for repeat in range(10)]
        c = ms.compare(pd.concat(once.assign(repeat=i, fold=order[once["fold"]]) for i, order in enumerate(orders)))
        assert c.verdicts["p_value"][0] == approx(ms.compare(once).verdicts["p_value"][0])
        assert "Identical resamples count once." in " ".join(c.limits)

    def test_coarse_scores_that_tie_by_chance_all_count(self):
        frame = make_results(1, "AB", repeats=10, folds=10).assign(mcc=lambda f: f["mcc"].round(2))
        assert frame.pivot_table("mcc", ["repeat", "fold"], "method").duplicated().any()
        assert list(ms.compare(frame).summary["n"]) == [100, 100]


def test_what_the_run_doubted_is_on_page_one(tmp_path):
    frame = make_results(8)
    frame.loc[frame["dataset"] == "d3", "run_doubts"] = '{"giveaway": ["<b>outcome"], "later_kind": ["x"]}'
    ms.write_report(frame, tmp_path / "report.md")
    page_one = (tmp_path / "report.md").read_text(encoding="utf-8").partition("\n## ")[0]
    assert "outcome' alone all but gives the class away" in page_one
    with pytest.raises(ms.InputError, match="Restore it, or delete it"):
        ms.check(frame.assign(run_doubts="[1"))
