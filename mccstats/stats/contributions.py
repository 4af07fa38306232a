"""How much each test row, or each subject, moves a model's score.

These contributions add up to zero, and their squares add up to the variance of the score. Two models' contributions on
the same rows also give the variance of their difference, so one matrix product serves all pairs of models.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from mccstats.arrays import Bools, Floats, Ints
from mccstats.metrics.confusion import Confusion, Formula, ratio
from mccstats.stats.one_test_set import placements

_BLOCK = 2**20  # classes × units at a time
_MOST_STEPS, _CONVERGED = 50, 1e-9  # of a logistic regression


@dataclass(frozen=True)
class Contributions:
    """A model's `score`, and what each unit contributes to it. A unit is a subject, or else a row.

    `step` is the most that one more right answer in place of a wrong one would move the score; 0 for graded scores.
    """

    score: float
    of_units: Floats
    step: float = 0.0


def of_mean(values: Floats, subjects: Ints | None) -> Contributions:
    """For the mean of a score that each row has. Without subjects, the variance is s²/n."""
    step = 1 / values.size if np.isin(values, (0, 1)).all() else 0.0
    if subjects is None:
        return Contributions(float(values.mean()), _jackknife((values.sum() - values) / max(values.size - 1, 1)), step)
    without = ratio(values.sum() - np.bincount(subjects, values), values.size - 1.0 * np.bincount(subjects))
    return Contributions(float(values.mean()), _jackknife(without), step)


def of_labels(
    formula: Formula, truth: Ints, predicted: Ints, positive: int | None, subjects: Ints | None
) -> Contributions:
    """For a metric of the confusion matrix, by the jackknife. Rows in one cell of the matrix are worked out once."""
    k = max(int(truth.max()), int(predicted.max()), 1) + 1
    whole = _margins(truth, predicted, np.zeros_like(truth), k)

    def score(change: Floats) -> Floats:
        right, actual, called = whole + change
        return formula(Confusion(right, actual, called, positive))

    if subjects is None:
        unit_of_row, cells = pd.factorize(truth * k + predicted)
        (truth, predicted), units = np.divmod(cells, k), np.arange(cells.size)
    else:
        units = subjects
    without, size = [], max(_BLOCK // k, 1)
    for start in range(0, units.max() + 1, size):
        rows = (start <= units) & (units < start + size)
        without.append(score(-_margins(truth[rows], predicted[rows], units[rows] - start, k)))
    scores = np.concatenate(without)
    classes = np.flatnonzero(whole[1])
    hit, miss = (score(_margins(classes, said, np.arange(classes.size), k)) for said in (classes, (classes + 1) % k))
    of_units = _jackknife(scores[unit_of_row] if subjects is None else scores)
    return Contributions(float(score(np.zeros(1))[0]), of_units, float(np.abs(hit - miss).max()))


def _margins(truth: Ints, predicted: Ints, units: Ints, k: int) -> Floats:
    """The right, the actual and the predicted rows, each as classes × units."""
    n = int(units.max()) + 1
    counted = ((truth, truth == predicted), (truth, None), (predicted, None))
    return np.array(
        [np.bincount(labels * n + units, weights, k * n).reshape(k, n) for labels, weights in counted], float
    )


def _jackknife(without_each: Floats) -> Floats:
    """From the score without each unit in turn."""
    n = without_each.size
    return np.asarray((without_each.mean() - without_each) * math.sqrt((n - 1) / n))


def of_roc_auc(positive: Bools, scores: Floats, subjects: Ints | None) -> Contributions:
    """These give DeLong's variance, and with subjects that of Obuchowski (1997)."""
    of_rows = placements(positive, scores)
    area = float(of_rows[positive].mean())
    for rows in (positive, ~positive):
        n_units = np.count_nonzero(rows if subjects is None else np.bincount(subjects[rows]))
        of_rows[rows] = (of_rows[rows] - of_rows[rows].mean()) / rows.sum() * math.sqrt(n_units / (n_units - 1))
    return Contributions(area, _by_subject(of_rows, subjects))


def of_average_precision(positive: Bools, scores: Floats, subjects: Ints | None) -> Contributions:
    """By the jackknife of the rows. Leaving out a row changes the precision at its own cut and at all lower ones."""
    cut = np.unique(-scores, return_inverse=True)[1]
    found = np.bincount(cut, positive)
    hits, called = found.cumsum(), np.bincount(cut).cumsum()
    terms = found * hits / called
    above, without = terms.cumsum() - terms, np.empty(scores.size)
    for is_hit in (False, True):
        precisions = ratio(hits - is_hit, called - 1.0)
        from_here = (found * precisions)[::-1].cumsum()[::-1] - is_hit * precisions
        rows = positive == is_hit
        without[rows] = ((above + from_here) / (hits[-1] - is_hit))[cut[rows]]
    of_rows = _jackknife(without)
    return Contributions(float(terms.sum() / hits[-1]), _by_subject(of_rows, subjects))


def of_calibration(positive: Bools, risks: Floats, subjects: Ints | None, *, slope: bool) -> Contributions:
    """For the calibration slope or intercept (Cox, 1958). These contributions give the sandwich variance.

    The slope is that of a logistic regression of the class on the log odds of the risks. The intercept is that of the
    same regression with the slope held at 1. Risks of exactly 0 or 1 have no log odds, and are left out.
    """
    kept, of_rows = (risks > 0) & (risks < 1), np.zeros(risks.size)
    log_odds, outcomes = special.logit(risks[kept]), positive[kept]
    terms = np.array([np.ones(log_odds.size), log_odds][: 1 + slope])
    coefficients = np.zeros(len(terms))
    offset = 0 if slope else log_odds
    for _ in range(_MOST_STEPS):
        fitted = special.expit(offset + coefficients @ terms)
        information = terms * (fitted * (1 - fitted)) @ terms.T
        if np.linalg.matrix_rank(information) < len(terms):  # all risks are the same, or part the classes
            break
        moves = np.linalg.solve(information, terms * (outcomes - fitted))
        step = moves.sum(axis=1)
        if np.abs(step).max() < _CONVERGED:
            of_rows[kept] = moves[-1]
            return Contributions(float(coefficients[-1]), _by_subject(of_rows, subjects))
        coefficients += step / max(np.abs(step).max(), 1)  # a full step of Newton's method can overshoot
    return Contributions(math.nan, _by_subject(of_rows, subjects))


def _by_subject(of_rows: Floats, subjects: Ints | None) -> Floats:
    return of_rows if subjects is None else np.asarray(np.bincount(subjects, of_rows), float)


def wilson_interval(share: float, n: float, df: float, conf_level: float) -> tuple[float, float]:
    """Wilson's interval for a share of n trials, with Student's t on `df` in place of the normal quantile."""
    extra = float(special.stdtrit(df, (1 + conf_level) / 2)) ** 2 / n
    centre, reach = share + extra / 2, math.sqrt(extra * (share * (1 - share) + extra / 4))
    return (centre - reach) / (1 + extra), (centre + reach) / (1 + extra)
