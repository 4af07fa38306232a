"""`run`: every method on the same splits of every dataset."""

from contextlib import nullcontext
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from mccstats.errors import InputError
from mccstats.experiment.checkpoint import open_checkpoint
from mccstats.experiment.course import Experiment
from mccstats.experiment.data.loading import input_files, read_datasets
from mccstats.experiment.data.options import DataOptions
from mccstats.experiment.factors import crossed_methods
from mccstats.experiment.fitting.evaluate import FitOptions
from mccstats.experiment.format_1 import Format1
from mccstats.experiment.methods import checked_methods, resolve_methods
from mccstats.experiment.splits import parse_scheme
from mccstats.files import check_target
from mccstats.results.model import Results
from mccstats.results.options import Names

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
    """Fit and score each method on each split, and return the results for `compare` or `write_report`.

    - `data`: a file, a folder, "keel64" or "medical", a DataFrame, an (X, y) pair, or a list or dict of these.
      `target` names the class column, `positive` the positive class (else the minority), `drop` columns that are no
      features, and `keep` those that are, though they look like IDs or dates.
    - `methods`: short names, import paths or estimators, in a list or a dict by name.
    - `factors`: a dict of such lists or dicts, such as resamplers and classifiers. Each combination is a method.
    - `cv="10x10"` or `holdout="10x0.3"` (the default) sets the splits. `cv` also takes a scikit-learn splitter, or
      pairs of training and test rows. Scores depend on `seed` alone.
    - `groups`: the column of subjects, or a value for each row. By default it is looked for. A subject's rows, and
      copies of a row, stay on one side of each split; "none" turns that off.
    - `time`: the column that orders the rows, or a value for each. Methods then train on the past.
    - `output`: the CSV file to write. With it, finished fits are kept and the same call resumes.
    - `predictions`: a CSV file for each test row's label and score.
    - `jobs`: processes, −1 for all cores. `scheduler`: a Dask scheduler's address. `timeout`: seconds for one fit.
    - `preprocess=False` hands each method the features as a DataFrame, unimputed and unscaled.

    A fit that fails is recorded in the `failure` column, and all are summed up in one warning.
    """
    learners = checked_methods([*([] if factors is None else crossed_methods(factors)), *resolve_methods(methods)])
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
        return Experiment(datasets, learners, scheme, options, checkpoint, predictions, progress).run(jobs, scheduler)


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
