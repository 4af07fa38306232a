"""Whether one confusion matrix of two classes gives all of some printed scores.

With the class sizes fixed, a matrix is a point (TP, TN), and no score here falls as TP or TN grows. So the two
corners of a box of points bound every score inside it. The search splits boxes and drops those whose bounds miss a
score. It is exact, and looks at few of the matrices.
"""

import math
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from numbers import Integral
from typing import NamedTuple

import numpy as np

from mccstats.arrays import Bools, Floats
from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.limits import within
from mccstats.metrics.catalog import describe_metric
from mccstats.metrics.confusion import FORMULAS, Confusion, Formula, ratio

MAX_TEST_ROWS = 10_000_000
_PARTS = 16  # into which a side of a box is split
_BATCH = 32  # boxes that are split at once
_NOISE = 1e-12

_OF_CONFUSION = ("mcc", "accuracy", "balanced_accuracy", "f1", "precision", "recall", "specificity", "g_mean", "kappa")
_RISING: dict[str, Formula] = {key: FORMULAS[key] for key in _OF_CONFUSION} | {
    "npv": lambda c: c.precisions[0],
    "jaccard": lambda c: ratio(c.right[1], c.actual[1] + c.predicted[1] - c.right[1]),
}
COMPLEMENTS = {"error_rate": "accuracy", "fnr": "recall", "fpr": "specificity"}  # each pair adds up to 1
DECIDABLE = (*_RISING, *COMPLEMENTS)


class Counts(NamedTuple):
    """A confusion matrix of two classes."""

    tp: int
    fp: int
    fn: int
    tn: int


class Window(NamedTuple):
    """The values that a metric may have had before it was printed."""

    key: str
    low: float
    high: float

    def rising(self) -> "Window":
        return Window(COMPLEMENTS[self.key], 1 - self.high, 1 - self.low) if self.key in COMPLEMENTS else self


def find_confusion_matrix(
    scores: Mapping[str, str | float], *, positives: int, negatives: int, tolerance: float | None = None
) -> Counts | None:
    """Find a confusion matrix of two classes that gives all of some printed scores, or show that there is none.

    The search covers every pair of whole numbers (TP, TN), so it is exact. The scores must be those of one matrix:
    means over folds, runs or classes need not fit any. A score whose denominator is zero may have any value.

    Parameters
    ----------
    scores : mapping
        Each metric's name and its printed value, such as "0.80" or "91.2%". Text keeps its trailing zeros.
    positives, negatives : int
        The sizes of the classes in the test set.
    tolerance : float, optional
        How far each score may be off. By default one unit of its last decimal, which allows for rounding and for
        cutting off.

    Returns
    -------
    Counts or None
        One matrix that fits, as a named tuple of `tp`, `fp`, `fn` and `tn`.

    Examples
    --------
    >>> find_confusion_matrix({"recall": "0.80", "accuracy": "90.0%"}, positives=10, negatives=40)
    Counts(tp=8, fp=3, fn=2, tn=37)
    >>> find_confusion_matrix({"recall": "0.85"}, positives=10, negatives=40) is None  # it would take 8.5 rows
    True
    """
    if not scores:
        raise InputError("scores is empty. Give at least one, as in {'accuracy': '0.91'}.")
    if tolerance is not None and not 0 <= tolerance < 1:
        raise InputError(f"tolerance must be at least 0 and under 1, such as 0.005; got {tolerance}.")
    check_class_sizes(positives, negatives)
    return search([_window(name, printed, tolerance) for name, printed in scores.items()], positives, negatives)


def check_class_sizes(positives: int, negatives: int) -> None:
    if not all(isinstance(size, Integral) and size > 0 for size in (positives, negatives)):
        raise InputError(f"The class sizes must be whole numbers above 0; got {positives!r} and {negatives!r}.")
    within(positives + negatives, MAX_TEST_ROWS, "test rows", "The class sizes", "Check them.")


def _window(name: str, printed: str | float, tolerance: float | None) -> Window:
    if (key := describe_metric(name).key) not in DECIDABLE:
        raise InputError(f"'{name}' is no score of one confusion matrix. {choices(name, DECIDABLE, len(DECIDABLE))}")
    text = str(printed).strip().replace("−", "-")
    try:
        number = Decimal(text.removesuffix("%")).scaleb(-2 if text.endswith("%") else 0)
    except InvalidOperation:
        number = Decimal("NaN")
    if not math.isfinite(number) or abs(number) > 1:
        raise InputError(f"{name}: '{printed}' is no number from −1 to 1. Write a percentage as '91.2%'.")
    slack = 10.0 ** min(int(number.as_tuple().exponent), 0) if tolerance is None else tolerance
    return Window(key, float(number) - slack, float(number) + slack)


def search(windows: list[Window], positives: int, negatives: int) -> Counts | None:
    """Return a matrix that has every score in its window, or None if there is none."""
    windows = [window.rising() for window in windows]
    # Each batch is an array of (lowest, highest corner) × (TP, TN) × boxes.
    batches: list[Floats] = [np.array([[[0.0], [0.0]], [[positives], [negatives]]])]
    while batches:
        boxes = _split(batches.pop())
        for window in windows:
            least, most = _RISING[window.key](_matrices(boxes[:, 0], boxes[:, 1], positives, negatives))
            boxes = boxes[..., _overlaps(window, least, most)]
            if not boxes.size:
                break
        if (single := (boxes[0] == boxes[1]).all(axis=0)).any():
            tp, tn = map(int, boxes[0, :, single.argmax()])
            return Counts(tp, negatives - tn, positives - tp, tn)
        batches += [boxes[..., start : start + _BATCH] for start in range(0, boxes.shape[-1], _BATCH)]
    return _one_class_predicted(windows, positives, negatives)


def _matrices(tp: Floats, tn: Floats, positives: int, negatives: int) -> Confusion:
    right = np.array([tn, tp])
    actual = np.array([negatives, positives], dtype=float).reshape(2, *[1] * tp.ndim)
    return Confusion(right, actual, right + (actual - right)[::-1], 1)


def _overlaps(window: Window, least: Floats, most: Floats) -> Bools:
    return (most >= window.low - _NOISE) & (least <= window.high + _NOISE)


def _split(boxes: Floats) -> Floats:
    """Cut each box into a grid of smaller boxes, and leave out those that hold no point."""
    sizes = boxes[1] - boxes[0] + 1
    edges = boxes[0, ..., None] + np.floor(sizes[..., None] * (np.arange(_PARTS + 1) / _PARTS))
    sides = np.array([edges[..., :-1], edges[..., 1:] - 1])
    filled = sides[0] <= sides[1]
    box, across, down = np.nonzero(filled[0, :, :, None] & filled[1, :, None, :])
    return np.stack([sides[:, 0, box, across], sides[:, 1, box, down]], axis=1)


def _one_class_predicted(windows: list[Window], positives: int, negatives: int) -> Counts | None:
    """Try the two matrices that call every row one class.

    Some of their scores divide by zero. Programs print 0, 1 or nothing for those, so any value is accepted.
    """
    all_negative, all_positive = Counts(0, 0, positives, negatives), Counts(positives, negatives, 0, 0)
    for counts, free in ((all_negative, ("mcc", "precision")), (all_positive, ("mcc", "npv"))):
        matrix = _matrices(np.array(float(counts.tp)), np.array(float(counts.tn)), positives, negatives)
        values = ((window, _RISING[window.key](matrix)) for window in windows if window.key not in free)
        if all(_overlaps(window, value, value) for window, value in values):
            return counts
    return None
