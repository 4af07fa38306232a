"""Reading the columns that have a role: the keys, and the facts about datasets and splits."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.roles.named_columns import SUBJECT, Roles
from mccstats.results import ANNOTATIONS, KEYS, UNNAMED_DATASET
from mccstats.sheets.cells import categorical, constant, read_labels, read_numbers, resample_label
from mccstats.sheets.sheet import Sheet

_FOLD = re.compile(r"fold[ _]?([0-9]+)", re.IGNORECASE)
_REPEAT = re.compile(r"rep(?:eat)?[ _]?([0-9]+)", re.IGNORECASE)


def read_keys(sheet: Sheet, roles: Roles, in_file: Mapping[str, str] = {}) -> dict[str, Any]:
    """The columns that have a role, under the names that `Results` gives them."""
    keys: dict[str, Any] = {"dataset": constant(UNNAMED_DATASET, len(sheet.cells))}
    for role, columns in roles.items():
        if role in ("dataset", "method", *ANNOTATIONS):
            keys[role] = read_labels(sheet, columns)
        elif role in ("repeat", "fold"):
            if len((labels := read_labels(sheet, columns, resample_label)).categories):
                keys[role] = labels
        elif role != SUBJECT:
            keys[role] = read_numbers(sheet, columns).values
    for role in KEYS:
        if role in keys and role in roles and (blank := keys[role].codes < 0).any():
            column = in_file.get(roles[role][0], roles[role][0])
            error, mend = sheet.refuse(f"the {role} is missing.", column, blank), "Fill it in, or delete the row."
            raise UnclearError(error.problem, [Way({"where": [f"{column}!="]})], mend, error.place)
    _check_facts(sheet, roles, keys)
    resamples = [role for role in ("repeat", "fold") if role in keys]
    if len(resamples) == 1:
        keys |= _unpack_resample(keys.pop(resamples[0]), resamples[0])
    return keys


def _check_facts(sheet: Sheet, roles: Roles, keys: dict[str, Any]) -> None:
    for role in ("n_train", "n_test"):
        if role in keys and (wrong := keys[role] <= 0).any():
            raise sheet.refuse(
                "a split's size must be above 0.", roles[role][0], wrong, mend="Mend it, or leave it empty."
            )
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
