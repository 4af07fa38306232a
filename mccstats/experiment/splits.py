"""How each dataset is cut into training and test rows. The splits follow from the seed alone.

A `Scheme` is one way to cut: at random, forward in time, as the user gives it, or at an external test set.
"""

import copy
import hashlib
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

import numpy as np
from sklearn import model_selection as sk
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from mccstats.arrays import Ints
from mccstats.classifiers.groups import groups_by_class, split_groups, takes_groups
from mccstats.errors import InputError
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.grouping import Link

MAX_SPLITS = 10_000

Pair = tuple[Ints, Ints]

_MANY_GROUPS = 30  # on each side of a split, which can then be drawn in over 10¹⁶ ways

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

_DEFAULT = "10x0.3"
_DEFAULT_PERIODS = 5


@dataclass(frozen=True)
class Split:
    """One split's rows. Repeats and folds count from 1, and every learner gets the same `seed`."""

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
        """The number of repeats, and the number of folds in each."""

    @abstractmethod
    def pairs(self, dataset: Dataset) -> Iterator[Pair]:
        """Each split's training and test rows."""

    def fingerprint(self, dataset: Dataset) -> str:
        """A digest of the dataset, and of whatever the scheme's text does not tell about its splits."""
        return dataset.fingerprint

    def shuffles(self, dataset: Dataset) -> bool:
        """Whether to shuffle the training rows. A sorted file would mislead a learner's own cross-validation."""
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
        """Yield each distinct split once.

        The same rows again, as with few subjects, would only look like more evidence.
        """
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
        """Make the first split, and so refuse a dataset that cannot be split before anything is fitted."""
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


@dataclass(frozen=True)
class RandomSplits(Scheme):
    """Repeats of scikit-learn's stratified cross-validation, or of its stratified holdout where `test_share` is set."""

    repeats: int
    folds: int
    test_share: float | None

    def __str__(self) -> str:
        return f"holdout {self.repeats}x{self.test_share:g}" if self.test_share else f"cv {self.repeats}x{self.folds}"

    def design(self, dataset: Dataset) -> str:
        return "holdout" if self.test_share else "cv"

    def shape(self, dataset: Dataset) -> tuple[int, int]:
        return self.repeats, self.folds

    def may_repeat(self, dataset: Dataset) -> bool:
        n_groups = dataset.y.size if dataset.groups is None else int(dataset.groups.max()) + 1
        share = self.test_share or 1 / self.folds
        return self.repeats > 1 and n_groups * min(share, 1 - share) < _MANY_GROUPS

    def pairs(self, dataset: Dataset) -> Iterator[Pair]:
        if self.test_share:
            splitter = StratifiedShuffleSplit(self.repeats, test_size=self.test_share, random_state=self.seed)
        else:
            splitter = RepeatedStratifiedKFold(n_splits=self.folds, n_repeats=self.repeats, random_state=self.seed)
        return split_groups(splitter, dataset.X, dataset.y, dataset.groups)


@dataclass(frozen=True)
class ForwardSplits(Scheme):
    """Splits by time, which train on the past and test each of `folds` periods, or the last `test_share` of rows."""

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
        """Keep a subject with rows on both sides of the cut on one side only, which is drawn by lot."""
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
        """Drop the copies of test rows from the training rows, and refuse a split that leaks by subject or by time."""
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


@dataclass(frozen=True)
class ExternalTest(Scheme):
    """One split, which tests the last `n_test` rows.

    Their copies leave the training rows, and other leaks are refused.
    """

    def __str__(self) -> str:
        return "an external test set"

    def design(self, dataset: Dataset) -> str:
        return "test"

    def shape(self, dataset: Dataset) -> tuple[int, int]:
        return 1, 1

    def fingerprint(self, dataset: Dataset) -> str:
        return f"{dataset.fingerprint} {dataset.n_test}"

    def pairs(self, dataset: Dataset) -> Iterator[Pair]:
        train, test = np.split(np.arange(dataset.y.size), [-dataset.n_test])
        for link in _binding_links(dataset):
            if link.crosses(train, test):
                raise _shared_error(dataset, link)
        if dataset.groups is not None:
            train, test = without_test_groups(dataset.groups, train, test)
        if np.unique(dataset.y[train]).size < len(dataset.classes):
            raise InputError(
                f"{dataset.name}: without the copies of test rows, a class has no row left to learn from. "
                "Give --test rows that are not among the training rows."
            )
        yield train, test


