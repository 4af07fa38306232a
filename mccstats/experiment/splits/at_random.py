"""Stratified random splits, of rows or of whole groups."""

from collections.abc import Iterator
from dataclasses import dataclass

from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit

from mccstats.classifiers.groups import split_groups
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.splits.scheme import Pair, Scheme

_MANY_GROUPS = 30  # on each side of a split, which can then be drawn in over 10¹⁶ ways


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
