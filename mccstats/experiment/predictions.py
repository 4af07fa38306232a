"""The file of predictions: a row for each fit and test row, in a layout that `read_results` knows."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.records import Record, unpacked_predictions
from mccstats.experiment.table import as_csv, guarded
from mccstats.results.keys import KEYS

_FACTS = ["n_train", "n_test", "imbalance_ratio", "group", "split_design", "kept_together", "run_doubts"]


def predictions_csv(datasets: Sequence[Dataset], records: Sequence[Record], results: pd.DataFrame) -> bytes:
    """`results` has a row for each of `records`."""
    by_name = {dataset.name: dataset for dataset in datasets}
    fits = [i for i, record in enumerate(records) if "predictions" in record]
    parts = [pd.DataFrame(dict(_columns(by_name[records[i]["dataset"]], records[i]))) for i in fits]
    shared = results.iloc[np.repeat(fits, [len(part) for part in parts])].reset_index(drop=True)
    facts = shared[[column for column in _FACTS if column in shared]]
    return as_csv(pd.concat([shared[KEYS], pd.concat(parts, ignore_index=True), facts], axis="columns"))


def _columns(dataset: Dataset, record: Record) -> Iterator[tuple[str, object]]:
    rows, predicted, scores = unpacked_predictions(record["predictions"])
    first_row = dataset.y.size - dataset.n_test if dataset.n_test else 0  # a test set counts its own rows
    classes = np.array([name if name[1:].isdecimal() else guarded(name) for name in dataset.classes], dtype=object)
    yield from {"row": rows - first_row, "y_true": classes[dataset.y[rows]], "y_pred": classes[predicted]}.items()
    names = ["y_score"] if len(classes) == 2 else [f"score_{name}" for name in dataset.classes]
    yield from zip(names, scores.T, strict=False)
    if dataset.positive is not None:
        yield "positive_class", classes[dataset.positive]
    if dataset.groups is not None:
        yield "subject", pd.array(dataset.groups[rows], dtype="Int64")
