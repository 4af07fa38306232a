"""A table as a `Dataset`: its class, its features, the rows that belong together, and any test set."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.experiment.data.class_column import (
    ClassColumn,
    filled_columns,
    find_class,
    own_labels,
    read_classes,
    read_test_classes,
    refuse_doubtful,
    unless_declared,
)
from mccstats.experiment.data.columns import ColumnKind, DataColumn, describe_column, label_codes, read_times
from mccstats.experiment.data.dataset import Dataset, Timeline
from mccstats.experiment.data.grouping import COPIES, NO_GROUPS, Link, group_rows, repeats
from mccstats.experiment.data.leaks import with_links
from mccstats.files import command_line
from mccstats.metrics.labels import positive_class
from mccstats.reading.options import split_names
from mccstats.sheets.cells import class_label, mostly_numbers, read_labels, read_numbers
from mccstats.sheets.headings import squash
from mccstats.sheets.numbers import is_missing
from mccstats.sheets.sheet import Sheet, make_sheet

_FEWEST_ROWS = 4  # two classes, each learnt and tested; a shorter list holds names

_GIVEN = "given group"


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    """The keywords of `load_datasets`. `groups` and `time` are names of columns, or a value for each row."""

    target: str | None = None
    positive: Any = None
    drop: Any = ()
    keep: Any = ()
    groups: Any = None
    time: Any = None
    sheet: str | None = None
    test: Any = None

    @property
    def plain(self) -> bool:
        """Whether the rows are to be split one by one, whatever they share."""
        return isinstance(self.groups, str) and self.groups.casefold() == NO_GROUPS

    def names(self, option: str, columns: Sequence[str] = ()) -> list[str]:
        """The names that an option gives; none if it gives values."""
        given = getattr(self, option)
        if given is None or (option == "groups" and self.plain) or self.values(option) is not None:
            return []
        return split_names(given, columns)

    def values(self, option: str) -> np.ndarray | None:
        """A value for each row, if `groups` or `time` gives that."""
        given = getattr(self, option)
        if option not in ("groups", "time") or given is None or isinstance(given, str | PathLike):
            return None
        names = isinstance(given, list | tuple) and len(given) < _FEWEST_ROWS and all(isinstance(n, str) for n in given)
        return None if names else np.asarray(given)

    def columns(self, option: str, columns: Sequence[str]) -> list[str]:
        """Pick the columns that an option names, in any letter case. A name that is not here may be another file's."""
        wanted = {squash(name) for name in self.names(option, columns)}
        return [column for column in columns if squash(column) in wanted]


def dataset_of_sheet(sheet: Sheet, name: str, options: DataOptions, test: Sheet | None = None) -> Dataset:
    """Read a table as a dataset, with the rows of `test` at its end.

    What each column is for is settled on the training rows alone.
    """
    target = find_class(sheet, options.target)
    for option in ("groups", "time"):
        if target.name in options.columns(option, sheet.columns):
            raise sheet.refuse(f"--{option} names the column taken as the class. Name that with --target.", target.name)
    others = [column for column in sheet.columns if column != target.name]
    columns = [describe_column(sheet, column) for column in others if not sheet.bare]
    left_out = _left_out(sheet, others, columns, options)
    features = [column for column in others if column not in left_out]
    if left_out and not features:
        reasons = listing([f"{column} ({why})" for column, why in left_out.items()])
        raise sheet.refuse(f"no feature is left beside the class. Left out: {reasons}. --keep COLUMN uses one anyway.")
    refuse_doubtful(sheet, target, features)
    dataset = replace(read_dataset(sheet, name, target, features, options), left_out=left_out)
    if test:
        asked = options.columns("groups", others) + options.columns("time", others)
        test = _with_columns_of(dataset, asked, sheet, test)
        dataset, sheet = _with_test_rows(dataset, test), _stacked(sheet, test)
        columns = [replace(c, codes=label_codes(sheet.cells[c.name])) if c.codes.size else c for c in columns]
    return _with_links_and_times(dataset, sheet, columns, options)


