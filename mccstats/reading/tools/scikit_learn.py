"""scikit-learn's fitted searches and the output of `cross_validate` and `cross_val_score`, as objects or saved."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from math import comb
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.metrics.scorers import Scorer
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import columns_named
from mccstats.sheets.cells import read_labels
from mccstats.sheets.headings import is_unnamed, squash

# The columns by which the recognisers know the tables that are made here.
BEST_CANDIDATE = "best_params_"
PLACE_IN_ARRAY = "place in the array"
_SEARCH_OUTPUT = re.compile(r"(split\d+|mean|std|rank)_", re.IGNORECASE)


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


def tested_share(search: Any) -> float | None:
    """n_test / (n_train + n_test), over all splits. None where that takes the data, which a search does not keep."""
    from sklearn import model_selection as sk

    cv, n_splits = getattr(search, "cv", None), getattr(search, "n_splits_", None)
    if n_splits is None:
        return None
    if cv is None or isinstance(cv, Integral | sk.LeaveOneOut | sk.LeaveOneGroupOut) or _is_k_fold(cv):
        return float(getattr(cv, "n_repeats", 1) / n_splits)
    if isinstance(cv, sk.ShuffleSplit | sk.StratifiedShuffleSplit | sk.GroupShuffleSplit):
        return _of_shuffles(cv)
    if isinstance(cv, sk.LeavePOut):
        return _of_subsets(cv.p, n_splits)
    if isinstance(cv, sk.LeavePGroupsOut):
        return _of_subsets(cv.n_groups, n_splits)
    if isinstance(cv, sk.TimeSeriesSplit) and not (cv.test_size or cv.max_train_size or cv.gap):
        return _of_pairs(cv.split(np.arange(n_splits + 1)))  # a row stands for each of its equal blocks
    if isinstance(cv, sk.PredefinedSplit):
        return _of_pairs(cv.split())
    return _of_pairs(cv) if isinstance(cv, list | tuple) else None


def _is_k_fold(cv: Any) -> bool:
    """By name, so that other libraries' splitters count too. A private base class is shared by splits in time."""
    return any(kind.__name__.endswith("KFold") and not kind.__name__.startswith("_") for kind in type(cv).__mro__)


def _of_shuffles(cv: Any) -> float | None:
    """Each size is a share, a count, or None for the rows that the other leaves."""
    test, train = cv.test_size, cv.train_size
    if test is None and train is None:
        return float(cv._default_test_size)
    if isinstance(test, Integral) != isinstance(train, Integral):
        return None
    if test is None:
        return float(1 - train)
    return float(test if train is None else test / (test + train))


def _of_subsets(size: int, n_splits: int) -> float:
    """Each subset of this size is tested once, so that there are C(n, size) splits of n rows or groups."""
    return size / next(n for n in count(size) if comb(n, size) >= n_splits)


def _of_pairs(splits: Iterable[tuple[Any, Any]]) -> float:
    train, test = np.sum([[_n_rows(rows) for rows in split] for split in splits], axis=0)
    return float(test / (train + test))


def _n_rows(selection: Any) -> int:
    """In a mask, or in a list of row numbers."""
    rows = np.asarray(selection)
    return int(rows.sum()) if rows.dtype == bool else rows.size


def search_results(view: View, options: ReadOptions) -> View:
    """scikit-learn's `cv_results_`."""
    columns = view.sheet.columns
    settings = columns_named(view, "params") or [c for c in columns if c.casefold().startswith("param_")]
    scores = [c for c in columns if re.match(r"split\d+_test_", c, re.IGNORECASE)]
    scores = scores or [c for c in columns if re.match(r"(mean|std)_test_", c, re.IGNORECASE)]
    if not (settings and scores):
        return view
    if "method" not in options.named_columns:
        view = replace(view, roles=view.roles | {"method": view.roles.get("method", []) + settings})
    if rounds := [c for c in view.roles.get("repeat", []) if squash(c) == "iter" and not options.repeat_col]:
        if len(read_labels(view.sheet, rounds).categories) > 1:
            raise view.sheet.refuse(
                "a halving search scores each round on other rows.", mend="Choose one with --where iter=0."
            )
        view = replace(view, roles={role: c for role, c in view.roles.items() if role != "repeat"})
    view = view.noting("scikit-learn's cv_results_: each candidate is a method.")
    return _with_distinct_draws(view, settings, scores).only(scores)


def _with_distinct_draws(view: View, settings: list[str], scores: list[str]) -> View:
    """A random search can draw a candidate again. The same scores count once, and others get a number."""
    sheet = view.sheet
    index = [c for c in sheet.columns[:1] if is_unnamed(c)]
    stacked = any(sheet.cells[c].duplicated().any() for c in index)  # several searches in one table
    if stacked or len(read_labels(sheet, settings).categories) == len(sheet.cells):
        return view
    given = [c for c in sheet.columns if c not in index and not _SEARCH_OUTPUT.match(c)]
    cells = sheet.cells[given + scores].map(str)
    if not cells.duplicated(given).any():
        return view
    fresh = ~cells.duplicated().to_numpy()
    draws = cells[fresh].groupby(given).cumcount()
    view = replace(view, sheet=sheet.rows(fresh))
    if draws.any():
        view = view.with_columns({"draw": [f"draw {earlier + 1}" if earlier else "" for earlier in draws]})
        view = replace(view, roles=view.roles | {"method": [*view.roles["method"], "draw"]})
    return view.noting("A candidate was drawn more than once. Draws with the same scores count as one method.")


def best_candidate(view: View, options: ReadOptions) -> View:
    """One of a dict of fitted searches."""
    if BEST_CANDIDATE not in view.sheet.columns or len(view.sheet.cells) != 1:
        return view
    settings = view.sheet.cells[BEST_CANDIDATE].iloc[0]
    warning = (
        "Each search's best candidate was chosen on the splits that score it, which favours the larger search. "
        "For a fair comparison, pass each search's cross_val_score."
    )
    view = replace(view.dropping([BEST_CANDIDATE]), warnings=(*view.warnings, warning))
    return _without_stem(view).noting(f"The search '{view.sheet.stem}' stands for its best candidate, {settings}.")


def score_array(view: View, options: ReadOptions) -> View:
    """One of a dict of arrays from `cross_val_score`."""
    if PLACE_IN_ARRAY not in view.sheet.columns:
        return view
    note = "Each array is read as from cross_val_score: one method's scores on the same splits, in order."
    return _without_stem(view).with_roles(repeat=[PLACE_IN_ARRAY]).noting(note)


def _without_stem(view: View) -> View:
    """A file's name hints at its metric, but a method's name, such as 'focal_loss', does not."""
    return replace(view, sheet=replace(view.sheet, stem=""))


def cross_validate_results(view: View, options: ReadOptions) -> View:
    """scikit-learn's `cross_validate`, whose rows are its splits, in order."""
    if len(columns_named(view, "fit_time score_time")) < 2 or view.roles.keys() & {"repeat", "fold"}:
        return view
    sheet = view.sheet
    if index := [c for c in sheet.columns[:1] if is_unnamed(c) and sheet.cells[c].duplicated().any()]:
        return view.with_roles(repeat=index).noting("scikit-learn's cross_validate: the index numbers the splits.")
    owners = [read_labels(sheet, view.roles[role]).codes for role in ("dataset", "method") if role in view.roles]
    place = sheet.cells.groupby(owners).cumcount().to_numpy() if owners else np.arange(len(sheet.cells))
    note = "scikit-learn's cross_validate: each method's rows are its splits, in order."
    return view.with_columns({"row order": place}).with_roles(repeat=["row order"]).noting(note)
