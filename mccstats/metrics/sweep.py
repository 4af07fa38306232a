"""Every threshold on a score, from one sort; and the metrics that rate scores over all thresholds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mccstats.arrays import Bools, Floats
from mccstats.metrics.confusion import Confusion, Formula, ratio

_BLOCK = 2**14


@dataclass(frozen=True)
class Sweep:
    """The distinct scores, falling, and the counts when the first 0, 1, 2, … of them are called positive."""

    scores: Floats
    tp: Floats
    fp: Floats

    @property
    def thresholds(self) -> Floats:
        """The threshold t of each cut's rule 'score > t': halfway between two scores, and infinite at the ends."""
        above, below = self.scores[:-1], self.scores[1:]
        middle = above / 2 + below / 2
        return np.concatenate([[np.inf], np.where(middle < above, middle, below), [-np.inf]])

    def curve(self, formula: Formula, *, reverse: bool = False) -> Floats:
        """A metric at each cut. With `reverse`, the low scores are the ones called positive."""
        values = np.empty(self.tp.size)
        for start in range(0, values.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            above = self.tp[block], self.fp[block]
            below = self.tp[-1] - above[0], self.fp[-1] - above[1]
            (tp, fp), (fn, tn) = (below, above) if reverse else (above, below)
            values[block] = formula(Confusion.of_counts(tp, fp, fn, tn))
        return values


def sweep(positive: Bools, scores: Floats) -> Sweep:
    rising = np.sort(scores)  # sorting values is much quicker than sorting indices
    firsts = np.flatnonzero(np.concatenate([[True], rising[1:] != rising[:-1]]))
    distinct = rising[firsts]
    found = np.bincount(np.searchsorted(distinct, np.sort(scores[positive])), minlength=distinct.size)
    tp = np.concatenate([[0.0], np.cumsum(found[::-1])])
    return Sweep(distinct[::-1], tp, np.concatenate([[0.0], scores.size - firsts[::-1]]) - tp)


def _areas(tp: Floats, fp: Floats) -> dict[str, Floats]:
    """Compute ROC AUC and average precision from the counts at each cut, along the last axis.

    Both are NaN where a class that they need has no rows.
    """
    positives, negatives = (np.where(counts[..., -1] > 0, counts[..., -1], np.nan) for counts in (tp, fp))
    roc = np.vecdot(np.diff(fp), tp[..., 1:] + tp[..., :-1]) / (2 * positives * negatives)
    precision = ratio(tp[..., 1:], tp[..., 1:] + fp[..., 1:])
    return {"roc_auc": roc, "average_precision": np.vecdot(np.diff(tp), precision) / positives}


def weighted_areas(positive: Bools, scores: Floats) -> Callable[[np.ndarray], dict[str, Floats]]:
    """Return a function that gives ROC AUC and average precision for many weightings of the same rows.

    Its argument has one weighting in each row, such as a bootstrap sample's counts. The scores are sorted only once.
    """
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])), scores.size - 1)
    found = np.cumsum(positive[order])[ends]
    bends = np.diff(found, prepend=0) + np.diff(found, append=found[-1] + 1) > 0  # the other cuts change no area
    ends, found, positives = ends[bends], found[bends], order[positive[order]]

    def areas(weights: np.ndarray) -> dict[str, Floats]:
        called, tp = (
            np.pad(weights.take(rows, axis=1).cumsum(axis=1), ((0, 0), (1, 0))) for rows in (order, positives)
        )
        tp = tp[:, np.append(0, found)].astype(float)
        return _areas(tp, called[:, np.append(0, ends + 1)] - tp)

    return areas


def score_metrics(truth: np.ndarray, scores: Floats, positive: int | None) -> dict[str, float]:
    """ROC AUC and average precision, from class numbers and a column of scores for each class.

    Without a positive class they are means over the classes, each against the rest. Rows of a single
    class give nothing to rank, so both are NaN.
    """
    classes = range(scores.shape[1]) if positive is None else [positive]
    cuts = [sweep(truth == k, scores[:, k]) for k in classes if 0 < np.count_nonzero(truth == k) < truth.size]
    areas = [list(_areas(cut.tp, cut.fp).values()) for cut in cuts]
    roc, average = np.mean(areas, axis=0).tolist() if areas else (np.nan, np.nan)
    return {"roc_auc": roc, "average_precision": average}
