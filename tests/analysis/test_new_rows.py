"""Test rows as evidence: items, seeds, subjects, subgroups and several test sets, or scores with known errors."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, ROOT, pick
from pytest import approx
from scipy import stats
from sklearn import metrics

import mccstats as ms

EVIDENCE = DATA / "cases" / "evidence"


def predictions(n=150, seed=0):
    rng = np.random.default_rng(seed)
    y = (rng.random(n) < 0.3).astype(int)
    a, b = (1 / (1 + np.exp(-(2 * y - 1) - rng.normal(0, noise, n))) for noise in (0.7, 1.5))
    rows = [pd.DataFrame({"method": m, "id": range(n), "y_true": y, "y_score": s}) for m, s in (("A", a), ("B", b))]
    return y, a, b, pd.concat(rows).sample(frac=1, random_state=0)


def graded(n_sets=1, n_seeds=1, n_items=60, seed=0):
    """Scores as test sets × methods × seeds × items, and as a shuffled table."""
    rng = np.random.default_rng(seed)
    values = rng.normal(0.5, 0.1, (n_sets, 1, 1, n_items)) + rng.normal(0, 0.05, (n_sets, 2, n_seeds, n_items))
    values[:, 0] += 0.03
    axes = [[f"task {chr(97 + i) * 3}" for i in range(n_sets)], ["A", "B"], range(n_seeds), range(n_items)]
    frame = pd.MultiIndex.from_product(axes, names=["dataset", "method", "seed", "item"]).to_frame(index=False)
    return values, frame.assign(f1=values.ravel()).sample(frac=1, random_state=0)


def error_of(row):
    return row["estimate"] / row["statistic"]


def jackknife_error(difference, units):
    without = np.array([difference(units != unit) for unit in np.unique(units)])
    return np.sqrt((without.size - 1) * without.var())


class TestOneTestSet:
    def test_graded_items_get_the_paired_t_test(self):
        values, frame = graded()
        row, expected = ms.compare(frame).verdicts.iloc[0], stats.ttest_rel(*values[0, :, 0])
        assert [row["statistic"], row["df"], row["p_value"]] == approx([expected[0], 59, expected.pvalue])
        assert [row["conf_low"], row["conf_high"]] == approx(list(expected.confidence_interval()))

    def test_right_and_wrong_answers_allow_for_a_row_unseen_on_each_side(self):
        y, a, b, frame = predictions()
        gaps = 1.0 * ((a > 0.5) == y) - ((b > 0.5) == y)
        row = ms.compare(frame, metric="accuracy").verdicts.iloc[0]
        assert [row["estimate"], error_of(row)] == approx([gaps.mean(), np.sqrt(stats.sem(gaps) ** 2 + 2 / 150**2)])

    @pytest.mark.parametrize("by_subject", [False, True])
    @pytest.mark.parametrize(
        ("metric", "score"),
        [
            ("mcc", lambda y, s: metrics.matthews_corrcoef(y, s > 0.5)),
            ("f1", lambda y, s: metrics.f1_score(y, s > 0.5)),
            ("average_precision", metrics.average_precision_score),
        ],
    )
    def test_the_error_is_near_that_of_a_jackknife_by_brute_force(self, metric, score, by_subject):
        y, a, b, frame = predictions(90)
        units = np.arange(90) // (3 if by_subject else 1)
        row = ms.compare(frame.assign(patient_id=units[frame["id"]]), metric=metric).verdicts.iloc[0]
        error = jackknife_error(lambda kept: score(y[kept], a[kept]) - score(y[kept], b[kept]), units)
        assert row["estimate"] == approx(score(y, a) - score(y, b))
        assert 0.9 * error < error_of(row) < 1.15 * error

    def test_roc_auc_has_the_error_of_delong(self):
        y, a, b, frame = predictions()
        row = ms.compare(frame, metric="roc_auc").verdicts.iloc[0]
        assert row["statistic"] == approx(ms.delong_test(y, a, b).statistic)
        assert y.sum() - 1 <= row["df"] <= y.size - 2

    def test_against_a_constant_score_it_is_the_brunner_munzel_test(self):
        y, a, _, frame = predictions(40)
        row = ms.compare(frame.assign(y_score=frame["y_score"].where(frame["method"] == "A", 0.3)), metric="roc_auc")
        assert row.verdicts["p_value"][0] == approx(stats.brunnermunzel(a[y == 0], a[y == 1]).pvalue, rel=1e-4, abs=0)

    def test_the_headline_says_what_the_claim_is_about(self):
        assert ms.compare(predictions(300)[3]).headline == (
            "A ranks first on MCC at a threshold of 0.5. It is better than B. "
            "That holds for new test rows like these, with the models as trained."
        )

    def test_copies_of_a_subjects_row_add_nothing(self):
        frame = graded()[1].assign(patient_id=lambda rows: rows["item"])
        thrice = pd.concat([frame.assign(item=frame["item"] + 100 * copy) for copy in range(3)])
        assert ms.compare(thrice).verdicts["p_value"][0] == approx(ms.compare(frame).verdicts["p_value"][0])


class TestSeedsAndTestSets:
    def test_the_variances_of_rows_and_seeds_add(self):
        values, frame = graded(n_seeds=4)
        (a, b), c = values[0], ms.compare(frame)
        variance = stats.sem(a.mean(0) - b.mean(0)) ** 2 + stats.sem(a.mean(1)) ** 2 + stats.sem(b.mean(1)) ** 2
        assert error_of(c.verdicts.iloc[0]) == approx(np.sqrt(variance))
        assert c.headline.endswith("That holds for new test rows like these, and for new seeds.")

    def test_test_sets_are_pooled(self):
        values, frame = graded(n_sets=3)
        gaps, row = values[:, 0, 0] - values[:, 1, 0], ms.compare(frame).verdicts.iloc[0]
        assert [row["estimate"], error_of(row)] == approx([gaps.mean(), np.linalg.norm(stats.sem(gaps, axis=1)) / 3])
        assert (row["outcome"], row["scope"]) == ("win", "test_set")

    def test_a_general_claim_takes_six_test_sets(self):
        assert [ms.compare(graded(n_sets=n)[1]).verdicts["scope"][0] for n in (5, 6)] == ["test_set", "general"]

    def test_five_seeds_do_not_hide_the_noise_of_the_rows(self):
        rows = pd.read_csv(EVIDENCE / "seeds_on_one_test_set.csv")
        right = rows.assign(right=rows["y_pred"] == rows["y_true"]).pivot_table("right", "id", "method")
        row = ms.compare(rows, metric="accuracy").verdicts.iloc[0]
        assert 1 < error_of(row) / stats.sem(right["A"] - right["B"]) < 1.1

    @pytest.mark.parametrize("by_item", [False, True])
    def test_a_seed_that_is_lucky_on_every_test_set_counts_once(self, by_item):
        frame, luck = graded(n_sets=5, n_seeds=3, n_items=400)[1], np.array([-0.05, 0.0, 0.05])
        frame["f1"] += luck[frame["seed"]] * (frame["method"] == "A")
        means = frame.groupby(["dataset", "method", "seed"], as_index=False)["f1"].mean()
        c = ms.compare(frame) if by_item else ms.compare(means, design="fixed-split")
        row = c.pairwise[c.pairwise["scope"] != "general"].iloc[0]
        assert error_of(row) == approx(stats.sem(luck), rel=0.05)
        assert 2 <= row["df"] < 3.5

    def test_folds_with_other_rows_are_resamples(self):
        frame = predictions(300)[3]
        c = ms.compare(frame.assign(fold=frame["id"] % 5))
        assert list(c.verdicts["test"]) == ["corrected_t"]

    def test_an_item_column_of_any_name(self, cli, save):
        frame = graded()[1]
        named = ms.compare(frame.rename(columns={"item": "frage"}), item_col="frage")
        assert named.verdicts["p_value"][0] == ms.compare(frame).verdicts["p_value"][0]


class TestKnownErrors:
    SCORES = pd.DataFrame({"method": ["A", "B"], "accuracy": [0.85, 0.80]})

    def test_the_two_variances_add(self):
        row = ms.compare(self.SCORES.assign(accuracy=[0.85123, 0.80321], accuracy_stderr=[0.01, 0.02])).verdicts.iloc[0]
        assert row["p_value"] == approx(2 * stats.norm.sf(0.04802 / np.hypot(0.01, 0.02)), rel=0.01)

    @pytest.mark.parametrize(("n", "outcome"), [(200, "tie"), (5000, "win")])
    def test_the_number_of_test_rows_as_a_column_or_a_flag(self, n, outcome):
        by_column, by_flag = ms.compare(self.SCORES.assign(n_test=n)), ms.compare(self.SCORES, test_rows=n)
        assert by_column.verdicts["outcome"][0] == outcome
        assert by_flag.verdicts["p_value"][0] == by_column.verdicts["p_value"][0]

    def test_counts_give_the_error_of_any_metric(self):
        counts = pd.DataFrame({"method": ["A", "B"], "tp": [80, 55], "fn": [20, 45], "fp": [30, 60], "tn": [370, 340]})
        errors = []
        for cells in counts[["tp", "fn", "fp", "tn"]].to_numpy():
            tp, fn, fp, tn = np.random.default_rng(0).multinomial(500, cells / 500, 20_000).T
            errors.append(np.std((tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))))
        assert error_of(ms.compare(counts).verdicts.iloc[0]) == approx(np.hypot(*errors), rel=0.05)

    def test_a_standard_error_is_no_metric(self):
        c = ms.compare(EVIDENCE / "with_stderr.csv")
        assert (c.results.metrics, set(c.verdicts["test"])) == (("acc",), {"standard_errors"})

    def test_a_test_size_says_nothing_of_mcc(self):
        c = ms.compare(self.SCORES.rename(columns={"accuracy": "mcc"}).assign(n_test=5000))
        assert "no difference can be tested" in c.headline


class TestSubgroups:
    @pytest.fixture
    def split(self):
        values, frame = graded(n_items=90)
        gaps = values[0, 0, 0] - values[0, 1, 0]
        c = ms.compare(frame.assign(sex=np.where(frame["item"] < 30, "F", "M")), within="sex")
        return values[0, :, 0], gaps[:30], gaps[30:], c

    def test_each_has_its_own_scores_and_difference(self, split):
        values, women, _, c = split
        assert pick(c.by_level, level="F")["p_value"] == approx(stats.ttest_1samp(women, 0).pvalue)
        own, expected = pick(c.subgroup_scores, level="F", method="B"), stats.ttest_1samp(values[1, :30], 0)
        assert [own["conf_low"], own["conf_high"]] == approx(list(expected.confidence_interval()), abs=0.002)

    def test_whether_they_differ(self, split):
        _, women, men, c = split
        assert c.interaction["statistic"][0] == approx(stats.ttest_ind(women, men, equal_var=False).statistic)

    def test_the_main_claim_is_about_all_rows(self, split):
        _, women, men, c = split
        assert c.verdicts["p_value"][0] == approx(stats.ttest_1samp([*women, *men], 0).pvalue)

    def test_the_clinic(self, tmp_path):
        c = ms.write_report(ROOT / "examples" / "clinic.csv", tmp_path / "x.md", within="sex")
        rows = pd.read_csv(ROOT / "examples" / "clinic.csv").query("sex == 'F' and model == 'RF'")
        mcc = metrics.matthews_corrcoef(rows["y_true"], rows["y_score"] > 0.5)
        assert pick(c.subgroup_scores, level="F", method="RF")["score"] == approx(mcc)
        assert f"{mcc:.3f}" in (tmp_path / "x.md").read_text(encoding="utf-8")


class TestHowManyRows:
    def test_rows_needed_gives_mcnemars_test_its_power(self):
        n = ms.rows_needed(0.02, disagreement=0.1)
        only_a, only_b, _ = np.random.default_rng(0).multinomial(n, [0.06, 0.04, 0.9], 20_000).T
        assert np.mean((only_a - only_b) / np.sqrt(only_a + only_b) > 1.96) == approx(0.8, abs=0.015)

    def test_for_any_score(self):
        assert ms.rows_needed(0.02, sd=0.3) == np.ceil((stats.norm.ppf([0.975, 0.8]).sum() * 0.3 / 0.02) ** 2)

    def test_a_gate_that_lacks_evidence_says_how_much(self, cli, save):
        values, frame = graded(n_items=12, seed=1)
        code, out, _ = cli("compare", save(frame.to_csv(index=False)), "--reference", "A", "--require", "better")
        gaps = values[0, 0, 0] - values[0, 1, 0]
        needed = re.search(r"takes about ([\d,]+) test rows in place of 12", " ".join(out.split()))
        assert code == 1
        assert int(needed[1]) == approx(ms.rows_needed(gaps.mean(), sd=gaps.std(ddof=1)), rel=0.25)
