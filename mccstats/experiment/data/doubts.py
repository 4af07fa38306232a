"""What a run doubts about a dataset. It is said before the first fit, and stored with the results."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.grouping import Link

_MOST_ROWS = 2_000  # of each class
_MOST_CHANGES = 0.1  # of those that chance gives
_FEWEST_CHANGES = 15  # that chance gives, for their absence to mean anything


@dataclass(frozen=True)
class RunDoubts:
    """Each field lists names, and is a key of the results' column `run_doubts`.

    `giveaway` has the features that alone give the class away, `ungrouped` the links between rows that the splits
    ignore, and `guessed_class` the column that only its place made the class.
    """

    giveaway: list[str]
    ungrouped: list[str]
    guessed_class: list[str]

    def as_json(self) -> str | None:
        found = {kind: names for kind, names in asdict(self).items() if names}
        return json.dumps(found, ensure_ascii=False) if found else None


def find_doubts(dataset: Dataset, ignored: Sequence[Link]) -> RunDoubts:
    """Gather what could make a dataset's scores misleading. `ignored` has the links that the splits ignore."""
    ungrouped = list(dict.fromkeys(link.column for link in ignored))
    return RunDoubts(_giveaways(dataset), ungrouped, [dataset.target] if dataset.target_guessed else [])


def _giveaways(dataset: Dataset) -> list[str]:
    """Features that alone all but give the class away, as one recorded after the outcome does.

    Sorted by such a feature, neighbouring rows hardly ever differ in class, however its values map to classes.
    """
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
