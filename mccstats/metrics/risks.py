"""What follows from a model's scores for each row: its labels at a threshold, and the losses of its probabilities."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mccstats.arrays import Bools, Floats, Ints
from mccstats.errors import InputError

_RATES = {"specificity": "specificity", "sensitivity": "recall", "recall": "recall"}
_FORMS = "a number such as 0.15, or a rate between 0 and 1 to hold, such as specificity:0.9 or sensitivity:0.9"
_NOISE = 1e-12  # so that 1 − 0.9 reaches a threshold of 0.1
_STANDARD_ERRORS = 1.96
_SUM_SLACK = 0.05  # by which rounded probabilities may miss a sum of 1


@dataclass(frozen=True, order=True)
class Threshold:
    """A row is called positive from the score `value` up.

    With a `rate`, which is "specificity" or "recall", each run gets the threshold at which that rate just reaches
    `value` on its own test rows.
    """

    value: float
    rate: str = ""

    @classmethod
    def parse(cls, given: float | str) -> "Threshold":
        """Read a threshold as the user gave it."""
        name, _, number = str(given).casefold().replace(" ", "").rpartition(":")
        try:
            value = float(number)
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or (name and not (name in _RATES and 0 < value < 1)):
            raise InputError(f"--threshold takes {_FORMS}; got '{given}'.")
        return cls(value, _RATES.get(name, ""))

    def calls(self, positive: Bools, scores: Floats) -> Bools:
        """Mark the rows that are called positive."""
        if not self.rate:
            return scores >= self.value - _NOISE
        own = np.sort(scores[self._counted(positive)])
        n_right = math.ceil(self.value * own.size - _NOISE * own.size)
        if self.rate == "recall":
            return np.asarray(scores >= np.append(own, np.inf)[own.size - n_right])
        return np.asarray(scores > np.append(-np.inf, own)[n_right])

    def around(self, positive: Bools) -> list["Threshold"]:
        """Give the rates at either end of the 95% interval of the rate that this one holds (Woodruff, 1952)."""
        n = max(int(self._counted(positive).sum()), 1)
        reach = max(_STANDARD_ERRORS * math.sqrt(self.value * (1 - self.value) / n), 1 / n)
        return [replace(self, value=max(self.value - reach, 0)), replace(self, value=min(self.value + reach, 1))]

    def _counted(self, positive: Bools) -> Bools:
        return positive if self.rate == "recall" else ~positive


def net_benefit(true_positives: Floats | float, false_positives: Floats | float, risk: Floats | float) -> Floats:
    """Weigh false positives against true ones by the odds of the risk at which one acts (Vickers and Elkin, 2006)."""
    return np.asarray(true_positives - false_positives * risk / (1 - risk))


def row_losses(truth: Ints, probabilities: Floats) -> dict[str, Floats]:
    """Give each row's Brier score and log loss from rows × classes, or nothing where these are no probabilities.

    As in scikit-learn, the Brier score of two classes counts the error once, and no probability is taken as exactly 0.
    """
    are_labels = ((probabilities == 0) | (probabilities == 1)).all()
    if are_labels or not (np.abs(probabilities.sum(axis=1) - 1) <= _SUM_SLACK).all():
        return {}
    of_truth = probabilities[np.arange(truth.size), truth]
    squares = np.einsum("ij,ij->i", probabilities, probabilities) - 2 * of_truth + 1
    brier = squares / 2 if probabilities.shape[1] == 2 else squares
    return {"brier": brier, "log_loss": -np.log(np.maximum(of_truth, np.finfo(float).eps))}
