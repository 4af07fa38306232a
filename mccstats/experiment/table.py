"""The canonical results file, from the records of the fits."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.evaluate import Record
from mccstats.metrics.confusion import FORMULAS, Confusion, undefined_labels

_COUNTS = ["tp", "fp", "fn", "tn"]
_TIMES = ["fit_time", "predict_time"]
COLUMNS = ["dataset", "method", "repeat", "fold", *FORMULAS, "roc_auc", "average_precision", *_COUNTS, "confusion"]
COLUMNS += [*_TIMES, "n_train", "n_test", "imbalance_ratio", "group", "undefined", "failure"]


def results_csv(datasets: Sequence[Dataset], records: dict[str, list[Record]]) -> bytes:
    """`records` has each dataset's fits, in order."""
    table = pd.concat([_rows(dataset, records[dataset.name]) for dataset in datasets]).reindex(columns=COLUMNS)
    table = table.astype(dict.fromkeys(_COUNTS, "Int64")).round(dict.fromkeys(_TIMES, 7))
    for column in ("dataset", "method"):  # a spreadsheet would run such a name; the reader drops the quote
        table[column] = table[column].map({name: re.sub(r"^(?=[=+@-])", "'", name) for name in table[column].unique()})
    unused = [column for column in ("confusion", "group", "failure", *_COUNTS) if table[column].isna().all()]
    return table.drop(columns=unused).to_csv(index=False, lineterminator="\n").encode()


def _rows(dataset: Dataset, records: list[Record]) -> pd.DataFrame:
    rows = pd.DataFrame(records).drop(columns="confusion", errors="ignore")
    rows = rows.assign(imbalance_ratio=dataset.imbalance_ratio, **({"group": dataset.group} if dataset.group else {}))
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
