"""From labels of any kind to class numbers, and the rule for which class is positive."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Ints
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.metrics.confusion import Confusion


def positive_class(classes: np.ndarray, counts: np.ndarray, pos_label: Any = None) -> int | None:
    """Return the positive class's place in `classes`.

    It is `pos_label` if that is given, else the rarer of two classes, or the second if they are equally large.
    More than two classes have no positive class by default, and the result is None.
    """
    if pos_label is None and len(classes) > 2:
        return None
    if pos_label is None:
        return 0 if len(classes) == 2 and counts[0] < counts[1] else 1
    if pos_label in (labels := classes.tolist()):
        return int(labels.index(pos_label))
    if len(classes) == 1:
        return 1
    raise InputError(f"The positive class {pos_label!r} is not among the labels: {listing(map(repr, labels))}.")


def is_zero_one(classes: np.ndarray) -> bool:
    """Whether the labels are 0/1, ±1 or booleans, for which a single score is by custom that of 1."""
    return classes.tolist() in ([0, 1], [-1, 1])


def scored_class(classes: np.ndarray, counts: np.ndarray, pos_label: Any = None) -> int | None:
    """Return the place of the class that a single score for each row speaks of.

    It is `pos_label` if that is given, else 1 where the labels are 0/1, ±1 or booleans, else the minority.
    """
    return 1 if pos_label is None and is_zero_one(classes) else positive_class(classes, counts, pos_label)


def encode(y_true: ArrayLike, *predictions: ArrayLike, flat: bool = False) -> tuple[np.ndarray, list[Ints]]:
    """Return the sorted classes, and each array with its labels replaced by their places among those classes.

    A prediction may have leading axes, as for many models, unless `flat` is set.
    """
    arrays = [np.asarray(values) for values in (y_true, *predictions)]
    arrays = [values[:, 0] if values.shape == (len(arrays[0]), 1) else values for values in map(np.atleast_1d, arrays)]
    truth = arrays[0]
    if truth.ndim != 1 or not truth.size or any(v.shape[-1] != truth.size or (flat and v.ndim > 1) for v in arrays):
        shapes = " and ".join(str(values.shape) for values in arrays)
        raise InputError(f"Give one true and one predicted label for each row; got the shapes {shapes}.")
    try:
        distinct = [np.unique(values) for values in arrays]
        classes = np.array(sorted({label for labels in distinct for label in labels.tolist()}))
    except TypeError:
        raise InputError("Labels must be all numbers or all text, with none missing.") from None
    if classes.dtype.kind == "f" and not (np.isfinite(classes).all() and (classes % 1 == 0).all()):
        raise InputError("Labels must be classes, not scores or NaN. Apply a threshold first.")
    return classes, [np.searchsorted(classes, values) for values in arrays]


def count_confusion(truth: Ints, predicted: Ints, n_classes: int, positive: int | None) -> Confusion:
    """Count the confusion of true and predicted class numbers. Leading axes of `predicted` give many matrices."""
    leading = predicted.shape[:-1]
    size = int(np.prod(leading))
    cells = predicted * size + np.arange(size).reshape(*leading, 1)
    right, called = (
        np.bincount(c.ravel(), minlength=n_classes * size).reshape(n_classes, *leading).astype(float)
        for c in (cells[predicted == truth], cells)
    )
    actual = np.bincount(truth, minlength=n_classes).astype(float).reshape(-1, *[1] * len(leading))
    return Confusion(right, np.broadcast_to(actual, right.shape), called, positive)


def confusion_of(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any = None) -> Confusion:
    classes, (truth, predicted) = encode(y_true, y_pred)
    n_classes = max(len(classes), 2)
    positive = positive_class(classes, np.bincount(truth, minlength=n_classes), pos_label)
    return count_confusion(truth, predicted, n_classes, positive)
