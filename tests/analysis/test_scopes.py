"""Each pair gets the widest claim that holds, in words that say how far it reaches."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, ROOT, make_results, pick, wide
from pytest import approx
from scipy import stats

import mccstats as ms
from mccstats.comparison import analysis_of

DESIGNS = DATA / "cases" / "designs"


def page_one(c):
    return " ".join([c.headline, *c.findings, *c.firmness, *c.limits])


def related(n_sources, **more):
    frame = make_results(30, "AB", **more)
    return frame.assign(group=frame["dataset"].str[1:].astype(int) % n_sources)


@pytest.fixture(scope="module")
def keel():
    return ms.compare(ROOT / "examples" / "results.csv")


class TestSources:
    def test_the_example(self, keel):
        own = analysis_of(keel).focus_verdicts.set_index("method_b")["p_value"]
        assert own.to_dict() == approx({"svm-imba": 0.0251, "mcc-classifier": 0.0072, "mcc-bayes": 0.0057}, abs=5e-5)
        assert keel.headline.endswith("better than svm-imba, mcc-bayes and mcc-classifier on datasets like these.")
        assert "Counting them as independent would call svm-imba better than mcc-bayes" in page_one(keel)
        assert "too small" not in page_one(keel)
        assert {"wilcoxon", "paired_t", "sign"} < set(keel.pairwise["test"])

    def test_independent_counts_every_dataset(self, keel):
        c = ms.compare(keel.results, independent=True)
        assert list(c.verdicts["p_value"]) == list(keel.pairwise.query("test == 'wilcoxon'")["p_value"])
        assert "source" not in page_one(c)

    def test_classes_named_in_words(self):
        names = ["kddcup-land_vs_satan", "kddcup-guess_passwd_vs_satan", "kr-vs-k-zero_vs_eight", "kr-vs-k-one_vs_draw"]
        frame = wide(A=[0.5] * 6, B=[0.6] * 6).assign(dataset=[*names, "ecoli1", "ecoli-0_vs_1"])
        assert ms.compare(frame).datasets["source"].value_counts().tolist() == [2, 2, 2]

    def test_copies_of_a_dataset_add_nothing(self):
        frame = make_results(9, "ABC", folds=1, step=0.012).assign(group=lambda f: f["dataset"])
        once = ms.compare(frame)
        c = ms.compare(pd.concat([frame.assign(dataset=frame["dataset"] + copy) for copy in "xyz"]))
        for table, columns in {
            "verdicts": ["outcome"],
            "equivalence": ["tost_p", "p_rope"],
            "rank_intervals": ["conf_low", "conf_high"],
            "by_imbalance": ["conf_low", "conf_high", "enough"],
            "imbalance_trend": ["estimate", "outcome"],
        }.items():
            pd.testing.assert_frame_equal(getattr(c, table)[columns], getattr(once, table)[columns])

    def test_a_finding_falls_without_its_sources(self):
        frame = related(10, step=0.03, folds=1)
        c = ms.compare(frame)
        row = pick(c.robustness, finding="difference")
        assert len(row["datasets_to_drop"]) == 3 * len(row["sources_to_drop"]) > 0
        assert list(ms.compare(frame[~frame["dataset"].isin(row["datasets_to_drop"])]).verdicts["outcome"]) == ["tie"]
        assert "without the sources " in c.firmness[0]

    def test_few_sources_allow_a_claim_about_these_datasets(self):
        c = ms.compare(related(4, step=0.08))
        assert c.headline == "A ranks first on MCC. It is better than B on these 30 datasets."
        assert "With 4 sources" in page_one(c)


class TestTheseDatasets:
    def test_the_numbers_and_the_words(self):
        frame = make_results(4, "AB", step=0.06)
        c = ms.compare(frame)
        d = frame.pivot_table("mcc", ["dataset", "fold"], "method").eval("A - B").groupby("dataset")
        v = d.var() * (1 / 5 + 1 / 4)
        p = 2 * stats.t.sf(d.mean().sum() / v.sum() ** 0.5, 4 * v.sum() ** 2 / (v**2).sum())
        assert c.verdicts.loc[0, ["p_value", "scope"]].tolist() == [approx(p), "these_datasets"]
        assert all(f"{gap:.3f} on {name}" in c.findings[0] for name, gap in d.mean().items())
        assert "not shown for other datasets" in c.findings[0]
        assert "better here" in str(c)

    def test_a_mean_that_one_dataset_carries(self):
        frame = make_results(7, "AB", step=0, folds=10)
        frame["mcc"] += 0.2 * ((frame["dataset"] == "d3") & (frame["method"] == "A"))
        c = ms.compare(frame, reference="A")
        assert c.headline == "On MCC, A is better than B on average on these 7 datasets."
        assert "without the dataset d3" in c.firmness[0]

    def test_a_general_claim_comes_first(self):
        assert list(ms.compare(make_results(8, "AB", step=0.06)).verdicts["scope"]) == ["general"]

    @pytest.mark.parametrize("name", ["seeds.csv", "unequal_seeds.csv", "mean_sd.tex"])
    def test_seeds_on_a_fixed_split(self, name):
        c = ms.compare(DESIGNS / name, design="fixed-split")
        assert "It is better than all 4 other methods on these 4 fixed splits." in c.headline
        assert re.search(r"by 2\.2\d on SST-2", c.findings[0])

    def test_unequal_seeds_get_welchs_test(self):
        frame = make_results(1, "AB", folds=10).query("method == 'A' or fold < 4")
        expected = stats.ttest_ind(*frame.groupby("method")["mcc"].agg(list), equal_var=False)
        assert ms.compare(frame, design="fixed-split").verdicts["p_value"][0] == approx(expected.pvalue)

    def test_means_and_sds_take_their_rounding_at_its_worst(self, save):
        c = ms.compare(save("dataset,A,B\nx,86.3 ± 1.1,82.1 ± 0.9\n"), metric="accuracy", runs=10, design="cv:10")
        t = (4.2 - 0.1) / ((1.15**2 + 0.95**2) * (1 / 10 + 1 / 9)) ** 0.5
        assert c.verdicts["p_value"][0] == approx(2 * stats.t.sf(t, 9))

    def test_a_mean_without_its_sd_shows_no_equivalence(self, save):
        table = save("dataset,A,B\nx,95.1 ± 0.2,95.1 ± 0.2\ny,71.0 ± 6.0,71.2\nz,60.0 ± 5.0,60.1\n")
        c = ms.compare(table, metric="accuracy", runs=5, design="fixed-split")
        assert "as good" not in c.headline
        assert "on the 1 fixed split tested" in c.findings[0]
        assert "no SD, or no number of runs, for B on y and B on z" in page_one(c)

    def test_the_same_difference_on_every_resample_is_untested(self):
        frame = make_results(1, "A")
        c = ms.compare(pd.concat([frame, frame.assign(method="B", mcc=frame["mcc"] - 0.1)]))
        assert {*c.verdicts["outcome"], *c.per_dataset["outcome"]} == {"untested"}
        assert "left untested" in page_one(c)


class TestDesign:
    def test_many_iterations_are_no_folds(self):
        assert "half-and-half" in page_one(ms.compare(DESIGNS / "mlr3_repeated.csv"))
        with pytest.raises(ms.InputError, match="number of folds"):
            ms.compare(DESIGNS / "mlr3_repeated.csv", design="cv")
        assert [ms.compare(make_results(1, folds=k)).datasets["test_train_ratio"][0] for k in (20, 21)] == approx(
            [1 / 19, 1]
        )

    def test_what_a_stated_design_would_add(self):
        unknown, stated = (ms.compare(DESIGNS / "seeds.csv", design=design) for design in (None, "fixed-split"))
        more = (stated.verdicts["outcome"] != "tie").sum() - (unknown.verdicts["outcome"] != "tie").sum()
        assert f"as reruns on one split, {more} more pairs would be decided" in page_one(unknown)

    def test_the_methods_paragraph_names_every_design(self, tmp_path):
        frame = make_results(4, "AB")
        plain = frame["dataset"] < "d2"
        frame = frame.assign(repeat=frame["fold"].where(plain, 0), fold=frame["fold"].where(~plain, 0))
        ms.write_report(frame, tmp_path / "r.md")
        paragraph = re.search("We compared.*", (tmp_path / "r.md").read_text(encoding="utf-8"))[0]
        assert "5-fold cross-validation (2 datasets) and 5 resamples" in paragraph


class TestSubjects:
    @pytest.mark.parametrize("metric", ["mcc", "accuracy", "roc_auc"])
    def test_rows_of_one_subject_are_one_unit(self, metric):
        c, rows = (
            ms.compare(DESIGNS / "clustered_predictions.csv", metric=metric, cluster_col=name)
            for name in (None, "none")
        )
        assert c.verdicts["p_value"][0] > rows.verdicts["p_value"][0]
        assert "500 rows (145 positive) from 100 subjects" in " ".join(str(c).split())
        assert list(c.verdicts["outcome"]) == ["tie"]


class TestRatios:
    def test_no_unit_matters(self):
        c, other = (ms.compare(DESIGNS / name, metric="rmse") for name in ("rmse.csv", "rmse_other_units.csv"))
        assert (c.headline, c.findings, c.firmness) == (other.headline, other.findings, other.firmness)
        table = np.log(pd.read_csv(DESIGNS / "rmse.csv", index_col=0))
        assert pick(c.verdicts, method_b="GBM")["p_value"] == approx(stats.wilcoxon(table["Ours"], table["GBM"]).pvalue)

    @pytest.mark.parametrize(("metric", "side"), [("rmse", 1), ("neg_mean_squared_error", -1)])
    def test_percentages_are_of_the_second_method(self, metric, side):
        b = side * np.geomspace(0.01, 1e4, 8)
        c = ms.compare(wide(A=0.8 * b, B=b), metric=metric)
        assert "A is better than B, typically by 20.0%" in c.findings[0]
        assert ("+20.0%" in str(c), "25.0%" in str(c)) == (True, False)
        turned = ms.compare(wide(A=0.8 * b, B=b), metric=metric, reference="B")
        assert "B is worse than A, typically by 25.0%" in turned.findings[0]
        assert ("−25.0%" in str(turned), "20.0%" in str(turned)) == (True, False)


class TestFailures:
    def test_hard_folds(self):
        c = ms.compare(DESIGNS / "fails_hard_folds.csv")
        shared = (
            pd.read_csv(DESIGNS / "fails_hard_folds.csv").pivot_table("mcc", ["dataset", "fold"], "method").dropna()
        )
        assert dict(zip(c.methods, c.ranking["mean"], strict=True)) == approx(shared.mean().to_dict())
        assert c.methods[0] == "B"

    def test_hard_datasets(self):
        c = ms.compare(DESIGNS / "fails_hard_datasets.csv")
        assert pick(c.verdicts, method_a="C", method_b="B")["outcome"] == "tie"
        assert "ranks first" not in c.headline
        assert "rests on only 8 of the 12 datasets" in c.headline
        assert "C looks better only as long as its failed runs are left out" in page_one(c)

    @pytest.mark.parametrize(("cell", "outcome"), [("", "win"), ("OOM", "tie")])
    def test_a_gap_is_no_failure(self, save, cell, outcome):
        rows = [f"{name},{0.8 + i / 99:.3f},0.7" for i, name in enumerate("abcdefg")] + [
            f"{x},{cell},0.6" for x in "xyz"
        ]
        c = ms.compare(save("\n".join(["dataset,A,B", *rows])), metric="mcc")
        assert list(c.verdicts["outcome"]) == [outcome]

    def test_six_wins_and_four_failures_show_nothing(self):
        frame = make_results(1, "AB", folds=10, step=0.15)
        frame.loc[:3, "mcc"] = np.nan
        c = ms.compare(frame)
        assert "A looks better only as long as its failed runs are left out" in c.findings[0]
        headline = ms.compare(frame.dropna()).headline
        assert headline.endswith("better than B on this dataset. It lacks some resamples on 1 dataset.")

    def test_gaps_everywhere(self):
        c = ms.compare(DESIGNS / "gaps_everywhere.md", reference="Mine")
        assert c.methods == ["Zebu", "Mine", "Otter", "Lynx", "Heron", "Auk"]
        assert c.ranking["mean"].notna().all()
        assert "Friedman" not in page_one(c)


def test_an_unknown_direction_is_never_better():
    c = ms.compare(make_results(12, metrics=("zork",), step=0.03).drop(columns="imbalance_ratio"), rope=0.01)
    assert c.headline == "A ranks highest on zork. It is higher than B and C on datasets like these."
    assert not re.search(r"\b(better|worse|first|best)\b", str(c))


@pytest.mark.parametrize(("seed", "n"), [*itertools.product(range(6), (1, 4, 12))])
def test_an_interval_agrees_with_its_verdict(seed, n):
    rows = ms.compare(make_results(n, "ABCDE", step=0.007 if n > 4 else 0.02, seed=seed)).verdicts
    holds_zero = (rows["conf_low"] <= 0) & (rows["conf_high"] >= 0)
    assert holds_zero[rows["outcome"] == "tie"].all()
    assert (rows["conf_low"][rows["outcome"] == "win"] >= 0).all()


def test_coarse_rounding_shows_no_equivalence():
    same = [0.5, 0.6, 0.7, 0.8, 0.9, 0.7]
    assert not ms.compare(wide(A=same, B=same), metric="mcc").verdicts["equivalent"].any()


def test_a_sweep_rests_on_the_count():
    assert (
        "whichever datasets are left out, as long as 6 remain"
        in ms.compare(make_results(12, "AB", step=0.1)).firmness[0]
    )


class TestWithin:
    @pytest.fixture
    def crossed(self):
        steps = {"LR": 0.08, "tree": 0.0}
        parts = [make_results(10, "AB", step=s, seed=i).assign(classifier=k) for i, (k, s) in enumerate(steps.items())]
        return pd.concat(parts)

    def test_main_effect_levels_and_interaction(self, crossed):
        c = ms.compare(crossed, within="classifier")
        gaps = crossed.pivot_table("mcc", "dataset", ["method", "classifier"])
        gaps = gaps["A"] - gaps["B"]
        assert c.verdicts.loc[0, ["n", "p_value"]].tolist() == [10, approx(stats.wilcoxon(gaps.mean(axis=1)).pvalue)]
        # The secondary family has two levels, their interaction and the trend with imbalance.
        assert pick(c.by_level, level="LR")["p_adjusted"] == approx(4 * stats.wilcoxon(gaps["LR"]).pvalue)
        assert c.interaction["p_value"][0] == approx(stats.wilcoxon(gaps["LR"], gaps["tree"]).pvalue)
        assert "A is better with LR; no difference is shown with tree." in page_one(c)
        assert "As a secondary finding, the difference depends on 'classifier'." in page_one(c)
        assert "A comes out better with LR than with tree" in page_one(c)

    def test_the_family_is_what_was_asked_for(self):
        c = ms.compare(DESIGNS / "factorial.csv", within="classifier", reference="none")
        assert (analysis_of(c).family_size, len(c.by_level), len(c.datasets)) == (2, 6, 12)


class TestGate:
    @pytest.mark.parametrize(
        ("name", "required", "code"),
        [
            ("better", "better", 0),
            ("better", "as-good", 0),
            ("same", "better", 1),
            ("same", "as-good", 0),
            ("worse", "better", 1),
            ("worse", "as-good", 1),
        ],
    )
    def test_resamples(self, cli, name, required, code):
        found, out, _ = cli("compare", DESIGNS / f"gate_{name}.csv", "--reference", "new", "--require", required)
        assert (found, out.splitlines()[-1].split(":")[0]) == (code, ["Passed", "Failed"][code])

    def test_shown_equivalence_is_a_finding(self):
        assert ms.compare(DESIGNS / "gate_same.csv", reference="new").headline.endswith("as good as prod, within 0.01.")

    @pytest.mark.parametrize("metric", ["accuracy", "mcc"])
    @pytest.mark.parametrize(("n", "code"), [(40, 1), (4000, 0)])
    def test_predictions(self, cli, save, metric, n, code):
        y = np.arange(n) % 2
        old = np.where(np.arange(n) % 7 == 0, 1 - y, y)
        models = {"old": old, "new": np.where(np.isin(np.arange(n), (0, 1)), 1 - old, old)}
        frame = pd.concat(pd.DataFrame({"model": name, "y_true": y, "y_pred": own}) for name, own in models.items())
        flags = ["--metric", metric, "--reference", "new", "--require", "as-good", "--rope", "0.02"]
        assert cli("compare", save(frame.to_csv(index=False)), *flags)[0] == code

    def test_one_large_win_does_not_excuse_many_losses(self, cli, save):
        frame = make_results(16, ["old", "new"], folds=10, step=0.05)
        frame["mcc"] += 1.5 * ((frame["dataset"] == "d3") & (frame["method"] == "new"))
        flags = ["--reference", "new", "--require", "as-good"]
        assert cli("compare", save(frame.to_csv(index=False)), *flags)[0] == 1

    def test_a_model_that_lacks_datasets_fails(self, cli, save):
        frame = make_results(12, ["new", "old"], step=0.1).query("method == 'old' or dataset in ['d0', 'd1']")
        code, out, _ = cli("compare", save(frame.to_csv(index=False)), "--reference", "new", "--require", "better")
        assert (code, "Failed: new has no score" in out) == (1, True)

    def test_a_failed_run_is_not_as_good(self, cli, save):
        frame = pd.read_csv(DESIGNS / "gate_same.csv")
        frame.loc[frame.index[frame["model"] == "new"][0], "auc"] = np.nan
        assert cli("compare", save(frame.to_csv(index=False)), "--reference", "new", "--require", "as-good")[0] == 1

    @pytest.mark.parametrize(
        ("flags", "mend"),
        [
            (["better"], "--reference"),
            (["good"], "as-good"),
            (["as-good", "--reference", "new", "--rope", "0"], "--rope"),
        ],
    )
    def test_what_it_needs(self, cli, flags, mend):
        code, _, errors = cli("compare", DESIGNS / "gate_same.csv", "--require", *flags)
        assert (code, mend in errors) == (2, True)


def test_the_record_counts_the_datasets_that_the_pair_shares():
    frame = make_results(9, "ABCDEF", step=0.06).query("dataset != 'd0' or fold == 0")
    c = ms.compare(frame.assign(group=frame["dataset"].str[1:].astype(int) % 3))
    assert "It leads on 9 of 9 datasets" in c.findings[0]
