"""Scores that no confusion matrix gives together. No honest way of averaging or rounding may be reported."""

import itertools

import numpy as np
import pandas as pd
import pytest

import mccstats as ms
from mccstats.analysis.checks.score_bounds import BOUNDS
from mccstats.comparison import analysis_of
from mccstats.reporting.wording.caveats import input_remarks_of


def found(rows, columns, **options):
    frame = pd.DataFrame(rows, columns=columns).assign(dataset="yeast", method=[f"m{i}" for i in range(len(rows))])
    remarks = input_remarks_of(analysis_of(ms.compare(frame, **options)))
    return {r.severity: r.message for r in remarks if r.kind in ("impossible_together", "no_confusion_matrix")}


def scores_of(tp, fp, fn, tn, undefined):
    def over(top, bottom):
        return np.where(bottom > 0, top / np.maximum(bottom, 1), undefined)

    recall, specificity = over(tp, tp + fn), over(tn, tn + fp)
    return {
        "precision": over(tp, tp + fp),
        "recall": recall,
        "specificity": specificity,
        "f1": over(2 * tp, 2 * tp + fp + fn),
        "jaccard": over(tp, tp + fp + fn),
        "g_mean": np.sqrt(recall * specificity),
        "balanced_accuracy": (recall + specificity) / 2,
        "accuracy": (tp + tn) / (tp + fp + fn + tn),
        "error_rate": (fp + fn) / (tp + fp + fn + tn),
        "fnr": 1 - recall,
        "fpr": 1 - specificity,
    }


@pytest.mark.parametrize("undefined", [0, 1])
@pytest.mark.parametrize("bound", BOUNDS, ids=lambda bound: bound.score)
def test_each_bound_holds_for_every_mean_of_two_small_matrices(bound, undefined):
    scores = scores_of(*np.array(list(itertools.product(range(4), repeat=4))[1:]).T, undefined)
    for weight in (0.5, 0.1):
        means = {key: weight * own[:, None] + (1 - weight) * own for key, own in scores.items()}
        needs = [1 - means[key] if key in ("error_rate", "fnr", "fpr") else means[key] for key in bound.needs]
        least, most = bound.limits(*needs)
        assert (means[bound.score] >= least - 1e-12).all()
        assert (means[bound.score] <= most + 1e-12).all()
        assert np.isclose(means[bound.score], most).any()


@pytest.mark.parametrize("average", ["binary", "macro", "weighted", "macro_of_means"])
@pytest.mark.parametrize(("printing", "scale"), [(np.round, 1), (np.floor, 100)])
def test_honest_scores_over_folds_and_classes_pass(average, printing, scale):
    rng = np.random.default_rng(0)
    k = 2 if average == "binary" else 4
    matrices = rng.integers(0, 4, (300, 2, k, k)) + rng.integers(0, 30, (300, 2, k, 1)) * np.eye(k) + np.eye(k)[::-1]
    tp, actual, predicted = np.einsum("...ii->...i", matrices), matrices.sum(axis=-1), matrices.sum(axis=-2)
    n = actual.sum(axis=-1, keepdims=True)
    weights = {"binary": np.array([0, 1]), "weighted": actual / n}.get(average, 1 / k)
    by_class = scores_of(tp, predicted - tp, actual - tp, n - actual - predicted + tp, 0)
    by_fold = {key: (weights * own).sum(axis=-1) for key, own in by_class.items()}
    if average == "macro_of_means":
        by_fold["f1"] = 2 * by_fold["precision"] * by_fold["recall"] / (by_fold["precision"] + by_fold["recall"])
        by_fold["balanced_accuracy"] = by_fold["recall"]
    printed = np.transpose([printing(100 * own.mean(axis=-1)) * scale / 100 for own in by_fold.values()])
    assert not found(printed, list(by_fold), reference="m0")


SOUND = [[0.801, 0.602, 0.687], [0.702, 0.903, 0.790]]


def test_an_f1_above_the_harmonic_mean():
    columns = ["precision", "recall", "F1"]
    assert found([*SOUND, [0.901, 0.502, 0.701]], columns)["fault"].startswith(
        "m2 has F1 0.701 on yeast, but with precision 0.901 and recall 0.502 it can be at most 0.645."
    )
    assert "at least 0.803" in found([*SOUND, [0.901, 0.902, 0.701]], columns)["fault"]
    assert not found([*SOUND, [0.9, 0.5, 0.65]], columns)  # quoted with fewer decimals


def test_scores_that_may_be_averaged_in_different_ways_are_no_fault():
    rows = [[0.801, 0.602, 0.887], [0.702, 0.703, 0.891]]
    assert "averaged in different ways" in found(rows, ["precision", "recall", "F1"])["warning"]
    assert not found(rows, ["macro precision", "macro recall", "weighted F1"])
    assert found(rows, ["macro precision", "macro recall", "macro F1"])


def test_a_g_mean_may_be_that_of_precision_and_recall():
    assert not found([[0.91, 0.81, 0.52, 0.86], [0.92, 0.71, 0.53, 0.81]], ["precision", "recall", "tnr", "gmean"])
    assert found([[0.81, 0.52, 0.86], [0.71, 0.53, 0.81]], ["recall", "tnr", "gmean"])


# Of 54 positives and 100 negatives: TP 40 and TN 90, TP 45 and TN 80, and an accuracy too high for its recall.
ONE_TEST_SET = [[84.4, 74.1, 90.0], [81.2, 83.3, 80.0], [88.3, 75.9, 91.0]], ["accuracy", "recall", "specificity"]


@pytest.mark.parametrize("sizes", ["54:100", "100:54", ["yeast=54:100", "7:7"], {"yeast": "54:100"}])
def test_class_sizes_decide_it_exactly(sizes):
    assert not found(*ONE_TEST_SET)
    (severity, message), *others = found(*ONE_TEST_SET, class_sizes=sizes).items()
    assert (severity, others) == ("fault", [])
    assert message.endswith("rows gives accuracy 88.3, recall 75.9 and specificity 91.0, which m2 has on yeast.")


def test_sizes_that_fit_no_method_are_no_fault():
    assert list(found(*ONE_TEST_SET, class_sizes="10:13")) == ["warning"]


def test_class_sizes_do_not_apply_to_means_of_runs(cli, save):
    path = save("dataset,A,B\nx,0.811 ± 0.01,0.752 ± 0.01\n", "recall.csv")
    code, out, _ = cli("check", path, "--class-sizes", "5:5")
    assert (code, "The class sizes were not used" in out) == (0, True)


@pytest.mark.parametrize(("sizes", "message"), [("54", "POSITIVES:"), ("yest=5:5", "'yeast'"), ("0:5", "above 0")])
def test_wrong_class_sizes(sizes, message):
    with pytest.raises(ms.InputError, match=message):
        found(*ONE_TEST_SET, class_sizes=sizes)


def test_a_g_mean_of_many_classes_may_be_zero():
    matrix = np.diag([9, 9, 9, 9, 9, 0]) + np.eye(6, k=-1, dtype=int)
    scores = {name: ms.metrics.from_matrices(name, matrix) for name in ("g_mean", "recall", "specificity")}
    assert ms.check(pd.DataFrame([{"method": "A", **scores}])).empty
