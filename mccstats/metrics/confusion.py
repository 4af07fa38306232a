"""Metrics of confusion matrices, for one matrix or for millions at once.

One rule covers undefined values: a ratio whose denominator is zero counts as 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Bools, Floats
from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.metrics.catalog import FROM_SCORES, describe_metric


@dataclass(frozen=True)
class Confusion:
    """The counts that the metrics need from one confusion matrix, or from many.

    Each array has the classes along its first axis. It counts the rows that were classified `right`, that belong to
    the class (`actual`), or that were assigned to it (`predicted`). The counts are floats, so that nothing overflows.

    `positive` is the class that precision, recall, specificity and F1 speak of; without one they are macro means.
    """

    right: Floats
    actual: Floats
    predicted: Floats
    positive: int | None = None

    @classmethod
    def of_counts(cls, tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, tn: ArrayLike) -> "Confusion":
        tp, fp, fn, tn = np.broadcast_arrays(*(np.asarray(count, dtype=float) for count in (tp, fp, fn, tn)))
        return cls(np.array([tn, tp]), np.array([tn + fp, tp + fn]), np.array([tn + fn, tp + fp]), 1)

    @classmethod
    def of_matrices(cls, matrices: Floats, positive: int | None) -> "Confusion":
        """Take the counts from matrices of shape (..., actual class, predicted class)."""
        margins = np.diagonal(matrices, axis1=-2, axis2=-1), matrices.sum(axis=-1), matrices.sum(axis=-2)
        right, actual, predicted = (np.moveaxis(margin, -1, 0).astype(float) for margin in margins)
        return cls(right, actual, predicted, positive)

    @cached_property
    def n(self) -> Floats:
        return _total(self.actual)

    @property
    def precisions(self) -> Floats:
        return ratio(self.right, self.predicted)

    @property
    def recalls(self) -> Floats:
        return ratio(self.right, self.actual)

    @property
    def rejected(self) -> Floats:
        """Each class's true negatives."""
        return self.n - self.actual - self.predicted + self.right

    @property
    def specificities(self) -> Floats:
        return ratio(self.rejected, self.n - self.actual)

    @property
    def covariance(self) -> Floats:
        """The numerator of MCC and kappa: Σ (TP·N − FP·P) over the classes, each with P rows of its own and N others.

        This form stays exact where one class has nearly all the rows.
        """
        return _dot(self.right, self.n - self.actual) - _dot(self.predicted - self.right, self.actual)

    def macro(self, values: Floats) -> Floats:
        """The mean over the classes that occur or are predicted."""
        seen = self.actual + self.predicted > 0
        return ratio(_total(values * seen), _total(1.0 * seen))

    def of_positive(self, values: Floats) -> Floats:
        return self.macro(values) if self.positive is None else values[self.positive, ...]


def _total(values: Floats) -> Floats:
    return np.asarray(values.sum(axis=0))


def _dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("i...,i...->...", a, b))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """top / bottom, and 0 where bottom is 0."""
    return np.asarray(top / np.where(bottom == 0, np.inf, bottom))


def _imbalance(a: Floats, b: Floats) -> Floats:
    """Ranawana and Palade's relationship index."""
    return ratio(np.abs(a - b), a + b)


def mcc(c: Confusion) -> Floats:
    spreads = [_dot(margin, c.n - margin) for margin in (c.actual, c.predicted)]
    return ratio(c.covariance, np.sqrt(spreads[0] * spreads[1]))


def kappa(c: Confusion) -> Floats:
    return ratio(c.covariance, _dot(c.actual, c.n - c.predicted))


def accuracy(c: Confusion) -> Floats:
    return ratio(_total(c.right), c.n)


def balanced_accuracy(c: Confusion) -> Floats:
    return ratio(_total(c.recalls), _total(1.0 * (c.actual > 0)))


def g_mean(c: Confusion) -> Floats:
    counted = (c.actual + c.predicted > 0) | (len(c.actual) == 2)
    return np.asarray(np.where(counted, c.recalls, 1).prod(axis=0) ** ratio(np.ones(()), _total(1.0 * counted)))


def precision(c: Confusion) -> Floats:
    return c.of_positive(c.precisions)


def recall(c: Confusion) -> Floats:
    return c.of_positive(c.recalls)


def specificity(c: Confusion) -> Floats:
    return c.of_positive(c.specificities)


def f1(c: Confusion) -> Floats:
    return c.of_positive(ratio(2 * c.right, c.actual + c.predicted))


def optimized_precision(c: Confusion) -> Floats:
    recalls = c.recalls
    pairs_across = np.arange(1.0, len(recalls)) * np.arange(len(recalls) - 1, 0, -1)  # each step of the sorted recalls
    gaps = _dot(pairs_across, np.diff(np.sort(recalls, axis=0), axis=0))
    return accuracy(c) - ratio(gaps, (len(recalls) - 1) * _total(recalls))


def oaerp(c: Confusion, x: float = 1) -> Floats:
    return np.asarray(accuracy(c) - _imbalance(_total(c.precisions), _total(c.recalls)) / 10.0**x)


def oarp(c: Confusion, x: float = 1) -> Floats:
    return np.asarray(accuracy(c) - c.macro(_imbalance(c.precisions, c.specificities)) / 10.0**x)


Formula = Callable[..., Floats]
_ALL: list[Formula] = [mcc, accuracy, balanced_accuracy, f1, precision, recall, specificity, g_mean, kappa]
_ALL += [optimized_precision, oaerp, oarp]
FORMULAS = {formula.__name__: formula for formula in _ALL}


def formula_for(name: str) -> Formula:
    key = describe_metric(name).key
    if key in FROM_SCORES:
        raise InputError(
            f"'{name}' rates scores over all thresholds, so it cannot rate one set of predictions. Use 'mcc'."
        )
    if key not in FORMULAS:
        raise InputError(f"There is no confusion-matrix metric '{name}'. {choices(name, FORMULAS)}")
    return FORMULAS[key]


def undefined(c: Confusion) -> dict[str, Bools]:
    """Map each metric's name to whether it divided by zero, for each matrix."""
    unpredicted, absent, only = c.predicted == 0, c.actual == 0, c.actual == c.n
    any_absent = c.macro(1.0 * absent) + only.any(axis=0) > 0
    any_empty = any_absent | (c.macro(1.0 * unpredicted) > 0)
    return {
        "mcc": only.any(axis=0) | (c.predicted == c.n).any(axis=0),
        "kappa": (only & (c.predicted == c.n)).any(axis=0),
        "f1": c.of_positive(1.0 * (absent & unpredicted)) > 0,
        "precision": c.of_positive(1.0 * unpredicted) > 0,
        "recall": c.of_positive(1.0 * absent) > 0,
        "specificity": c.of_positive(1.0 * only) > 0,
        "g_mean": any_absent,
        "optimized_precision": any_absent,
        "oaerp": any_empty,
        "oarp": any_empty,
    }


def undefined_labels(c: Confusion) -> tuple[np.ndarray, list[str]]:
    """Name the metrics that divided by zero in each matrix.

    The result is a code for each matrix, and the list of texts, such as 'mcc precision', that the codes index.
    """
    found = undefined(c)
    bits = np.asarray(sum(np.asarray(where) * (1 << i) for i, where in enumerate(found.values())))
    patterns, codes = np.unique(bits, return_inverse=True)
    return codes, [" ".join(name for i, name in enumerate(found) if pattern >> i & 1) for pattern in patterns]
