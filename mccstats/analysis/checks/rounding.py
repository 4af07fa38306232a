"""How exactly a table prints its scores and its own figures."""

import re

import numpy as np

from mccstats.analysis.scores.means import Scores
from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import rounding_of
from mccstats.results import Stated

ALMOST = 0.999  # of a unit of the last decimal is still a unit, whatever float noise takes from it
_NOISE = 1e-9  # a figure at the very end of its range is inside it
_FIRST_NUMBER = re.compile(r"[0-9]*[.,]([0-9]+)|[0-9]+")


def rounding_by_method(scores: Scores) -> Floats:
    """Give how far rounding may have moved each method's scores.

    Each method has its own decimals, since its scores may be quoted from another paper.
    """
    return np.array([rounding_of(column) for column in scores.mean.T])


def rounding_of_row(row: list[Stated]) -> Floats:
    """Give how far rounding may have moved each stated figure.

    Its text shows that, trailing zeros included. A figure with no text counts as the row's finest.
    """
    finest = rounding_of([stated.value for stated in row])
    printed = (_FIRST_NUMBER.search(stated.text) for stated in row)
    return np.array([0.5 * 10.0 ** -len(number[1] or "") if number else finest for number in printed])


def could_print(values: Floats, rounding: Floats, low: Floats, high: Floats) -> Bools:
    """Whether a number from `low` to `high` is printed as the value, when it is rounded or cut off."""
    down, up = np.where(values < 0, 2, 1) * rounding, np.where(values < 0, 1, 2) * rounding
    return np.asarray((high >= values - down - _NOISE) & (low <= values + up + _NOISE))
