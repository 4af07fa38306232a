"""Splits that train on the past and test on the future."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mccstats.arrays import Ints
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.splits.scheme import Pair, Scheme, without_test_groups


@dataclass(frozen=True)
class ForwardSplits(Scheme):
    """Each of `folds` periods is tested after training on all before it; or the last `test_share` of the rows is."""

    folds: int
    test_share: float | None

    def __str__(self) -> str:
        if self.test_share:
            return f"training on the past and testing on the last {100 * self.test_share:g}%"
        return f"training on the past and testing on each of {self.folds} later periods"

    def design(self, dataset: Dataset) -> str:
        return "time"

    def shape(self, dataset: Dataset) -> tuple[int, int]:
        return 1, self.folds

    def pairs(self, dataset: Dataset) -> Iterator[Pair]:
        assert dataset.timeline
        order = np.argsort(dataset.timeline.values, kind="stable")
        shares = [1 - self.test_share] if self.test_share else np.arange(1, self.folds + 1) / (self.folds + 1)
        cuts = _cuts_between_times(dataset.timeline.values[order], np.array(shares))
        periods = zip(cuts, [*cuts[1:], order.size], strict=True)
        pairs = [self._without_shared_groups(dataset, order[:start], order[start:end]) for start, end in periods]
        if not all(train.size and test.size for train, test in pairs):
            raise ValueError("A period would have no rows to learn or to test.")
        return iter(pairs)

    def _without_shared_groups(self, dataset: Dataset, train: Ints, test: Ints) -> Pair:
        """A subject with rows both before and after the cut gives only one or the other, by lot."""
        if (groups := dataset.groups) is None:
            return train, test
        shared = np.random.default_rng(self.seed).permutation(np.intersect1d(groups[train], groups[test]))
        test = test[~np.isin(groups[test], shared[: shared.size // 2])]
        return without_test_groups(groups, train, test)


def _cuts_between_times(times: np.ndarray, shares: np.ndarray) -> Ints:
    """For each share of the sorted rows, the nearest place where the time changes. No place is taken twice."""
    changes = np.flatnonzero(np.diff(times)) + 1
    if changes.size < shares.size:
        raise ValueError(f"It has only {changes.size + 1} different times.")
    nearest = np.searchsorted((changes[1:] + changes[:-1]) / 2, shares * times.size)
    steps = np.arange(shares.size)
    return changes[np.minimum(np.maximum.accumulate(nearest - steps), changes.size - shares.size) + steps]
