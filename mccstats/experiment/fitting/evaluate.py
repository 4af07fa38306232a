"""One fit: a method on one split of a dataset. This is what a worker runs."""

import json
import random
import re
import time
import warnings
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import sklearn

from mccstats.arrays import Floats, Ints
from mccstats.classifiers.groups import following_rows
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.fitting.inner_splits import keep_groups_whole, unproven_parts
from mccstats.experiment.fitting.preparation import prepare
from mccstats.experiment.methods import Method
from mccstats.experiment.records import Record, opened_files, packed_predictions
from mccstats.experiment.splits import Split
from mccstats.metrics.scorers import class_scores
from mccstats.metrics.sweep import score_metrics
from mccstats.sheets.sheet import clean_text

_LONGEST_MESSAGE = 300
_RANK_STEP = 2.0**-46  # 64 times the gap between floats at 1, which any reader of CSV tells apart
_FITTED_PARTS = ("best_estimator_", "estimator_", "final_estimator_")


@dataclass(frozen=True)
class FitOptions:
    """The options that every fit of a run shares.

    `timeout` is in seconds, for a fit and its predictions. `sklearn_config` is the caller's scikit-learn
    configuration, which is kept for each thread, so no worker would have it otherwise.
    """

    preprocess: bool = True
    predictions: bool = False
    timeout: float | None = None
    sklearn_config: dict[str, Any] = field(default_factory=sklearn.get_config)


class Features:
    """One split's features, prepared once for the `uses` fits on it.

    Each fit gets training rows of its own, since a method may change what it is given.
    """

    def __init__(self, dataset: Dataset, split: Split, options: FitOptions, uses: int) -> None:
        self._dataset, self._split, self._options, self._uses = dataset, split, options, uses
        self._prepared: tuple[Any, Any] | None = None

    def ready(self) -> tuple[Any, Any]:
        self._prepared = self._prepared or self._prepare()
        return self._prepared

    def take(self) -> tuple[Any, Any]:
        """The features of the training rows and of the test rows. The last use gets the originals, to save a copy."""
        train, test = self.ready()
        self._uses -= 1
        self._prepared = (train, test) if self._uses > 0 else None
        return (train.copy(), test) if self._prepared else (train, test)

    def _prepare(self) -> tuple[Any, Any]:
        if self._options.preprocess:
            with sklearn.config_context(transform_output="default"):
                return prepare(self._dataset, self._split)
        table = self._dataset.frame()
        return table.take(self._split.train), table.take(self._split.test)


def attempt(dataset: Dataset, split: Split, method: Method, features: Features, options: FitOptions) -> Record:
    """Fit and score one method on one split, and return the record with the first warning.

    It seeds the global random generators, and so needs a process of its own.
    """
    random.seed(split.seed)
    np.random.seed(split.seed)  # noqa: NPY002 - for learners that draw from numpy's global generator
    known = sklearn.get_config()  # a Dask worker may have another release
    sklearn.set_config(**{name: value for name, value in options.sklearn_config.items() if name in known})
    with warnings.catch_warnings(record=True, action="always") as caught, opened_files().watching():
        record = _fit_and_score(dataset, split, method, features, options)
    if read := opened_files().digests:
        record["read"] = dict(read)
    return record | ({"warning": one_line(caught[0].message)} if caught else {})


def one_line(problem: object) -> str:
    return f"{type(problem).__name__}: {clean_text(str(problem))[:_LONGEST_MESSAGE]}"


def _fit_and_score(dataset: Dataset, split: Split, method: Method, features: Features, options: FitOptions) -> Record:
    truth, k = dataset.y[split.test], len(dataset.classes)
    fitted = _fit_somehow(dataset, split, method, features)
    model, labels, test = fitted.model, fitted.labels, fitted.test
    rows, start = test.copy(), time.perf_counter()
    called = np.ravel(model.predict(rows))
    record: Record = {"fit_time": fitted.seconds, "predict_time": time.perf_counter() - start}
    predicted = _places(labels, called)
    if predicted.shape != truth.shape or (predicted < 0).any():
        raise ValueError("predict must return one of the training labels for each row")
    record["confusion"] = np.bincount(truth * k + predicted, minlength=k * k).reshape(k, k).tolist()
    if (scores := _scores(model, labels, test.copy())) is not None:
        areas = score_metrics(truth, scores, dataset.positive)
        record |= {name: value for name, value in areas.items() if not np.isnan(value)}
    if chosen := _chosen_parameters(model):
        record["best_params"] = json.dumps(chosen, default=_plain, ensure_ascii=False)
    if options.predictions:
        if scores is not None and dataset.positive is not None and k == 2:
            scores = _as_probabilities(fitted, dataset.positive, scores[:, dataset.positive])
        record["predictions"] = packed_predictions(split.test, predicted, scores)
        record["prefers_probabilities"] = True
    return record


