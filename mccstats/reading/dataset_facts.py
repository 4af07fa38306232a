"""What is known of each dataset: its imbalance ratio and its group."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.reading.formats.sources import Source, open_source
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.key_columns import read_keys
from mccstats.reading.roles.keys import describe_repeats
from mccstats.reading.roles.named_columns import find_roles, text_columns
from mccstats.reading.roles.sheet_results import Part, describe_roles, quoted
from mccstats.results import ANNOTATIONS, Origin, Results
from mccstats.sheets.cells import categorical, is_text

_FACTS = ("imbalance_ratio", "group")
_ROUNDING = 0.01


def with_dataset_file(results: Results, source: Source) -> Results:
    """Take the facts from a table with a row for each dataset. They replace those in the results."""
    opened = open_source(source)
    sheet, origin = opened.sheet(partial(text_columns, options=ReadOptions())), opened.describe()
    roles = {r: c for r, c in find_roles(sheet, ReadOptions()).items() if r in ("dataset", *_FACTS)}
    if "dataset" not in roles and is_text(sheet, sheet.columns[0]):
        roles["dataset"] = sheet.columns[:1]
    if "dataset" not in roles or len(roles) == 1:
        raise sheet.refuse(
            f"--datasets needs a 'dataset' column and an 'IR' or 'group' column; it has {quoted(sheet.columns)}."
        )
    facts = pd.DataFrame(read_keys(sheet, roles), index=sheet.cells.index)
    if repeats := describe_repeats([Part(sheet, facts, [], [])]):
        raise InputError(repeats.problem, "Give each dataset one row.", repeats.place)
    if (_rows_of(results, facts) < 0).all():
        raise sheet.refuse(
            f"none of its datasets ({listing(facts['dataset'], 3)}) is in the results "
            f"({listing(results.datasets, 3)}).",
            mend="Spell the names alike.",
        )
    return _with_facts(results, facts, f"From {sheet.name}: {describe_roles(roles)}.", origin)


def _rows_of(results: Results, facts: pd.DataFrame) -> Ints:
    """Each dataset's row among the facts, or −1."""
    exact = {name: i for i, name in enumerate(facts["dataset"])}
    by_case = {name.casefold(): i for name, i in exact.items()}
    return np.array([exact.get(name, by_case.get(name.casefold(), -1)) for name in results.datasets])


def _with_facts(results: Results, facts: pd.DataFrame, note: str, origin: Origin) -> Results:
    rows = _rows_of(results, facts)
    frame = results.frame.copy(deep=False)
    codes = frame["dataset"].cat.codes.to_numpy()
    for fact in facts.columns.intersection(list(_FACTS)):
        given = facts[fact].reset_index(drop=True).astype(object).reindex(rows).reset_index(drop=True)
        given = given.where(given.notna(), per_dataset(results, fact, check=False))
        frame[fact] = (
            categorical(codes, given.fillna("").tolist()) if fact == "group" else given.to_numpy(dtype=float)[codes]
        )
    levels = {name: _with_facts(level, facts, note, origin) for name, level in results.levels.items()}
    return replace(
        results, frame=frame, notes=(*results.notes, note), origins=(*results.origins, origin), levels=levels
    )


def per_dataset(results: Results, fact: str, *, check: bool = True) -> "pd.Series[Any]":
    """One value for each dataset, NaN where none is given. Rows that disagree beyond rounding are refused."""
    frame, places = results.frame, range(len(results.datasets))
    if fact not in frame:
        return pd.Series(np.nan, index=places, dtype=object)
    values: pd.Series[Any] = frame[fact].cat.as_ordered() if fact in ANNOTATIONS else frame[fact]
    grouped = values.groupby(frame["dataset"].cat.codes.to_numpy())
    low, high = grouped.min().reindex(places), grouped.max().reindex(places)
    differs = (low != high) & low.notna() if fact in ANNOTATIONS else high > low * (1 + _ROUNDING)
    if check and differs.any():
        i = int(differs.to_numpy().argmax())
        raise InputError(
            f"{results.name}: dataset '{results.datasets[i]}' has the {fact.replace('_', ' ')} {low[i]} in one row "
            f"and {high[i]} in another. Give it one, there or in a file for --datasets."
        )
    return low.astype(object)
