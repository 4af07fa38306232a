from fractions import Fraction

import numpy as np
import pytest
from imblearn.metrics import geometric_mean_score, specificity_score
from pytest import approx
from sklearn import metrics as sk
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from mccstats import InputError, metrics
from mccstats.metrics.confusion import FORMULAS, Confusion, undefined_labels

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn", "ignore::UserWarning:imblearn")


def labels(seed, n_classes):
    rng = np.random.default_rng(seed)
    y = np.r_[np.zeros(20, dtype=int), np.arange(n_classes), rng.integers(n_classes, size=15)]
    return y, np.where(rng.random(y.size) < rng.random(), y, rng.integers(rng.integers(1, n_classes + 1), size=y.size))


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("seed", range(10))
def test_equals_scikit_learn(seed, n_classes):
    y, p = labels(seed, n_classes)
    average = "binary" if n_classes == 2 else "macro"
    expected = {
        "mcc": sk.matthews_corrcoef(y, p),
        "accuracy": sk.accuracy_score(y, p),
        "balanced_accuracy": sk.balanced_accuracy_score(y, p),
        "kappa": sk.cohen_kappa_score(y, p),
        "f1": sk.f1_score(y, p, average=average, zero_division=0),
        "precision": sk.precision_score(y, p, average=average, zero_division=0),
        "recall": sk.recall_score(y, p, average=average),
        "specificity": specificity_score(y, p, average=average),
        "g_mean": geometric_mean_score(y, p),
    }
    assert {name: getattr(metrics, name)(y, p) for name in expected} == approx(expected)
    assert {name: metrics.from_matrices(name, sk.confusion_matrix(y, p)) for name in expected} == approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_score_metrics_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y = labels(seed, 2)[0]
    scores = (y + rng.normal(size=y.size)).round(1)
    assert metrics.roc_auc(y, scores) == approx(sk.roc_auc_score(y, scores))
    assert metrics.average_precision(y, scores) == approx(sk.average_precision_score(y, scores))
    y = labels(seed, 3)[0]
    chances = rng.dirichlet([1, 1, 1], y.size)
    assert metrics.roc_auc(y, chances) == approx(sk.roc_auc_score(y, chances, multi_class="ovr"))


def test_auc_refuses_hard_labels():
    with pytest.raises(InputError, match="needs scores"):
        metrics.roc_auc([0, 0, 1], [0, 1, 1])
    assert np.isnan(metrics.roc_auc([0, 0], [0.1, 0.2]))


def test_the_examples_of_the_oaerp_paper():
    tp = np.arange(50, 44, -1)
    balanced = metrics.from_counts("oaerp", tp=tp, fn=50 - tp, tn=90 - tp, fp=tp - 40)
    assert balanced == approx([0.899083, 0.899420, 0.899676, 0.899857, 0.899964, 0.9], abs=5e-7)
    tp = np.arange(6)
    skewed = metrics.from_counts("oaerp", tp=tp, fn=5 - tp, tn=95 - tp, fp=tp)
    assert skewed == approx([0.947436, 0.939817, 0.946846, 0.947056, 0.941723, 0.937023], abs=5e-7)


