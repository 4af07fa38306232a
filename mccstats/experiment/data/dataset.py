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
    """`X` holds numbers, with NaN where a value is missing. A categorical column holds places in its `categories`.

    `y` holds places in the sorted `classes`, and `labels` has the same classes as the user's own values.
    `positive` is None for more than two classes. `left_out` says why each other column is no feature.
    `group` names the source that several datasets share, and `grouping` the rows that no split may part.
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
        """Of the numbers in `X` and `y`. Checkpoints of format 1 hold this."""
        digest = hashlib.sha256(repr((self.X.shape, self.positive, self.categorical.tolist())).encode())
        digest.update(np.where(np.isnan(self.X), np.inf, self.X).astype("<f8").tobytes(order="C"))
        digest.update(self.y.astype("<i8").tobytes())
        return digest.hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """Of everything that the scores depend on."""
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
