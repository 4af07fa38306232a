"""`Results`: the table in which every reader ends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.display.words import choices, count, listing
from mccstats.errors import InputError
from mccstats.metrics.risks import Threshold, net_benefit
from mccstats.sheets.cells import read_labels, read_numbers, resample_label
from mccstats.sheets.sheet import make_sheet

FACTS = ["n_train", "n_test", "imbalance_ratio", "n_runs", "sd_rounding"]
ANNOTATIONS = ["group", "undefined", "failure", "split_design", "kept_together", "run_doubts", "run_steps"]
UNNAMED_DATASET = "data"
UNNAMED_METRIC = "score"
KEYS = ["dataset", "method", "repeat", "fold"]


def sd_column(metric: str) -> str:
    """The column that holds the SDs typed beside a metric's means."""
    return f"{metric}_sd"


def se_column(metric: str) -> str:
    """The column that holds the standard error of each of a metric's scores, over its test rows."""
    return f"{metric}_se"


def rename_metric(frame: pd.DataFrame, old: str, new: str) -> pd.DataFrame:
    if new in (*KEYS, *FACTS, *ANNOTATIONS):
        raise InputError(f"'{new}' cannot be the name of a metric. Give a name such as 'mcc'.")
    return frame.rename(columns={old: new, sd_column(old): sd_column(new), se_column(old): se_column(new)})


@dataclass(frozen=True)
class Origin:
    """An input. `name` has no folder, so that a report gives away no path."""

    name: str
    sha256: str
    path: Path | None = None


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
class RunOutput:
    """What one run of a method gave for each test row.

    `predicted` has places in the test set's classes. `scores` and `probabilities` are those of its positive class.
    `item_scores` has each row's own score for the metrics that are means over rows, such as 0 or 1 for an answer.
    `threshold` is the one at which we turned the scores into `predicted`, where the input has no labels.
    """

    predicted: np.ndarray | None = None
    scores: np.ndarray | None = None
    probabilities: np.ndarray | None = None
    item_scores: dict[str, np.ndarray] = field(default_factory=dict)
    threshold: Threshold | None = None

    def at(self, threshold: Threshold, truth: np.ndarray, positive: int, *, weighed: bool = True) -> "RunOutput":
        """Turn the scores of two classes into labels. A `weighed` threshold is a risk, which gives net benefits."""
        assert self.scores is not None
        is_positive, risks = truth == positive, None if threshold.rate else self.probabilities
        called, item_scores = threshold.calls(is_positive, self.scores if risks is None else risks), self.item_scores
        if weighed and risks is not None:
            benefits = net_benefit(1.0 * (called & is_positive), 1.0 * (called & ~is_positive), threshold.value)
            item_scores = item_scores | {"net_benefit": benefits}
        predicted = np.where(called, positive, 1 - positive)
        return replace(self, predicted=predicted, item_scores=item_scores, threshold=threshold)

    def take(self, rows: np.ndarray) -> "RunOutput":
        item_scores = {metric: values[rows] for metric, values in self.item_scores.items()}
        return replace(self, item_scores=item_scores, **_taken(self, rows))


@dataclass(frozen=True, eq=False)
class TestSet:
    """The test rows of a dataset, and each method's `runs` on them.

    `truth` and `positive` are places in `classes`; rows that come with their own scores have none. `subjects` has
    each row's label in the column `subject_column`, where some subject has several rows, and `subgroups` its level.
    """

    __test__ = False  # for pytest

    dataset: str
    n_rows: int
    runs: dict[str, list[RunOutput]]
    ids: np.ndarray | None = None
    classes: tuple[str, ...] = ()
    truth: np.ndarray | None = None
    positive: int | None = None
    subjects: np.ndarray | None = None
    subject_column: str | None = None
    subgroups: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "TestSet":
        """The rows with these numbers, in this order."""
        runs = {method: [run.take(rows) for run in own] for method, own in self.runs.items()}
        return replace(self, n_rows=rows.size, runs=runs, **_taken(self, rows))


