"""The metrics as scikit-learn scorers."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.metrics import functions
from mccstats.metrics.catalog import FROM_SCORES, describe_metric
from mccstats.metrics.confusion import formula_for


def class_scores(estimator: Any, X: Any) -> Floats | None:
    """Return a column of scores for each of a fitted classifier's classes, or None if it gives only labels."""
    k, has_chances = len(estimator.classes_), hasattr(estimator, "predict_proba")
    if has_chances and (k > 2 or not hasattr(estimator, "decision_function")):
        return np.asarray(estimator.predict_proba(X), dtype=float)
    if not hasattr(estimator, "decision_function"):
        return None
    scores = np.asarray(estimator.decision_function(X), dtype=float)
    if scores.ndim == 1:
        return np.column_stack([-scores, scores])
    if k == 2 or scores.shape[1] != math.comb(k, 2):
        return scores
    votes = _votes(scores, k)
    if scores.shape[1] != k:
        return votes
    # Three classes make three pairs. The right reading is the one that gives the estimator's own predictions.
    predicted, classes = np.ravel(estimator.predict(X)), np.asarray(estimator.classes_)
    return max(scores, votes, key=lambda reading: np.count_nonzero(classes[reading.argmax(axis=1)] == predicted))


def _votes(margins: Floats, k: int) -> Floats:
    """Turn a margin for each pair of classes into a score for each class: its wins, with ties broken by margin."""
    first, second = (np.eye(k)[side] for side in np.triu_indices(k, 1))
    wins = (margins >= 0) @ first + (margins < 0) @ second
    total = margins @ (first - second)
    return np.asarray(wins + total / (3 * (np.abs(total) + 1)))  # under a third of a vote either way


@dataclass(frozen=True, eq=False)
class Scorer:
    """A metric that scikit-learn can call as a scorer, with a fitted estimator, X and y."""

    metric: str
    options: dict[str, Any]

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        function = getattr(functions, self.metric)
        if self.metric not in FROM_SCORES:
            return float(function(y, estimator.predict(X), **self.options))
        if (scores := class_scores(estimator, X)) is None:
            raise InputError(f"{self.metric} needs scores, but {type(estimator).__name__} gives only labels.")
        present = np.isin(estimator.classes_, y)
        return float(function(y, scores[:, present], **self.options)) if present.sum() > 1 else np.nan


def scorer(metric: str, *, pos_label: Any = None, x: float | None = None) -> Scorer:
    """Make a metric into a scorer, for the `scoring` of a scikit-learn search or cross-validation.

    Parameters
    ----------
    metric : str
        The name of any metric of this package.
    pos_label, x : optional
        They are passed on to the metric, which must take them.

    Returns
    -------
    callable
        It takes a fitted classifier, X and y, and returns the metric. Higher is better.

    Examples
    --------
    >>> from sklearn.dummy import DummyClassifier
    >>> X, y = [[0], [1], [2], [3]], ["no", "no", "no", "yes"]
    >>> always_no = DummyClassifier().fit(X, y)
    >>> scorer("precision", pos_label="no")(always_no, X, y)  # 3 / 4
    0.75
    """
    key = describe_metric(metric).key
    return Scorer(
        key if key in FROM_SCORES else formula_for(metric).__name__, functions.given(pos_label=pos_label, x=x)
    )
