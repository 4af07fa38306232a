"""`run`: every method on the same splits of every dataset."""

import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from mccstats.errors import InputError, OutputError
from mccstats.experiment.checkpoint import Checkpoint, Key, Plan, key_of
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.loading import input_files, load_datasets
from mccstats.experiment.evaluate import Record
from mccstats.experiment.methods import Method, resolve_methods
from mccstats.experiment.progress import introduction, problems, progress_bar
from mccstats.experiment.splits import Scheme, parse_scheme
from mccstats.experiment.table import results_csv
from mccstats.experiment.workers import finished_splits
from mccstats.files import check_target
from mccstats.results.model import Results
from mccstats.results.options import Names
from mccstats.results.read import read_results


def run(
    data: Any,
    methods: Any,
    *,
    cv: str | int | None = None,
    holdout: str | float | None = None,
    seed: int = 0,
    output: str | PathLike[str] | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
    target: str | None = None,
    positive: Any = None,
    drop: Names = (),
    preprocess: bool = True,
    progress: bool = True,
) -> Results:
    """Fit and score each method on each split, and return the results for `compare` or `write_report`.

    - `data`: a file, a folder, "keel64" or "medical", a DataFrame, an (X, y) pair, or a list or dict of these.
      `target` names the class column, `positive` the positive class (else the minority), `drop` other columns.
    - `methods`: short names, import paths or estimators, in a list or a dict by name.
    - `cv="10x10"` or `holdout="10x0.3"` (the default) sets the splits. Scores depend on `seed` alone.
    - `output`: the CSV file to write. With it, finished fits are kept and the same call resumes.
    - `jobs`: processes, −1 for all cores. `scheduler`: a Dask scheduler's address.
    - `preprocess=False` hands each method the features as a DataFrame, unimputed and unscaled.

    A fit that fails is recorded in the `failure` column, and all are summed up in one warning.
    """
    scheme, learners = parse_scheme(cv, holdout, seed), resolve_methods(methods)
    if not isinstance(jobs, int) or jobs == 0:
        raise InputError(f"--jobs takes a number of processes, or -1 for all cores; got {jobs}.")
    if output is not None:
        _check_output(Path(output), input_files(data))
    datasets = load_datasets(data, target=target, positive=positive, drop=drop)
    for dataset in datasets:
        scheme.check(dataset)
    plan = Plan(
        {"design": str(scheme), "seed": scheme.seed, "preprocessing": preprocess},
        {dataset.name: dataset.fingerprint for dataset in datasets},
        {method.name: method.fingerprint for method in learners},
    )
    checkpoint = None if output is None else Checkpoint(Path(output), plan)
    records = {key: r for key, r in checkpoint.records.items() if "failure" not in r} if checkpoint else {}
    total = len(datasets) * len(learners) * scheme.repeats * scheme.folds
    if progress:
        print(*introduction(datasets, len(learners), scheme, len(records)), sep="\n", file=sys.stderr)
    if len(records) < total:
        tasks = _tasks(datasets, learners, scheme, frozenset(records), preprocess)
        with progress_bar(len(records), total, progress) as advance, finished_splits(tasks, jobs, scheduler) as splits:
            for finished in splits:
                records |= {key_of(record): record for record in finished}
                if checkpoint:
                    checkpoint.add(finished)
                advance(len(finished))
    return _finish(datasets, learners, records, checkpoint, progress)


def _check_output(output: Path, inputs: list[Path]) -> None:
    check_target(output, inputs)
    if output.suffix.casefold() != ".csv":
        raise InputError(f"{output}: results are written as CSV. Give -o a name that ends in .csv.")
    for folder in inputs:
        if folder.is_dir() and output.resolve().is_relative_to(folder.resolve()):
            raise InputError(
                f"{output} lies in the data folder, where it would be taken for a dataset. Use -o outside it."
            )


def _tasks(
    datasets: Sequence[Dataset], methods: Sequence[Method], scheme: Scheme, done: frozenset[Key], preprocess: bool
) -> Iterator[tuple[Any, ...]]:
    """One split of each dataset in turn, so that the early fits tell how long the rest will take."""
    for splits in zip(*(scheme.splits(dataset) for dataset in datasets), strict=True):
        for dataset, split in zip(datasets, splits, strict=True):
            if due := [m for m in methods if (dataset.name, m.name, split.repeat, split.fold) not in done]:
                yield dataset, split, due, preprocess


def _finish(
    datasets: Sequence[Dataset],
    methods: Sequence[Method],
    records: dict[Key, Record],
    checkpoint: Checkpoint | None,
    progress: bool,
) -> Results:
    place = {method.name: i for i, method in enumerate(methods)}
    by_dataset: dict[str, list[Record]] = {dataset.name: [] for dataset in datasets}
    for key in sorted(records, key=lambda key: (place[key[1]], *key[2:])):
        by_dataset[key[0]].append(records[key])
    ordered = [record for own in by_dataset.values() for record in own]
    failures = "\n".join(problems(ordered, "failure"))
    if all("failure" in record for record in ordered):
        raise OutputError(f"Every fit failed.\n{failures}")
    content = results_csv(datasets, by_dataset)
    if checkpoint:
        checkpoint.publish(content)
    for line in problems(ordered, "warning") if progress else ():
        print(line, file=sys.stderr)
    if failures:
        warnings.warn(f"Some fits failed and have no scores.\n{failures}", stacklevel=3)
    if checkpoint:
        return read_results(checkpoint.output)
    names = dict.fromkeys(["dataset", "method"], str)
    return read_results(pd.read_csv(io.BytesIO(content), dtype=names, keep_default_na=False, na_values=[""]))
