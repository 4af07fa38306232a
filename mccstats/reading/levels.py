"""Results with a second factor: those of each level, and their mean."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.display.words import count, listing, natural_order
from mccstats.errors import InputError
from mccstats.files import command_line
from mccstats.reading.level_columns import check_level_count
from mccstats.results import ANNOTATIONS, KEYS, Results
from mccstats.sheets.cells import categorical

_KEPT = ["n_train", "n_test", "imbalance_ratio", *ANNOTATIONS]


def across_levels(levels: dict[str, Results], column: str) -> Results:
    """The mean over the levels. A score that one level lacks has no mean, or lacking a hard level would pay."""
    levels = {name: levels[name] for name in sorted(levels, key=natural_order)}
    each = list(levels.values())
    first = each[0]
    check_level_count(len(levels), first.name, column)
    if len(levels) == 1:
        raise InputError(
            f"{first.name}, column '{column}': --within needs two or more levels, but there is only "
            f"'{next(iter(levels))}'. Drop the flag, or name another column."
        )
    metrics = tuple(metric for metric in first.metrics if all(metric in level.metrics for level in each))
    if not metrics:
        raise InputError(
            f"{first.name}: no metric has scores at every level of '{column}'. Select levels with --where."
        )
    notes = [*dict.fromkeys(note for level in each for note in level.notes)]
    notes.append(
        f"'{column}' is a second factor with {count(len(levels), 'level')}: {listing(levels)}. Each is read on its "
        "own; the overall score is the mean over them, and is missing where one lacks it."
    )
    if partial := sorted({metric for level in each for metric in level.metrics} - set(metrics)):
        notes.append(f"Not at every level, and so without a mean: {listing(partial)}.")
    return replace(
        first,
        frame=_mean_frame([level.frame for level in each], metrics),
        metrics=metrics,
        notes=tuple(notes),
        warnings=tuple(dict.fromkeys(warning for level in each for warning in level.warnings)),
        stated=(),
        unnamed=first.unnamed if first.unnamed in metrics else None,
        test_sets=(),
        levels=levels,
    )


def refuse_absent_methods(results: Results, column: str) -> None:
    """Every method must have scores at every level."""
    for name, level in results.levels.items():
        scored = level.frame[list(level.metrics)].notna().any(axis="columns")
        present = set(level.frame["method"][scored].unique())
        if absent := [method for method in results.methods if method not in present]:
            raise InputError(
                f"{results.name}: the method '{absent[0]}' has no scores where '{column}' is '{name}'. Leave out the "
                f"method with --exclude {command_line(absent[0])}, or the level with "
                f"--where {command_line(f'{column}!={name}')}."
            )


def _mean_frame(frames: list[pd.DataFrame], metrics: Sequence[str]) -> pd.DataFrame:
    keys, facts = ([c for c in names if any(c in frame for frame in frames)] for names in (KEYS, _KEPT))
    stacked = pd.concat([frame.filter([*keys, *metrics, *facts]) for frame in _with_same_labels(frames)])
    grouped = stacked.groupby(keys, observed=True, dropna=False)
    scores = grouped[list(metrics)].sum(min_count=len(frames)) / len(frames)
    mean = pd.concat([scores, grouped[facts].first()], axis="columns").reset_index()
    if "undefined" in facts:
        level = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
        row = np.asarray(grouped.ngroup(), dtype=np.intp)
        mean["undefined"] = _undefined_anywhere(pd.Categorical(stacked["undefined"]), row, level)
    return mean


def _with_same_labels(frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """With the same categories in each column of labels, so that they stay categories when stacked."""
    types = {}
    for column in (*KEYS, *ANNOTATIONS):
        if found := [frame[column].cat.categories for frame in frames if column in frame]:
            types[column] = pd.CategoricalDtype(pd.Index(sorted(set().union(*found), key=natural_order), dtype=str))
    return [frame.reindex(columns=frame.columns.union(list(types))).astype(types) for frame in frames]


def _undefined_anywhere(labels: pd.Categorical, row: Ints, level: Ints) -> pd.Categorical:
    """For each row of the mean, the metrics that were 0/0 at some level."""
    table = np.full((row.max() + 1, level.max() + 1), -1, dtype=labels.codes.dtype)
    table[row, level] = labels.codes
    patterns, codes = np.unique(table, axis=0, return_inverse=True)
    words = [" ".join(labels.categories[pattern[pattern >= 0]]).split() for pattern in patterns]
    return categorical(codes.ravel(), [" ".join(dict.fromkeys(own)) for own in words])