def test_the_hybrid_metrics_by_hand():
    y, p = [1] * 4 + [0] * 6, [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
    p1, r1, p2, r2 = 3 / 5, 3 / 4, 4 / 5, 4 / 6
    assert metrics.optimized_precision(y, p) == approx(0.7 - (r1 - r2) / (r1 + r2))
    assert metrics.oaerp(y, p, x=2) == approx(0.7 - abs(p1 + p2 - r1 - r2) / (p1 + p2 + r1 + r2) / 100)
    assert metrics.oarp(y, p) == approx(0.7 - (abs(p1 - r2) / (p1 + r2) + abs(p2 - r1) / (p2 + r1)) / 20)


def test_oaerp_for_more_classes():
    y, p = labels(3, 4)
    precisions, recalls, *_ = sk.precision_recall_fscore_support(y, p, zero_division=0)
    index = abs(precisions.sum() - recalls.sum()) / (precisions.sum() + recalls.sum())
    assert metrics.oaerp(y, p) == approx(np.mean(y == p) - index / 10)


def test_the_minority_is_positive_unless_stated():
    y, p = ["ill", "ill", "well", "well", "well"], ["ill", "well", "well", "well", "well"]
    assert (metrics.recall(y, p), metrics.recall(y, p, pos_label="well")) == (0.5, 1)


@pytest.mark.parametrize("name", FORMULAS)
def test_many_predictions_at_once(name):
    y, rows = labels(0, 3)[0], np.random.default_rng(0).integers(3, size=(6, 38))
    function = getattr(metrics, name)
    assert function(y, rows) == approx([function(y, row) for row in rows])


def test_billions_of_rows():
    tp, fp, fn, tn = 7, 3, 5, 4 * 10**9
    exact = Fraction((tp * tn - fp * fn) ** 2, (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    assert metrics.from_counts("mcc", tp=tp, fp=fp, fn=fn, tn=np.int64(tn)) ** 2 == approx(float(exact), rel=1e-14)
    assert metrics.from_matrices("mcc", np.array([[9, 1], [1, 9]], dtype=np.int32) * 10**8) == approx(0.8)


def test_undefined_values_count_as_zero_and_are_named():
    assert [f([0, 0, 1], [0, 0, 0]) for f in (metrics.mcc, metrics.precision, metrics.f1)] == [0, 0, 0]
    codes, names = undefined_labels(Confusion.of_counts(tp=[0, 1], fp=[0, 1], fn=[1, 1], tn=[2, 1]))
    assert [names[code] for code in codes] == ["mcc precision oaerp oarp", ""]


@pytest.mark.parametrize(
    ("y", "p", "message"),
    [([0, 1], [0], "shapes"), ([0, 1], [0.2, 0.7], "not scores"), ([0, 1], ["a", "b"], "all text")],
)
def test_bad_labels(y, p, message):
    with pytest.raises(InputError, match=message):
        metrics.mcc(y, p)


def test_scorers_find_the_minority_whatever_its_label():
    X, y = make_classification(120, weights=[0.8], random_state=0)
    names = {"mcc": "matthews_corrcoef", "f1": "f1", "roc_auc": "roc_auc", "average_precision": "average_precision"}
    expected = cross_validate(LogisticRegression(), X, y, scoring=names)
    got = cross_validate(LogisticRegression(), X, np.where(y, "a", "b"), scoring={n: metrics.scorer(n) for n in names})
    for name in names:
        assert got[f"test_{name}"] == approx(expected[f"test_{name}"])


@pytest.mark.parametrize("names", [(0, 1), (-1, 1), (False, True)])
def test_one_score_is_that_of_1_even_where_1_is_the_majority(names):
    rng = np.random.default_rng(0)
    common = rng.random(200) < 0.8
    y, scores = np.where(common, names[1], names[0]), common + rng.normal(size=200)
    assert metrics.roc_auc(y, scores) == approx(sk.roc_auc_score(y, scores))
    assert metrics.average_precision(y, scores) == approx(sk.average_precision_score(y, scores))


def test_scores_that_could_be_of_either_class_are_not_guessed():
    y, of_ok = ["fraud", "ok", "ok", "ok"], np.array([0.3, 0.2, 0.8, 0.9])
    with pytest.raises(InputError, match="pos_label='ok'"):
        metrics.roc_auc(y, of_ok)
    assert metrics.roc_auc(y, of_ok, pos_label="ok") == metrics.roc_auc(y, 1 - of_ok) == approx(2 / 3)


@pytest.mark.parametrize("n_classes", [3, 4])
def test_margins_for_pairs_of_classes_give_the_auc_of_margins_for_classes(n_classes):
    X, y = make_classification(200, n_informative=5, n_classes=n_classes, random_state=0)
    by_class = SVC().fit(X, y)
    expected = np.mean([sk.roc_auc_score(y == k, by_class.decision_function(X)[:, k]) for k in range(n_classes)])
    by_pair = make_pipeline(SVC(decision_function_shape="ovo")).fit(X, y)
    assert [metrics.scorer("roc_auc")(model, X, y) for model in (by_class, by_pair)] == approx([expected] * 2)
