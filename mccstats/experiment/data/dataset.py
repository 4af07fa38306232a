"""A classification dataset."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats, Ints
from mccstats.display.words import count, listing
from mccstats.experiment.data.grouping import Grouping, Link


@dataclass(frozen=True, eq=False)
class Timeline:
    """Each row's time, as a number that rises with it."""

    column: str
    values: Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    """A classification dataset, as `load_datasets` returns it and `run` takes it.

    Attributes
    ----------
    name : str
        Its name in the results.
    X : ndarray of shape (rows, features)
        Numbers, with NaN for a missing value. A categorical feature holds places in its list of `categories`.
    y : ndarray of shape (rows,)
        Each row's place in `classes`.
    classes : list of str
        The classes, sorted. `labels` has the same ones as your own values, which the estimators get.
    positive : int or None
        The place of the positive class; None where each class counts alike.
    features : list of str
        The names of the columns of `X`. `left_out` says why each other column is no feature.
    categories : dict
        The values of each categorical feature.
    target : str
        The class column. `target_guessed` says whether only its place made it that.
    group : str
        The source that this dataset shares with others, if any. They count once in a general claim.
    links : tuple
        All that was found to tie rows together: subjects, copies, or their order in time.
    grouping : Grouping or None
        The rows that no split may part. `groups` has each row's group as a number.
    groups_chosen : bool
        Whether you set the groups, so that a run asks nothing about the links that they leave.
    timeline : Timeline or None
        Each row's time, if the splits are to follow it.
    n_test : int
        How many of the last rows are an external test set.
    weighted : bool
        Whether the file gave its rows weights, which are not used.

    Examples
    --------
    >>> import pandas as pd
    >>> import mccstats as ms
    >>> table = pd.DataFrame({"colour": ["red", "blue", "red", "red", "blue"], "class": ["b", "a", "b", "b", "a"]})
    >>> (dataset,) = ms.load_datasets(table)
    >>> dataset.categories, dataset.X[:, 0].tolist()
    ({'colour': ['blue', 'red']}, [1.0, 0.0, 1.0, 1.0, 0.0])
    >>> dataset.classes[dataset.positive], dataset.imbalance_ratio
    ('a', 1.5)
    """

    name: str
    X: Floats
    y: Ints
    classes: list[str]
    labels: np.ndarray
    positive: int | None
    features: list[str]
    categories: dict[str, list[str]]
    target: str
    target_guessed: bool = False
    left_out: dict[str, str] = field(default_factory=dict)
    group: str = ""
    grouping: Grouping | None = None
    timeline: Timeline | None = None
    weighted: bool = False
    links: tuple[Link, ...] = ()
    groups_chosen: bool = False
    n_test: int = 0

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.y)

    @property
    def imbalance_ratio(self) -> float:
        return float(self.counts.max() / self.counts.min())

    @property
    def groups(self) -> Ints | None:
        return self.grouping.groups if self.grouping else None

    @cached_property
    def loose_links(self) -> list[Link]:
        """The links that neither the groups nor the time take care of."""
        kept = Link("groups", np.arange(self.y.size) if self.groups is None else self.groups)
        return [link for link in self.links if not (self.timeline if link.in_time else link.within(kept))]

    @cached_property
    def categorical(self) -> Bools:
        return np.array([feature in self.categories for feature in self.features])

    @cached_property
    def has_missing_numbers(self) -> bool:
        return bool(np.isnan(self.X.sum(axis=0)[~self.categorical]).any())

    @cached_property
    def values_digest(self) -> str:
        """A digest of the numbers in `X` and `y`. Checkpoints of format 1 hold this."""
        digest = hashlib.sha256(repr((self.X.shape, self.positive, self.categorical.tolist())).encode())
        digest.update(np.where(np.isnan(self.X), np.inf, self.X).astype("<f8").tobytes(order="C"))
        digest.update(self.y.astype("<i8").tobytes())
        return digest.hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """A digest of everything that the scores depend on."""
        names = self.values_digest, self.labels.tolist(), self.features, self.categories
        digest = hashlib.sha256(ascii(names).encode())
        for values in (self.groups, self.timeline.values if self.timeline else None):
            digest.update(b"none" if values is None else values.astype("<f8").tobytes())
        return digest.hexdigest()

    def frame(self) -> pd.DataFrame:
        """The features as the file has them, for pipelines that prepare their own."""
        table = pd.DataFrame(self.X, columns=self.features)
        for feature, labels in self.categories.items():
            table[feature] = pd.Categorical.from_codes(table[feature].fillna(-1).astype(int), pd.Index(labels))
        return table

    def remarks(self) -> list[str]:
        """What was decided about the table that its owner should check."""
        said = []
        if self.target_guessed:
            said.append(f"The class is a guess: '{self.target}' is the last column. --target names another.")
        if self.left_out:
            columns = listing([f"{column} ({why})" for column, why in self.left_out.items()], 12)
            said.append(f"Not used as features: {columns}.")
        if self.n_test:
            said.append(f"Of these rows, {self.n_test:,} are the test set.")
        if self.weighted:
            said.append("The file's row weights are not used: each row counts once.")
        return said + (self.grouping.remarks() if self.grouping else [])

    def __repr__(self) -> str:
        kinds = f" ({len(self.categories)} categorical)" if self.categories else ""
        classes = (
            f"positive '{self.classes[self.positive]}'" if self.positive is not None else f"{len(self.classes)} classes"
        )
        summary = (
            f"{self.name}: {count(len(self.y), 'row')}, {count(len(self.features), 'feature')}{kinds}; "
            f"class in '{self.target}', {classes}, IR {self.imbalance_ratio:.1f}"
        )
        return "\n  ".join([summary, *self.remarks()])