def _with_links_and_times(
    dataset: Dataset, sheet: Sheet, columns: Sequence[DataColumn], options: DataOptions
) -> Dataset:
    """Add the timeline and the links between rows to a dataset.

    Links are looked for even where the user turns grouping off, so that the results can name them.
    """
    times, kept = options.columns("time", sheet.columns), options.columns("keep", sheet.columns)
    if times:
        dataset = replace(dataset, timeline=Timeline(times[0], read_times(sheet, times[0])))
    given = [Link(column, label_codes(sheet.cells[column])) for column in options.columns("groups", sheet.columns)]
    given += _given_groups(dataset, options)
    # A column that the user keeps as a feature is not asked about, but a kept subject still groups its rows.
    explained = times + [c.name for c in columns if c.name in kept and c.kind is not ColumnKind.SUBJECT]
    unexplained = [column for column in columns if column.name not in explained]
    dataset = with_links(_with_times(dataset, options), sheet, unexplained, given)
    if options.plain:
        return replace(dataset, grouping=None, groups_chosen=True)
    return replace(dataset, groups_chosen=bool(given))


def _left_out(
    sheet: Sheet, others: Sequence[str], columns: Sequence[DataColumn], options: DataOptions
) -> dict[str, str]:
    """Map each column that is not used as a feature to the reason.

    The user's options outrank what the file declares, and that outranks a guess.
    """
    reasons = {c.name: c.kind.value for c in columns if c.kind is not ColumnKind.FEATURE}
    reasons |= dict.fromkeys(options.columns("groups", others), "the groups")
    reasons |= dict.fromkeys(options.columns("time", others), "the time")
    if sheet.inputs:
        ids = {column.name for column in columns if column.kind is ColumnKind.ID and column.nearly_unique}
        reasons = {column: why for column, why in reasons.items() if column in ids or column not in sheet.inputs}
        reasons |= {c: "not among the file's inputs" for c in others if c not in sheet.inputs and c != sheet.output}
    if not sheet.bare:
        reasons |= dict.fromkeys(set(others) - set(filled_columns(sheet)), "empty")
    kept = options.columns("keep", others)
    reasons = {column: why for column, why in reasons.items() if column not in kept}
    reasons |= dict.fromkeys(options.columns("drop", others), "as asked")
    return {column: reasons[column] for column in others if column in reasons}


def read_dataset(sheet: Sheet, name: str, target: ClassColumn, features: list[str], options: DataOptions) -> Dataset:
    """Read these columns as the class and the features. No links between rows are looked for."""
    classes, y = read_classes(sheet, target)
    if not features:
        raise sheet.refuse("there is no feature beside the class. Check the file's separator.")
    stated = None if options.positive is None else class_label(str(options.positive))
    try:
        positive = positive_class(np.array(classes), np.bincount(y), stated)
    except InputError as error:
        raise sheet.refuse(f"{error} Set --positive to one of them.", target.name) from None
    labels = own_labels(sheet.cells[target.name], classes, y, typed=sheet.typed)
    X, categories = _read_features(sheet, features, {name for name in features if _is_categorical(sheet, name)})
    return Dataset(
        name,
        X,
        y,
        classes,
        labels,
        positive,
        features,
        categories,
        target.name,
        target.guessed,
        weighted=sheet.weighted,
    )


def _is_categorical(sheet: Sheet, column: str) -> bool:
    declared = column in sheet.nominal or isinstance(sheet.cells[column].dtype, pd.CategoricalDtype)
    return declared or not mostly_numbers(sheet, column)


