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
    """The threshold on P(positive | x) at which a classifier maximises MCC.

    δ* = (TP + γ(π − 2·TP)) / (2γ(1 − γ)), by Theorem 1 of Boughorbel et al. (2017). TP and γ are those of the best
    classifier itself, so the formula checks a threshold and does not find one.

    Parameters
    ----------
    tp, gamma, pi : float or ndarray
        The shares of all rows that are true positives, that are called positive, and that are positive.

    Returns
    -------
    float or ndarray
        The threshold δ*.

    Examples
    --------
    >>> round(delta_star(tp=0.05, gamma=0.1, pi=0.1), 4)  # 0.05 / 0.18
    0.2778
    """
    return (tp + gamma * (pi - 2 * tp)) / (2 * gamma * (1 - gamma))


def best_threshold(positive: Bools, scores: Floats, metric: str = "mcc") -> Threshold:
    """Find the threshold on a score, and the side of it, that give the best value of a metric.

    These are steps 3 and 4 of Algorithm 1 in Boughorbel et al. (2017). One sort tries every threshold, so the result
    is exact and takes O(n log n). Ties go to calling high scores positive, and then to the higher threshold.

    Parameters
    ----------
    positive : ndarray of bool
        Whether each row is positive.
    scores : ndarray of float
        Each row's score.
    metric : str, default "mcc"
        The confusion-matrix metric to maximise.

    Returns
    -------
    Threshold
        The rule 'score > `threshold`', reversed where `sign` is −1, with the metric's `value` and the rule's
        `delta_star`. `thresholds` and `curve` give the metric at every cut.

    Examples
    --------
    >>> import numpy as np
    >>> best = best_threshold(np.array([False, False, True, True]), np.array([1.0, 2.0, 4.0, 5.0]))
    >>> best.threshold, best.sign, best.value  # halfway between the classes
    (3.0, 1, 1.0)
    """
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
