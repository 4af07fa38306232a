"""A classification dataset, from a table or from arrays."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats, Ints
from mccstats.display.words import count, listing
from mccstats.errors import InputError
from mccstats.metrics.labels import positive_class
from mccstats.results.cells import class_label, is_text, mostly_numbers, read_labels, read_numbers
from mccstats.results.limits import MAX_CLASSES
from mccstats.results.names import is_unnamed, squash
from mccstats.results.numbers import is_missing
from mccstats.results.sheet import Sheet

_TARGETS = ["class", "target", "label", "y", "outcome", "classlabel"]
_ROW_IDS = {"id", "index", "rowid", "sampleid"}


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` holds numbers, with NaN where a value is missing. A categorical column holds places in its `categories`.

    `y` holds places in the sorted `classes`. `positive` is None for more than two classes.
    """

    name: str
    X: Floats
    y: Ints
    classes: list[str]
    positive: int | None
    features: list[str]
    categories: dict[str, list[str]]
    target: str
    dropped: Sequence[str] = ()
    group: str = ""

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.y)

    @property
    def imbalance_ratio(self) -> float:
        return float(self.counts.max() / self.counts.min())

    @cached_property
    def categorical(self) -> Bools:
        return np.array([feature in self.categories for feature in self.features])

    @cached_property
    def fingerprint(self) -> str:
        """Of everything that the scores depend on."""
        digest = hashlib.sha256(repr((self.X.shape, self.positive, self.categorical.tolist())).encode())
        digest.update(np.where(np.isnan(self.X), np.inf, self.X).astype("<f8").tobytes(order="C"))
        digest.update(self.y.astype("<i8").tobytes())
        return digest.hexdigest()

    def frame(self) -> pd.DataFrame:
        """The features as the file has them, for pipelines that prepare their own."""
        table = pd.DataFrame(self.X, columns=self.features)
        for feature, labels in self.categories.items():
            table[feature] = pd.Categorical.from_codes(table[feature].fillna(-1).astype(int), pd.Index(labels))
        return table

    def __repr__(self) -> str:
        kinds = f" ({len(self.categories)} categorical)" if self.categories else ""
        classes = (
            f"positive '{self.classes[self.positive]}'" if self.positive is not None else f"{len(self.classes)} classes"
        )
        dropped = f"; not used: {listing(self.dropped)}" if self.dropped else ""
        return (
            f"{self.name}: {count(len(self.y), 'row')}, {count(len(self.features), 'feature')}{kinds}; "
            f"class in '{self.target}', {classes}, IR {self.imbalance_ratio:.1f}{dropped}"
        )


def target_place(header: Sequence[str], wanted: str | None) -> int:
    """The first of the columns asked for, with commas; else one with a usual name for the class; else the last."""
    names = [squash(name) for name in header]
    known = map(squash, [wanted, *wanted.split(",")]) if wanted else _TARGETS
    return next((names.index(name) for name in known if name in names), len(names) - 1)


def _is_identifier(sheet: Sheet, column: str) -> bool:
    """Text that differs on every row names the rows, and teaches nothing."""
    return (
        len(sheet.cells) > 20
        and column not in sheet.nominal
        and is_text(sheet, column)
        and sheet.cells[column].is_unique
    )


def _category(text: str) -> str:
    return "" if is_missing(text) else text


def _unless_declared(sheet: Sheet, column: str, tidy: Callable[[str], str]) -> Callable[[str], str]:
    """A value that the file declares, such as 'none', is never a missing one."""
    declared = set(sheet.nominal.get(column, ())) - {"?"}
    return lambda text: tidy(text) or (text if text in declared else "")


def dataset_of_sheet(sheet: Sheet, name: str, target: str | None, positive: Any, drop: Sequence[str] = ()) -> Dataset:
    column = sheet.columns[target_place(sheet.columns, target)] if target or not sheet.output else sheet.output
    if target and (target in sheet.columns or squash(column) not in map(squash, target.split(","))):
        column = sheet.find(target, "--target")
    labels = read_labels(sheet, [column], _unless_declared(sheet, column, class_label))
    if (blank := labels.codes < 0).any():
        raise sheet.refuse("the class is missing. Fill it in, or delete the row.", column, blank)
    classes, y = list(labels.categories), labels.codes.astype(np.intp)
    counts = np.bincount(y)
    if len(classes) > MAX_CLASSES or (len(classes) > 10 and 2 * len(classes) > y.size):
        raise sheet.refuse(f"{len(classes):,} different values are not classes. Name the class with --target.", column)
    if len(classes) < 2:
        raise sheet.refuse(f"every row has the class '{classes[0]}'. Name the class column with --target.", column)
    if counts.min() < 2:
        problem = (
            f"class '{classes[counts.argmin()]}' has only this row, and cannot be both "
            f"learnt and tested. Mend or delete it."
        )
        raise sheet.refuse(problem, column, y == counts.argmin())
    unwanted = _ROW_IDS | {squash(name) for name in drop}
    dropped = [
        c for c in sheet.columns if c != column and (is_unnamed(c) or squash(c) in unwanted or _is_identifier(sheet, c))
    ]
    if sheet.inputs:
        dropped += [c for c in sheet.columns if c not in (column, sheet.output, *dropped, *sheet.inputs)]
    features = [c for c in sheet.columns if c != column and c not in dropped]
    if not features:
        raise sheet.refuse("there is no feature beside the class. Check the file's separator.")
    X, categories = np.empty((y.size, len(features))), {}
    for j, feature in enumerate(features):
        declared = feature in sheet.nominal or isinstance(sheet.cells[feature].dtype, pd.CategoricalDtype)
        if declared or not mostly_numbers(sheet, feature):
            values = read_labels(sheet, [feature], _unless_declared(sheet, feature, _category))
            X[:, j], categories[feature] = np.where(values.codes < 0, np.nan, values.codes), list(values.categories)
        else:
            X[:, j] = read_numbers(sheet, [feature]).values
    try:
        place = positive_class(np.array(classes), counts, None if positive is None else class_label(str(positive)))
    except InputError as error:
        raise sheet.refuse(f"{error} Set --positive to one of them.", column) from None
    return Dataset(name, X, y, classes, place, features, categories, column, dropped)
