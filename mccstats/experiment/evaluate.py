"""One split: prepare the features, then fit and score each method. This is what a worker runs."""

import time
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import ThreadpoolController

from mccstats.arrays import Floats
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.methods import Method
from mccstats.experiment.splits import Split
from mccstats.metrics.scorers import class_scores
from mccstats.metrics.sweep import score_metrics
from mccstats.results.sheet import clean_text

Record = dict[str, Any]

MAX_CATEGORIES = 100  # of one column; the rarer ones share a last column


def prepare(dataset: Dataset, split: Split) -> tuple[Any, Any]:
    """Medians for missing numbers, standard scaling, and one-hot categories: all learnt on the training rows."""
    blocks = []
    if (numeric := ~dataset.categorical).any():
        values = dataset.X if numeric.all() else dataset.X[:, numeric]
        train, test = values.take(split.train, axis=0), values.take(split.test, axis=0)
        if np.isnan(values.sum()):
            from sklearn.impute import SimpleImputer  # slow to import, in every worker

            imputer = SimpleImputer(strategy="median", keep_empty_features=True)
            train, test = imputer.fit_transform(train), imputer.transform(test)
        blocks.append(_standardise(train, test))
    if dataset.categories:
        train, test = (dataset.X[rows][:, dataset.categorical] for rows in (split.train, split.test))
        encoder = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_CATEGORIES, sparse_output=False)
        blocks.append((encoder.fit_transform(train), encoder.transform(test)))
    if len(blocks) == 1:
        return blocks[0]
    return np.hstack([train for train, _ in blocks]), np.hstack([test for _, test in blocks])


def _standardise(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """In place. `StandardScaler` would take half as long as a cheap learner's fit."""
    mean = np.einsum("ij->j", train) / len(train)
    train -= mean
    sd = np.sqrt(np.einsum("ij,ij->j", train, train) / len(train))
    sd[sd <= len(train) * np.finfo(float).eps * np.abs(mean)] = 1  # a constant, but for rounding
    train /= sd
    return train, (test - mean) / sd


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def evaluate(dataset: Dataset, split: Split, methods: Sequence[Method], preprocess: bool) -> list[Record]:
    """A record for each method. One thread each, so that sums do not depend on the number of cores."""
    key = {"dataset": dataset.name, "repeat": split.repeat, "fold": split.fold}
    sizes = {"n_train": split.train.size, "n_test": split.test.size}
    with _thread_pools().limit(limits=1):
        train, test = (
            prepare(dataset, split) if preprocess else (dataset.frame().iloc[r] for r in (split.train, split.test))
        )
        return [{**key, "method": m.name, **sizes, **_attempt(dataset, split, m, train, test)} for m in methods]


def _attempt(dataset: Dataset, split: Split, method: Method, train: Any, test: Any) -> Record:
    outer = np.random.get_state()  # noqa: NPY002
    np.random.seed(split.seed)  # noqa: NPY002 - for learners that draw from numpy's global generator
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            record = _fit_and_score(dataset, split, method.fresh(split.seed), train.copy(), test.copy())
        except Exception as error:  # whatever one fit raises, the others go on
            record = {"failure": _one_line(error)}
        finally:
            np.random.set_state(outer)  # noqa: NPY002
    return record | ({"warning": _one_line(caught[0].message)} if caught else {})


def _one_line(problem: object) -> str:
    return f"{type(problem).__name__}: {clean_text(str(problem))[:300]}"


def _fit_and_score(dataset: Dataset, split: Split, model: Any, train: Any, test: Any) -> Record:
    truth, k = dataset.y[split.test], len(dataset.classes)
    start = time.perf_counter()
    model.fit(train, dataset.y[split.train])
    fitted = time.perf_counter()
    predicted = np.ravel(model.predict(test.copy()))
    record: Record = {"fit_time": fitted - start, "predict_time": time.perf_counter() - fitted}
    if predicted.shape != truth.shape or not np.isin(predicted, np.arange(k)).all():
        raise ValueError("predict must return one of the training labels for each row")
    record["confusion"] = np.bincount(truth * k + predicted.astype(int), minlength=k * k).reshape(k, k).tolist()
    scores = class_scores(model, test) if hasattr(model, "classes_") else None
    if scores is not None and scores.shape == (truth.size, k) and not np.isnan(scores).any():
        areas = score_metrics(truth, scores, dataset.positive)
        record |= {name: value for name, value in areas.items() if not np.isnan(value)}
    return record
