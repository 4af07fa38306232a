"""The user's own splits, checked for leaks."""

import copy
import hashlib
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from sklearn import model_selection as sk

from mccstats.arrays import Ints
from mccstats.classifiers.groups import split_groups, takes_groups
from mccstats.errors import InputError
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.splits.scheme import MAX_SPLITS, Pair, Scheme, without_test_groups

MAX_GIVEN_ROWS = 200_000_000  # in all the splits that a user gives for one dataset
# To these the rows' order means nothing, so they can as well deal out whole groups.
_IN_ANY_ORDER = (
    sk.KFold,
    sk.StratifiedKFold,
    sk.RepeatedKFold,
    sk.RepeatedStratifiedKFold,
    sk.ShuffleSplit,
    sk.StratifiedShuffleSplit,
    sk.LeaveOneOut,
)


@dataclass(frozen=True)
class GivenSplits(Scheme):
    """A scikit-learn splitter, or a list of pairs of training and test rows."""

    cv: Any
    _made: dict[Dataset, list[Pair]] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"splits from {type(self.cv).__name__}" if hasattr(self.cv, "split") else "splits as given"

    def design(self, dataset: Dataset) -> str:
        return "time" if dataset.timeline else "given"

    def shape(self, dataset: Dataset) -> tuple[int, int]:
        """Test sets that together hold each row once are the folds of a repeat. So are any that never overlap."""
        tests = [test for _, test in self.pairs(dataset)]
        if _disjoint(tests):
            return 1, len(tests)
        folds = int(np.searchsorted(np.cumsum([test.size for test in tests]), dataset.y.size)) + 1
        repeats = [tests[start : start + folds] for start in range(0, len(tests), folds)]
        whole = all(len(own) == folds and _disjoint(own) and sum(map(len, own)) == dataset.y.size for own in repeats)
        return (len(repeats), folds) if whole else (len(tests), 1)

    def fingerprint(self, dataset: Dataset) -> str:
        digest = hashlib.sha256(dataset.fingerprint.encode())
        for pair in self.pairs(dataset):
            for rows in pair:
                digest.update(np.append(rows, -1).astype("<i8").tobytes())
        return digest.hexdigest()

    def shuffles(self, dataset: Dataset) -> bool:
        """The rows keep their order, as in `cross_validate`, unless their groups must be recalled from it."""
        return dataset.grouping is not None and dataset.timeline is None

    def pairs(self, dataset: Dataset) -> Iterator[Pair]:
        if dataset not in self._made:
            try:
                with warnings.catch_warnings(action="ignore"):
                    pairs = _checked(self._unchecked(dataset), dataset)
            except (TypeError, ValueError, IndexError) as error:
                raise InputError(f"{dataset.name} cannot be split by this cv: {error}") from None
            self._made[dataset] = [self._without_leak(dataset, *pair) for pair in pairs]
        return iter(self._made[dataset])

    def _unchecked(self, dataset: Dataset) -> Iterable[Any]:
        if not hasattr(self.cv, "split"):
            return list(self.cv)
        splitter, groups, labels = copy.deepcopy(self.cv), dataset.groups, dataset.labels[dataset.y]
        if getattr(splitter, "random_state", self.seed) is None and getattr(splitter, "shuffle", True):
            splitter.random_state = self.seed
        order = np.argsort(dataset.timeline.values, kind="stable") if dataset.timeline else np.arange(labels.size)
        if groups is not None and takes_groups(splitter):
            pairs = splitter.split(dataset.X[order], labels[order], groups[order])
        elif groups is not None and isinstance(splitter, _IN_ANY_ORDER):
            return split_groups(splitter, dataset.X, dataset.y, groups)
        else:
            pairs = splitter.split(dataset.X[order], labels[order])
        return ((order[train], order[test]) for train, test in pairs)

    def _without_leak(self, dataset: Dataset, train: Ints, test: Ints) -> Pair:
        """Copies of test rows leave the training rows. Any other leak is the user's to settle."""
        if (timeline := dataset.timeline) and timeline.values[train].max() > timeline.values[test].min():
            raise InputError(
                f"{dataset.name}: this cv trains on rows with a later {timeline.column} than those it tests. "
                "Use TimeSeriesSplit, or leave cv out."
            )
        if not (grouping := dataset.grouping):
            return train, test
        if grouping.subjects is not None and np.isin(grouping.subjects[train], grouping.subjects[test]).any():
            raise InputError(
                f"{dataset.name}: this cv both trains and tests on rows with the same {grouping.name}, which makes "
                "scores too high. Use GroupKFold, or time= with no cv; or pass groups='none' to keep these splits."
            )
        return without_test_groups(grouping.groups, train, test)


def _disjoint(tests: list[Ints]) -> bool:
    return bool(np.bincount(np.concatenate(tests)).max() == 1)


def _checked(given: Iterable[Any], dataset: Dataset) -> list[Pair]:
    rows, pairs, total = np.arange(dataset.y.size), list[Pair](), 0
    for train, test in islice(given, MAX_SPLITS + 1):
        if not (len(train) and len(test)):
            raise ValueError(f"split {len(pairs) + 1} has no training rows or no test rows.")
        train, test = rows[np.asarray(train)], rows[np.asarray(test)]
        if np.isin(test, train).any():
            raise ValueError(f"split {len(pairs) + 1} tests rows that it trains on.")
        pairs.append((train, test))
        if (total := total + train.size + test.size) > MAX_GIVEN_ROWS or len(pairs) > MAX_SPLITS:
            raise ValueError(f"the limits are {MAX_SPLITS:,} splits and {MAX_GIVEN_ROWS:,} rows in all of them.")
    if not pairs:
        raise ValueError("it gives no split.")
    return pairs
