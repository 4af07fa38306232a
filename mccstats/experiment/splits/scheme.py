"""What every way of splitting shares."""

import hashlib
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from mccstats.arrays import Ints
from mccstats.classifiers.groups import groups_by_class
from mccstats.errors import InputError
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.grouping import Link

MAX_SPLITS = 10_000

Pair = tuple[Ints, Ints]


@dataclass(frozen=True)
class Split:
    """Repeats and folds count from 1. `seed` is for the learners, and the same for all of them."""

    repeat: int
    fold: int
    train: Ints
    test: Ints
    seed: int


@dataclass(frozen=True)
class Scheme(ABC):
    """A way to split any dataset. Its text is what a checkpoint holds."""

    seed: int

    @abstractmethod
    def design(self, dataset: Dataset) -> str:
        """The word for the results' `split_design` column."""

    @abstractmethod
    def shape(self, dataset: Dataset) -> tuple[int, int]:
        """The repeats, and the folds of each."""

    @abstractmethod
    def pairs(self, dataset: Dataset) -> Iterator[Pair]:
        """Each split's training and test rows."""

    def fingerprint(self, dataset: Dataset) -> str:
        """Of the dataset, with whatever of its splits the scheme's text does not tell."""
        return dataset.fingerprint

    def shuffles(self, dataset: Dataset) -> bool:
        """Files are often sorted, which would mislead a learner's own unshuffled cross-validation."""
        return dataset.timeline is None

    def may_repeat(self, dataset: Dataset) -> bool:
        """Whether two of the splits could be the same."""
        return True

    def keys(self, dataset: Dataset) -> set[tuple[int, int]]:
        """The repeat and the fold of each of the `splits`."""
        if self.may_repeat(dataset):
            return {(split.repeat, split.fold) for split in self.splits(dataset)}
        repeats, folds = self.shape(dataset)
        return set(product(range(1, repeats + 1), range(1, folds + 1)))

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        """Each split once. The same rows again, as with few subjects, would look like more evidence and be none."""
        (repeats, folds), pairs = self.shape(dataset), self.pairs(dataset)
        may_repeat, seen = self.may_repeat(dataset), set()
        for i in range(repeats * folds):
            with warnings.catch_warnings(action="ignore"):  # of classes smaller than the folds; the runner says so once
                train, test = next(pairs)
            if may_repeat:
                if (digest := _digest_of_rows(train, test)) in seen:
                    continue
                seen.add(digest)
            rng = np.random.default_rng([self.seed, i])
            train = rng.permutation(train) if self.shuffles(dataset) else train
            yield Split(i // folds + 1, i % folds + 1, train, test, int(rng.integers(2**31)))

    def ignored_links(self, dataset: Dataset) -> list[Link]:
        """The links between rows that some split takes no heed of."""
        return [
            link
            for link in dataset.loose_links
            if any(link.crosses(split.train, split.test) for split in self.splits(dataset))
        ]

    def first_split(self, dataset: Dataset) -> Split:
        """Refuses a dataset that cannot be split so, before anything is fitted."""
        kept = f", with its {dataset.grouping.name} kept together," if dataset.grouping else ""
        if (counts := groups_by_class(dataset.y, dataset.groups)).min() < 2:
            raise InputError(
                f"{dataset.name}{kept} has class '{dataset.classes[counts.argmin()]}' in only one group, so it cannot "
                "be both learnt and tested. Name another column with --groups, or use --groups none."
            )
        try:
            return next(self.splits(dataset))
        except InputError:
            raise
        except ValueError as error:
            raise InputError(
                f"{dataset.name}{kept} is too small for {self} ({error}) Use fewer folds or another share."
            ) from None


def _digest_of_rows(train: Ints, test: Ints) -> bytes:
    return hashlib.sha256(np.r_[np.sort(train), -1, np.sort(test)].tobytes()).digest()


def without_test_groups(groups: Ints, train: Ints, test: Ints) -> Pair:
    return train[~np.isin(groups[train], groups[test])], test
