"""Two models' predictions for subjects with several rows. A subject's rows share their class and much of their error.

A model's margin is ± its separation plus a standard normal error, so its true scores have closed forms.
"""

from functools import cache

import numpy as np
import pandas as pd
from scipy import optimize, special

from benchmarks.verdicts.draw import PAIR, Draw

PREVALENCE = 0.3
ROWS_PER_SUBJECT = 5
SPECIFICITY = 0.9  # at which the recall is taken
RIVAL_SEPARATION = float(special.ndtri(0.8))  # an accuracy of 80%

# Shares of the error's variance
SUBJECT_FOR_BOTH = 0.2
SUBJECT_FOR_ONE = 0.4
ROW = 0.4

_SEPARATIONS = (0.0, 5.0)


def _true_score(metric: str, separation: float) -> float:
    recall = special.ndtr(separation)  # of either class
    called_positive = PREVALENCE * recall + (1 - PREVALENCE) * (1 - recall)
    mcc = (2 * recall - 1) * np.sqrt(PREVALENCE * (1 - PREVALENCE) / (called_positive * (1 - called_positive)))
    scores = {"accuracy": recall, "mcc": mcc, "roc_auc": special.ndtr(np.sqrt(2) * separation)}
    scores["recall"] = special.ndtr(2 * separation - special.ndtri(SPECIFICITY))
    return float(scores[metric])


@cache
def _separation(metric: str, gap: float) -> float:
    wanted = _true_score(metric, RIVAL_SEPARATION) + gap
    return float(optimize.brentq(lambda separation: _true_score(metric, separation) - wanted, *_SEPARATIONS))


def by_subject(rng: np.random.Generator, gap: float, *, metric: str, n_subjects: int, unequal: bool = False) -> Draw:
    """`unequal` sizes are geometric, with the same mean."""
    sizes = rng.geometric(1 / ROWS_PER_SUBJECT, n_subjects) if unequal else ROWS_PER_SUBJECT
    subject = np.arange(n_subjects).repeat(sizes)
    positive = subject < round(PREVALENCE * n_subjects)
    shared = rng.normal(scale=np.sqrt(SUBJECT_FOR_BOTH), size=n_subjects)
    rows = pd.DataFrame({"id": np.arange(subject.size), "patient_id": subject, "y_true": positive.astype(int)})
    frames = []
    for model, separation in zip(PAIR, (_separation(metric, gap), RIVAL_SEPARATION), strict=True):
        own = rng.normal(scale=np.sqrt(SUBJECT_FOR_ONE), size=n_subjects)
        error = (shared + own)[subject] + rng.normal(scale=np.sqrt(ROW), size=subject.size)
        frames.append(rows.assign(model=model, y_score=special.expit(np.where(positive, 1, -1) * separation + error)))
    return Draw(pd.concat(frames, ignore_index=True), gap)
