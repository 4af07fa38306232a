import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef
from sklearn.metrics.pairwise import laplacian_kernel, pairwise_distances, rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from mccstats import metrics
from mccstats.classifiers import (
    ImbalancedSVC,
    KernelMCCClassifier,
    MCCBayesClassifier,
    MCCClassifier,
    MonteCarloClassifier,
)
from mccstats.classifiers.threshold import best_threshold

ALL = [MCCClassifier(), MCCClassifier(cv=3), MCCBayesClassifier(), ImbalancedSVC(), MonteCarloClassifier()]
ALL += [KernelMCCClassifier()]


def data(n=200, seed=0, **options):
    options = {"weights": [0.85], "n_features": 6, "n_informative": 4, "flip_y": 0.05} | options
    return make_classification(n, random_state=seed, **options)


class FirstColumn(ClassifierMixin, BaseEstimator):
    """Takes the first feature as the probability, and remembers the second of its training rows."""

    def fit(self, X, y):
        self.classes_, self.seen_ = np.unique(y), set(X[:, 1])
        return self

    def predict_proba(self, X):
        self.scored_ = set(X[:, 1])
        return np.c_[1 - X[:, 0], X[:, 0]]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [*ALL, MCCClassifier(LinearSVC(random_state=0))], ids=str)
def test_scikit_learn_checks(estimator):
    assert [
        check["check_name"] for check in check_estimator(estimator, on_fail=None) if check["status"] == "failed"
    ] == []


@pytest.mark.parametrize("estimator", ALL, ids=str)
def test_any_labels_and_a_handful_of_positives(estimator):
    X = np.random.default_rng(0).normal(size=(60, 2))
    X[:3] += 8
    y = np.array(["a rare"] * 3 + ["common"] * 57)
    model = clone(estimator).set_params(**{"random_state": 0} if "random_state" in estimator.get_params() else {})
    assert metrics.mcc(y, model.fit(X, y).predict(X)) > 0.8


def test_one_positive_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="one to fit the learner and one to choose the threshold"):
        MCCClassifier().fit(np.eye(5), [1, 0, 0, 0, 0])


@pytest.mark.parametrize(("metric", "oracle"), [("mcc", matthews_corrcoef), ("f1", f1_score)])
@pytest.mark.parametrize("seed", range(6))
def test_the_sweep_equals_brute_force(seed, metric, oracle):
    rng = np.random.default_rng(seed)
    y = np.arange(30) < 8
    scores = (rng.normal(size=30) + y * rng.choice([-1, 1])).round(1)
    best = best_threshold(y, scores, metric)
    rules = [(scores > t) == up for t in [-np.inf, *scores] for up in (True, False)]
    assert best.value == approx(max(oracle(y, rule) for rule in rules))
    assert oracle(y, (scores > best.threshold) == (best.sign > 0)) == approx(best.value)


def test_the_threshold_nears_theorem_1():
    rng = np.random.default_rng(0)
    eta = expit(rng.normal(-3, 2, 400_000))
    best = best_threshold(rng.random(eta.size) < eta, eta)
    assert best.threshold == approx(best.delta_star, abs=0.04)
    assert best.delta_star < 0.4


def test_the_threshold_comes_from_rows_the_learner_never_saw_and_may_be_reversed():
    y = np.arange(100) < 20
    X = np.c_[np.where(y, 0.1, 0.9), np.arange(100)]
    model = MCCClassifier(FirstColumn(), random_state=0).fit(X, y)
    learner = model.estimator_
    assert (len(learner.seen_), len(learner.scored_), learner.seen_ & learner.scored_) == (70, 30, set())
    assert (model.sign_, model.threshold_, model.best_score_) == (-1, 0.5, 1)
    assert (model.predict(X) == y).all()
    assert len(MCCClassifier(FirstColumn(), cv=4).fit(X, y).estimator_.seen_) == 100


def test_auc_cannot_choose_a_threshold():
    with pytest.raises(ValueError, match="over all thresholds"):
        MCCClassifier(metric="auc").fit(*data())


def test_bayes_is_the_learner_at_one_half():
    X, y = data()
    assert (
        MCCBayesClassifier().fit(X, y).predict(X) == (LogisticRegression().fit(X, y).predict_proba(X)[:, 1] > 0.5)
    ).all()


def test_pipelines_and_searches():
    X, y = data()
    table = pd.DataFrame({"size": X[:, 0], "colour": np.where(y, "red", "blue")})
    learner = make_pipeline(make_column_transformer((OneHotEncoder(), ["colour"])), LogisticRegression())
    search = GridSearchCV(
        MCCClassifier(learner), {"estimator__logisticregression__C": [1, 9]}, scoring=metrics.scorer("mcc")
    )
    assert search.fit(table, y).best_score_ == 1


