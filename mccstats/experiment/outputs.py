"""The results file and the predictions file, from the records of the fits."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.doubts import RunDoubts
from mccstats.experiment.records import Record, unpacked_predictions
from mccstats.experiment.splits import Scheme
from mccstats.metrics.confusion import FORMULAS, Confusion, undefined_labels
from mccstats.results import KEYS

_COUNTS = ["tp", "fp", "fn", "tn"]
_TIMES = ["fit_time", "predict_time"]
COLUMNS = ["dataset", "method", "repeat", "fold", *FORMULAS, "roc_auc", "average_precision", *_COUNTS, "confusion"]
COLUMNS += [*_TIMES, "n_train", "n_test", "imbalance_ratio", "group", "split_design", "kept_together", "best_params"]
COLUMNS += ["undefined", "failure", "run_doubts", "run_steps"]
_OPTIONAL = ["confusion", "group", "kept_together", "best_params", "failure", "run_doubts", "run_steps", *_COUNTS]

_FACTS = ["n_train", "n_test", "imbalance_ratio", "group", "split_design", "kept_together", "run_doubts", "run_steps"]


def results_table(
    datasets: Sequence[Dataset],
    levels: Mapping[str, Mapping[str, str]],
    scheme: Scheme,
    doubts: Mapping[str, RunDoubts],
    records: Sequence[Record],
    *,
    prepared: bool,
) -> pd.DataFrame:
    """A row for each record. The records must stand in the order of the datasets.

    `levels` has each method's level of each factor, and `doubts` what was doubted about each dataset, both by name.
    The features were `prepared` unless the user turned that off.
    """
    by_dataset = [list(own) for _, own in groupby(records, key=itemgetter("dataset"))]
    parts = [_result_rows(dataset, scheme, own) for dataset, own in zip(datasets, by_dataset, strict=True)]
    table = pd.concat(parts, ignore_index=True).reindex(columns=COLUMNS)
    table = table.astype(dict.fromkeys(_COUNTS, "Int64")).round(dict.fromkeys(_TIMES, 7))
    table["run_doubts"] = table["dataset"].map({name: own.as_json() for name, own in doubts.items()})
    steps = table["best_params"].notna().map({True: "tuned", False: ""})
    table["run_steps"] = ("prepared " * prepared + steps).str.strip().replace("", None)
    factors = list(dict.fromkeys(factor for own in levels.values() for factor in own))
    for place, factor in enumerate(factors, start=COLUMNS.index("method") + 1):
        table.insert(place, factor, table["method"].map({name: own.get(factor, "") for name, own in levels.items()}))
    for column in ("dataset", "method", *factors, "kept_together"):
        table[column] = table[column].map({name: guarded(name) for name in table[column].dropna().unique()})
    return table.drop(columns=[column for column in _OPTIONAL if table[column].isna().all()])


def guarded(name: str) -> str:
    """Put a quote before a name such as '=1+1', which a spreadsheet would run. `read_results` drops it again."""
    return re.sub(r"^(?=[=+@-])", "'", name)


def as_csv(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False, lineterminator="\n").encode()


def _result_rows(dataset: Dataset, scheme: Scheme, records: list[Record]) -> pd.DataFrame:
    facts: dict[str, Any] = {
        "imbalance_ratio": dataset.imbalance_ratio,
        "group": dataset.group,
        "split_design": scheme.design(dataset),
        "kept_together": dataset.grouping and dataset.grouping.name,
    }
    rows = pd.DataFrame(records).drop(columns="confusion", errors="ignore")
    rows = rows.assign(**{name: fact for name, fact in facts.items() if fact})
    fitted = [i for i, record in enumerate(records) if "confusion" in record]
    if not fitted:
        return rows
    matrices = np.array([records[i]["confusion"] for i in fitted])
    c = Confusion.of_matrices(matrices, dataset.positive)
    codes, labels = undefined_labels(c)
    scores: dict[str, Any] = {name: formula(c) for name, formula in FORMULAS.items()}
    scores["undefined"] = np.array(labels)[codes]
    if (p := dataset.positive) is not None:
        scores |= {
            "tp": c.right[p],
            "fp": c.predicted[p] - c.right[p],
            "fn": c.actual[p] - c.right[p],
            "tn": c.rejected[p],
        }
    if len(dataset.classes) > 2:
        scores["confusion"] = [" | ".join(" ".join(map(str, row)) for row in matrix) for matrix in matrices]
    return rows.join(pd.DataFrame(scores, index=fitted))


def predictions_csv(datasets: Sequence[Dataset], records: Sequence[Record], results: pd.DataFrame) -> bytes:
    """A row for each fit and test row, in a layout that `read_results` knows. `results` has a row for each record."""
    by_name = {dataset.name: dataset for dataset in datasets}
    fits = [i for i, record in enumerate(records) if "predictions" in record]
    parts = [pd.DataFrame(dict(_prediction_columns(by_name[records[i]["dataset"]], records[i]))) for i in fits]
    shared = results.iloc[np.repeat(fits, [len(part) for part in parts])].reset_index(drop=True)
    facts = shared[[column for column in _FACTS if column in shared]]
    return as_csv(pd.concat([shared[KEYS], pd.concat(parts, ignore_index=True), facts], axis="columns"))


def _prediction_columns(dataset: Dataset, record: Record) -> Iterator[tuple[str, object]]:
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
