"""The paired bootstrap of any metric, for two fitted classifiers on the same test rows."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats, Ints
from mccstats.errors import InputError
from mccstats.metrics.catalog import FROM_SCORES, describe_metric
from mccstats.metrics.confusion import Confusion, formula_for
from mccstats.metrics.labels import encode, positive_class
from mccstats.metrics.sweep import weighted_areas
from mccstats.stats.inputs import check_share
from mccstats.stats.one_test_set import as_scores, scored_rows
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
    conf_level: float = 0.95,
    n_resamples: int = N_RESAMPLES,
    seed: int = 0,
) -> HTest:
    """The percentile interval of metric(a) − metric(b) over resamples of the rows, and its two-sided p.

    `metric` is a name or any f(y_true, y_pred); for "roc_auc" and "average_precision", give scores. A
    confusion-matrix metric draws counts and not rows, so its time does not grow with the test set. Its p is never
    below that of swapping the two predictions at random, since a bootstrap is too bold where they seldom differ.
    The same holds for a function, if the predictions are labels.
    """
    check_share("conf_level", conf_level)
    if n_resamples < 1:
        raise InputError(f"n_resamples must be 1 or more; got {n_resamples!r}.")
    rng, mirror = np.random.default_rng(seed).spawn(1)[0], None  # not the stream that simulated labels may come from
    if callable(metric):
        label, (counts, gaps, mirror) = getattr(metric, "__name__", "the metric"), _by_rows(metric, y, pred_a, pred_b)
    elif (known := describe_metric(metric)).key in FROM_SCORES:
        label, (counts, gaps) = known.label, _by_scores(known.key, y, pred_a, pred_b, pos_label)
    else:
        label, (counts, gaps, mirror) = known.label, _by_cells(metric, y, pred_a, pred_b, pos_label)
    n, step = int(counts.sum()), max(_BLOCK // counts.size, 1)
    sizes = np.diff([*range(0, n_resamples, step), n_resamples]).tolist()
    noise = noise_at(np.ones(1))
    estimate = float(snap(gaps(counts[None]), noise)[0])
    drawn = np.concatenate([gaps(_resample(rng, counts, size)) for size in sizes])
    drawn = snap(drawn[~np.isnan(drawn)], noise)
    if not drawn.size:
        raise InputError(f"{label} is undefined on every resample.")
    p = 2 * (min((drawn <= 0).sum(), (drawn >= 0).sum()) + 1) / (drawn.size + 1)
    if mirror is not None:
        swaps = (rng.binomial(counts, 0.5, (size, counts.size)) for size in sizes)
        chance = np.concatenate([gaps(counts - swapped + swapped[:, mirror]) for swapped in swaps])
        p = max(p, ((np.abs(chance) >= abs(estimate) - noise).sum() + 1) / (n_resamples + 1))
    low, high = np.quantile(drawn, [(1 - conf_level) / 2, (1 + conf_level) / 2]).tolist()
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


def _resample(rng: np.random.Generator, counts: Ints, size: int) -> Ints:
    n = int(counts.sum())
    if (counts == 1).all():
        return np.array([np.bincount(rows, minlength=n) for rows in rng.integers(n, size=(size, n))])
    return rng.multinomial(n, counts / n, size)


def _by_cells(metric: str, y: ArrayLike, a: ArrayLike, b: ArrayLike, pos_label: Any) -> tuple[Ints, Gaps, Ints]:
    """A kind of row is a (truth, a, b). Also gives the kind that each becomes when a and b are swapped."""
    formula, (classes, codes) = formula_for(metric), encode(y, a, b, flat=True)
    k = max(len(classes), 2)
    positive = positive_class(classes, np.bincount(codes[0], minlength=k), pos_label)
    seen, times = np.unique((codes[0] * k + codes[1]) * k + codes[2], return_counts=True)

    def mirrored(cells: Ints) -> Ints:
        return (cells // k**2 * k + cells % k) * k + cells // k % k

    cells = np.union1d(seen, mirrored(seen))
    counts = np.zeros(cells.size, dtype=np.intp)
    counts[np.searchsorted(cells, seen)] = times
    truth, *called = (np.eye(k)[:, labels] for labels in np.unravel_index(cells, (k, k, k)))

    def gaps(drawn: Ints) -> Floats:
        w = drawn.T.astype(float)
        first, second = (formula(Confusion(truth * one @ w, truth @ w, one @ w, positive)) for one in called)
        return first - second

    return counts, gaps, np.searchsorted(cells, mirrored(cells))


def _by_scores(metric: str, y: ArrayLike, a: ArrayLike, b: ArrayLike, pos_label: Any) -> tuple[Ints, Gaps]:
    positive = scored_rows(y, pos_label)
    scores = [as_scores(name, values, positive.size) for name, values in (("pred_a", a), ("pred_b", b))]
    order = np.lexsort([*scores, positive])  # so that the draws do not depend on the order of the rows
    first, second = (weighted_areas(positive[order], values[order]) for values in scores)
    return np.ones(positive.size, dtype=np.intp), lambda drawn: first(drawn)[metric] - second(drawn)[metric]


def _by_rows(
    metric: Callable[[Any, Any], float], y: ArrayLike, a: ArrayLike, b: ArrayLike
) -> tuple[Ints, Gaps, Ints | None]:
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

    return (np.arange(len(truth)) < n).astype(np.intp), gaps, mirror