def _taken(owner: object, rows: np.ndarray) -> dict[str, Any]:
    return {name: values[rows] for name, values in vars(owner).items() if isinstance(values, np.ndarray)}


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """Validated results, one row for each dataset, method and resample.

    `frame` has `dataset` and `method`; `repeat` and `fold` where the input has them; a column of floats
    for each of `metrics`; and optionally `n_train`, `n_test`, `imbalance_ratio`, `group`, `<metric>_sd`,
    `undefined` (the metrics that were 0/0), `failure` (why a fit has no scores), `split_design`, `kept_together`,
    `run_steps` and `run_doubts` (what the run doubted about the dataset, as a JSON object).
    No key occurs twice. `notes` say how the input was understood, and `warnings` what limits it.
    `unnamed` is the metric that the input itself does not name, if there is one, and `preferred` the one that a
    search was refitted by. `directions` (whether higher is better, by metric) and `design` (in the form of --design)
    hold what the input itself says of these.

    Where a row is a mean ± SD, the column `n_runs` has the number of runs behind it, and `sd_rounding` how far
    rounding may have moved an SD that was worked out from another spread. With a second factor, `levels` has the
    results at each of its levels, and `frame` their mean. `bold` has the metric, dataset and method of each score
    that a paper prints in bold, and `caption` is that of its table.

    Where all methods and runs share each dataset's test rows, `test_sets` has those rows. `splits_differ` where the
    rows' IDs show that they do not. Without rows, a column `<metric>_se` may give each score's standard error.
    `thresholds` are those at which we turned predicted scores into labels.

    Examples
    --------
    >>> import pandas as pd
    >>> import mccstats as ms
    >>> frame = pd.DataFrame({"dataset": ["glass", "glass"], "method": ["A", "B"], "mcc": [0.61, 0.55]})
    >>> ms.Results.from_frame(frame, "mcc")
    Results: 1 dataset × 2 methods, 2 rows; metrics: mcc
    """

    frame: pd.DataFrame
    metrics: tuple[str, ...]
    notes: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    stated: tuple[Stated, ...] = ()
    warnings: tuple[str, ...] = ()
    unnamed: str | None = None
    test_sets: tuple[TestSet, ...] = ()
    preferred: str | None = None
    options: dict[str, object] = field(default_factory=dict)
    directions: dict[str, bool] = field(default_factory=dict)
    design: str | None = None
    levels: dict[str, "Results"] = field(default_factory=dict)
    bold: frozenset[tuple[str, str, str]] = frozenset()
    caption: str = ""
    splits_differ: bool = False
    thresholds: tuple[Threshold, ...] = ()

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
        numbers = [
            c for c in (*metrics, *map(sd_column, metrics), *map(se_column, metrics), *FACTS) if c in sheet.columns
        ]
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


def repeated_keys(frame: pd.DataFrame) -> Bools | None:
    """The rows that share the first key that occurs twice."""
    keys = [frame[key].cat for key in frame.columns.intersection(KEYS)]
    small = math.prod(len(labels.categories) + 1 for labels in keys) < 2**31  # half the memory is twice the speed
    flat: np.ndarray = np.zeros(len(frame), dtype=np.int32 if small else np.int64)
    size = 1
    for labels in keys:
        flat *= len(labels.categories) + 1
        flat += labels.codes.to_numpy()
        flat += 1
        size *= len(labels.categories) + 1
        if size > 8 * len(frame):
            flat, distinct = pd.factorize(flat)
            size = distinct.size
    seen = np.zeros(size, dtype=bool)
    seen[flat] = True
    if np.count_nonzero(seen) == len(frame):
        return None
    same: Bools = flat == flat[pd.Series(flat).duplicated().to_numpy().argmax()]
    return same


def describe_key(frame: pd.DataFrame, rows: Bools) -> str:
    first = frame.iloc[int(rows.argmax())]
    return ", ".join(f"{key} '{first[key]}'" for key in KEYS if key in frame and pd.notna(first[key]))
