"""The metrics as scikit-learn scorers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.metrics import functions
from mccstats.metrics.catalog import FROM_SCORES, describe_metric
from mccstats.metrics.confusion import formula_for


def class_scores(estimator: Any, X: Any) -> Floats | None:
    """A column of scores for each of a fitted classifier's classes; None if it gives only labels."""
    if hasattr(estimator, "decision_function") and (
        len(estimator.classes_) == 2 or not hasattr(estimator, "predict_proba")
    ):
        scores = np.asarray(estimator.decision_function(X), dtype=float)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return np.asarray(estimator.predict_proba(X), dtype=float) if hasattr(estimator, "predict_proba") else None


@dataclass(frozen=True, eq=False)
class Scorer:
    """Called as scikit-learn calls a scorer: with a fitted estimator, X and y."""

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


def scorer(metric: str, **options: Any) -> Scorer:
    """For the `scoring` of a search or of `cross_validate`: `scorer("oaerp", x=2)`, `scorer("f1", pos_label="yes")`."""
    key = describe_metric(metric).key
    return Scorer(key if key in FROM_SCORES else formula_for(metric).__name__, options)
