"""A test set that came as a table of its own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mccstats.errors import InputError
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.grouping import Link
from mccstats.experiment.splits.scheme import Pair, Scheme, without_test_groups


@dataclass(frozen=True)
class ExternalTest(Scheme):
    """The last `n_test` rows are tested. Their copies leave the training rows, and other leaks are refused."""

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
