"""A word beforehand on fits that will take minutes: those of a kernel SVM on many rows."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
from sklearn.svm import SVC, NuSVC

from mccstats.classifiers import ImbalancedSVC
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.fitting.cores import on_cores
from mccstats.experiment.fitting.evaluate import FitOptions
from mccstats.experiment.fitting.sandbox import Task
from mccstats.experiment.methods import Method, parts_of
from mccstats.experiment.splits.scheme import Split

_MANY_ROWS = 10_000  # to train on
_TRIAL_ROWS = 2_500
_TRIAL_SECONDS = 60
_WORTH_A_WORD = 15  # seconds
_GROWTH = 2.2  # libsvm's time grows between the square and the cube of the rows
_UNITS = (("days", 86_400), ("hours", 3_600), ("minutes", 60))


def slow_fits(
    dataset: Dataset, split: Split, n_splits: int, methods: Sequence[Method], options: FitOptions
) -> Iterator[str]:
    """An estimate for each such method, from one trial fit on a few of the split's rows."""
    svms = [m for m in methods if any(isinstance(part, SVC | NuSVC | ImbalancedSVC) for part in parts_of(m.estimator))]
    if not svms or split.train.size < _MANY_ROWS:
        return
    few = np.random.default_rng(0).permutation(split.train)[:_TRIAL_ROWS]
    trial = replace(split, train=few, test=split.test[: _TRIAL_ROWS // 10])
    task = Task(dataset, trial, {m.name: m for m in svms}, FitOptions(options.preprocess, timeout=_TRIAL_SECONDS))
    with closing(on_cores(iter([task]), [dataset], svms, 1)) as records:
        for record in records:
            time = "a long time"
            if "fit_time" in record:
                each = record["fit_time"] * (split.train.size / _TRIAL_ROWS) ** _GROWTH
                if each * n_splits < _WORTH_A_WORD:
                    continue
                time = f"roughly {_rounded(each)} for each split, and {_rounded(each * n_splits)} of one core in all"
            yield (
                f"{record['method']} on {dataset.name} will take {time}: an SVM's time grows with the square of the "
                "rows or faster. For two classes, kernel-mcc takes seconds."
            )


def _rounded(seconds: float) -> str:
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= 2 * size), ("seconds", 1))
    return f"{max(float(f'{seconds / size:.1g}'), 2):,.0f} {unit}"
