"""What the classifiers share: checks of labels and parameters."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from mccstats.arrays import Ints


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier for labels of any kind."""

    classes_: np.ndarray

    def _encode(self, y: Any) -> Ints:
        """Set `classes_` and return each row's place in it."""
        name = type(self).__name__
        if y is None:
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        y = column_or_1d(y, warn=True)
        if y.dtype.kind not in "biuU":
            check_classification_targets(y)
        self.classes_ = np.unique(y)
        if len(self.classes_) < 2:
            raise ValueError(f"{name} needs rows of two classes, but y has {len(self.classes_)} class.")
        return np.asarray(np.searchsorted(self.classes_, y))

    def _require(self, parameter: str, test: Callable[[Any], object], allowed: str) -> None:
        value = getattr(self, parameter)
        try:
            valid = test(value)
        except (TypeError, ValueError):
            valid = False
        if not valid:
            raise ValueError(f"The '{parameter}' parameter of {type(self).__name__} must be {allowed}; got {value!r}.")


class ScoringClassifier(Classifier):
    """A classifier that predicts by its `decision_function`: by the sign for two classes, else by the highest score."""

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        scores = self.decision_function(X)
        codes = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return np.asarray(self.classes_[codes])


def is_count(value: object, least: int) -> bool:
    return isinstance(value, Integral) and int(value) >= least


def is_cv(value: object) -> bool:
    return is_count(value, 2) or hasattr(value, "get_n_splits")
