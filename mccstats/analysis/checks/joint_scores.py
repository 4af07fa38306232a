"""Scores that no confusion matrix gives together: by bounds, and exactly where the class sizes are given."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check, fault_if
from mccstats.analysis.checks.score_bounds import BOUNDS, Bound
from mccstats.analysis.options import ClassSizes
from mccstats.analysis.scores.units import SLACK, scale_of
from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import typed_decimals
from mccstats.limits import within
from mccstats.metrics.catalog import Metric, known_metric, words_of
from mccstats.metrics.consistency import COMPLEMENTS, DECIDABLE, Window, search
from mccstats.results import sd_column

MAX_DECIDED_ROWS = 20_000
_VARIANTS = {"macro", "micro", "weighted", "binary", "minority", "majority", "train", "training"}
_MOST_DECIMALS = 6


class Clash(NamedTuple):
    """One row's scores, as typed, that cannot all be true.

    Where they break a bound, `limit` is the furthest that the first score could go, given the others.
    """

    dataset: str
    method: str
    scores: dict[Metric, float]
    limit: float = np.nan


@dataclass(frozen=True)
class BrokenBounds(Check):
    kind = "impossible_together"
    clashes: list[Clash]


@dataclass(frozen=True)
class NoMatrix(Check):
    """No confusion matrix gives these rows' scores. `sizes` has each dataset's positives and negatives."""

    kind = "no_confusion_matrix"
    clashes: list[Clash]
    sizes: ClassSizes


@dataclass(frozen=True)
class UnusedClassSizes(Check):
    """Class sizes were given, but no row has the scores of a single confusion matrix to check against them."""

    kind = "unused_class_sizes"


@dataclass(frozen=True, eq=False)
class _Column:
    metric: Metric
    key: str
    typed: Floats

    @cached_property
    def scale(self) -> int:
        return scale_of(self.metric, self.typed)

    @cached_property
    def shares(self) -> Floats:
        """The scores as fractions. One outside the metric's range is NaN, since another check reports it."""
        shares = self.typed / self.scale
        return np.where((shares >= self.metric.low) & (shares <= 1), shares, np.nan)

    @property
    def rising(self) -> Floats:
        return 1 - self.shares if self.key in COMPLEMENTS else self.shares


def check_joint_scores(a: Analysis, sizes: ClassSizes) -> Iterator[Check]:
    frame, families = a.results.frame, _families(a)
    found = defaultdict(list)
    for family in families.values():
        for bound in (bound for bound in BOUNDS if family.keys() >= {bound.score, *bound.needs}):
            for clash, sure in _broken(frame, bound, family):
                found[sure].append(clash)
    yield from (BrokenBounds(own, severity=fault_if(sure)) for sure, own in found.items())
    if sizes:
        yield from _decide(frame, list(families.get(frozenset(), {}).values()), sizes)


def _families(a: Analysis) -> dict[frozenset[str], dict[str, _Column]]:
    """Group the metrics that can be checked together, whose names give the same averaging and the same rows."""
    families: dict[frozenset[str], dict[str, _Column]] = defaultdict(dict)
    for metric in a.metrics:
        words = words_of(metric.name)
        known = known_metric(" ".join(word for word in words if word not in _VARIANTS))
        if known and known.key in DECIDABLE:
            variant = frozenset(_VARIANTS.intersection(words) | ({"val"} if metric.partition else set()))
            bounded = replace(metric, low=known.low, high=known.high)
            families[variant].setdefault(
                known.key, _Column(bounded, known.key, a.results.frame[metric.name].to_numpy())
            )
    return families


def _slack(columns: list[_Column], rows: np.ndarray) -> Floats:
    """Give how far each score may be from its true value, as columns × rows.

    That is a whole unit of the last decimal, since a score may have been cut off. The decimals are the most in its
    row or the most in its column, whichever are fewer, since either may be quoted from another paper.
    """
    shares = np.array([column.shares[rows] for column in columns])
    in_full = np.array([np.abs(shares - shares.round(d)) < SLACK / 100 for d in range(_MOST_DECIMALS)])
    by_row = (~(in_full | np.isnan(shares))).any(axis=1).sum(axis=0)
    by_column = np.array([[typed_decimals(column.shares, _MOST_DECIMALS)] for column in columns])
    return np.asarray(10.0 ** -np.minimum(by_row, by_column) + SLACK)


