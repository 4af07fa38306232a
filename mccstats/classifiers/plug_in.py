"""Classifiers that estimate η(x) = P(positive | x) and put a threshold on it (Boughorbel et al. 2017)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import _safe_indexing, check_random_state, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from mccstats.arrays import Floats, Ints
from mccstats.classifiers.base import Classifier, ScoringClassifier, is_cv
from mccstats.classifiers.groups import checked_groups, groups_by_class, split_groups
from mccstats.classifiers.offsets import tuned_offsets
from mccstats.classifiers.threshold import best_threshold
from mccstats.metrics.confusion import formula_for
from mccstats.metrics.labels import positive_class
from mccstats.metrics.scorers import class_scores


@dataclass(frozen=True)
class _Holdout:
    """One split that holds out a share of each class, and leaves at least one member on each side."""

    share: float
    random_state: Any

    def split(self, X: Any, codes: Ints, groups: Any = None) -> list[tuple[Ints, Ints]]:
        rng, held_out = check_random_state(self.random_state), np.zeros(codes.size, dtype=bool)
        for code, size in enumerate(np.bincount(codes)):
            taken = min(max(round(self.share * size), 1), size - 1)
            held_out[rng.permutation(np.flatnonzero(codes == code))[:taken]] = True
        return [(np.flatnonzero(~held_out), np.flatnonzero(held_out))]


class _PlugIn(Classifier):
    """A classifier around another, its learner. X is passed on as it is, so a pipeline can select columns by name."""

    estimator: Any

    def _learner(self) -> Any:
        return LogisticRegression(max_iter=1000) if self.estimator is None else clone(self.estimator)

    def _start(self, X: Any, y: Any) -> tuple[Any, Ints]:
        codes = self._encode(y)
        X, codes = indexable(validate_data(self, X, skip_check_array=True), codes)
        return X, codes

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        accepted = None if self.estimator is None else get_tags(self.estimator).input_tags
        tags.input_tags.sparse = accepted is None or accepted.sparse
        tags.input_tags.allow_nan = accepted is not None and accepted.allow_nan
        return tags


class MCCBayesClassifier(_PlugIn):
    """Predict the most probable class: the baseline of Boughorbel et al. (2017).

    It fits the learner of `MCCClassifier` on all rows, and predicts argmaxₖ P(k | x). For two classes that is the
    threshold 0.5.

    Parameters
    ----------
    estimator : classifier, optional
        The learner. By default an L2-regularised logistic regression, which wants scaled features.

    Attributes
    ----------
    estimator_ : classifier
        The fitted learner.

    Examples
    --------
    >>> X, y = [[-6], [-5], [0], [1], [5], [6]], ["a", "a", "b", "b", "c", "c"]
    >>> MCCBayesClassifier().fit(X, y).predict([[-7], [0], [7]]).tolist()
    ['a', 'b', 'c']
    """

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        X, codes = self._start(X, y)
        self.estimator_ = self._learner().fit(X, self.classes_[codes])
        return self

    @available_if(lambda self: hasattr(self._learner(), "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(self.estimator_.predict_proba(X))

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        if hasattr(self.estimator_, "predict_proba"):
            return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])
        return np.asarray(self.estimator_.predict(X))


class MCCClassifier(ScoringClassifier, _PlugIn):
    """Fit a learner on some rows, and tune its decision rule for MCC on the others.

    For two classes this is Algorithm 1 of Boughorbel et al. (2017): the rule is 'P(positive | x) > δ', with the exact
    best threshold δ. For more it is argmaxₖ (P(k | x) + bₖ), with an offset bₖ for each class. Each offset in turn is
    set to its exact best value, until none can be improved.

    Parameters
    ----------
    estimator : classifier, optional
        The learner, with `predict_proba` or else `decision_function`. By default an L2-regularised logistic
        regression, which wants scaled features.
    metric : str, default "mcc"
        The confusion-matrix metric to maximise.
    holdout : float, default 0.3
        The share of each class that is held out for the tuning; at least one row, but never the only one.
    cv : int or splitter, optional
        Tune on out-of-fold scores instead, and refit the learner on all rows. The number of folds shrinks to the size
        of the smallest class that can be split.
    pos_label : label, optional
        The class that a metric such as F1 speaks of. By default the minority of two, and the mean over more.
    random_state : int, optional
        Seeds the split.

    Attributes
    ----------
    estimator_ : classifier
        The fitted learner. Its `predict_proba` gives probabilities.
    best_score_ : float
        The metric on the rows of the tuning, and so too high an estimate for new rows.
    threshold_, sign_ : float, int
        For two classes. A row is positive where its score is above `threshold_`; the reverse where `sign_` is −1.
    thresholds_, curve_ : ndarray
        For two classes, the metric at every distinct threshold.
    delta_star_ : float
        For two classes, `delta_star` of the chosen rule. It nears `threshold_` as the data grow, if the probabilities
        are calibrated.
    offsets_ : ndarray
        For more classes, what is added to each one's score.

    Examples
    --------
    The learner alone never predicts the rare class here, but the tuned threshold finds it.

    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = [[0]] * 18 + [[1]] * 2, ["well"] * 18 + ["ill"] * 2
    >>> LogisticRegression().fit(X, y).predict([[0], [1]]).tolist()
    ['well', 'well']
    >>> MCCClassifier(random_state=0).fit(X, y).predict([[0], [1]]).tolist()
    ['well', 'ill']
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        metric: str = "mcc",
        holdout: float = 0.3,
        cv: Any = None,
        pos_label: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.metric = metric
        self.holdout = holdout
        self.cv = cv
        self.pos_label = pos_label
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit on the rows X and their labels y, and return the classifier.

        With `groups`, such as each row's patient, whole groups are held out.
        """
        formula_for(self.metric)
        self._require("holdout", lambda share: 0 < share < 1, "a share between 0 and 1")
        self._require("cv", lambda cv: cv is None or is_cv(cv), "None, 2 or more folds, or a splitter")
        X, codes = self._start(X, y)
        counts, labels = np.bincount(codes), self.classes_[codes]
        if np.count_nonzero(counts > 1) < 2:
            raise ValueError(
                f"Class {self.classes_.tolist()[counts.argmin()]!r} has 1 sample. MCCClassifier needs two: "
                "one to fit the learner and one to choose the threshold."
            )
        self._positive = positive_class(self.classes_, counts, self.pos_label)
        self.pos_label_ = None if self._positive is None else self.classes_[self._positive]
        rows, scores = [], []
        groups = checked_groups(groups, codes)
        for fit, held_out in split_groups(self._splitter(codes, groups), X, codes, groups):
            self.estimator_ = self._learner().fit(_safe_indexing(X, fit), labels[fit])
            rows.append(held_out)
            scores.append(self._scores(_safe_indexing(X, held_out)))
        if self.cv is not None:
            self.estimator_ = self._learner().fit(X, labels)
        self._tune(codes[np.concatenate(rows)], np.concatenate(scores))
        return self

    def _tune(self, truth: Ints, scores: Floats) -> None:
        """Choose the threshold, or the offsets, from the classes and the scores of the held-out rows."""
        if len(self.classes_) > 2:
            tuned = tuned_offsets(truth, scores, self.metric, self._positive)
            self.offsets_, self.best_score_ = tuned.offsets, tuned.value
            return
        best = best_threshold(truth == self._positive, scores, self.metric)
        self.threshold_, self.sign_, self.best_score_ = best.threshold, best.sign, best.value
        self.thresholds_, self.curve_, self.delta_star_ = best.thresholds, best.curve, best.delta_star

    def _splitter(self, codes: Ints, groups: Ints | None) -> Any:
        if self.cv is None:
            return _Holdout(self.holdout, self.random_state)
        if hasattr(self.cv, "split"):
            return self.cv
        sizes = groups_by_class(codes, groups)
        folds = min(self.cv, sizes[sizes > 1].min())
        return StratifiedKFold(folds, shuffle=True, random_state=self.random_state)

    def _scores(self, X: Any) -> Floats:
        """The learner's probabilities, else its margins: the positive class's of two, or a column for each of more."""
        learner = self.estimator_
        has_probabilities = hasattr(learner, "predict_proba")
        scores = np.asarray(learner.predict_proba(X), dtype=float) if has_probabilities else class_scores(learner, X)
        if scores is None:
            raise ValueError(f"{type(learner).__name__} has neither predict_proba nor decision_function.")
        if len(self.classes_) == 2:
            return scores[:, self._positive]
        # A split may have left a class out of the learner's rows. Such a class scores below all others.
        columns = np.repeat(scores.min(axis=1, keepdims=True) - 1, len(self.classes_), axis=1)
        columns[:, np.searchsorted(self.classes_, learner.classes_)] = scores
        return columns

    def decision_function(self, X: Any) -> Floats:
        """How far each row's score lies past the threshold, where above 0 means `classes_[1]`.

        For more than two classes it has a column for each: the class's score plus its offset.
        """
        check_is_fitted(self)
        scores = self._scores(X)
        if len(self.classes_) > 2:
            return scores + self.offsets_
        reach = 1 + np.abs(scores).max()  # keeps the margins finite where one class is always predicted
        margin = scores - (self.threshold_ if np.isfinite(self.threshold_) else np.sign(self.threshold_) * reach)
        margin[margin == 0] = -np.finfo(float).tiny
        towards_second = 1 if self._positive == 1 else -1
        return np.asarray(margin * self.sign_ * towards_second)
