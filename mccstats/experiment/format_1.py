"""Resuming a checkpoint of format 1, whose datasets keep the features and the plain splits that they began with."""

import hashlib
import inspect
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mccstats.errors import InputError
from mccstats.experiment.data.class_column import find_class
from mccstats.experiment.data.columns import is_row_id
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.from_sheet import DataOptions, dataset_of_sheet, read_dataset
from mccstats.experiment.fitting.preparation import coded_by_shares
from mccstats.experiment.identity import is_library_name
from mccstats.experiment.methods import Method, parts_of
from mccstats.experiment.records import Record
from mccstats.sheets.cells import is_text
from mccstats.sheets.sheet import Sheet

_FEWEST_NAMES = 20  # rows, above which a column of distinct texts was left out


@dataclass
class Format1:
    """What the lines of format 1 hold: fingerprints by name, and the fits.

    `leaky` names the datasets that are read as they were then, though today they would get other splits or features.
    """

    datasets: dict[str, str] = field(default_factory=dict)
    methods: dict[str, str] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    leaky: set[str] = field(default_factory=set)

    def read(self, sheet: Sheet, name: str, options: DataOptions) -> Dataset:
        """As `dataset_of_sheet`, but a dataset that was begun in format 1, and is unchanged, is read as it was then."""
        if name not in self.datasets or options.time is not None or not (options.groups is None or options.plain):
            return dataset_of_sheet(sheet, name, options)
        target = find_class(sheet, options.target)
        unused = [target.name, *options.columns("drop", sheet.columns)]
        features = [c for c in sheet.columns if c not in unused and not is_row_id(c) and not _all_distinct(sheet, c)]
        begun = read_dataset(sheet, name, target, features, options)
        if begun.values_digest != self.datasets[name]:
            return dataset_of_sheet(sheet, name, options)
        with suppress(InputError):
            today = dataset_of_sheet(sheet, name, options)
            if today.features == features:
                return today
            begun = replace(begun, links=today.links)
        self.leaky.add(name)
        return begun

    def as_begun(self, dataset: Dataset, options: DataOptions) -> Dataset:
        """Give a dataset that was begun in format 1 the plain splits that it had, unless the user asks for others.

        Where those splits may leak, it warns.
        """
        if not self.has(dataset) or dataset.timeline or not (options.groups is None or options.plain):
            return dataset
        if dataset.links and not options.plain:
            self.leaky.add(dataset.name)
        if dataset.name in self.leaky:
            warnings.warn(
                f"{dataset.name} keeps the plain splits and the features that this run began with. They may leak "
                "subjects, copies or IDs, which makes scores too high. For sound scores, run again into a new file "
                "with -o.",
                stacklevel=3,
            )
        return replace(dataset, grouping=None, groups_chosen=True)

    def refuse_new_method(self, dataset: str, method: Method) -> None:
        """Refuse to add a method to a dataset whose old splits may leak. The run's own methods may finish."""
        began_with_it = method.name in self.methods and _fingerprint(method) in (self.methods[method.name], None)
        if dataset in self.leaky and not began_with_it:
            raise InputError(
                f"{dataset} was begun on plain splits that may leak subjects, copies or IDs, so the method "
                f"'{method.name}' is not added to them. Run all the methods into a new file with -o."
            )

    def has(self, dataset: Dataset) -> bool:
        return self.datasets.get(dataset.name) == dataset.values_digest

    def is_plain(self, dataset: Dataset) -> bool:
        """Whether the dataset was begun in format 1, and is still split as it was then."""
        return self.has(dataset) and dataset.grouping is None and dataset.timeline is None

    def sound_records(self, datasets: Sequence[Dataset], methods: Sequence[Method]) -> Iterator[Record]:
        """The fits that would come out the same today. The others are fitted again."""
        same = [method for method in methods if _fingerprint(method) == self.methods.get(method.name, "")]
        sound = {(d.name, m.name) for d in filter(self.is_plain, datasets) for m in same if _unaffected(d, m)}
        return (record for record in self.records if (record["dataset"], record["method"]) in sound)


def _all_distinct(sheet: Sheet, column: str) -> bool:
    many = len(sheet.cells) > _FEWEST_NAMES and column not in sheet.nominal
    return many and is_text(sheet, column) and sheet.cells[column].is_unique


def _unaffected(dataset: Dataset, method: Method) -> bool:
    """Whether format 1 gave the scores that today's fits would.

    It recoded the labels as 0, 1, …, misread the margins for pairs of classes, and gave every category a column.
    """
    recoded = dataset.labels.tolist() != list(range(len(dataset.classes)))
    in_order = bool((np.sort(dataset.labels) == dataset.labels).all())
    scored = any(getattr(part, "scoring", None) for part in parts_of(method.estimator))  # 'f1' means the label 1
    if recoded and (method.names_labels or scored or not in_order):
        return False
    by_pairs = any(getattr(part, "decision_function_shape", "") == "ovo" for part in parts_of(method.estimator))
    return not (by_pairs and len(dataset.classes) > 2) and not coded_by_shares(dataset)


def _fingerprint(method: Method) -> str | None:
    """The method's fingerprint in format 1. None unless it is made of libraries' estimators and plain values."""
    try:
        return hashlib.sha256(_settings(method.estimator).encode()).hexdigest()
    except TypeError:
        return None


def _settings(value: Any) -> str:
    if (inspect.isclass(value) or inspect.isfunction(value)) and is_library_name(value):
        return f"{value.__module__.partition('.')[0]}.{value.__qualname__}"
    if hasattr(type(value), "get_params") and type(value).__name__ != "FrozenEstimator":
        defaults = {name: p.default for name, p in inspect.signature(type(value)).parameters.items()}
        own = value.get_params(deep=False).items()
        given = {name: _settings(v) for name, v in own if name not in ("n_jobs", "verbose", "memory")}
        changed = {name: text for name, text in given.items() if text != _settings(defaults.get(name))}
        return f"{_settings(type(value))}{sorted(changed.items())}"
    if isinstance(value, Mapping):
        return str(sorted((str(key), _settings(item)) for key, item in value.items()))
    if isinstance(value, list | tuple | np.ndarray | range):
        return str([_settings(item) for item in value])
    if value is None or isinstance(value, bool | int | float | str | np.generic):
        return repr(value.item() if isinstance(value, np.generic) else value)
    raise TypeError(type(value))
