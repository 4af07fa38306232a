"""How each dataset is cut into training and test rows. The splits are scikit-learn's, from the seed alone."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from mccstats.arrays import Ints
from mccstats.errors import InputError
from mccstats.experiment.data.dataset import Dataset

MAX_SPLITS = 10_000


@dataclass(frozen=True)
class Split:
    """Repeats and folds count from 1. `seed` is for the learners, and the same for all of them."""

    repeat: int
    fold: int
    train: Ints
    test: Ints
    seed: int


@dataclass(frozen=True)
class Scheme:
    """Repeats of stratified cross-validation, or of a stratified holdout where `test_share` is set."""

    repeats: int
    folds: int
    test_share: float | None
    seed: int

    def __str__(self) -> str:
        return f"holdout {self.repeats}x{self.test_share:g}" if self.test_share else f"cv {self.repeats}x{self.folds}"

    def check(self, dataset: Dataset) -> None:
        """Refuse a dataset that is too small, before anything is fitted."""
        try:
            next(self.splits(dataset))
        except ValueError as error:
            raise InputError(
                f"{dataset.name} is too small for {self} ({error}) Use fewer folds or another share."
            ) from None

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        if self.test_share:
            splitter = StratifiedShuffleSplit(self.repeats, test_size=self.test_share, random_state=self.seed)
        else:
            splitter = RepeatedStratifiedKFold(n_splits=self.folds, n_repeats=self.repeats, random_state=self.seed)
        pairs = splitter.split(dataset.X, dataset.y)
        for i in range(self.repeats * self.folds):
            with warnings.catch_warnings(action="ignore"):  # of classes smaller than the folds; the runner says so once
                train, test = next(pairs)
            rng = np.random.default_rng([self.seed, i])
            # Files are often sorted, which would mislead a learner's own unshuffled cross-validation.
            yield Split(i // self.folds + 1, i % self.folds + 1, rng.permutation(train), test, int(rng.integers(2**31)))


def parse_scheme(cv: str | int | None, holdout: str | float | None, seed: int) -> Scheme:
    """From '10x10' (repeats × folds), '5x2' or '10'; or '10x0.3' (repeats × test share), which is the default."""
    if cv is not None and holdout is not None:
        raise InputError("Give either --cv or --holdout, not both.")
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**32:
        raise InputError(f"--seed must be a whole number from 0 to {2**32 - 1}; got {seed}.")
    given = str(cv if cv is not None else "10x0.3" if holdout is None else holdout).strip()
    match = re.fullmatch(r"(?:([1-9][0-9]{0,8}) ?[x×X*] ?)?([0-9]{1,9}|0?\.[0-9]+)", given)
    repeats, size = (int(match[1] or 1), float(match[2])) if match else (1, 0.0)
    if cv is not None and size < 2:
        raise InputError(f"--cv takes repeats x folds, such as 10x10 or 5x2; got '{given}'.")
    if cv is None and not 0 < size < 1:
        raise InputError(f"--holdout takes repeats x test share, such as 10x0.3; got '{given}'.")
    scheme = Scheme(repeats, 1, size, int(seed)) if cv is None else Scheme(repeats, int(size), None, int(seed))
    if scheme.repeats * scheme.folds > MAX_SPLITS:
        raise InputError(f"'{given}' gives more than the limit of {MAX_SPLITS:,} splits. Use fewer repeats.")
    return scheme
