"""Bounds that tie one score to others, and hold for means over folds or classes as they do for one matrix.

Each is a rising function of its other scores, so it also survives rounding: put in the ends of their ranges.
A score with a zero denominator may count as 0 or as 1. The bounds need all scores to be averaged in the same way.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mccstats.arrays import Floats
from mccstats.metrics.confusion import ratio


class Bound(NamedTuple):
    """`limits` gives the least and the most that `score` can be, from the scores that it `needs`."""

    score: str
    needs: tuple[str, ...]
    limits: Callable[..., tuple[Floats, Floats]]


def _f1(precision: Floats, recall: Floats) -> tuple[Floats, Floats]:
    """P + R − 1 ≤ F1 ≤ H(P, R), the harmonic mean.

    For one class of one matrix, F1 = H(P, R). H is concave, so by Jensen's inequality any weighted mean of F1 is at
    most H of the same means of P and R. And H(P, R) ≥ min(P, R) ≥ P + R − 1, which is linear and so holds for means.
    A macro F1 that is defined as H(macro P, macro R) is again H of a pair, and both steps apply to it unchanged.
    """
    return precision + recall - 1, ratio(2 * precision * recall, precision + recall)


def _g_mean(recall: Floats, specificity: Floats) -> tuple[Floats, Floats]:
    """The G-mean of recall R and specificity S is at most √(R·S). That is concave, so it holds for means, as for F1.

    With more than two classes G is the geometric mean of their recalls. That is at most R, and one missed class makes
    it 0, so there is no lower bound.
    """
    return 0 * recall, np.maximum(np.sqrt(recall * specificity), recall)


def _balanced_accuracy(recall: Floats, specificity: Floats) -> tuple[Floats, Floats]:
    """Balanced accuracy is (R + S)/2, or with several classes the macro recall R.

    Both are linear, so they hold for means too.
    """
    halfway = (recall + specificity) / 2
    return np.minimum(recall, halfway), np.maximum(recall, halfway)


def _jaccard(f1: Floats) -> tuple[Floats, Floats]:
    """J = F1/(2 − F1) ≤ F1.

    The bound is linear, so it holds for means too. It also holds for a macro F1 from macro P and R, which is no smaller
    than the mean F1.
    """
    return 0 * f1, f1


def _the_same(complement: Floats) -> tuple[Floats, Floats]:
    """A score equals 1 minus its error rate, as recall is 1 − FNR. That is linear, so it holds for means too."""
    return complement, complement


BOUNDS = [
    Bound("f1", ("precision", "recall"), _f1),
    Bound("g_mean", ("recall", "specificity"), _g_mean),
    Bound("balanced_accuracy", ("recall", "specificity"), _balanced_accuracy),
    Bound("jaccard", ("f1",), _jaccard),
    Bound("accuracy", ("error_rate",), _the_same),
    Bound("recall", ("fnr",), _the_same),
    Bound("specificity", ("fpr",), _the_same),
]