@dataclass(frozen=True)
class _Fitted:
    """A model, the labels that it learnt, and the features of the test rows."""

    model: Any
    labels: np.ndarray
    test: Any
    seconds: float


def _fit_somehow(dataset: Dataset, split: Split, method: Method, features: Features) -> _Fitted:
    """Fit on the user's labels and with grouped inner splits, or as near to that as the learner allows.

    A learner that refuses the labels, as XGBoost does, gets 0, 1, … if no parameter names one. A part that refuses a
    splitter keeps its own `cv`. If nothing helps, the first error is raised.
    """
    codings, numbers = [dataset.labels], np.arange(len(dataset.classes))
    if not method.names_labels and dataset.labels.tolist() != numbers.tolist():
        codings.append(numbers)
    may_refuse_splitter = dataset.groups is not None and unproven_parts(method.estimator)
    errors = []
    for unproven, labels in product([True, False] if may_refuse_splitter else [True], codings):
        try:
            return _fit(dataset, split, method, features, labels, unproven=unproven)
        except (TypeError, ValueError) as error:
            errors.append(error)
    raise errors[0]


def _fit(
    dataset: Dataset, split: Split, method: Method, features: Features, labels: np.ndarray, *, unproven: bool
) -> _Fitted:
    (train, test), y = features.take(), labels[dataset.y[split.train]]
    model = method.fresh(split.seed)
    if dataset.groups is not None:
        keep_groups_whole(model, unproven=unproven)
    start = time.perf_counter()
    with following_rows(y, None if dataset.groups is None else dataset.groups[split.train]):
        model.fit(train, y)
    return _Fitted(model, labels, test, time.perf_counter() - start)


def _places(labels: np.ndarray, values: Any) -> Ints:
    """Each value's place among the labels, −1 for any other. True, 1 and 1.0 are one label."""
    codes, distinct = pd.factorize(np.asarray(values))
    place = {label: i for i, label in enumerate(labels.tolist())}
    return np.array([*(place.get(value, -1) for value in distinct.tolist()), -1])[codes]


def _scores(model: Any, labels: np.ndarray, test: Any) -> Floats | None:
    """The test rows' scores, with a column for each of the dataset's classes; None if the model gives none."""
    scores = class_scores(model, test) if hasattr(model, "classes_") else None
    if scores is None or scores.shape != (len(test), len(labels)) or np.isnan(scores).any():
        return None
    places = _places(labels, model.classes_)
    return scores[:, np.argsort(places)] if (places >= 0).all() else None


def _as_probabilities(fitted: _Fitted, positive: int, scores: Floats) -> Floats:
    """The positive class's probabilities in place of its margins, where the model has both.

    Far from the boundary, different margins round to one probability, such as 1. Such ties would lower the ROC AUC, so
    a tiny part of each probability is replaced by its margin's rank.
    """
    model = fitted.model
    if not has_margins_and_probabilities(model):
        return scores
    column = _places(fitted.labels, model.classes_).tolist().index(positive)
    probabilities = np.asarray(model.predict_proba(fitted.test.copy()), dtype=float)[:, column]
    if np.isnan(probabilities).any():
        return scores
    margins, ranks = np.unique(scores, return_inverse=True)
    if np.unique(probabilities).size >= margins.size:
        return probabilities
    return np.asarray(probabilities * (1 - _RANK_STEP * margins.size) + _RANK_STEP * ranks)


def has_margins_and_probabilities(model: Any) -> bool:
    return hasattr(model, "decision_function") and hasattr(model, "predict_proba")


def _chosen_parameters(model: Any) -> dict[str, Any]:
    """What a fitted search chose, also one inside a pipeline or a wrapper. A search with no score chose nothing."""
    chosen = dict(getattr(model, "best_params_", {}))
    if hasattr(model, "cv_results_") and np.isnan(getattr(model, "best_score_", 0.0)):
        raise ValueError(
            "the search could score none of its candidates. If its scoring needs a positive class, as 'f1' does, "
            "use mccstats.metrics.scorer"
        )
    for name, step in getattr(model, "steps", ()):
        chosen |= {f"{name}__{key}": value for key, value in _chosen_parameters(step).items()}
    for part in _FITTED_PARTS:
        if (inner := getattr(model, part, None)) is not None:
            chosen |= _chosen_parameters(inner)
    return chosen


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return re.sub(r" at 0x[0-9a-fA-F]+", "", clean_text(repr(value)))
