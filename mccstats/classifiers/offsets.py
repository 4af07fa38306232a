"""The threshold's counterpart for more than two classes: a weight that is added to each class's score.

A row goes to the class with the highest score plus offset. The weights are added, not multiplied, because of MCC's
form. It depends on the predictions only through the number that are right and the number given to each class, so to
first order, calling a row class j gains a·P(j | x) + bⱼ. Adding also suits margins, which may be negative.
"""

from dataclasses import dataclass

import numpy as np

from mccstats.arrays import Floats, Ints
from mccstats.metrics.confusion import Confusion, formula_for
from mccstats.metrics.labels import count_confusion

_NOISE = 1e-12  # a smaller gain in the metric, or a smaller relative gap between scores, is rounding error


@dataclass(frozen=True)
class Offsets:
    """An offset for each class, and the metric's `value` under them."""

    offsets: Floats
    value: float


def tuned_offsets(truth: Ints, scores: Floats, metric: str = "mcc", positive: int | None = None) -> Offsets:
    """Tune the offsets by coordinate ascent, from class numbers and scores of shape (rows, classes).

    Each step gives one class its exact best offset while the others stay. The result is never worse than the plain
    argmax, and no change of a single offset improves it. A change of several at once still may.
    """
    formula, n_classes = formula_for(metric), scores.shape[1]

    def rated(offsets: Floats) -> Offsets:
        predicted = (scores + offsets).argmax(axis=1)
        return Offsets(offsets, float(formula(count_confusion(truth, predicted, n_classes, positive))))

    # The second start centres each class's scores. Where the plain argmax never predicts two of the classes, no
    # single step would lift the G-mean from 0.
    best = max(rated(np.zeros(n_classes)), rated(-scores.mean(axis=0)), key=lambda start: start.value)
    improved = True
    while improved:
        improved = False
        for moved in range(n_classes):
            candidates, confusions = sweep_offset(truth, scores, best.offsets, moved, positive)
            curve = formula(confusions)
            if curve.max() > best.value + _NOISE:
                tied = candidates[curve >= curve.max() - _NOISE]
                offsets = best.offsets.copy()
                offsets[moved] = tied[np.abs(tied - offsets[moved]).argmin()]  # the shortest step
                best, improved = Offsets(offsets, float(curve.max())), True
    return best


def sweep_offset(
    truth: Ints, scores: Floats, offsets: Floats, moved: int, positive: int | None
) -> tuple[Floats, Confusion]:
    """Every offset of the class `moved` that gives other predictions, rising, and the confusion counts under each.

    A row belongs to its best other class, its rival, until the offset passes the rival's lead. So one sort of the
    leads gives the order in which the rows change hands, and running sums give the counts.
    """
    n_classes = scores.shape[1]
    others = scores + offsets
    others[:, moved] = -np.inf
    rivals, leads = others.argmax(axis=1), others.max(axis=1) - scores[:, moved]

    order = np.argsort(leads)
    leads, rivals, truth = leads[order], rivals[order], truth[order]
    scale = np.abs(scores).max() + np.abs(offsets).max() or 1.0
    gaps = np.diff(leads) > _NOISE * scale
    steps = np.concatenate([[1], 1 + np.cumsum(gaps)])  # the first candidate under which each row has changed hands
    beyond = scale / truth.size
    candidates = np.concatenate([[leads[0] - beyond], (leads[:-1] + leads[1:])[gaps] / 2, [leads[-1] + beyond]])

    def running_counts(before: Floats, after: Floats) -> Floats:
        """Classes × candidates, where a row counts `before` for its rival, and then `after` for the moved class."""
        cells = rivals * candidates.size + steps
        changes = -np.bincount(cells, before, n_classes * candidates.size).reshape(n_classes, -1)
        changes[:, 0] = np.bincount(rivals, before, n_classes)
        changes[moved] = np.bincount(steps, after)
        return changes.cumsum(axis=1, dtype=float)

    every_row = np.ones(truth.size)
    right = running_counts(every_row * (truth == rivals), every_row * (truth == moved))
    actual = np.bincount(truth, every_row, n_classes).astype(float)[:, None]
    return candidates, Confusion(right, actual, running_counts(every_row, every_row), positive)
