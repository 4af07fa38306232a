"""The metrics as f(y_true, y_pred), and on confusion counts.

`y_pred` may hold a row of predictions for each of many models, which gives an array of values.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.metrics import confusion
from mccstats.metrics.confusion import Confusion, formula_for
from mccstats.metrics.labels import confusion_of, encode, positive_class, scored_class
from mccstats.metrics.sweep import score_metrics


def _plain(values: Floats) -> Any:
    return values if np.ndim(values) else float(values)


def mcc(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """Matthews correlation, (TP·TN − FP·FN) / √((TP+FP)(TP+FN)(TN+FP)(TN+FN)); Gorodkin's for more classes."""
    return _plain(confusion.mcc(confusion_of(y_true, y_pred)))


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """The share of rows that are classified right."""
    return _plain(confusion.accuracy(confusion_of(y_true, y_pred)))


def balanced_accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """The mean recall of the classes in `y_true`."""
    return _plain(confusion.balanced_accuracy(confusion_of(y_true, y_pred)))


def g_mean(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """The geometric mean of the classes' recalls."""
    return _plain(confusion.g_mean(confusion_of(y_true, y_pred)))


def kappa(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """Cohen's kappa."""
    return _plain(confusion.kappa(confusion_of(y_true, y_pred)))


def precision(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """TP / (TP + FP) for `pos_label`, else for the minority of two classes, else the mean over the classes."""
    return _plain(confusion.precision(confusion_of(y_true, y_pred, pos_label)))


def recall(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """TP / (TP + FN), for the same class as `precision`."""
    return _plain(confusion.recall(confusion_of(y_true, y_pred, pos_label)))


def specificity(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """TN / (TN + FP), for the same class as `precision`."""
    return _plain(confusion.specificity(confusion_of(y_true, y_pred, pos_label)))


def f1(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """2·TP / (2·TP + FP + FN), for the same class as `precision`."""
    return _plain(confusion.f1(confusion_of(y_true, y_pred, pos_label)))


def optimized_precision(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """Accuracy − |r₁ − r₂| / (r₁ + r₂) with recalls rᵢ (Ranawana and Palade 2006).

    For more classes, numerator and denominator are summed over all pairs of them.
    """
    return _plain(confusion.optimized_precision(confusion_of(y_true, y_pred)))


def oaerp(y_true: ArrayLike, y_pred: ArrayLike, *, x: float = 1) -> Any:
    """Accuracy − RI / 10ˣ, where RI = |Σpᵢ − Σrᵢ| / (Σpᵢ + Σrᵢ) over each class's precision and recall.

    From Hossin et al. (2011).
    """
    return _plain(confusion.oaerp(confusion_of(y_true, y_pred), x))


def oarp(y_true: ArrayLike, y_pred: ArrayLike, *, x: float = 1) -> Any:
    """As `oaerp`, but RI is the mean of |pᵢ − r̄ᵢ| / (pᵢ + r̄ᵢ), where r̄ᵢ is the recall of all that is not class i."""
    return _plain(confusion.oarp(confusion_of(y_true, y_pred), x))


def roc_auc(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> float:
    """The area under the ROC curve, from a column of scores for each sorted class, or from one score for each row.

    One score is that of `pos_label`: by default 1 where the labels are 0/1, ±1 or booleans, else the minority.
    """
    return _rate_scores(y_true, y_score, pos_label)["roc_auc"]


def average_precision(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> float:
    """The precision at each threshold, weighted by the gain in recall. Takes what `roc_auc` takes."""
    return _rate_scores(y_true, y_score, pos_label)["average_precision"]


def _rate_scores(y_true: ArrayLike, y_score: ArrayLike, pos_label: Any) -> dict[str, float]:
    classes, (truth,) = encode(y_true)
    scores = np.asarray(y_score)
    if scores.dtype.kind not in "fiu" or (
        scores.dtype.kind != "f" and scores.ndim == 1 and np.isin(scores, classes).all()
    ):
        raise InputError("This metric needs scores, not predicted labels. Use predict_proba or decision_function.")
    choose = scored_class if scores.ndim == 1 else positive_class
    positive = choose(classes, np.bincount(truth), pos_label)
    flat = scores.ndim == 1 and positive is not None
    if flat:
        scores = np.broadcast_to(scores[:, None], (len(scores), max(len(classes), 2)))
    if scores.shape != (truth.size, max(len(classes), 2)) or not np.isfinite(scores).all():
        raise InputError(
            f"Give finite scores for {truth.size} rows and {len(classes)} classes; got the shape {scores.shape}."
        )
    values = score_metrics(truth, scores.astype(float), positive)
    if flat and pos_label is None and positive == 0 and values["roc_auc"] < 0.5:
        rare, other = classes.tolist()
        raise InputError(
            f"The scores are high for {other!r}, but would be read as those of {rare!r}, the minority. "
            f"Say whose they are, with pos_label={other!r} or pos_label={rare!r}."
        )
    return values


def given(**options: Any) -> dict[str, Any]:
    """Those that are not None. A metric refuses one that it does not have."""
    return {name: value for name, value in options.items() if value is not None}


def _counts(values: ArrayLike) -> Floats:
    counts = np.asarray(values, dtype=float)
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError("Confusion counts must be finite and not negative.")
    return counts


def from_counts(
    metric: str, *, tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, tn: ArrayLike, x: float | None = None
) -> Any:
    """A metric by name, for two-class counts of any shape. `x` is that of OAERP and OARP."""
    return _plain(formula_for(metric)(Confusion.of_counts(*map(_counts, (tp, fp, fn, tn))), **given(x=x)))


def from_matrices(metric: str, matrices: ArrayLike, *, positive: int | None = None, x: float | None = None) -> Any:
    """A metric by name, for matrices of shape (..., actual class, predicted class).

    Of two classes, the one with fewer rows over all matrices is positive, unless `positive` gives its place.
    """
    counts = _counts(matrices)
    if counts.ndim < 2 or counts.shape[-1] != counts.shape[-2] or counts.shape[-1] < 2:
        raise InputError(f"Confusion matrices are square, with two classes or more; got the shape {counts.shape}.")
    sizes = counts.sum(axis=-1).reshape(-1, counts.shape[-1]).sum(axis=0)
    positive = positive_class(np.arange(sizes.size), sizes, positive)
    return _plain(formula_for(metric)(Confusion.of_matrices(counts, positive), **given(x=x)))