@pytest.mark.parametrize("precomputed", [10**6, 0])
@pytest.mark.parametrize("options", [{}, {"n_classes": 3, "weights": [0.6, 0.3]}], ids=["two", "three"])
def test_the_svm_equals_a_grid_search(options, precomputed, monkeypatch):
    monkeypatch.setattr("mccstats.classifiers.svm._MOST_ROWS_PRECOMPUTED", precomputed)
    X, y = data(**options)
    X = StandardScaler().fit_transform(X)
    grid = {"C": [0.1, 1, 10, 100], "gamma": [0.1 / 6, 1 / 6, 10 / 6]}
    search = GridSearchCV(SVC(class_weight="balanced"), grid, cv=3, scoring="matthews_corrcoef").fit(X, y)
    model = ImbalancedSVC().fit(X, y)
    assert model.cv_scores_.ravel() == approx(search.cv_results_["mean_test_score"])
    assert model.best_params_ == approx(search.best_params_)
    assert np.mean(model.predict(X) == search.predict(X)) > 0.98


@pytest.mark.parametrize("options", [{}, {"n_classes": 3, "weights": [0.6, 0.3]}], ids=["two", "three"])
def test_sampling_equals_nearest_neighbours(options):
    X, y = data(**options)
    model = MonteCarloClassifier(n_candidates=25, random_state=0).fit(X, y)
    scaled = MinMaxScaler().fit_transform(X)
    predictions = [KNeighborsClassifier(1).fit(scaled[rows], y[rows]).predict(scaled) for rows in model.candidates_]
    assert model.candidate_scores_ == approx([accuracy_score(y, p) for p in predictions])
    assert (model.predict(X) == predictions[model.best_index_]).all()
    assert all(set(y[rows]) == set(y) and len(set(rows)) == len(rows) for rows in model.candidates_)


def test_all_metrics_see_the_same_candidates():
    first, second = (MonteCarloClassifier(metric, random_state=7).fit(*data()) for metric in ("accuracy", "mcc"))
    assert (first.candidates_ == second.candidates_).all()
    assert (first.candidate_scores_ != second.candidate_scores_).any()


@pytest.mark.parametrize(("landmarks", "block"), [(None, 2**19), (15, 2**19), (15, 200)])
def test_leave_one_out_scores_are_those_of_refitting(landmarks, block, monkeypatch):
    monkeypatch.setattr("mccstats.classifiers.kernel._BLOCK", block)
    X, y = data(50)
    model = KernelMCCClassifier(n_landmarks=landmarks).fit(X, y)
    Z, centres = StandardScaler().fit_transform(X), model._landmarks
    weight = np.where(y, np.sqrt((y == 0).sum() / y.sum()), 1)
    weight, expected, fitted = weight / weight.mean(), np.full(50, y.mean()), np.full(50, y.mean())
    kernels = [(laplacian_kernel, "manhattan", g) for g in (0.25, 1, 3)] + [
        (rbf_kernel, "sqeuclidean", g) for g in (0.1, 0.4, 1.6)
    ]
    for (kernel, distance, g), shares in zip(kernels, model.weights_, strict=True):
        gamma = g / pairwise_distances(centres, metric=distance).mean()
        features = (
            Nystroem(kernel.__name__.removesuffix("_kernel"), gamma=gamma, n_components=len(centres))
            .fit(centres)
            .transform(Z)
        )
        for penalty, share in zip(model.penalties, shares, strict=True):
            ridge = Ridge(penalty, fit_intercept=False)
            fitted += share * ridge.fit(features, y - y.mean(), weight).predict(features)
            for i in range(3):
                ridge.fit(features, y - y.mean(), weight * (np.arange(50) != i))
                expected[i] += share * ridge.predict(features[[i]])[0]
    assert model.loo_scores_[:3] == approx(expected[:3], abs=1e-5)
    assert model.decision_function(X) + model.threshold_ == approx(fitted, abs=1e-5)


def test_the_kernel_classifier_learns_a_ring_at_any_scale():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(12_000, 2))
    eta = expit(8 - 25 * np.abs(np.hypot(*X.T) - 2))
    y = rng.random(eta.size) < eta
    best = max(matthews_corrcoef(y[2000:], eta[2000:] > cut) for cut in (0.3, 0.4, 0.5, 0.6))
    X = np.c_[X * [1e-6, 1e4] + [0, 1e7], np.full(len(X), 0.1)]
    assert matthews_corrcoef(y[2000:], KernelMCCClassifier().fit(X[:2000], y[:2000]).predict(X[2000:])) > 0.9 * best


@pytest.mark.parametrize("X", [np.ones((40, 3)), np.arange(40.0)[:, None] // 20, np.eye(40)])
@pytest.mark.parametrize("positives", [1, 2, 20])
def test_the_kernel_classifier_copes_with_degenerate_data(X, positives):
    assert np.isfinite(KernelMCCClassifier().fit(X, np.arange(40) < positives).decision_function(X + 0.1)).all()
