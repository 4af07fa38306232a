"""The paired bootstrap of any metric, for two fitted classifiers on the same test rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats, Ints
from mccstats.errors import InputError
from mccstats.metrics.catalog import FROM_SCORES, describe_metric
from mccstats.metrics.confusion import Confusion, formula_for
from mccstats.metrics.labels import encode, positive_class
from mccstats.metrics.sweep import weighted_areas
from mccstats.stats.inputs import check_share
from mccstats.stats.one_test_set import FEW_ROWS, as_scores, as_subjects, fewest_units, scored_rows
from mccstats.stats.result import HTest
from mccstats.stats.ties import noise_at, snap

N_RESAMPLES = 9_999
_BLOCK = 2**19  # counts at a time

Gaps: TypeAlias = Callable[[Ints], Floats]  # from resamples × how often each kind of row is drawn, to a − b


def bootstrap_test(
    y: ArrayLike,
    pred_a: ArrayLike,
    pred_b: ArrayLike,
    *,
    metric: str | Callable[[Any, Any], float] = "mcc",
    pos_label: Any = None,
    clusters: ArrayLike | None = None,
    conf_level: float = 0.95,
    n_resamples: int = N_RESAMPLES,
    seed: int = 0,
) -> HTest:
    """The percentile interval of metric(a) − metric(b) over resamples of the rows, and its two-sided p.

    `metric` is a name or any f(y_true, y_pred); for "roc_auc" and "average_precision", give scores. A
    confusion-matrix metric draws counts and not rows, so its time does not grow with the test set. Its p is never
    below that of swapping the two predictions at random, since a bootstrap is too bold where they seldom differ.
    The same holds for a function, if the predictions are labels.

    `clusters` gives each row's subject, and whole subjects are then drawn and swapped. Percentiles are too narrow where
    the rarest class has few subjects or under 20 rows, so they are then stretched as Student's t stretches the normal.
    """
    check_share("conf_level", conf_level)
    if n_resamples < 1:
        raise InputError(f"n_resamples must be 1 or more; got {n_resamples!r}.")
    rng = np.random.default_rng(seed).spawn(1)[0]  # not the stream that simulated labels may come from
    label, kinds = _kinds_of_rows(metric, y, pred_a, pred_b, pos_label)
    counts, gaps, n = kinds.counts, kinds.gaps, kinds.of_row.size
    subjects = None if clusters is None else as_subjects(clusters, n)
    draws = _Draws(rng, kinds, subjects)
    sizes = np.diff([*range(0, n_resamples, draws.step), n_resamples]).tolist()
    noise = noise_at(np.ones(1))
    estimate = float(snap(gaps(counts[None]), noise)[0])
    drawn = np.concatenate([gaps(draws.resampled(size)) for size in sizes])
    drawn = snap(drawn[~np.isnan(drawn)], noise)
    if not drawn.size:
        raise InputError(f"{label} is undefined on every resample.")
    p = 2 * (min((drawn <= 0).sum(), (drawn >= 0).sum()) + 1) / (drawn.size + 1)
    low, high = np.quantile(drawn, [(1 - conf_level) / 2, (1 + conf_level) / 2]).tolist()
    units = 0 if callable(metric) else fewest_units(encode(y)[1][0], subjects)
    if units > 1 and (subjects is not None or units < FEW_ROWS):
        p, stretch = _for_few_units(min(p, 1), conf_level, units)
        low, high = (estimate + stretch * (end - estimate) for end in (low, high))
    if kinds.mirror is not None:
        swaps = map(draws.swapped, sizes)
        chance = np.concatenate([gaps(counts - swapped + swapped[:, kinds.mirror]) for swapped in swaps])
        p = max(p, ((np.abs(chance) >= abs(estimate) - noise).sum() + 1) / (n_resamples + 1))
    return HTest(
        method=f"Paired bootstrap of {label} ({drawn.size:,} resamples)",
        statistic_name="difference",
        statistic=estimate,
        p_value=float(min(p, 1)),
        n=n,
        estimate=estimate,
        estimate_name=f"difference in {label}",
        conf_int=(low, high),
        conf_level=conf_level,
        alternative="two-sided",
    )


def _for_few_units(p: float, conf_level: float, units: int) -> tuple[float, float]:
    """The p of a normal z as that of a t with an unbiased variance, and by how much that widens the interval."""
    bias, tail = math.sqrt(units / (units - 1)), (1 - conf_level) / 2
    stretch = bias * special.stdtrit(units - 1, tail) / special.ndtri(tail)
    return float(2 * special.stdtr(units - 1, special.ndtri(p / 2) / bias)), float(stretch)


@dataclass(frozen=True)
class _Kinds:
    """Rows that a metric cannot tell apart are of one kind. `mirror` is the kind that each becomes by a swap."""

    of_row: Ints
    size: int
    gaps: Gaps
    mirror: Ints | None = None

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.of_row, minlength=self.size)


class _Draws:
    """How many rows of each kind a resample has, or a random swap moves: row by row, or subject by subject."""

    def __init__(self, rng: np.random.Generator, kinds: _Kinds, subjects: Ints | None) -> None:
        self._rng, self._units, self._rows = rng, kinds.counts, None
        if subjects is not None:
            from scipy.sparse import csr_array

            # Numbered by their content, so that the draws do not depend on the subjects' names.
            content = np.bincount(subjects, np.random.default_rng(0).integers(2**32, size=kinds.size)[kinds.of_row])
            places = content.argsort(kind="stable").argsort()[subjects], kinds.of_row
            self._rows = csr_array((np.ones(subjects.size, dtype=np.intp), places), shape=(content.size, kinds.size))
            self._units = np.ones(content.size, dtype=np.intp)
        self.step = max(_BLOCK // max(kinds.size, self._units.size), 1)

    def resampled(self, size: int) -> Ints:
        n = int(self._units.sum())
        if (self._units == 1).all():
            drawn = self._rng.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
            return self._as_rows(np.bincount(drawn.ravel(), minlength=size * n).reshape(size, n))
        return self._rng.multinomial(n, self._units / n, size)

    def swapped(self, size: int) -> Ints:
        return self._as_rows(self._rng.binomial(self._units, 0.5, (size, self._units.size)))

    def _as_rows(self, units: Ints) -> Ints:
        return units if self._rows is None else np.asarray(units @ self._rows)


def _kinds_of_rows(metric: Any, y: ArrayLike, a: ArrayLike, b: ArrayLike, pos_label: Any) -> tuple[str, _Kinds]:
    if callable(metric):
        return getattr(metric, "__name__", "the metric"), _by_rows(metric, y, a, b)
    if (known := describe_metric(metric)).key in FROM_SCORES:
        return known.label, _by_scores(known.key, y, a, b, pos_label)
    return known.label, _by_cells(metric, y, a, b, pos_label)


def _by_cells(metric: str, y: ArrayLike, a: ArrayLike, b: ArrayLike, pos_label: Any) -> _Kinds:
    """A kind of row is a (truth, a, b)."""
    formula, (classes, codes) = formula_for(metric), encode(y, a, b, flat=True)
    k = max(len(classes), 2)
    positive = positive_class(classes, np.bincount(codes[0], minlength=k), pos_label)
    of_row = (codes[0] * k + codes[1]) * k + codes[2]
    seen = np.unique(of_row)

    def mirrored(cells: Ints) -> Ints:
        return (cells // k**2 * k + cells % k) * k + cells // k % k

    cells = np.union1d(seen, mirrored(seen))
    truth, *called = (np.eye(k)[:, labels] for labels in np.unravel_index(cells, (k, k, k)))

    def gaps(drawn: Ints) -> Floats:
        w = drawn.T.astype(float)
        first, second = (formula(Confusion(truth * one @ w, truth @ w, one @ w, positive)) for one in called)
        return first - second

    return _Kinds(np.searchsorted(cells, of_row), cells.size, gaps, np.searchsorted(cells, mirrored(cells)))


def _by_scores(metric: str, y: ArrayLike, a: ArrayLike, b: ArrayLike, pos_label: Any) -> _Kinds:
    positive = scored_rows(y, pos_label)
    scores = [as_scores(name, values, positive.size) for name, values in (("pred_a", a), ("pred_b", b))]
    order = np.lexsort([*scores, positive])  # so that the draws do not depend on the order of the rows
    first, second = (weighted_areas(positive[order], values[order]) for values in scores)
    return _Kinds(order.argsort(), order.size, lambda drawn: first(drawn)[metric] - second(drawn)[metric])


def _by_rows(metric: Callable[[Any, Any], float], y: ArrayLike, a: ArrayLike, b: ArrayLike) -> _Kinds:
    """Labels can be swapped, so each row then has a twin with a count of 0."""
    truth, first, second = (np.atleast_1d(values) for values in (y, a, b))
    if not len(truth) == len(first) == len(second) > 0:
        raise InputError(f"Give two predictions for each row; got {len(truth)}, {len(first)} and {len(second)} values.")
    n, mirror = len(truth), None
    if first.ndim == second.ndim == 1 and np.isin([first, second], truth).all():
        truth, first, second = np.r_[truth, truth], np.r_[first, second], np.r_[second, first]
        mirror = np.roll(np.arange(2 * n), n)

    def gaps(drawn: Ints) -> Floats:
        samples = (np.arange(len(truth)).repeat(times) for times in drawn)
        return np.array([metric(truth[rows], first[rows]) - metric(truth[rows], second[rows]) for rows in samples])

    return _Kinds(np.arange(n), len(truth), gaps, mirror)
