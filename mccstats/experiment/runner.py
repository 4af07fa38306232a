"""`run`: every method on the same splits of every dataset, resumed where a checkpoint allows."""

import io
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import product, zip_longest
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd

from mccstats.errors import InputError, OutputError
from mccstats.experiment.checkpoint import Checkpoint, Plan, open_checkpoint
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.doubts import RunDoubts, find_doubts
from mccstats.experiment.data.from_sheet import DataOptions
from mccstats.experiment.data.leaks import refuse_unclear
from mccstats.experiment.data.loading import input_files, read_datasets
from mccstats.experiment.fitting.cluster import on_cluster
from mccstats.experiment.fitting.evaluate import FitOptions, has_margins_and_probabilities
from mccstats.experiment.fitting.sandbox import Task, on_cores
from mccstats.experiment.format_1 import Format1
from mccstats.experiment.methods import Method, checked_methods, crossed_methods, resolve_methods
from mccstats.experiment.outputs import as_csv, predictions_csv, results_table
from mccstats.experiment.progress import (
    changes,
    doubt_lines,
    introduction,
    method_lines,
    problems,
    progress_bar,
    repeated_splits,
)
from mccstats.experiment.records import Key, Record, key_of
from mccstats.experiment.splits import Scheme, Split, parse_scheme
from mccstats.files import check_target, write_atomically
from mccstats.limits import MAX_ROWS, within
from mccstats.reading.options import Names
from mccstats.reading.read import read_results
from mccstats.results import Results

_LONGEST_TIMEOUT = 4_000_000  # seconds, which every system's timers can count


def run(
    data: Any,
    methods: Any = (),
    *,
    factors: Any = None,
    cv: Any = None,
    holdout: str | float | None = None,
    test: Any = None,
    groups: Any = None,
    time: Any = None,
    seed: int = 0,
    output: str | PathLike[str] | None = None,
    predictions: str | PathLike[str] | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
    timeout: float | None = None,
    target: str | None = None,
    positive: Any = None,
    drop: Names = (),
    keep: Names = (),
    sheet: str | None = None,
    preprocess: bool = True,
    progress: bool = True,
) -> Results:
    """Fit and score each method on the same splits of each dataset.

    Rows of one subject, and copies of a row, stay on one side of each split. The scores depend on `seed` alone.

    Parameters
    ----------
    data : path, str, DataFrame, (X, y) or Dataset, or a list or dict of these
        The datasets, as for `load_datasets`.
    methods : str or estimator, or a list or dict of these
        Short names such as "logistic", import paths or scikit-learn estimators. A dict gives their names.
    factors : dict, optional
        Lists or dicts of steps, such as resamplers and then classifiers. Each combination is a method.
    cv : str, int, splitter or iterable, optional
        Cross-validation as repeats × folds, such as "10x10"; a scikit-learn splitter; or pairs of training and test
        rows.
    holdout : str or float, optional
        Random splits as repeats × test share. The default is "10x0.3".
    test : path, DataFrame or (X, y), optional
        An external test set, in place of splits. Save the `predictions` to compare the methods on it.
    groups, time, target, positive, drop, keep, sheet : optional
        How to read the data, as for `load_datasets`. With `time`, methods train on the past and test on the future.
    seed : int
        The seed of the splits, and of each estimator that has none.
    output : path, optional
        The CSV file for the results. With it, finished fits are kept and the same call resumes.
    predictions : path, optional
        A CSV file for each test row's label and score.
    jobs : int
        The number of processes; −1 uses all cores.
    scheduler : str, optional
        The address of a Dask scheduler, on whose workers the fits then run.
    timeout : float, optional
        The seconds after which a fit fails.
    preprocess : bool
        Whether to impute, scale and encode the features on each training split. If not, methods get a DataFrame.
    progress : bool
        Whether to print how the data were understood, and a progress bar.

    Returns
    -------
    Results
        A row for each dataset, method and split, for `compare` or `write_report`. A fit that failed has its reason in
        the column `failure`, and all of them are summed up in one warning.

    Raises
    ------
    InputError
        If the data or an option cannot be used, or if rows belong together in a way that only you can settle.
    OutputError
        If every fit failed, or a file cannot be written.

    Examples
    --------
    Of the 150 irises, a third are of each kind, so always guessing one kind is right a third of the time.

    >>> import mccstats as ms
    >>> from sklearn.datasets import load_iris
    >>> results = ms.run(load_iris(return_X_y=True), "majority,tree", cv="2x5", groups="none", progress=False)
    >>> results.methods, len(results.frame)
    (['majority', 'tree'], 20)
    >>> print(results.frame.query("method == 'majority'")["accuracy"].mean().round(3))
    0.333
    """
    chosen = checked_methods([*([] if factors is None else crossed_methods(factors)), *resolve_methods(methods)])
    _check_limits(jobs, timeout)
    output, predictions = (None if path is None else Path(path) for path in (output, predictions))
    _check_outputs(output, predictions, input_files(data) + input_files(test))
    reading = DataOptions(
        target=target, positive=positive, drop=drop, keep=keep, groups=groups, time=time, sheet=sheet, test=test
    )
    with open_checkpoint(output) if output else nullcontext() as checkpoint:
        older = checkpoint.format_1 if checkpoint else Format1()
        datasets = [older.as_begun(dataset, reading) for dataset in read_datasets(data, reading, older.read)]
        scheme = parse_scheme(cv, holdout, seed, datasets)
        options = FitOptions(preprocess, predictions is not None, timeout)
        return Experiment(datasets, chosen, scheme, options, checkpoint, predictions, progress).run(jobs, scheduler)


