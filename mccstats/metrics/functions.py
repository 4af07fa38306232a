"""The metrics as f(y_true, y_pred), and on confusion counts.

TP, FP, FN and TN count the true and false positives and the false and true negatives, and n counts all rows. TPR and
TNR are the recalls of the positive and the negative class. A ratio whose denominator is zero counts as 0.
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
    """The Matthews correlation: how well the predictions agree with the truth, whatever the classes' sizes.

    MCC = (TP·TN − FP·FN) / √((TP+FP)(TP+FN)(TN+FP)(TN+FN)), as in Boughorbel et al. (2017). More classes take
    Gorodkin's form, (c·n − Σpₖtₖ) / √((n² − Σpₖ²)(n² − Σtₖ²)), where c of n rows are right, and class k has tₖ rows
    and pₖ predictions.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.

    Returns
    -------
    float or ndarray
        From −1 to 1, where 0 is chance, for each model.

    Examples
    --------
    >>> round(mcc([1, 1, 0, 0, 0], [1, 0, 0, 0, 0]), 4)  # 3 / √24
    0.6124
    """
    return _plain(confusion.mcc(confusion_of(y_true, y_pred)))


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """The share of rows that are classified right: (TP + TN) / n for two classes.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.

    Returns
    -------
    float or ndarray
        From 0 to 1, for each model.

    Examples
    --------
    >>> accuracy([1, 1, 0, 0, 0], [1, 0, 0, 0, 0])  # 4 / 5
    0.8
    """
    return _plain(confusion.accuracy(confusion_of(y_true, y_pred)))


def balanced_accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """The accuracy if all classes were equally large: the mean recall of the classes in `y_true`.

    For two classes it is (TPR + TNR) / 2, which Boughorbel et al. (2017) call accuracy.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.

    Returns
    -------
    float or ndarray
        From 0 to 1, for each model.

    Examples
    --------
    >>> balanced_accuracy([1, 1, 0, 0, 0], [1, 0, 0, 0, 0])  # (1/2 + 1) / 2
    0.75
    """
    return _plain(confusion.balanced_accuracy(confusion_of(y_true, y_pred)))


def g_mean(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """The geometric mean of the classes' recalls, which is high only if every class is found.

    For K classes with recalls rᵢ it is the K-th root of Πrᵢ; for two, √(TPR·TNR).

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.

    Returns
    -------
    float or ndarray
        From 0 to 1, for each model.

    Examples
    --------
    >>> round(g_mean([1, 1, 0, 0, 0], [1, 0, 0, 0, 0]), 4)  # √(1/2 · 1)
    0.7071
    """
    return _plain(confusion.g_mean(confusion_of(y_true, y_pred)))


def kappa(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """Cohen's kappa: how far the accuracy exceeds that of chance, as a share of the most that it could.

    κ = (accuracy − e) / (1 − e), where e sums each class's share of the rows times its share of the predictions.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.

    Returns
    -------
    float or ndarray
        From −1 to 1, where 0 is chance, for each model.

    Examples
    --------
    >>> round(kappa([1, 1, 0, 0, 0], [1, 0, 0, 0, 0]), 4)  # (0.8 − 0.56) / (1 − 0.56)
    0.5455
    """
    return _plain(confusion.kappa(confusion_of(y_true, y_pred)))


def precision(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """The share of the rows called positive that are positive: TP / (TP + FP).

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.
    pos_label : label, optional
        The positive class. By default the minority of two classes; of more, the result is the mean over the classes.

    Returns
    -------
    float or ndarray
        From 0 to 1, for each model.

    Examples
    --------
    >>> round(precision([1, 1, 0, 0, 0], [1, 0, 1, 1, 0]), 4)  # 1 / 3
    0.3333
    """
    return _plain(confusion.precision(confusion_of(y_true, y_pred, pos_label)))


def recall(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """The share of the positive rows that are found: TP / (TP + FN), also called sensitivity or TPR.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.
    pos_label : label, optional
        The positive class. By default the minority of two classes; of more, the result is the mean over the classes.

    Returns
    -------
    float or ndarray
        From 0 to 1, for each model.

    Examples
    --------
    >>> recall([1, 1, 0, 0, 0], [1, 0, 0, 0, 0])  # 1 / 2
    0.5
    """
    return _plain(confusion.recall(confusion_of(y_true, y_pred, pos_label)))


def specificity(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """The share of the negative rows that are called negative: TN / (TN + FP), also called TNR.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.
    pos_label : label, optional
        The positive class. By default the minority of two classes; of more, the result is the mean over the classes.

    Returns
    -------
    float or ndarray
        From 0 to 1, for each model.

    Examples
    --------
    >>> round(specificity([1, 1, 0, 0, 0], [1, 0, 1, 1, 0]), 4)  # 1 / 3
    0.3333
    """
    return _plain(confusion.specificity(confusion_of(y_true, y_pred, pos_label)))


def f1(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = None) -> Any:
    """The harmonic mean of precision and recall: 2·TP / (2·TP + FP + FN).

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.
    pos_label : label, optional
        The positive class. By default the minority of two classes; of more, the result is the mean over the classes.

    Returns
    -------
    float or ndarray
        From 0 to 1, for each model.

    Examples
    --------
    >>> f1([1, 1, 0, 0, 0], [1, 0, 1, 1, 0])  # 2 / 5
    0.4
    """
    return _plain(confusion.f1(confusion_of(y_true, y_pred, pos_label)))


def optimized_precision(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    """Accuracy, less a penalty for finding one class better than another (Ranawana and Palade 2006).

    OP = accuracy − |r₁ − r₂| / (r₁ + r₂), with recalls rᵢ. For more classes, the numerator and the denominator are
    each summed over all pairs of them.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.

    Returns
    -------
    float or ndarray
        From −1 to 1, for each model.

    Examples
    --------
    >>> round(optimized_precision([1, 1, 0, 0, 0], [1, 0, 0, 0, 0]), 4)  # 0.8 − 0.5 / 1.5
    0.4667
    """
    return _plain(confusion.optimized_precision(confusion_of(y_true, y_pred)))


def oaerp(y_true: ArrayLike, y_pred: ArrayLike, *, x: float = 1) -> Any:
    """Accuracy, with its ties broken by the balance of precision and recall (Hossin et al. 2011).

    OAERP = accuracy − RI / 10ˣ, where RI = |Σpᵢ − Σrᵢ| / (Σpᵢ + Σrᵢ) over each class's precision pᵢ and recall rᵢ.

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.
    x : float, default 1
        The larger it is, the less RI counts.

    Returns
    -------
    float or ndarray
        At most 10⁻ˣ below the accuracy, for each model.

    Examples
    --------
    >>> round(oaerp([1, 1, 0, 0, 0], [1, 0, 0, 0, 0]), 4)  # 0.8 − (0.25 / 3.25) / 10
    0.7923
    """
    return _plain(confusion.oaerp(confusion_of(y_true, y_pred), x))


def oarp(y_true: ArrayLike, y_pred: ArrayLike, *, x: float = 1) -> Any:
    """A variant of `oaerp` that sets each class's precision against the recall of the rest.

    OARP = accuracy − RI / 10ˣ, where RI is the mean of |pᵢ − r̄ᵢ| / (pᵢ + r̄ᵢ), pᵢ is class i's precision, and r̄ᵢ is
    the recall of all that is not class i. It follows the future work of Hossin et al. (2011).

    Parameters
    ----------
    y_true, y_pred : array_like
        The true and the predicted labels. `y_pred` may have a row for each of many models.
    x : float, default 1
        The larger it is, the less RI counts.

    Returns
    -------
    float or ndarray
        At most 10⁻ˣ below the accuracy, for each model.

    Examples
    --------
    >>> round(oarp([1, 1, 0, 0, 0], [1, 0, 0, 0, 0]), 4)  # 0.8 − mean(0, 0.25 / 1.25) / 10
    0.79
    """
    return _plain(confusion.oarp(confusion_of(y_true, y_pred), x))


def roc_auc(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> float:
    """The area under the ROC curve: how often a positive row scores above a negative one.

    It is the share of such pairs that are in order, where a tie counts a half (DeLong et al. 1988). For more than
    two classes it is the mean over the classes, each against the rest.

    Parameters
    ----------
    y_true : array_like
        The true labels.
    y_score : array_like
        A column of scores for each class in sorted order, or one score for each row, that of the positive class.
    pos_label : label, optional
        The positive class. By default the minority of two; but a single score is that of 1 where the labels are 0/1,
        ±1 or booleans.

    Returns
    -------
    float
        From 0 to 1, where 0.5 is chance. NaN where `y_true` has one class.

    Examples
    --------
    >>> roc_auc([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9])  # 3 of 4 pairs are in order
    0.75
    """
    return _rate_scores(y_true, y_score, pos_label)["roc_auc"]


def average_precision(y_true: ArrayLike, y_score: ArrayLike, *, pos_label: Any = None) -> float:
    """The area under the precision–recall curve: how pure the rows with the highest scores are.

    AP = Σ (Rₜ − Rₜ₋₁)·Pₜ over the falling thresholds t, with recall R and precision P, as in scikit-learn's
    `average_precision_score`. For more than two classes it is the mean over the classes, each against the rest.

    Parameters
    ----------
    y_true, y_score, pos_label
        As for `roc_auc`.

    Returns
    -------
    float
        From 0 to 1, where chance is near the positives' share. NaN where `y_true` has one class.

    Examples
    --------
    >>> round(average_precision([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9]), 4)  # (1 + 2/3) / 2
    0.8333
    """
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
    """Keep the options that are not None, because a metric refuses an option that it does not have."""
    return {name: value for name, value in options.items() if value is not None}


def _counts(values: ArrayLike) -> Floats:
    counts = np.asarray(values, dtype=float)
    if not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError("Confusion counts must be finite and not negative.")
    return counts


def from_counts(
    metric: str, *, tp: ArrayLike, fp: ArrayLike, fn: ArrayLike, tn: ArrayLike, x: float | None = None
) -> Any:
    """A metric from the four counts of a two-class confusion matrix, or of many at once.

    Parameters
    ----------
    metric : str
        The name of any metric of this package that rates predicted labels.
    tp, fp, fn, tn : array_like
        The true and false positives, and the false and true negatives. Their shapes are broadcast.
    x : float, optional
        That of `oaerp` and `oarp`.

    Returns
    -------
    float or ndarray
        The metric, in the shape of the counts.

    Examples
    --------
    >>> from_counts("recall", tp=[6, 9], fp=5, fn=[4, 1], tn=85).tolist()  # TP / (TP + FN)
    [0.6, 0.9]
    """
    return _plain(formula_for(metric)(Confusion.of_counts(*map(_counts, (tp, fp, fn, tn))), **given(x=x)))


def from_matrices(metric: str, matrices: ArrayLike, *, positive: int | None = None, x: float | None = None) -> Any:
    """A metric from a confusion matrix of any number of classes, or from many at once.

    Parameters
    ----------
    metric : str
        The name of any metric of this package that rates predicted labels.
    matrices : array_like
        Counts of shape (..., actual class, predicted class).
    positive : int, optional
        The positive class's place. Of two classes, the default is the one with fewer rows over all matrices; of more,
        precision, recall, specificity and F1 are means over the classes.
    x : float, optional
        That of `oaerp` and `oarp`.

    Returns
    -------
    float or ndarray
        The metric of each matrix.

    Examples
    --------
    >>> from_matrices("accuracy", [[5, 1, 0], [0, 2, 1], [0, 0, 1]])  # 8 of 10 on the diagonal
    0.8
    """
    counts = _counts(matrices)
    if counts.ndim < 2 or counts.shape[-1] != counts.shape[-2] or counts.shape[-1] < 2:
        raise InputError(f"Confusion matrices are square, with two classes or more; got the shape {counts.shape}.")
    sizes = counts.sum(axis=-1).reshape(-1, counts.shape[-1]).sum(axis=0)
    positive = positive_class(np.arange(sizes.size), sizes, positive)
    return _plain(formula_for(metric)(Confusion.of_matrices(counts, positive), **given(x=x)))
