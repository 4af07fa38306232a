"""What every layout shares: the key columns, the facts about datasets, and the rule against repeated keys."""

import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.results.model import ANNOTATIONS, KEYS, UNNAMED_DATASET, Predictions, Stated, rename_metric
from mccstats.results.roles import Roles
from mccstats.tabular.cells import categorical, constant, read_labels, read_numbers, resample_label
from mccstats.tabular.headings import is_unnamed, role_of
from mccstats.tabular.sheet import Sheet

_FOLD = re.compile(r"fold[ _]?([0-9]+)", re.IGNORECASE)
_REPEAT = re.compile(r"rep(?:eat)?[ _]?([0-9]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    """One sheet in the columns of `Results`. The frame's index holds each row's number in the sheet."""

    sheet: Sheet
    frame: pd.DataFrame
    metrics: list[str]
    notes: list[str]
    warnings: tuple[str, ...] = ()
    stated: list[Stated] = field(default_factory=list)
    unnamed: str | None = None
    predictions: dict[str, Predictions] = field(default_factory=dict)

    def renaming(self, old: str, new: str, *, unnamed: bool = False) -> "Part":
        """With a metric under another name."""
        metrics = [new if metric == old else metric for metric in self.metrics]
        return replace(
            self, frame=rename_metric(self.frame, old, new), metrics=metrics, unnamed=new if unnamed else None
        )


def describe_roles(roles: Roles) -> str:
    """ "method from 'clf', dataset from 'task'"."""
    return ", ".join(
        f"{role.replace('_r', ' r')} from {'the headings' if columns == [heading_key(role)] else quoted(columns)}"
        for role, columns in roles.items()
        if role not in ANNOTATIONS[1:]
    )


def heading_key(role: str) -> str:
    """The column that holds a key which the file has in its headings."""
    return f"{role} in the header"


def quoted(names: list[str], most: int = 12) -> str:
    return listing([f"'{name}'" for name in names], most)


def read_keys(sheet: Sheet, roles: Roles) -> dict[str, Any]:
    """The columns that have a role, under the names that `Results` gives them."""
    keys: dict[str, Any] = {"dataset": constant(UNNAMED_DATASET, len(sheet.cells))}
    for role, columns in roles.items():
        if role in ("dataset", "method", *ANNOTATIONS):
            keys[role] = read_labels(sheet, columns)
        elif role in ("repeat", "fold"):
            if len((labels := read_labels(sheet, columns, resample_label)).categories):
                keys[role] = labels
        else:
            keys[role] = read_numbers(sheet, columns).values
    for role in KEYS:
        if role in keys and role in roles and (blank := keys[role].codes < 0).any():
            raise sheet.refuse(f"the {role} is missing. Fill it in, or delete the row.", roles[role][0], blank)
    _check_facts(sheet, roles, keys)
    resamples = [role for role in ("repeat", "fold") if role in keys]
    if len(resamples) == 1:
        keys |= _unpack_resample(keys.pop(resamples[0]), resamples[0])
    return keys


def _check_facts(sheet: Sheet, roles: Roles, keys: dict[str, Any]) -> None:
    for role in ("n_train", "n_test"):
        if role in keys and (wrong := keys[role] <= 0).any():
            raise sheet.refuse("a split's size must be above 0. Mend it, or leave it empty.", roles[role][0], wrong)
    if "imbalance_ratio" in keys and (wrong := keys["imbalance_ratio"] < 1).any():
        problem = (
            f"an imbalance ratio of {keys['imbalance_ratio'][wrong][0]:g} is below 1. "
            "Give the majority's size over the minority's."
        )
        raise sheet.refuse(problem, roles["imbalance_ratio"][0], wrong)


def _unpack_resample(labels: pd.Categorical, role: str) -> dict[str, pd.Categorical]:
    """'Fold1.Rep01' names both a fold and a repeat, and 'Fold1' a fold, whatever the column is called."""
    unpacked = {}
    for part, pattern in (("repeat", _REPEAT), ("fold", _FOLD)):
        found = [pattern.search(label) for label in labels.categories]
        if all(found):
            unpacked[part] = categorical(labels.codes, [str(int(match[1])) for match in found if match])
    whole = np.prod([len(part.categories) for part in unpacked.values()]) >= len(labels.categories)
    return unpacked if "fold" in unpacked and whole else {role: labels}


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


def refuse_repeats(part: Part) -> None:
    """Refuse rows with the same key, and name the column that tells them apart."""
    if (same := repeated_keys(part.frame)) is None:
        return
    sheet, rows = part.sheet, part.frame.index[same].unique()
    cells = (sheet.cells[same] if same.size == len(sheet.cells) else sheet.cells.loc[rows]).head(1000).astype(str)
    telling = [
        column
        for column in sheet.columns
        if cells[column].nunique() > 1 and column not in part.metrics and not is_unnamed(column)
        if column not in part.frame["method"].cat.categories and column not in part.frame["dataset"].cat.categories
    ]
    if telling:
        column = min(telling, key=lambda c: (-cells[c].nunique(), sheet.cells[c].head(10_000).astype(str).nunique(), c))
        mend = (
            f"Column '{column}' tells them apart. Keep one value with --where '{column}={cells[column].iloc[0]}', "
            f"or add the column to {_flag_for(column)}."
        )
    elif len(cells.drop_duplicates()) == 1:
        mend = "They are copies: delete all but one."
    else:
        mend = "Add a 'fold' or 'repeat' column, so that scores can be paired, or delete the wrong row."
    raise InputError(f"{sheet.name}, rows {listing(rows[:1000])}: all have {describe_key(part.frame, same)}. {mend}")


def _flag_for(column: str) -> str:
    role = role_of(column)
    if role in KEYS:
        return f"--{role}-col (which takes several, with commas)"
    return "--method-col, --dataset-col or --repeat-col (each takes several, with commas)"