def _check_limits(jobs: int, timeout: float | None) -> None:
    if not isinstance(jobs, int) or jobs == 0:
        raise InputError(f"--jobs takes a number of processes, or -1 for all cores; got {jobs}.")
    if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout < _LONGEST_TIMEOUT):
        raise InputError(f"--timeout takes the seconds that one fit may last, such as 600; got {timeout}.")


def _check_outputs(output: Path | None, predictions: Path | None, inputs: list[Path]) -> None:
    if output and predictions and output.resolve() == predictions.resolve():
        raise InputError(f"{output} cannot hold both the results and the predictions. Give --predictions another file.")
    for path, flag in ((output, "-o"), (predictions, "--predictions")):
        if path is None:
            continue
        check_target(path, inputs)
        if path.suffix.casefold() != ".csv":
            raise InputError(f"{path}: results are written as CSV. Give {flag} a name that ends in .csv.")
        if any(folder.is_dir() and path.resolve().is_relative_to(folder.resolve()) for folder in inputs):
            raise InputError(
                f"{path} lies in the data folder, where it would be taken for a dataset. Use {flag} outside it."
            )
    if predictions and not output and predictions.exists():
        raise InputError(f"{predictions} exists. Choose another file, or give an output, with which a run can resume.")


@dataclass(frozen=True)
class Experiment:
    """One run, from its checkpoint to its files. With `progress` it prints what it does."""

    datasets: list[Dataset]
    methods: list[Method]
    scheme: Scheme
    options: FitOptions
    checkpoint: Checkpoint | None
    predictions: Path | None
    progress: bool

    @cached_property
    def _plan(self) -> Plan:
        """What the scores depend on. A method with no identity gets a random one, and so is always fitted again."""
        return Plan(
            {"design": str(self.scheme), "seed": self.scheme.seed, "preprocessing": self.options.preprocess},
            {dataset.name: self.scheme.fingerprint(dataset) for dataset in self.datasets},
            {method.name: method.identity.digest or uuid4().hex for method in self.methods},
        )

    @cached_property
    def _split_keys(self) -> dict[str, set[tuple[int, int]]]:
        return {dataset.name: self.scheme.keys(dataset) for dataset in self.datasets}

    @cached_property
    def _n_splits(self) -> dict[Dataset, int]:
        return {dataset: len(self._split_keys[dataset.name]) for dataset in self.datasets}

    def run(self, jobs: int, scheduler: str | None) -> Results:
        first_splits = {dataset: self.scheme.first_split(dataset) for dataset in self.datasets}
        doubts = {}
        for dataset in self.datasets:
            ignored = self.scheme.ignored_links(dataset)
            refuse_unclear(dataset, ignored)
            doubts[dataset.name] = find_doubts(dataset, ignored)
        if self.predictions:
            rows = len(self.methods) * sum(self._n_splits[d] * split.test.size for d, split in first_splits.items())
            within(rows, MAX_ROWS, "predictions", "--predictions", "Use fewer repeats, datasets or methods.")
        records = self._resume()
        if self.progress:
            self._introduce(records, first_splits, doubts)
        self._fit(records, jobs, scheduler)
        return self._finish(records, doubts)

    def _resume(self) -> dict[Key, Record]:
        """Return the checkpoint's fits that are still valid, and note in it that this run began."""
        if not (checkpoint := self.checkpoint):
            return {}
        older = checkpoint.format_1
        checkpoint.refuse_other_experiment(self._plan, continued=any(map(older.is_plain, self.datasets)))
        for path in filter(None, (checkpoint.output, self.predictions)):
            checkpoint.refuse_foreign(path)
        records = {key_of(record): record for record in older.sound_records(self.datasets, self.methods)}
        records |= checkpoint.finished(self._plan)
        records = {key: record for key, record in records.items() if key[2:] in self._split_keys[key[0]]}
        records = {key: own for key, own in records.items() if not self.predictions or self._has_predictions(own)}
        for dataset, method in self._unfinished(records):
            older.refuse_new_method(dataset.name, method)
        checkpoint.begin(self._plan)
        return records

    def _unfinished(self, records: dict[Key, Record]) -> list[tuple[Dataset, Method]]:
        done = Counter(key[:2] for key in records)
        pairs = product(self.datasets, self.methods)
        return [
            (dataset, method) for dataset, method in pairs if done[dataset.name, method.name] < self._n_splits[dataset]
        ]

    def _has_predictions(self, record: Record) -> bool:
        """Whether the fit saved today's predictions. Earlier releases saved margins even beside probabilities."""
        if "prefers_probabilities" in record:
            return True
        method = next(method for method in self.methods if method.name == record["method"])
        return "predictions" in record and not has_margins_and_probabilities(method.estimator)

    def _introduce(
        self, records: dict[Key, Record], first_splits: dict[Dataset, Split], doubts: dict[str, RunDoubts]
    ) -> None:
        lines = [*introduction(first_splits, len(self.methods), self.scheme, len(records), self.options.preprocess)]
        lines += doubt_lines(doubts)
        lines += method_lines(self._unfinished(records), self.options.preprocess)
        lines += repeated_splits(self._n_splits, self.scheme)
        if self.checkpoint:
            earlier = [*self.checkpoint.format_1.records, *self.checkpoint.records]
            lines += changes(earlier, records, self._plan, self.methods)
        print(*lines, sep="\n", file=sys.stderr)

    def _tasks(self, done: frozenset[Key]) -> Iterator[Task]:
        """Yield the due tasks, a split of each dataset in turn, so that early fits tell how long the rest take."""
        for splits in zip_longest(*map(self.scheme.splits, self.datasets)):
            for dataset, split in zip(self.datasets, splits, strict=True):
                if split is None:
                    continue
                due = {m.name: m for m in self.methods if (dataset.name, m.name, split.repeat, split.fold) not in done}
                if due:
                    yield Task(dataset, split, due, self.options)

    def _fit(self, records: dict[Key, Record], jobs: int, scheduler: str | None) -> None:
        """Add the fits that are due to `records`, and to the checkpoint as each arrives."""
        total = len(self.methods) * sum(self._n_splits.values())
        if len(records) == total:
            return
        tasks = self._tasks(frozenset(records))
        if scheduler:
            arriving = on_cluster(tasks, self.methods, scheduler)
        else:
            arriving = on_cores(tasks, self.datasets, self.methods, jobs)
        may_read = {method.name for method in self.methods if method.identity.may_read_files}
        with progress_bar(len(records), total, self.progress) as advance, closing(arriving):
            for record in arriving:
                if record["method"] not in may_read:  # a worker tells of the files that any of its methods read
                    record.pop("read", None)
                records[key_of(record)] = record
                if self.checkpoint:
                    self.checkpoint.add([record | {"plan": self._plan.of(record)}])
                advance()

    def _finish(self, records: dict[Key, Record], doubts: dict[str, RunDoubts]) -> Results:
        datasets = {dataset.name: i for i, dataset in enumerate(self.datasets)}
        methods = {method.name: i for i, method in enumerate(self.methods)}
        ordered = [records[key] for key in sorted(records, key=lambda k: (datasets[k[0]], methods[k[1]], *k[2:]))]
        failures = "\n".join(problems(ordered, "failure"))
        if all("failure" in record for record in ordered):
            raise OutputError(f"Every fit failed.\n{failures}")
        levels = {method.name: method.levels for method in self.methods}
        table = results_table(self.datasets, levels, self.scheme, doubts, ordered, prepared=self.options.preprocess)
        content = as_csv(table)
        write = self.checkpoint.publish if self.checkpoint else write_atomically
        if self.checkpoint:
            write(self.checkpoint.output, content)
        if self.predictions:
            write(self.predictions, predictions_csv(self.datasets, ordered, table))
        for line in problems(ordered, "warning") if self.progress else ():
            print(line, file=sys.stderr)
        if failures:
            warnings.warn(f"Some fits failed and have no scores.\n{failures}", stacklevel=4)
        if self.checkpoint:
            return read_results(self.checkpoint.output)
        names = dict.fromkeys(["dataset", "method"], str)
        return read_results(pd.read_csv(io.BytesIO(content), dtype=names, keep_default_na=False, na_values=[""]))
