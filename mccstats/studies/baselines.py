"""The methods against which `KernelMCCClassifier` is measured."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from mccstats.classifiers import best_threshold


class GridSearchSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A balanced RBF `SVC` as scikit-learn tunes it: C from 0.1 to 100, γ from 0.1/d to 10/d, three folds, MCC."""

    def fit(self, X: Any, y: Any) -> Self:
        grid = {"C": [0.1, 1, 10, 100], "gamma": np.array([0.1, 1, 10]) / X.shape[1]}
        self.search_ = GridSearchCV(SVC(class_weight="balanced"), grid, cv=3, scoring="matthews_corrcoef").fit(X, y)
        self.classes_ = self.search_.classes_
        return self

    def decision_function(self, X: Any) -> Any:
        return self.search_.decision_function(X)

    def predict(self, X: Any) -> Any:
        return self.search_.predict(X)


class OutOfBagTrees(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """100 extra trees for two classes, with the threshold that gives the best MCC on the out-of-bag scores."""

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.forest_ = ExtraTreesClassifier(bootstrap=True, oob_score=True, random_state=self.random_state).fit(X, y)
        self.classes_ = self.forest_.classes_
        self.cut_ = best_threshold(y == self.classes_[1], self.forest_.oob_decision_function_[:, 1])
        return self

    def decision_function(self, X: Any) -> Any:
        return self.cut_.sign * (self.forest_.predict_proba(X)[:, 1] - np.clip(self.cut_.threshold, -1, 2))

    def predict(self, X: Any) -> Any:
        return self.classes_[(self.decision_function(X) > 0).astype(int)]
