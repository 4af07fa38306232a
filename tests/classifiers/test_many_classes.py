from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn import metrics as sk
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_classification
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils import get_tags

from mccstats.classifiers import KernelMCCClassifier, MCCBayesClassifier, MCCClassifier
from mccstats.classifiers.offsets import sweep_offset, tuned_offsets

TUNED = [
    MCCClassifier(random_state=0),
    MCCClassifier(cv=3, random_state=0),
    MCCClassifier(LinearSVC(random_state=0), cv=3, random_state=0),
    MCCClassifier(SVC(decision_function_shape="ovo"), random_state=0),
    KernelMCCClassifier(),
]
# The small cases have scores in steps of 0.25, so that many are tied.
STEP = 0.25


def small_case(seed, n_classes, n_rows=16):
    rng = np.random.default_rng(seed)
    truth = np.arange(n_rows) % n_classes
    scores = rng.integers(0, 4, (n_rows, n_classes)) + np.eye(n_classes)[truth] + rng.integers(0, 3, n_classes)
    return truth, STEP * scores


def predictions_by_brute_force(scores, offsets, moved):
    """Each distinct set of predictions as one offset rises, trying one just either side of every tie."""
    ties = np.unique((scores + offsets)[:, :, None] - scores[:, None, [moved]])
    found = {}
    for offset in np.sort(np.r_[ties - 1e-6, ties + 1e-6]):
        trial = np.where(np.arange(offsets.size) == moved, offset, offsets)
        found[tuple((scores + trial).argmax(axis=1))] = None
    return list(found)


@pytest.mark.parametrize("seed", range(4))
def test_a_sweep_counts_every_set_of_predictions_once(seed):
    truth, scores = small_case(seed, 4)
    offsets = np.array([0.1, -0.3, 0.0, 0.25])
    candidates, confusions = sweep_offset(truth, scores, offsets, seed, None)
    expected = predictions_by_brute_force(scores, offsets, seed)
    matrices = np.array([sk.confusion_matrix(truth, predicted) for predicted in expected])
    assert confusions.right.T.tolist() == matrices.diagonal(axis1=1, axis2=2).tolist()
    assert confusions.predicted.T.tolist() == matrices.sum(axis=1).tolist()
    for candidate, predicted in zip(candidates, expected, strict=True):
        offsets[seed] = candidate
        assert tuple((scores + offsets).argmax(axis=1)) == predicted


@pytest.mark.parametrize(
    ("metric", "positive", "oracle"),
    [
        ("mcc", None, sk.matthews_corrcoef),
        ("balanced_accuracy", None, sk.balanced_accuracy_score),
        ("f1", None, partial(sk.f1_score, average="macro")),
        ("f1", 1, partial(sk.f1_score, labels=[1], average="macro")),
    ],
)
@pytest.mark.parametrize(("seed", "n_classes"), [(0, 3), (1, 3), (2, 4), (3, 5)])
def test_no_single_offset_beats_the_tuned_ones(seed, n_classes, metric, positive, oracle):
    truth, scores = small_case(seed, n_classes)
    tuned = tuned_offsets(truth, scores, metric, positive)
    assert oracle(truth, (scores + tuned.offsets).argmax(axis=1)) == approx(tuned.value)
    rivals = [scores.argmax(axis=1)]
    for moved in range(n_classes):
        rivals += predictions_by_brute_force(scores, tuned.offsets, moved)
    assert max(oracle(truth, predicted) for predicted in rivals) <= tuned.value + 1e-9


def test_scores_that_cannot_be_bettered_keep_the_plain_argmax():
    truth = np.array([0, 0, 0, 1, 2])
    assert tuned_offsets(truth, np.eye(3)[truth]).offsets.tolist() == [0, 0, 0]
    assert tuned_offsets(truth, np.zeros((5, 3))).offsets.tolist() == [0, 0, 0]


def test_the_g_mean_rises_from_zero_where_two_classes_are_never_predicted():
    truth = np.array([0, 0, 0, 0, 1, 2])
    scores = np.array([[0.9, 0.05, 0.05], [0.6, 0.3, 0.1], [0.6, 0.1, 0.3]])[truth]
    assert tuned_offsets(truth, scores, "g_mean").value == 1


def test_offsets_come_from_out_of_fold_scores_and_beat_the_argmax_on_new_rows():
    centres = [[0, 0], [1.2, 0], [0, 1.2]]
    X, y = make_blobs([9000, 600, 400], centers=centres, random_state=0)
    train, test = slice(5000), slice(5000, None)
    folds = StratifiedKFold(3)
    model = MCCClassifier(cv=folds).fit(X[train], y[train])
    held_out = cross_val_predict(LogisticRegression(), X[train], y[train], cv=folds, method="predict_proba")
    assert model.best_score_ == approx(sk.matthews_corrcoef(y[train], (held_out + model.offsets_).argmax(axis=1)))

    plain = LogisticRegression().fit(X[train], y[train])
    assert model.decision_function(X[test]) == approx(plain.predict_proba(X[test]) + model.offsets_)
    assert (MCCBayesClassifier().fit(X[train], y[train]).predict(X[test]) == plain.predict(X[test])).all()
    tuned_mcc, plain_mcc = (sk.matthews_corrcoef(y[test], fitted.predict(X[test])) for fitted in (model, plain))
    assert tuned_mcc > plain_mcc + 0.05


