"""What the tests accept, and the one rule for pairing and for missing values."""

from collections.abc import Collection
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mccstats.arrays import Floats
from mccstats.errors import InputError

Alternative: TypeAlias = Literal["two-sided", "greater", "less"]


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}.")


def check_share(name: str, value: float) -> None:
    if not 0 < value < 1:
        raise InputError(f"{name} must lie between 0 and 1, both excluded; got {value!r}.")


def check_test_options(alternative: str, conf_level: float) -> None:
    check_choice("alternative", alternative, get_args(Alternative))
    check_share("conf_level", conf_level)


def as_floats(name: str, values: Any, ndim: int) -> Floats:
    """An array of finite numbers and NaN, with `ndim` axes."""
    try:
        if isinstance(values, pd.Series | pd.DataFrame):
            values = values.astype(float)
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold only numbers: {error}.") from None
    if array.ndim != ndim:
        shape = "a flat list of numbers" if ndim == 1 else "a table of numbers"
        raise InputError(f"{name} must be {shape}; got the shape {array.shape}.")
    if np.isinf(array).any():
        raise InputError(f"{name} holds an infinite value. Replace it with a number, or NaN to leave it out.")
    return array


def as_sample(name: str, values: ArrayLike, least: int) -> Floats:
    """The values of an unpaired sample that are not missing."""
    sample = as_floats(name, values, 1)
    sample = sample[~np.isnan(sample)]
    if sample.size < least:
        raise InputError(f"This test needs {least} or more values in {name} that are not NaN; got {sample.size}.")
    return sample


def in_order_of(first: ArrayLike, other: ArrayLike) -> ArrayLike:
    """Return `other`, in the order of `first` if both are Series, or both DataFrames, with the same labels."""
    if isinstance(first, pd.DataFrame) and isinstance(other, pd.DataFrame):
        rows = first.index if _same_labels(first.index, other.index) else None
        return other.reindex(index=rows, columns=first.columns if _same_labels(first.columns, other.columns) else None)
    if not (isinstance(first, pd.Series) and isinstance(other, pd.Series)):
        return other
    return other.reindex(first.index) if _same_labels(first.index, other.index) else other


def _same_labels(first: pd.Index, other: pd.Index) -> bool:
    return first.is_unique and len(first) == len(other) and bool(first.isin(other).all())


def as_pairs(a: ArrayLike, b: ArrayLike, least: int = 1) -> tuple[Floats, Floats]:
    """The complete pairs. Two Series with the same labels in another order are paired by label."""
    x, y = as_floats("a", a, 1), as_floats("b", in_order_of(a, b), 1)
    if x.size != y.size:
        raise InputError(f"a and b must be paired, but a has {x.size} values and b has {y.size}.")
    both = ~(np.isnan(x) | np.isnan(y))
    if both.sum() < least:
        raise InputError(f"This test needs at least {least} complete pairs; got {both.sum()}.")
    return x[both], y[both]


def as_table(table: ArrayLike, least_per_row: int | None = None) -> tuple[Floats, tuple[str, ...]]:
    """Return the scores as datasets × methods, and the methods' names.

    Only complete rows are kept or, given `least_per_row`, the rows with at least that many values.
    """
    values = as_floats("table", table, 2)
    names = table.columns if isinstance(table, pd.DataFrame) else range(values.shape[1])
    values = values[(~np.isnan(values)).sum(axis=1) >= (least_per_row or values.shape[1])]
    if min(values.shape) < 2:
        raise InputError(
            "This test needs at least 2 datasets (rows) with scores for 2 methods (columns); "
            f"got {values.shape[0]} × {values.shape[1]}."
        )
    return values, tuple(map(str, names))
