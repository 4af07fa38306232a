"""Splits that keep each group of rows, such as a patient's, on one side."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Ints

# The labels and the groups of each set of rows that the running fit has made, the latest last.
_ROW_SETS: ContextVar[list[tuple[Ints, Ints]]] = ContextVar("row_sets")


def numbered(values: Any) -> Ints:
    """Number the distinct values 0, 1, 2, … in the order of their first appearance."""
    return pd.factorize(np.ravel(values), use_na_sentinel=False)[0]


def groups_by_class(codes: Ints, groups: Ints | None) -> Ints:
    """How many groups have rows of each class. Without groups, each row is one."""
    if groups is None:
        return np.bincount(codes)
    k = codes.max() + 1
    return np.bincount(np.unique(groups * k + codes) % k)


def checked_groups(groups: Any, codes: Ints) -> Ints | None:
    """Number the `groups` that a classifier was given.

    A class that lies in one group cannot be both learnt and tested. Unless two classes can be, the result is None,
    and the rows are split freely.
    """
    if groups is None:
        return None
    numbers = numbered(groups)
    if numbers.size != codes.size:
        raise ValueError(f"groups must have one entry for each of the {codes.size} rows; got {numbers.size}.")
    return numbers if np.count_nonzero(groups_by_class(codes, numbers) > 1) > 1 else None


def _strata(codes: Ints, groups: Ints) -> Ints:
    """Give each group a stratum, that of the rarest class among its rows.

    A stratum with a single group cannot be split, so it joins the largest.
    """
    rarity = np.bincount(codes).argsort(kind="stable").argsort()
    strata = np.full(groups.max() + 1, rarity.size)
    np.minimum.at(strata, groups, rarity[codes])
    sizes = np.bincount(strata)
    return np.where(sizes[strata] > 1, strata, sizes.argmax())


def split_groups(splitter: Any, X: Any, codes: Ints, groups: Ints | None) -> Iterator[tuple[Ints, Ints]]:
    """Yield each split's training and test rows. The splitter deals out whole `groups`, which are numbered from 0."""
    if groups is None:
        yield from splitter.split(X, codes)
        return
    strata = _strata(codes, groups)
    each = np.arange(strata.size)
    named = {"groups": each} if takes_groups(splitter) else {}
    for sides in splitter.split(each[:, None], strata, **named):
        train, test = (np.flatnonzero(np.isin(groups, side, kind="table")) for side in sides)
        remember_rows(codes[train], groups[train])
        yield train, test


def takes_groups(splitter: Any) -> bool:
    """Whether to pass groups to a splitter: `GroupKFold` needs them, and one from another library may."""
    if not type(splitter).__module__.startswith("sklearn."):
        return True
    return bool(splitter.get_metadata_routing().consumes("split", ["groups"]))


@contextmanager
def following_rows(y: Any, groups: Ints | None) -> Iterator[None]:
    """Within this context, let `recall_groups` find the groups of these rows, and of each training split of them."""
    token = _ROW_SETS.set([] if groups is None else [(numbered(y), groups)])
    try:
        yield
    finally:
        _ROW_SETS.reset(token)


def remember_rows(y: Any, groups: Ints) -> None:
    if known := _ROW_SETS.get(None):
        known.append((numbered(y), groups))


def recall_groups(y: Any) -> Ints | None:
    """The groups of the rows that have this sequence of labels.

    Pipelines change the features and wrappers recode or merge the labels, but neither changes the rows' order. So a
    shuffled sequence of labels tells the rows at any depth of an estimator, with no help from the parts around it.
    """
    labels = numbered(y)
    for known, groups in reversed(_ROW_SETS.get([])):
        if known.size == labels.size:
            recoded = np.empty(known.max() + 1, dtype=np.intp)
            recoded[known] = labels
            if np.array_equal(recoded[known], labels):
                return numbered(groups)
    return None
