"""The best threshold on a score: steps 3 and 4 of Algorithm 1 in Boughorbel et al. (2017)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from mccstats.arrays import Bools, Floats
from mccstats.metrics.confusion import Confusion, formula_for, mcc
from mccstats.metrics.sweep import sweep


@dataclass(frozen=True)
class Threshold:
    """The rule 'score > threshold', reversed where `sign` is −1, and the metric's `value` under it.

    `thresholds` and `curve` give the metric at every cut, for this sign.
    """

    threshold: float
    sign: int
    value: float
    delta_star: float
    thresholds: Floats
    curve: Floats


def delta_star(tp: Any, gamma: Any, pi: Any) -> Any:
    """Theorem 1: δ* = (TP + γ(π − 2·TP)) / (2γ(1 − γ)).

    TP, γ and π are the shares of rows that are true positives, called positive, and positive.
    """
    return (tp + gamma * (pi - 2 * tp)) / (2 * gamma * (1 - gamma))


def best_threshold(positive: Bools, scores: Floats, metric: str = "mcc") -> Threshold:
    """The exact best rule of either sign, in O(n log n). Ties go to sign +1, then to the higher threshold."""
    formula, cuts = formula_for(metric), sweep(positive, scores)
    upward, downward = cuts.curve(formula), cuts.curve(formula, reverse=True)
    sign, curve = (1, upward) if upward.max() >= downward.max() else (-1, downward)
    best = int(curve.argmax())
    tp, gamma, pi = np.array([cuts.tp[best], cuts.tp[best] + cuts.fp[best], cuts.tp[-1]]) / scores.size
    if sign < 0:
        tp, gamma = pi - tp, 1 - gamma
    delta = float(delta_star(tp, gamma, pi)) if 0 < gamma < 1 else np.nan
    thresholds = cuts.thresholds
    return Threshold(float(thresholds[best]), sign, float(curve[best]), delta, thresholds, curve)


def smoothed_threshold(positive: Bools, scores: Floats) -> float:
    """The threshold with the best MCC where each row counts as called positive by a logistic ramp, not a step.

    With few positives the exact best follows single rows. The ramp is a tenth of the gap between the classes' means,
    and narrows with more positives as a density's bandwidth does.
    """
    high, low = scores[positive], scores[~positive]
    gap = max(high.mean() - low.mean(), scores.std())
    if gap == 0:
        return float(scores[0] + 1)
    width = 0.1 * gap * min((30 / min(high.size, low.size)) ** 0.2, 1)
    start = np.median(low)
    cuts = np.linspace(start, max(np.quantile(high, 0.9), start + gap), 60)
    tp, fp = (np.array([special.expit((own - cut) / width).sum() for cut in cuts]) for own in (high, low))
    return float(cuts[mcc(Confusion.of_counts(tp, fp, high.size - tp, low.size - fp)).argmax()])
