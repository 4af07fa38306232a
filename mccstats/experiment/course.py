"""The course of a run: what can be resumed, the fits that are due, and the files at the end."""

import io
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import product, zip_longest
from pathlib import Path
from uuid import uuid4

import pandas as pd

from mccstats.errors import OutputError
from mccstats.experiment.checkpoint import Checkpoint, Plan
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.doubts import RunDoubts, find_doubts
from mccstats.experiment.data.leaks import refuse_unclear
from mccstats.experiment.fitting.cluster import on_cluster
from mccstats.experiment.fitting.cores import on_cores
from mccstats.experiment.fitting.evaluate import FitOptions, has_margins_and_probabilities
from mccstats.experiment.fitting.sandbox import Task
from mccstats.experiment.methods import Method
from mccstats.experiment.predictions import predictions_csv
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
from mccstats.experiment.splits import Scheme, Split
from mccstats.experiment.table import as_csv, results_table
from mccstats.files import write_atomically
from mccstats.limits import MAX_ROWS, within
from mccstats.results.model import Results
from mccstats.results.read import read_results


@dataclass(frozen=True)
class Experiment:
    """`progress` says whether to tell the person who waits."""

    datasets: list[Dataset]
    methods: list[Method]
    scheme: Scheme
    options: FitOptions
    checkpoint: Checkpoint | None
    predictions: Path | None
    progress: bool

    @cached_property
    def _plan(self) -> Plan:
        """A method that cannot be shown to be the same gets a fingerprint that no other run has."""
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
        firsts = {dataset: self.scheme.first_split(dataset) for dataset in self.datasets}
        doubts = {}
        for dataset in self.datasets:
            ignored = self.scheme.ignored_links(dataset)
            refuse_unclear(dataset, ignored)
            doubts[dataset.name] = find_doubts(dataset, ignored)
        if self.predictions:
            rows = len(self.methods) * sum(self._n_splits[d] * split.test.size for d, split in firsts.items())
            within(rows, MAX_ROWS, "predictions", "--predictions", "Use fewer repeats, datasets or methods.")
        records = self._resume()
        if self.progress:
            self._introduce(records, firsts, doubts)
        self._fit(records, jobs, scheduler)
        return self._finish(records, doubts)

    def _resume(self) -> dict[Key, Record]:
        """The fits that still stand."""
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
        """Earlier releases saved margins where there were probabilities too."""
        if "prefers_probabilities" in record:
            return True
        method = next(method for method in self.methods if method.name == record["method"])
        return "predictions" in record and not has_margins_and_probabilities(method.estimator)

    def _introduce(
        self, records: dict[Key, Record], firsts: dict[Dataset, Split], doubts: dict[str, RunDoubts]
    ) -> None:
        lines = [*introduction(firsts, len(self.methods), self.scheme, len(records), self.options.preprocess)]
        lines += doubt_lines(doubts)
        lines += method_lines(self._unfinished(records), self.options.preprocess)
        lines += repeated_splits(self._n_splits, self.scheme)
        if self.checkpoint:
            earlier = [*self.checkpoint.format_1.records, *self.checkpoint.records]
            lines += changes(earlier, records, self._plan, self.methods)
        print(*lines, sep="\n", file=sys.stderr)

    def _tasks(self, done: frozenset[Key]) -> Iterator[Task]:
        """One split of each dataset in turn, so that the early fits tell how long the rest will take."""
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
        table = results_table(self.datasets, self.methods, self.scheme, doubts, ordered)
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
