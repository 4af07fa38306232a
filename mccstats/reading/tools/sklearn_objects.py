"""Fitted searches and the output of `cross_validate` and `cross_val_score`, as tables."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.metrics.scorers import Scorer
from mccstats.reading.tools.splitters import tested_share

# The columns by which the layouts know the tables that are made here.
BEST_CANDIDATE = "best_params_"
PLACE_IN_ARRAY = "place in the array"


def is_search(item: Any) -> bool:
    return hasattr(item, "cv_results_")


def is_score_array(item: Any) -> bool:
    """Whether it could come from `cross_val_score`."""
    if isinstance(item, np.ndarray):
        return item.ndim == 1 and item.dtype.kind == "f"
    is_numbers = isinstance(item, list | tuple) and all(isinstance(value, int | float | np.number) for value in item)
    return is_numbers and is_score_array(np.asarray(item))


def as_source(item: Any) -> Any:
    """A fitted search and the dict from `cross_validate` become DataFrames."""
    if is_search(item):
        share = tested_share(item)
        name = _scoring_name(item)
        columns = {re.sub(r"(?<=_test_)score$", name, key): value for key, value in item.cv_results_.items()}
        item = {**columns, **({"n_train": 1 - share, "n_test": share} if share else {})}
    if isinstance(item, Mapping):
        try:
            return pd.DataFrame({key: value for key, value in item.items() if key not in ("estimator", "indices")})
        except ValueError as error:
            raise InputError(f"A dict must map names to tables, or to columns of one length: {error}.") from None
    return Path(item) if isinstance(item, str | PathLike) else item


def sources_by_method(items: Mapping[Any, Any]) -> list[tuple[Any, str]]:
    """Each method's table, and its name. A search stands for its best candidate."""
    _refuse_unshared_splits(items)
    return [(_method_source(str(name), item), str(name)) for name, item in items.items()]


def _method_source(name: str, item: Any) -> Any:
    if is_score_array(item):
        return pd.DataFrame({"method": name, PLACE_IN_ARRAY: range(len(item)), "test_score": item})
    return _best_candidate(name, item) if is_search(item) else as_source(item)


def _best_candidate(name: str, search: Any) -> pd.DataFrame:
    if not hasattr(search, "best_index_"):
        raise InputError(f"The search '{name}' has several metrics and no best candidate. Fit it with refit='METRIC'.")
    if "n_resources" in search.cv_results_:
        raise InputError(
            f"'{name}' is a halving search, whose splits no other method shares. "
            "Pass the cross_val_score of its best_estimator_."
        )
    best: pd.DataFrame = as_source(search).iloc[[search.best_index_]]
    return best.filter(regex=r"^(split\d+_test_|n_train$|n_test$)").assign(
        method=name, **{BEST_CANDIDATE: str(search.best_params_)}
    )


def _refuse_unshared_splits(items: Mapping[Any, Any]) -> None:
    """Splits are paired by their order, which cannot be right if they differ in number or in size."""
    searches = {name: item for name, item in items.items() if is_search(item)}
    counts = {name: len(item) for name, item in items.items() if is_score_array(item)}
    counts |= {name: search.n_splits_ for name, search in searches.items()}
    shares = {name: f"{share:.0%}" for name, search in searches.items() if (share := tested_share(search))}
    for what, values in (("number of splits", counts), ("share of test rows", shares)):
        if len(set(values.values())) > 1:
            found = listing([f"'{name}' has {value}" for name, value in values.items()])
            raise InputError(f"The methods differ in their {what}: {found}. Give them all the same cv.")


def _scoring_name(search: Any) -> str:
    scoring = getattr(search, "scoring", None)
    name = scoring.metric if isinstance(scoring, Scorer) else scoring
    return name if isinstance(name, str) else "score"