def _binding_links(dataset: Dataset) -> Iterator[Link]:
    if (grouping := dataset.grouping) and grouping.subjects is not None:
        yield Link(grouping.name, grouping.subjects)
    if timeline := dataset.timeline:
        yield Link(timeline.column, np.unique(timeline.values, return_inverse=True)[1], in_time=True)
    if not dataset.groups_chosen:
        yield from dataset.loose_links


def _shared_error(dataset: Dataset, link: Link) -> InputError:
    problem = f"are earlier in '{link.column}' than" if link.in_time else f"have the same {link.label} as"
    flags = "--groups none, and no --time" if link.in_time and dataset.timeline else "--groups none"
    return InputError(
        f"{dataset.name}: some test rows {problem} training rows, which makes scores too high. "
        f"Take them out of one of the tables. If they have nothing to do with each other, give {flags}."
    )


def parse_scheme(cv: Any, holdout: str | float | None, seed: int, datasets: Sequence[Dataset]) -> Scheme:
    """Make the scheme for `cv` or `holdout`.

    `cv` is '10x10' (repeats × folds), '10', or the user's own splits. `holdout` is '10x0.3' (repeats × test share).
    """
    if cv is not None and holdout is not None:
        raise InputError("Give either --cv or --holdout, not both.")
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**32:
        raise InputError(f"--seed must be a whole number from 0 to {2**32 - 1}; got {seed}.")
    by_time = _all_or_none(datasets, "time", [dataset.timeline is not None for dataset in datasets])
    if _all_or_none(datasets, "test set", [dataset.n_test > 0 for dataset in datasets]):
        if cv is not None or holdout is not None:
            raise InputError("With --test there is one split, which is given. Leave out --cv and --holdout.")
        return ExternalTest(int(seed))
    if not isinstance(cv, str) and hasattr(cv, "split"):
        return GivenSplits(int(seed), cv)
    if not isinstance(cv, str) and isinstance(cv, Iterable):
        return GivenSplits(int(seed), list(islice(cv, MAX_SPLITS + 1)))
    if cv is None and holdout is None:
        cv, holdout = (_DEFAULT_PERIODS, None) if by_time else (None, _DEFAULT)
    given = str(holdout if cv is None else cv).strip()
    match = re.fullmatch(r"(?:([1-9][0-9]{0,8}) ?[x×X*] ?)?([0-9]{1,9}|0?\.[0-9]+)", given)
    repeats, size = (int(match[1] or 1), float(match[2])) if match else (1, 0.0)
    if cv is not None and size < 2:
        raise InputError(f"--cv takes repeats x folds, such as 10x10 or 5x2; got '{given}'.")
    if cv is None and not 0 < size < 1:
        raise InputError(f"--holdout takes repeats x test share, such as 10x0.3; got '{given}'.")
    folds, share = (1, size) if cv is None else (int(size), None)
    if repeats * folds > MAX_SPLITS:
        raise InputError(f"'{given}' gives more than the limit of {MAX_SPLITS:,} splits. Use fewer repeats.")
    if by_time and repeats > 1:
        raise InputError(
            f"Splits by time are not random, so '{given}' would repeat the same ones. "
            "Give the number of periods to test, as in --cv 5, or the last share, as in --holdout 0.3."
        )
    return ForwardSplits(int(seed), folds, share) if by_time else RandomSplits(int(seed), repeats, folds, share)


def _all_or_none(datasets: Sequence[Dataset], what: str, has_it: list[bool]) -> bool:
    if any(has_it) and not all(has_it):
        lacking = datasets[has_it.index(False)].name
        raise InputError(f"{lacking} has no {what}, but other datasets have one. Run the two kinds apart.")
    return all(has_it)
