"""The class-weighted RBF support vector machine of the MCC study."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import check_cv
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted, validate_data

from mccstats.arrays import Floats, Ints
from mccstats.classifiers.base import ScoringClassifier, is_count, is_cv
from mccstats.classifiers.groups import checked_groups, groups_by_class, split_groups
from mccstats.metrics.confusion import mcc
from mccstats.metrics.labels import count_confusion

_MOST_ROWS_PRECOMPUTED = 8_000  # the distances and a fold's kernel then take under 1 GB
_GAMMAS = np.array([0.1, 1, 10])


class ImbalancedSVC(ScoringClassifier):
    """An RBF support vector machine with class weights, tuned for MCC: SVM-imba of Boughorbel et al. (2017).

    Of K classes and n rows, a class with nₖ rows has the penalty C·n / (K·nₖ). C and the kernel's γ come from a
    cross-validation on the training rows, which picks what `GridSearchCV` would. It is quicker because each kernel
    matrix is computed once for all C, and a C that no longer binds is not fitted again.

    Parameters
    ----------
    Cs : sequence of float, default (0.1, 1, 10, 100)
        The penalties to try.
    gammas : sequence of float, optional
        The kernel widths to try. By default 0.1, 1 and 10 over (features × the variance of X).
    cv : int or splitter, default 3
        Stratified folds, which shrink to the size of the smallest class. With a class of one row nothing can be
        tuned, and the middle of the grid is used.

    Attributes
    ----------
    best_params_, best_score_ : dict, float
        The chosen C and γ, and their mean MCC.
    cv_scores_ : ndarray
        The mean MCC of each C (rows, rising) and γ (columns).
    estimator_ : SVC
        The machine, refitted on all rows.

    Examples
    --------
    >>> X, y = [[0]] * 9 + [[1]] * 3, ["well"] * 9 + ["ill"] * 3
    >>> model = ImbalancedSVC().fit(X, y)
    >>> model.best_score_, model.predict([[0], [1]]).tolist()
    (1.0, ['well', 'ill'])
    """

    def __init__(
        self, *, Cs: Sequence[float] = (0.1, 1, 10, 100), gammas: Sequence[float] | None = None, cv: Any = 3
    ) -> None:
        self.Cs = Cs
        self.gammas = gammas
        self.cv = cv

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit on the rows X and their labels y, and return the classifier.

        With `groups`, such as each row's patient, the folds of the search keep each group whole.
        """
        self._require("Cs", lambda values: min(values) > 0, "a list of positive numbers")
        self._require("gammas", lambda values: values is None or min(values) > 0, "None or a list of positive numbers")
        self._require("cv", is_cv, "2 or more folds, or a splitter")
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        codes = self._encode(y)
        penalties = np.sort(np.array(self.Cs, dtype=float))
        gammas = _GAMMAS / (X.shape[1] * (X.var() or 1)) if self.gammas is None else np.array(self.gammas, dtype=float)
        groups = checked_groups(groups, codes)
        if groups_by_class(codes, groups).min() < 2:
            groups = None  # the search needs every class in every fold
        smallest = int(groups_by_class(codes, groups).min())
        self.cv_scores_ = np.full((penalties.size, gammas.size), np.nan)
        best = (penalties.size - 1) // 2, (gammas.size - 1) // 2
        with config_context(assume_finite=True, skip_parameter_validation=True):
            if smallest > 1:
                cv = check_cv(min(self.cv, smallest) if is_count(self.cv, 2) else self.cv, codes, classifier=True)
                splits = split_groups(cv, X, codes, groups)
                folds = [_fold_scores(X, codes, fit, test, penalties, gammas) for fit, test in splits]
                self.cv_scores_ = np.mean(folds, axis=0)
                best = divmod(int(self.cv_scores_.round(12).argmax()), gammas.size)
            self.best_params_ = {"C": float(penalties[best[0]]), "gamma": float(gammas[best[1]])}
            self.best_score_ = float(self.cv_scores_[best])
            self.estimator_ = SVC(class_weight="balanced", break_ties=True, **self.best_params_).fit(X, codes)
        return self

    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(self.estimator_.decision_function(validate_data(self, X, dtype=np.float64, reset=False)))


def _fold_scores(X: Floats, codes: Ints, train: Ints, test: Ints, penalties: Floats, gammas: Floats) -> Floats:
    """One fold's MCC for each C and γ."""
    precomputed = len(X) <= _MOST_ROWS_PRECOMPUTED
    rows = X[np.concatenate([train, test])] - X.mean(axis=0)
    distances = euclidean_distances(rows, rows[: train.size], squared=True) if precomputed else rows
    inputs = np.empty_like(distances) if precomputed else rows
    counts = np.bincount(codes[train])
    present = np.flatnonzero(counts)
    weights = dict(zip(present.tolist(), train.size / (present.size * counts[present]), strict=True))
    predicted = np.empty((penalties.size, gammas.size, test.size), dtype=np.intp)
    for j, gamma in enumerate(gammas):
        if precomputed:
            np.exp(np.multiply(distances, -gamma, out=inputs), out=inputs)
        for i, penalty in enumerate(penalties):
            model = SVC(C=penalty, kernel="precomputed" if precomputed else "rbf", gamma=gamma, class_weight=weights)
            model.fit(inputs[: train.size], codes[train])
            predicted[i:, j] = _predict(model, inputs[train.size :])
            bounds = penalty * model.class_weight_.repeat(model.n_support_)
            if (np.abs(model.dual_coef_) < bounds * (1 - 1e-9)).all():
                break  # no multiplier is at its bound, so every larger C has this solution
    return mcc(count_confusion(codes[test], predicted, int(codes.max()) + 1, None))


def _predict(model: Any, inputs: Floats) -> Any:
    if model.kernel != "precomputed" or len(model.classes_) > 2:
        return model.predict(inputs)
    weights = np.zeros(inputs.shape[1])
    weights[model.support_] = model.dual_coef_[0]
    return model.classes_[(inputs @ weights + model.intercept_[0] > 0).astype(int)]