@pytest.mark.parametrize("estimator", [*TUNED, MCCBayesClassifier()], ids=str)
def test_four_classes_with_any_labels(estimator):
    X, codes = make_blobs([60, 20, 9, 6], centers=8 * np.eye(4), random_state=0)
    y = np.array(["d", "a", "c", "b"])[codes]
    assert get_tags(estimator).classifier_tags.multi_class  # so scikit-learn's checks try many classes
    assert clone(estimator).fit(X, y).predict(8 * np.eye(4)).tolist() == ["d", "a", "c", "b"]


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize("estimator", TUNED[:3] + TUNED[-1:], ids=str)
@pytest.mark.parametrize("lone", range(3))
def test_a_class_of_one_row_does_not_disturb_the_others(estimator, lone):
    X, y = make_blobs(np.where(np.arange(3) == lone, 1, 30), centers=8 * np.eye(3), random_state=0)
    assert (clone(estimator).fit(X, y).predict(X) == y)[y != lone].all()


@pytest.mark.parametrize("lone", [False, True], ids=["common classes", "a class in one group"])
def test_groups_keep_noise_from_looking_learnt(lone):
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.arange(100).repeat(4))
    X = rng.normal(size=(100, 6))[groups] + rng.normal(0, 0.05, (400, 6))
    y = rng.integers(1, 4, 100)[groups]  # only a group's own rows tell its class
    if lone:
        y[groups == 0] = 0

    def inner_mccs(groups):
        neighbours = MCCClassifier(KNeighborsClassifier(1), cv=3, random_state=0).fit(X, y, groups=groups)
        kernel = KernelMCCClassifier().fit(X, y, groups=groups)
        left_out = kernel.classes_[(kernel.loo_scores_ + kernel.offsets_).argmax(axis=1)]
        return neighbours.best_score_, sk.matthews_corrcoef(y, left_out)

    assert min(inner_mccs(None)) > 0.9
    assert max(inner_mccs(groups)) < 0.35


@pytest.mark.parametrize(("landmarks", "groups"), [(None, None), (15, None), (15, np.arange(60) // 4)])
def test_the_kernel_scores_are_those_of_ridge_regressions_on_each_class(landmarks, groups):
    X, y = make_classification(60, 6, n_informative=4, n_classes=3, weights=[0.6, 0.3], random_state=0)
    model = KernelMCCClassifier(n_landmarks=landmarks).fit(X, y, groups=groups)
    scaled, centres, shares = StandardScaler().fit_transform(X), model._landmarks, np.bincount(y) / y.size
    target, weight = np.eye(3)[y] - shares, shares[y] ** -0.5 / np.mean(shares[y] ** -0.5)
    others = np.arange(60) > 0 if groups is None else groups > 0
    fitted, first_left_out = shares, shares
    kernels = [("laplacian", "cityblock", g) for g in (0.25, 1, 3)]
    kernels += [("rbf", "sqeuclidean", g) for g in (0.1, 0.4, 1.6)]
    for (kernel, distance, g), model_weights in zip(kernels, model.weights_, strict=True):
        gamma = g / cdist(centres, centres, distance).mean()
        features = Nystroem(kernel, gamma=gamma, n_components=len(centres)).fit(centres).transform(scaled)
        for penalty, share in zip(model.penalties, model_weights, strict=True):
            ridge = Ridge(penalty, fit_intercept=False)
            fitted = fitted + share * ridge.fit(features, target, weight).predict(features)
            first_left_out = first_left_out + share * ridge.fit(features, target, weight * others).predict(features)[0]
    assert model.loo_scores_[0] == approx(first_left_out, abs=1e-5)
    assert model.decision_function(X) == approx(fitted + model.offsets_, abs=1e-5)
    tuned, plain = (sk.matthews_corrcoef(y, (model.loo_scores_ + b).argmax(axis=1)) for b in (model.offsets_, 0))
    assert tuned > plain


def test_landmarks_are_shared_equally_as_far_as_the_classes_have_rows():
    y = np.repeat([0, 1, 2], [50, 2, 48])
    model = KernelMCCClassifier(n_landmarks=20).fit(y[:, None], y)
    assert np.unique(model._landmarks, return_counts=True)[1].tolist() == [9, 2, 9]
