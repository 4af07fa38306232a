"""Features that alone all but give the class away, as one recorded after the outcome does."""

import numpy as np

from mccstats.experiment.data.dataset import Dataset

_MOST_ROWS = 2_000  # of each class
_MOST_CHANGES = 0.1  # of those that chance gives
_FEWEST_CHANGES = 15  # that chance gives, for their absence to mean anything


def giveaways(dataset: Dataset) -> list[str]:
    """Sorted by such a feature, neighbouring rows hardly ever differ in class, however its values map to classes."""
    rng = np.random.default_rng(0)
    by_class = [rng.permutation(np.flatnonzero(dataset.y == k))[:_MOST_ROWS] for k in range(len(dataset.classes))]
    rows = rng.permutation(np.concatenate(by_class))  # so that rows with one value stand in random order
    y = dataset.y[rows]
    by_chance = y.size - (np.bincount(y) ** 2).sum() / y.size
    if by_chance < _FEWEST_CHANGES:
        return []
    ordered = y[np.argsort(np.ascontiguousarray(dataset.X[rows].T), axis=1, kind="stable")]
    changes = np.count_nonzero(np.diff(ordered), axis=1) - (len(dataset.classes) - 1)
    return [feature for feature, n in zip(dataset.features, changes, strict=True) if n <= _MOST_CHANGES * by_chance]
