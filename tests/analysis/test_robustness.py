"""What the report says of its own findings is what running it again shows."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from helpers import TABLE5, make_results, pick, wide

import mccstats as ms
from mccstats.analysis.procedures.across_datasets import decide_by_signed_ranks
from mccstats.analysis.procedures.multiplicity import outcome_on
from mccstats.comparison import analysis_of
from mccstats.stats.ties import differences
from mccstats.stats.wilcoxon import signed_rank


def outcome(table, a, b):
    """For a, whichever way round the pair stands."""
    found = {(r.method_a, r.method_b): r.outcome for r in table.itertuples()}
    return found.get((a, b)) or {"win": "loss", "loss": "win"}.get(found.get((b, a)), "tie")


@pytest.mark.parametrize("seed", range(3))
def test_each_finding_falls_without_the_datasets_named(seed):
    frame = make_results(24, "ABCD", folds=1, step=0.02, seed=seed + 1).round(3)
    frame["mcc"] += 0.02 * (frame["method"] == "A") * (np.log(frame["imbalance_ratio"]) - 2)
    found = ms.compare(frame).robustness.query("n_to_drop < 24")
    assert set(found["finding"]) >= {"difference", "first", "trend"}
    for row in found.itertuples():
        for dropped, stands in ((row.datasets_to_drop, False), (row.datasets_to_drop[:-1], True)):
            c = ms.compare(frame[~frame["dataset"].isin(dropped)])
            if row.finding == "first":
                assert (c.methods[0] == row.method_a and c.ranking["mean_rank"].diff()[1] > 0) == stands
            else:
                table = c.verdicts if row.finding == "difference" else c.imbalance_trend
                assert (outcome(table, row.method_a, row.method_b) == row.outcome) == stands


def test_no_smaller_set_of_datasets_would_do():
    d = np.random.default_rng(3).normal(0.03, 0.02, 11)
    n = int(pick(ms.compare(wide(A=0.5 + d, B=0.5)).robustness, finding="difference")["n_to_drop"])
    largest_p = [
        max(ms.wilcoxon_test(np.delete(d, out), np.zeros(11 - k)).p_value for out in combinations(range(11), k))
        for k in (n - 1, n)
    ]
    assert n > 1
    assert largest_p[0] <= 0.05 < largest_p[1]


def test_the_bounds_that_spare_exact_tests_never_cross_the_line():
    rng = np.random.default_rng(0)
    for n, decimals, matters in product((6, 55, 100, 200), (0, 2), ((0.001, 0.05), (1e-8, 1e-6))):
        d, noise = differences(
            (rng.normal(size=(300, n)) + rng.normal(0, 4 / n**0.5, (300, 1))).round(decimals), np.zeros(n)
        )
        exact, quick = signed_rank(d, noise)[2], signed_rank(d, noise, matters=matters)[2]
        np.testing.assert_array_equal(exact.clip(*matters), quick.clip(*matters))
    assert (exact != quick).mean() > 0.4


def test_one_pair_gets_the_outcome_that_exact_tests_of_all_pairs_give():
    rng = np.random.default_rng(0)
    for _ in range(25):
        scores = rng.normal(0.5, 0.05, (5, 60)) + np.array([[0.028], [0.006], [0.004], [0.002], [0]])
        paired = analysis_of(ms.compare(wide(**dict(zip("ABCDE", scores, strict=True))))).paired
        quick = [outcome_on(paired, decide_by_signed_ranks, paired.sample, pair) for pair in range(10)]
        assert quick == list(decide_by_signed_ranks(paired.sample).outcomes(paired))


@pytest.mark.parametrize("n_datasets", [1, 14])
def test_other_metrics_get_the_verdicts_of_their_own_reports(n_datasets):
    frame = make_results(n_datasets, metrics=("mcc", "f1", "log_loss"), folds=10, step=0.025)
    frame.loc[::7, "f1"] = np.nan
    c = ms.compare(frame)
    for metric, rows in c.metric_verdicts.groupby("metric"):
        own = ms.compare(frame, metric=metric).verdicts
        assert [outcome(own, a, b) for a, b in zip(rows["method_a"], rows["method_b"], strict=True)] == [
            *rows["outcome"]
        ]
    assert ("reversed on log loss" in c.firmness[0]) == (n_datasets > 1)


def test_an_undecided_pair_gets_its_detectable_difference():
    c = ms.compare(TABLE5, detect=0.02, independent=True)
    means = c.summary.pivot(index="dataset", columns="method", values="mean")
    sd = (means["SVM-imba"] - means["MCC-classifier"]).std()
    row = pick(c.robustness, finding="difference", method_b="MCC-classifier")
    z = 2.394 + 0.842  # the normal quantiles of α/6 and of 80% power
    assert row["detectable"] == pytest.approx(z * sd / (64 * 3 / np.pi) ** 0.5, rel=0.04)
    assert row["datasets_needed"] == pytest.approx((z * sd / 0.02) ** 2 * np.pi / 3, rel=0.02)


def test_rank_intervals_are_near_the_normal_ones():
    c = ms.compare(TABLE5, independent=True)
    ranks = c.summary.pivot(index="dataset", columns="method", values="mean").rank(axis=1, ascending=False)[c.methods]
    np.testing.assert_allclose(c.rank_intervals["conf_high"], ranks.mean() + 1.96 * ranks.sem(), atol=0.02)
    assert c.rank_intervals["share_first"].sum() == pytest.approx(1)


@pytest.mark.parametrize("n_datasets", [1, 12])
def test_equivalence_follows_the_functions_the_direction_and_the_scale(n_datasets):
    frame = make_results(n_datasets, step=0.008)
    frame["mcc"] = frame["mcc"] / 10 + 0.5
    c = ms.compare(frame, reference="B")
    by = "fold" if n_datasets == 1 else "dataset"
    scores = frame.groupby(["method", by])["mcc"].mean()
    ratio = {"test_train_ratio": 1 / 4} if n_datasets == 1 else {}
    bayes = (ms.bayes_t_test if ratio else ms.bayes_signed_rank_test)(scores["B"], scores["C"], **ratio)
    row, columns = pick(c.equivalence, method_b="C"), ["p_a_better", "p_rope", "p_b_better", "tost_p"]
    tost = ms.tost_test(scores["B"], scores["C"], **ratio).p_value if ratio else 2**-12  # all lie within the rope
    expected = [bayes.p_a_better, bayes.p_rope, bayes.p_b_better, tost]
    assert list(row[columns]) == pytest.approx(expected)
    errors = ms.compare(frame.assign(error_rate=100 - 100 * frame["mcc"]), metric="error_rate", reference="B")
    assert analysis_of(errors).rope == 1
    assert list(pick(errors.equivalence, method_b="C")[columns]) == pytest.approx(expected, abs=1e-4)
    unknown = frame.rename(columns={"mcc": "score"})
    assert (len(ms.compare(unknown).equivalence), len(ms.compare(unknown, rope=0.5).equivalence)) == (0, 2)


def test_further_tests_change_no_finding_and_say_where_they_differ():
    plain, c = (ms.compare(TABLE5, independent=True, also=also) for also in (None, "all"))
    assert (c.headline, c.findings) == (plain.headline, plain.findings)
    assert "Friedman z-test with Shaffer" in c.limits[-1]
    means = c.summary.pivot(index="dataset", columns="method", values="mean")[c.methods]
    np.testing.assert_allclose(c.further.query("test == 'nemenyi'")["p_adjusted"], ms.nemenyi_test(means).p_adjusted)
    assert "Critical difference: 0.414" in " ".join(repr(c).split())  # 2.344 · sqrt(12 / 384)
    against = ms.compare(TABLE5, also="bonferroni-dunn", reference="MCC-bayes").further
    np.testing.assert_allclose(against["p_adjusted"], ms.bonferroni_dunn_test(means, reference="MCC-bayes").p_adjusted)
    for options in ({"also": "bonferroni-dunn"}, {"also": "shaffer", "reference": "SVM-imba"}, {"also": "tukey"}):
        with pytest.raises(ms.InputError, match="--also"):
            ms.compare(TABLE5, **options)


def test_skillings_mack_appears_where_cells_are_missing():
    frame = make_results()
    assert "skillings_mack" not in set(ms.compare(frame).omnibus["test"])
    assert pick(ms.compare(frame[5:]).omnibus, test="skillings_mack")["n"] == 8


def test_five_by_two_folds_get_their_own_tests():
    frame = make_results(2, repeats=5, folds=2)
    row = pick(ms.compare(frame.sample(frac=1, random_state=0), reference="A").cv5x2, dataset="d1", method_b="C")
    a, b = frame["mcc"].to_numpy().reshape(2, 3, 10)[1, [0, 2]]
    assert (row["t_p"], row["f_p"]) == pytest.approx((ms.cv5x2_t_test(a, b).p_value, ms.cv5x2_f_test(a, b).p_value))
    assert not len(ms.compare(make_results()).cv5x2)


def predictions():
    rng = np.random.default_rng(0)
    y = (rng.random(300) < 0.25).astype(int)
    scores = {
        name: 1 / (1 + np.exp(-(2 * y - 1) - rng.normal(0, noise, 300))) for name, noise in (("A", 0.7), ("B", 1.5))
    }
    frames = [pd.DataFrame({"method": name, "id": range(300), "y_true": y, "y_score": s}) for name, s in scores.items()]
    return y, scores["A"], scores["B"], pd.concat(frames).sample(frac=1, random_state=0)


def test_predictions_for_other_rows_are_not_tested():
    c = ms.compare(predictions()[3][1:])
    assert analysis_of(c).test is None
    assert "same rows" in c.limits[0]


def test_one_imbalance_ratio_gives_no_trend():
    frame = make_results().assign(imbalance_ratio=2)
    assert not len(ms.compare(frame).imbalance_trend)


def test_training_scores_and_metrics_that_the_leader_lacks_are_no_evidence():
    frame = make_results(metrics=("mcc", "f1", "train_mcc"))
    c = ms.compare(frame.assign(f1=frame["f1"].where(frame["method"] != "A"), train_mcc=1 - frame["train_mcc"]))
    assert not len(c.metric_agreement)
    assert "train_mcc" not in set(c.alternatives["name"])


@pytest.mark.parametrize("seed", range(6))
def test_a_trend_that_one_dataset_can_undo_says_so(seed):
    rng, ratios = np.random.default_rng(seed), np.geomspace(1.5, 60, 9)
    table = wide(A=0.5 + 0.02 * np.log(ratios) + rng.normal(0, 0.018, 9), B=0.5, IR=ratios)
    stands = [ms.compare(table.drop(index=i)).imbalance_trend["outcome"][0] != "tie" for i in range(9)]
    row = pick(ms.compare(table).robustness, finding="trend")
    assert (row["n_to_drop"] == 1) == (row["outcome"] != "tie" and not all(stands))
