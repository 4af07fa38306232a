"""Classification metrics, as f(y_true, y_pred), on confusion counts, and as scikit-learn scorers.

The positive class is the minority unless `pos_label` says otherwise. A ratio with a zero denominator counts as 0.
"""

from mccstats.metrics.consistency import find_confusion_matrix
from mccstats.metrics.functions import (
    accuracy,
    average_precision,
    balanced_accuracy,
    f1,
    from_counts,
    from_matrices,
    g_mean,
    kappa,
    mcc,
    oaerp,
    oarp,
    optimized_precision,
    precision,
    recall,
    roc_auc,
    specificity,
)
from mccstats.metrics.scorers import scorer

__all__ = [
    "accuracy",
    "average_precision",
    "balanced_accuracy",
    "f1",
    "find_confusion_matrix",
    "from_counts",
    "from_matrices",
    "g_mean",
    "kappa",
    "mcc",
    "oaerp",
    "oarp",
    "optimized_precision",
    "precision",
    "recall",
    "roc_auc",
    "scorer",
    "specificity",
]
