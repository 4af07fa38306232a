"""The paired bootstrap of any metric, for two fitted classifiers on the same test rows."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Ints
from mccstats.errors import InputError
from mccstats.metrics.labels import encode
from mccstats.stats.inputs import check_share
from mccstats.stats.one_test_set import FEW_ROWS, as_subjects, fewest_units
from mccstats.stats.result import HTest
from mccstats.stats.row_kinds import Function, Kinds, kinds_of_rows
from mccstats.stats.ties import noise_at, snap

N_RESAMPLES = 9_999
_MANY_UNITS = 512  # kinds of row, or subjects
ROWS_TO_A_COUNT = 8  # drawing a count takes as long as drawing this many rows
_BITS = 8
_BLOCK = 2**19  # counts at a time
_NOISE = noise_at(np.ones(1))


def bootstrap_test(
    y: ArrayLike,
    pred_a: ArrayLike,
    pred_b: ArrayLike,
    *,
    metric: str | Function = "mcc",
    pos_label: Any = None,
    clusters: ArrayLike | None = None,
    conf_level: float = 0.95,
    n_resamples: int = N_RESAMPLES,
    seed: int = 0,
) -> HTest:
    """Test whether two fitted classifiers differ in any metric, by resampling the rows of one test set.

    The interval holds the middle percentiles of metric(a) − metric(b) over the resamples, and p is twice the smaller
    share of them on one side of 0. A bootstrap is too bold where predicted labels seldom differ, so for labels p is
    never below that of swapping the two predictions at random. Percentiles are too narrow with subjects or under
    20 rows of a class, so those of a named metric are then stretched as Student's t stretches the normal.

    In R: `boot::boot` with `boot::boot.ci(type = "perc")` gives the plain interval.

    Parameters
    ----------
    y, pred_a, pred_b : array_like
        Each row's true label and its two predictions: scores for "roc_auc" and "average_precision", else labels.
    metric : str or callable
        A metric's name, or any f(y_true, y_pred). A named confusion-matrix metric draws counts and not rows, so its
        time does not grow with the test set.
    pos_label : optional
        The positive class of a named metric. By default the rarer of two; for scores, as in `delong_test`.
    clusters : array_like, optional
        Each row's subject. Whole subjects are then drawn and swapped.
    conf_level : float
        The level of the interval.
    n_resamples, seed : int
        The number of resamples, and their seed.

    Returns
    -------
    HTest
        `estimate` and `statistic` are both metric(a) − metric(b) on the rows as given. The p-value is two-sided.

    Examples
    --------
    >>> import mccstats as ms
    >>> y = [1] * 40 + [0] * 60
    >>> pred_a = [1] * 36 + [0] * 60 + [1] * 4
    >>> pred_b = [0] * 14 + [1] * 26 + [0] * 56 + [1] * 4
    >>> test = ms.bootstrap_test(y, pred_a, pred_b, metric="mcc")
    >>> round(test.estimate, 3), test.conf_int[0] > 0
    (0.21, True)
    """
    check_share("conf_level", conf_level)
    if n_resamples < 1:
        raise InputError(f"n_resamples must be 1 or more; got {n_resamples!r}.")
    rng = np.random.default_rng(seed).spawn(1)[0]  # not the stream that simulated labels may come from
    kinds = kinds_of_rows(metric, y, [pred_a, pred_b], pos_label)
    subjects = None if clusters is None else as_subjects(clusters, kinds.of_row.size)
    draws = _Draws(rng, kinds, subjects)
    sizes = np.diff([*range(0, n_resamples, draws.step), n_resamples]).tolist()
    estimate = float(snap(kinds.differences(kinds.counts[None]), _NOISE)[0])
    gaps = np.concatenate([kinds.differences(draws.resampled(size)) for size in sizes])
    gaps = snap(gaps[~np.isnan(gaps)], _NOISE)
    if not gaps.size:
        raise InputError(f"{kinds.label} is undefined on every resample.")
    p = min(2 * (min((gaps <= 0).sum(), (gaps >= 0).sum()) + 1) / (gaps.size + 1), 1)
    low, high = np.quantile(gaps, [(1 - conf_level) / 2, (1 + conf_level) / 2]).tolist()
    units = 0 if callable(metric) else fewest_units(encode(y)[1][0], subjects)
    if units > 1 and (subjects is not None or units < FEW_ROWS):
        p, stretch = _for_few_units(p, conf_level, units)
        low, high = (estimate + stretch * (end - estimate) for end in (low, high))
    if kinds.swappable:
        swapped = np.concatenate([kinds.after_swaps(draws.swapped(size)) for size in sizes])
        p = max(p, (np.count_nonzero(np.abs(swapped) >= abs(estimate) - _NOISE) + 1) / (n_resamples + 1))
    return HTest(
        method=f"Paired bootstrap of {kinds.label} ({gaps.size:,} resamples)",
        statistic_name="difference",
        statistic=estimate,
        p_value=float(p),
        n=kinds.of_row.size,
        estimate=estimate,
        estimate_name=f"difference in {kinds.label}",
        conf_int=(low, high),
        conf_level=conf_level,
        alternative="two-sided",
    )


def _for_few_units(p: float, conf_level: float, units: int) -> tuple[float, float]:
    """Correct a bootstrap for having few rows or subjects. Return the new p, and the factor that widens the interval.

    The p is turned into a normal z, which is rescaled for an unbiased variance and read as a t with units − 1 df.
    """
    bias, tail = math.sqrt(units / (units - 1)), (1 - conf_level) / 2
    stretch = bias * special.stdtrit(units - 1, tail) / special.ndtri(tail)
    return float(2 * special.stdtr(units - 1, special.ndtri(p / 2) / bias)), float(stretch)


class _Draws:
    """Random draws of how many rows of each kind are in a resample, or have their predictions swapped.

    What is drawn is called a unit. It is a subject if the rows have subjects. Otherwise it is a kind of row, unless the
    kinds are so many that it is quicker to draw single rows and count them.
    """

    def __init__(self, rng: np.random.Generator, kinds: Kinds, subjects: Ints | None) -> None:
        self._rng, self._units, n_kinds, n = rng, kinds.counts, kinds.counts.size, kinds.of_row.size
        self._rows_of_subjects, self._kind_of_row = None, None
        if subjects is not None:
            from scipy.sparse import csr_array

            # Numbered by their content, so that the draws do not depend on the subjects' names.
            content = np.bincount(subjects, np.random.default_rng(0).integers(2**32, size=n_kinds)[kinds.of_row])
            places = kinds.of_row, content.argsort(kind="stable").argsort()[subjects]
            self._rows_of_subjects = csr_array((np.ones(n, dtype=np.int32), places), shape=(n_kinds, content.size))
            self._units = np.ones(content.size, dtype=np.intp)
        elif n_kinds > _MANY_UNITS and n_kinds * ROWS_TO_A_COUNT > n:
            self._kind_of_row = np.sort(kinds.of_row)
        self._own_bits = (2 ** np.minimum(self._units, _BITS) - 1).astype(np.uint8)
        self.step = max(_BLOCK // max(n_kinds, self._units.size, kinds.n_sums), 1)

    def resampled(self, size: int) -> Ints:
        n, n_units = int(self._units.sum()), self._units.size
        if self._kind_of_row is not None and n > n_units:
            drawn = self._kind_of_row[self._rng.integers(n, size=(size, n))]
        elif n == n_units:
            drawn = self._rng.integers(n, size=(size, n))
        else:
            return self._rng.multinomial(n, self._units / n, size)
        if n > _MANY_UNITS:  # one at a time, to stay in the processor's cache
            return self._as_rows(np.array([np.bincount(own, minlength=n_units) for own in drawn]))
        drawn += n_units * np.arange(size)[:, None]
        return self._as_rows(np.bincount(drawn.ravel(), minlength=size * n_units).reshape(size, n_units))

    def swapped(self, size: int) -> Ints:
        """Draw, for each of `size` random swaps, how many rows of each kind exchange their predictions.

        Where the units are many, most are small, and counting the bits of a random byte replaces a binomial draw.
        """
        units = self._units
        if units.size <= _MANY_UNITS:
            return self._as_rows(self._rng.binomial(units, 0.5, (size, units.size)))
        coins = np.frombuffer(self._rng.bytes(size * units.size), np.uint8).reshape(size, -1)
        heads = np.bitwise_count(coins & self._own_bits).astype(np.intp)
        large = np.flatnonzero(units > _BITS)
        heads[:, large] = self._rng.binomial(units[large], 0.5, (size, large.size))
        return self._as_rows(heads)

    def _as_rows(self, units: Ints) -> Ints:
        if self._rows_of_subjects is None:
            return units
        return np.transpose(self._rows_of_subjects @ units.T.astype(np.int32, order="C"))