def _broken(frame: pd.DataFrame, bound: Bound, family: dict[str, _Column]) -> Iterator[tuple[Clash, bool]]:
    """Yield each row that breaks a bound, and whether that is surely a fault.

    It is where most other rows of the dataset lie on the bound, which shows that their scores are of one kind.
    """
    columns = [family[key] for key in (bound.score, *bound.needs)]
    own, *others = (column.rising for column in columns)
    least, most = bound.limits(*others)
    if not ((own > most + SLACK) | (own < least - SLACK)).any():
        return
    own_slack, *slacks = _slack(columns, np.arange(own.size))
    lowest, low_top = bound.limits(*(np.maximum(x - slack, 0) for x, slack in zip(others, slacks, strict=True)))
    highest = bound.limits(*(x + slack for x, slack in zip(others, slacks, strict=True)))[1]
    broken = ((own - own_slack > highest) | (own + own_slack < lowest)) & ~_of_precision(bound, family, own_slack)
    on_bound = (own + own_slack >= low_top) & ~broken
    sure = _most_of_the_others(frame, on_bound, ~np.isnan(own + most))
    for row in np.flatnonzero(broken).tolist():
        limit = most[row] if own[row] > most[row] else least[row]
        yield _clash(frame, row, columns, limit * columns[0].scale), bool(sure[row])


def _of_precision(bound: Bound, family: dict[str, _Column], slack: Floats) -> Bools:
    """Mark the rows whose G-mean could be √(precision · recall), as some papers define it."""
    if bound.score != "g_mean" or "precision" not in family:
        return np.zeros(slack.size, dtype=bool)
    most = bound.limits(family["recall"].shares + slack, family["precision"].shares + slack)[1]
    return np.asarray(family["g_mean"].shares - slack <= most)


def _most_of_the_others(frame: pd.DataFrame, right: Bools, scored: Bools) -> Bools:
    datasets = frame["dataset"].cat.codes.to_numpy()
    return np.asarray((2 * np.bincount(datasets, right & scored) > np.bincount(datasets, scored))[datasets])


def _clash(frame: pd.DataFrame, row: int, columns: list[_Column], limit: float = np.nan) -> Clash:
    scores = {column.metric: float(column.typed[row]) for column in columns if not np.isnan(column.shares[row])}
    return Clash(frame["dataset"].iloc[row], frame["method"].iloc[row], scores, limit)


def _decide(frame: pd.DataFrame, columns: list[_Column], sizes: ClassSizes) -> Iterator[Check]:
    """Report the rows whose scores no confusion matrix of these class sizes gives, whichever class is positive.

    A mean ± SD comes from several matrices, so it is not checked.
    """
    single = frame["dataset"].isin(list(sizes)).to_numpy() & ~np.isnan([column.shares for column in columns]).all(
        axis=0
    )
    for spread in frame.columns.intersection([sd_column(column.metric.name) for column in columns]):
        single &= frame[spread].isna().to_numpy()
    if not (rows := np.flatnonzero(single)).size:
        yield UnusedClassSizes()
        return
    within(rows.size, MAX_DECIDED_ROWS, "rows", "--class-sizes", "Select fewer with --where.")
    fits = np.zeros_like(single)
    for row, slacks in zip(rows, _slack(columns, rows).T, strict=True):
        scores = ((column.key, column.shares[row], slack) for column, slack in zip(columns, slacks, strict=True))
        windows = [Window(key, share - slack, share + slack) for key, share, slack in scores if not np.isnan(share)]
        positives, negatives = sizes[frame["dataset"].iloc[row]]
        fits[row] = bool(search(windows, positives, negatives) or search(windows, negatives, positives))
    sure = _most_of_the_others(frame, fits, single)
    for certain in (True, False):
        if wrong := np.flatnonzero(single & ~fits & (sure == certain)).tolist():
            yield NoMatrix([_clash(frame, row, columns) for row in wrong], sizes, severity=fault_if(certain))
