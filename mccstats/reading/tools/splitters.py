"""The share of the rows that a fitted search tested on, from its splitter."""

from collections.abc import Iterable
from itertools import count
from math import comb
from numbers import Integral
from typing import Any

import numpy as np


def tested_share(search: Any) -> float | None:
    """n_test / (n_train + n_test), over all splits. None where that takes the data, which a search does not keep."""
    from sklearn import model_selection as sk

    cv, n_splits = getattr(search, "cv", None), getattr(search, "n_splits_", None)
    if n_splits is None:
        return None
    if cv is None or isinstance(cv, Integral | sk.LeaveOneOut | sk.LeaveOneGroupOut) or _is_k_fold(cv):
        return float(getattr(cv, "n_repeats", 1) / n_splits)
    if isinstance(cv, sk.ShuffleSplit | sk.StratifiedShuffleSplit | sk.GroupShuffleSplit):
        return _of_shuffles(cv)
    if isinstance(cv, sk.LeavePOut):
        return _of_subsets(cv.p, n_splits)
    if isinstance(cv, sk.LeavePGroupsOut):
        return _of_subsets(cv.n_groups, n_splits)
    if isinstance(cv, sk.TimeSeriesSplit) and not (cv.test_size or cv.max_train_size or cv.gap):
        return _of_pairs(cv.split(np.arange(n_splits + 1)))  # a row stands for each of its equal blocks
    if isinstance(cv, sk.PredefinedSplit):
        return _of_pairs(cv.split())
    return _of_pairs(cv) if isinstance(cv, list | tuple) else None


def _is_k_fold(cv: Any) -> bool:
    """By name, so that other libraries' splitters count too. A private base class is shared by splits in time."""
    return any(kind.__name__.endswith("KFold") and not kind.__name__.startswith("_") for kind in type(cv).__mro__)


def _of_shuffles(cv: Any) -> float | None:
    """Each size is a share, a count, or None for the rows that the other leaves."""
    test, train = cv.test_size, cv.train_size
    if test is None and train is None:
        return float(cv._default_test_size)
    if isinstance(test, Integral) != isinstance(train, Integral):
        return None
    if test is None:
        return float(1 - train)
    return float(test if train is None else test / (test + train))


def _of_subsets(size: int, n_splits: int) -> float:
    """Each subset of this size is tested once, so that there are C(n, size) splits of n rows or groups."""
    return size / next(n for n in count(size) if comb(n, size) >= n_splits)


def _of_pairs(splits: Iterable[tuple[Any, Any]]) -> float:
    train, test = np.sum([[_n_rows(rows) for rows in split] for split in splits], axis=0)
    return float(test / (train + test))


def _n_rows(selection: Any) -> int:
    """In a mask, or in a list of row numbers."""
    rows = np.asarray(selection)
    return int(rows.sum()) if rows.dtype == bool else rows.size
