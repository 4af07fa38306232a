"""A `Reading` of a table, and the one model that weighs readings against each other.

A reading's points are the sum of its features times their weights, and the probabilities of a table's readings are the
softmax of their points. One more reading always takes part, which says that none of the others is right.
`python -m benchmarks.corpus.fit` writes the weights and the threshold.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from mccstats.arrays import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

METHOD, DATASET, REPEAT = "method", "dataset", "repeat"
CONDITION = "condition"  # the labels are levels, as with --within
METRIC = "metric"  # the labels name metrics
SELECTION = "selection"  # the rows with one of the labels are kept, as with --where

Features = dict[str, float]


@dataclass(frozen=True, eq=False)
class Reading:
    """A reading gives a role to each column of labels, in one of the shapes that the table may have.

    The headings over the scores count as such a column. `options` are the keywords of `read_results` that select the
    reading. One that `needs_consent` is never used without them. Readings with the same `effect` group the scores
    alike, and differ only in names.
    """

    shape: int
    roles: dict[str, str]
    features: Features
    options: dict[str, object]
    needs_consent: bool
    sizes: dict[str, int]  # the number of labels in each role
    effect: object


@dataclass(frozen=True)
class Model:
    """The model has a weight for each feature, and the probability from which a reading is used with no question."""

    weights: Mapping[str, float]
    threshold: float

    def points(self, features: Features) -> float:
        return sum(self.weights.get(name, 0) * value for name, value in features.items())

    def ranked(self, readings: Sequence[Reading]) -> list[Reading]:
        """Put the likeliest first, and keep one reading for each effect."""
        by_effect: dict[object, Reading] = {}
        for reading in sorted(readings, key=lambda reading: -self.points(reading.features)):
            by_effect.setdefault(reading.effect, reading)
        return list(by_effect.values())

    def probabilities(self, alternatives: Sequence[Features]) -> Floats:
        points = np.array([self.points(features) for features in alternatives])
        odds = np.exp(points - points.max())
        return np.asarray(odds / odds.sum())


@cache
def shipped_model() -> Model:
    return Model(**json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