def _read_features(
    sheet: Sheet, features: Sequence[str], categorical: Collection[str]
) -> tuple[Floats, dict[str, list[str]]]:
    X, categories = np.empty((len(sheet.cells), len(features))), {}
    for j, feature in enumerate(features):
        if feature in categorical:
            values = read_labels(sheet, [feature], unless_declared(sheet, feature, _category))
            X[:, j], categories[feature] = np.where(values.codes < 0, np.nan, values.codes), list(values.categories)
        else:
            mend = f"Mend it, or leave the column out with {command_line('--drop', feature)}."
            X[:, j] = read_numbers(sheet, [feature], mend=mend).values
    return X, categories


def _category(text: str) -> str:
    return "" if is_missing(text) else text


def _with_columns_of(dataset: Dataset, also: Sequence[str], train: Sheet, test: Sheet) -> Sheet:
    """The test table under the training table's headings. It must have the class, the features and those in `also`."""
    spellings = {squash(column): column for column in train.columns if column not in test.columns}
    names = {column: spellings.get(squash(column), column) for column in test.columns if column not in train.columns}
    if test.output and dataset.target not in (*test.columns, *names.values()):
        names[test.output] = dataset.target
    test = replace(test, cells=test.cells.rename(columns=names))
    if lacking := [column for column in (*dataset.features, dataset.target, *also) if column not in test.columns]:
        raise test.refuse(
            f"the test set lacks {listing(map(repr, lacking))}, which {train.name} has. "
            "Give both the same columns, or leave a feature out with --drop."
        )
    return test


def _with_test_rows(dataset: Dataset, test: Sheet) -> Dataset:
    y = read_test_classes(test, dataset.target, dataset.classes)
    X, found = _read_features(test, dataset.features, dataset.categories)
    categories = {feature: list(dict.fromkeys(own + found[feature])) for feature, own in dataset.categories.items()}
    for feature, labels in categories.items():
        j = dataset.features.index(feature)
        places = np.append(pd.Index(labels).get_indexer(pd.Index(found[feature])), np.nan)
        X[:, j] = places[np.nan_to_num(X[:, j], nan=-1).astype(np.intp)]
    return replace(dataset, X=np.vstack([dataset.X, X]), y=np.r_[dataset.y, y], categories=categories, n_test=y.size)


def _stacked(train: Sheet, test: Sheet) -> Sheet:
    rows = test.cells.reindex(columns=train.columns).rename(index=lambda row: f"{row} of {test.name}")
    return replace(train, cells=pd.concat([train.cells, rows]))


def _row_values(dataset: Dataset, options: DataOptions, option: str) -> np.ndarray | None:
    values = options.values(option)
    if values is not None and values.shape != dataset.y.shape:
        raise InputError(
            f"{dataset.name}: {option} must name a column, or give a value for each of the {dataset.y.size:,} "
            f"rows; got the shape {values.shape}."
        )
    return values


def _given_groups(dataset: Dataset, options: DataOptions) -> list[Link]:
    """Link the rows by subject, if the option `groups` gives a value for each row."""
    values = _row_values(dataset, options, "groups")
    return [] if values is None else [Link(_GIVEN, label_codes(pd.Series(values)))]


def _with_times(dataset: Dataset, options: DataOptions) -> Dataset:
    """Add a timeline to the dataset, if the option `time` gives a value for each row."""
    if (values := _row_values(dataset, options, "time")) is None:
        return dataset
    times = make_sheet(dataset.name, "", ["time", "row"], pd.DataFrame({0: values, 1: dataset.y}))
    return replace(dataset, timeline=Timeline("time", read_times(times, "time")))


def regrouped(dataset: Dataset, options: DataOptions) -> Dataset:
    """Apply `time` and `groups` to a loaded dataset. It keeps its groups unless they are turned off or given anew."""
    dataset = _with_times(dataset, options)
    if options.plain:
        return replace(dataset, grouping=None, groups_chosen=True)
    if given := _given_groups(dataset, options):
        copies = next((link for link in dataset.links if link.column == COPIES), None)
        subjects = [link for link in given if repeats(link.codes)]
        return replace(dataset, grouping=group_rows(subjects, copies), groups_chosen=True)
    return dataset
