"""Each model's own numbers on a test set: its score with an interval, and the curves of its scores."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.scores.paired import PairedScores
from mccstats.arrays import Bools, Floats, Ints
from mccstats.metrics.confusion import FORMULAS
from mccstats.metrics.sweep import sweep
from mccstats.stats.contributions import wilson_interval
from mccstats.stats.one_test_set import fewest_units

N_BINS, FEWEST_IN_BIN = 10, 5
_MOST_POINTS = 300  # of a curve


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats

    def thinned(self) -> "Curve":
        """The points at even steps along its length, which draw the same line."""
        if self.x.size <= _MOST_POINTS:
            return self
        steps = np.hypot(np.diff(self.x) / (np.ptp(self.x) or 1), np.diff(self.y))
        length = np.concatenate([[0], steps.cumsum()])
        reached: Ints = np.searchsorted(length, np.linspace(0, length[-1], _MOST_POINTS // 2))
        kept = np.union1d(reached, np.maximum(reached - 1, 0))  # both ends of a long step
        return Curve(self.x[kept], self.y[kept])


@dataclass(frozen=True)
class Curves:
    """`roc` has the true against the false positive rate, and `precision` the precision against the recall.

    `mcc` is that of calling positive each score from x up. `calibration` has the share of positives against the mean
    score, in equal bins. It is None, and the Brier score NaN, unless the scores are probabilities.
    """

    roc: Curve
    precision: Curve
    mcc: Curve
    calibration: Curve | None
    brier: float


def curves_of(positive: Bools, scores: Floats, probabilities: Floats | None) -> Curves:
    cuts = sweep(positive, scores if probabilities is None else probabilities)
    recall, finite = cuts.tp / cuts.tp[-1], np.isfinite(cuts.scores)
    precision = cuts.tp[1:] / (cuts.tp + cuts.fp)[1:]
    return Curves(
        roc=Curve(cuts.fp / cuts.fp[-1], recall).thinned(),
        precision=Curve(recall.repeat(2)[1:-1], precision.repeat(2)).thinned(),  # in steps: its area is the AP
        mcc=Curve(cuts.scores[finite].repeat(2)[1:], cuts.curve(FORMULAS["mcc"])[1:][finite].repeat(2)[:-1]).thinned(),
        calibration=None if probabilities is None else _calibration(positive, probabilities),
        brier=math.nan if probabilities is None else float(np.mean((probabilities - positive) ** 2)),
    )


def _calibration(positive: Bools, scores: Floats) -> Curve:
    bins = np.searchsorted(np.linspace(0, 1, N_BINS + 1)[1:-1], scores)
    sizes = np.bincount(bins)
    filled = sizes >= FEWEST_IN_BIN
    return Curve(*(np.bincount(bins, values)[filled] / sizes[filled] for values in (scores, positive)))


def curves_by_method(paired: PairedScores) -> dict[str, Curves]:
    """Of the methods that gave scores, best first."""
    if not (rows := paired.test_set):
        return {}
    given = zip(paired.scores.methods, rows.scores, rows.probabilities, strict=True)
    positive = rows.truth == rows.positive
    return {method: curves_of(positive, scores, own) for method, scores, own in given if scores is not None}


def own_scores_table(paired: PairedScores, methods: list[str]) -> pd.DataFrame:
    """The intervals are Wilson's, for as many trials as would give a share the score's own variance."""
    rows, metric, found = paired.test_set, paired.scores.metric, []
    assert rows
    n_units = fewest_units(rows.truth * (metric.key != "accuracy"), rows.subjects)
    df, width = np.inf if rows.subjects is None else max(n_units - 1, 1), metric.high - metric.low
    for method in methods:
        place = list(paired.scores.methods).index(method)
        score, own = float(paired.scores.mean[0, place]), rows.contributions(place, metric.key)
        share, variance = (score - metric.low) / width, max(float(own.of_units @ own.of_units), own.step**2) / width**2
        n = 1 + share * (1 - share) / variance if variance and 0 < share < 1 else n_units
        low, high = wilson_interval(share, n, df, 1 - paired.alpha)
        found.append((method, score, metric.low + width * low, metric.low + width * high))
    return pd.DataFrame(found, columns=["method", "score", "conf_low", "conf_high"])
