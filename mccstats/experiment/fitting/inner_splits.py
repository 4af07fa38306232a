"""Keeping groups whole in the splits that a method makes of its own training rows, at any depth."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import wraps
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn import get_config
from sklearn.model_selection import BaseCrossValidator, StratifiedKFold, StratifiedShuffleSplit
from sklearn.utils.metadata_routing import get_routing_for_object

from mccstats.arrays import Ints
from mccstats.classifiers.base import Classifier
from mccstats.classifiers.groups import groups_by_class, numbered, recall_groups, remember_rows, split_groups
from mccstats.experiment.methods import parts_of

_DEFAULT_FOLDS = 5  # scikit-learn's
_LOST = "An inner split could not keep the groups whole, so the tuning may overfit. The test scores are not affected."


def keep_groups_whole(model: Any, *, unproven: bool) -> None:
    """Change a fresh copy of a method, so that within `following_rows` each of its parts splits by group.

    `unproven` says whether the `unproven_parts` get a splitter too.
    """
    parts = list(parts_of(model))
    spared = [] if unproven else unproven_parts(model)
    if spared:
        warnings.warn(_LOST, stacklevel=2)
    splitting = [part for part in parts if _takes_splitter(part) and part not in spared]
    asking = [part for part in parts if "groups" in inspect.signature(part.fit).parameters]
    for part in splitting:
        part.cv = _GroupSplitter(part.cv)
        if _routes_groups(part, "fit_transform"):
            part.__class__ = _given_groups(type(part), "fit_transform")
    for part in asking:
        part.__class__ = _given_groups(type(part), "fit")
    for part in parts if splitting or asking else ():
        if hasattr(part, "fit_resample"):
            part.__class__ = _remembering(type(part))
        if hasattr(part, "steps") and hasattr(part, "memory"):
            part.memory = None  # a cached step would not run, and so would not tell its rows


def unproven_parts(model: Any) -> list[Any]:
    """List the parts from outside scikit-learn whose `cv` seems to take a splitter, but may take only a number."""
    foreign = [part for part in parts_of(model) if not type(part).__module__.startswith("sklearn.")]
    return [part for part in foreign if _takes_splitter(part)]


def _routes_groups(part: Any, method: str) -> bool:
    """Whether metadata routing is on, and this method expects the groups for its splitter."""
    routed = get_config()["enable_metadata_routing"] and hasattr(part, method)
    return bool(routed and get_routing_for_object(part).consumes(method, ["groups"]))


def _takes_splitter(part: Any) -> bool:
    if isinstance(part, Classifier) or "cv" not in part.get_params(deep=False):
        return False
    allowed = getattr(part, "_parameter_constraints", {}).get("cv", ["cv_object"])
    is_scheme = part.cv is None or isinstance(part.cv, Real) or hasattr(part.cv, "get_n_splits")
    return is_scheme and any(isinstance(rule, str) and rule == "cv_object" for rule in allowed)


def _groups_of(y: Any) -> Ints | None:
    if (groups := None if y is None else recall_groups(y)) is None:
        warnings.warn(_LOST, stacklevel=2)
    return groups


class _GroupSplitter(BaseCrossValidator):  # type: ignore[misc]
    """A splitter that makes the splits which a `cv` parameter asks for, but keeps each group whole."""

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(self, cv: Any) -> None:
        self.cv = cv

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        known = _groups_of(y)
        codes = np.zeros(len(X), dtype=np.intp) if y is None else numbered(y)
        return split_groups(self._splitter(int(groups_by_class(codes, known).min())), X, codes, known)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        if y is None:
            return int(self._splitter(_DEFAULT_FOLDS).get_n_splits())
        return sum(1 for _ in self.split(X, y))

    def _splitter(self, fewest_groups: int) -> Any:
        if self.cv is None or isinstance(self.cv, Integral):
            return StratifiedKFold(min(int(self.cv or _DEFAULT_FOLDS), max(fewest_groups, 2)))
        return StratifiedShuffleSplit(1, test_size=self.cv, random_state=0) if isinstance(self.cv, Real) else self.cv


def _given_groups(kind: Any, method: str) -> type:
    """Subclass an estimator so that this method is passed the groups.

    A subclass, unlike a changed instance, survives the clones that a search makes.
    """
    original = getattr(kind, method)

    @wraps(original)
    def with_groups(self: Any, X: Any, y: Any = None, *args: Any, **params: Any) -> Any:
        if not args and params.get("groups") is None:
            params["groups"] = _groups_of(y)
        return original(self, X, y, *args, **params)

    return type(kind.__name__, (kind,), {method: with_groups})


def _remembering(kind: Any) -> type:
    """Subclass a resampler so that each row that it gives belongs to the group of the nearest row that it got."""

    @wraps(kind.fit_resample)
    def fit_resample(self: Any, X: Any, y: Any, **params: Any) -> Any:
        groups = recall_groups(y)
        new_X, new_y = kind.fit_resample(self, X, y, **params)
        if groups is not None:
            with suppress(ValueError):  # text has no nearest row; the next split then says that the groups are lost
                remember_rows(new_y, groups[_sources(self, X, new_X)])
        return new_X, new_y

    return type(kind.__name__, (kind,), {"fit_resample": fit_resample})


def _sources(sampler: Any, X: Any, new_X: Any) -> Ints:
    from sklearn.metrics import pairwise_distances_argmin

    drawn = getattr(sampler, "sample_indices_", None)
    return np.asarray(pairwise_distances_argmin(new_X, X) if drawn is None else drawn)
