"""`Results`: the table in which every reader ends."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.display.words import choices, count, listing
from mccstats.errors import InputError
from mccstats.results.keys import KEYS, describe_key, repeated_keys
from mccstats.tabular.cells import read_labels, read_numbers, resample_label
from mccstats.tabular.sheet import make_sheet
from mccstats.tabular.sources import Origin

FACTS = ["n_train", "n_test", "imbalance_ratio", "n_runs", "sd_rounding"]
ANNOTATIONS = ["group", "undefined", "failure", "split_design", "kept_together", "run_doubts"]
UNNAMED_DATASET = "data"
UNNAMED_METRIC = "score"


def sd_column(metric: str) -> str:
    """The column that holds the SDs typed beside a metric's means."""
    return f"{metric}_sd"


def rename_metric(frame: pd.DataFrame, old: str, new: str) -> pd.DataFrame:
    if new in (*KEYS, *FACTS, *ANNOTATIONS):
        raise InputError(f"'{new}' cannot be the name of a metric. Give a name such as 'mcc'.")
    return frame.rename(columns={old: new, sd_column(old): sd_column(new)})


@dataclass(frozen=True)
class Stated:
    """A figure that a table prints about its own scores, such as an average or a count of wins.

    `text` is the cell as printed, and `metric` is empty where the table has one. A figure of the kind 'gain' speaks
    of one `dataset`, and has a `method` only where the table says whose gain it is.
    """

    kind: str
    label: str
    method: str
    value: float
    text: str = ""
    metric: str = ""
    dataset: str = ""


@dataclass(frozen=True, eq=False)
class Predictions:
    """One method's output on a single test set. `scores` and `probabilities` are those of the class `positive`.

    `subjects` has each row's label in the column `subject_column`, where some subject has several rows.
    """

    truth: np.ndarray
    predicted: np.ndarray
    ids: np.ndarray | None = None
    scores: np.ndarray | None = None
    positive: str | None = None
    subjects: np.ndarray | None = None
    subject_column: str | None = None
    probabilities: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Predictions":
        by_row: dict[str, Any] = {name: v[rows] for name, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **by_row)


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """Validated results, one row for each dataset, method and resample.

    `frame` has `dataset` and `method`; `repeat` and `fold` where the input has them; a column of floats
    for each of `metrics`; and optionally `n_train`, `n_test`, `imbalance_ratio`, `group`, `<metric>_sd`,
    `undefined` (the metrics that were 0/0), `failure` (why a fit has no scores), `split_design`, `kept_together`
    and `run_doubts` (what the run doubted about the dataset, as a JSON object).
    No key occurs twice. `notes` say how the input was understood, and `warnings` what limits it.
    `unnamed` is the metric that the input itself does not name, if there is one, and `preferred` the one that a
    search was refitted by. `directions` (whether higher is better, by metric) and `design` (in the form of --design)
    hold what the input itself says of these.

    Where a row is a mean ± SD, the column `n_runs` has the number of runs behind it, and `sd_rounding` how far
    rounding may have moved an SD that was worked out from another spread. With a second factor, `levels` has the
    results at each of its levels, and `frame` their mean. `bold` has the metric, dataset and method of each score
    that a paper prints in bold, and `caption` is that of its table.
    """

    frame: pd.DataFrame
    metrics: tuple[str, ...]
    notes: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    stated: tuple[Stated, ...] = ()
    warnings: tuple[str, ...] = ()
    unnamed: str | None = None
    predictions: dict[str, Predictions] = field(default_factory=dict)
    preferred: str | None = None
    options: dict[str, object] = field(default_factory=dict)
    directions: dict[str, bool] = field(default_factory=dict)
    design: str | None = None
    levels: dict[str, "Results"] = field(default_factory=dict)
    bold: frozenset[tuple[str, str, str]] = frozenset()
    caption: str = ""

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, metrics: str | Sequence[str]) -> "Results":
        """Validate a long table that has the columns of `Results.frame` under their own names. Nothing is guessed.

        It needs `dataset`, `method` and the `metrics`. Every row is a result, and unknown columns are left out.
        """
        metrics = [metrics] if isinstance(metrics, str) else list(metrics)
        sheet = make_sheet("DataFrame", "", list(frame.columns), frame.reset_index(drop=True))
        if not metrics or not {*metrics}.isdisjoint([*KEYS, *FACTS, *ANNOTATIONS]):
            raise sheet.refuse(f"metrics= takes the columns of scores, such as ['mcc']; got {metrics}.")
        if absent := [column for column in ("dataset", "method", *metrics) if column not in sheet.columns]:
            raise sheet.refuse(f"there is no column '{absent[0]}'.", mend=choices(absent[0], sheet.columns))
        columns: dict[str, object] = {}
        for column in (c for c in (*KEYS, *ANNOTATIONS) if c in sheet.columns):
            columns[column] = labels = read_labels(
                sheet, [column], resample_label if column in ("repeat", "fold") else str
            )
            if column in KEYS and labels.isna().any():
                raise sheet.refuse(
                    f"the {column} is missing.", column, labels.isna(), mend="Fill it in, or delete the row."
                )
        numbers = [c for c in (*metrics, *map(sd_column, metrics), *FACTS) if c in sheet.columns]
        table = pd.DataFrame(columns | {column: read_numbers(sheet, [column]).values for column in numbers})
        if (same := repeated_keys(table)) is not None:
            raise sheet.refuse(f"{describe_key(table, same)} occurs twice.", at=same, mend="Give each row its own key.")
        return cls(table, tuple(metrics))

    @property
    def datasets(self) -> list[str]:
        return list(self.frame["dataset"].cat.categories)

    @property
    def methods(self) -> list[str]:
        return list(self.frame["method"].cat.categories)

    @property
    def name(self) -> str:
        return listing([origin.name for origin in self.origins], 3) or "results"

    def __repr__(self) -> str:
        size = f"{count(len(self.datasets), 'dataset')} × {count(len(self.methods), 'method')}"
        head = f"Results: {size}, {count(len(self.frame), 'row')}; metrics: {listing(self.metrics, 12)}"
        return "\n".join([head, *(f"  {note}" for note in self.notes)])
