"""The option that gives the class sizes of each dataset's test set."""

import re
from collections.abc import Sequence

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.metrics.consistency import check_class_sizes
from mccstats.results.options import Assignments, as_assignments

ClassSizes = dict[str, tuple[int, int]]  # dataset → positives and negatives
_FORM = "POSITIVES:NEGATIVES or DATASET=POSITIVES:NEGATIVES, such as pima=54:100"
_EVERY = "*"


def class_sizes_of(given: Assignments | None, datasets: Sequence[str]) -> ClassSizes:
    """Sizes without a dataset are those of every dataset that has none of its own."""
    if isinstance(given, str | list | tuple):
        items = map(str, [given] if isinstance(given, str) else given)
        given = [item if "=" in item else f"{_EVERY}={item}" for item in items]
    sizes = {}
    for dataset, text in as_assignments(given or (), "--class-sizes", _FORM):
        if not (numbers := re.fullmatch(r"([0-9]{1,18}):([0-9]{1,18})", text)):
            raise InputError(f"--class-sizes takes {_FORM}; got '{text}'.")
        if dataset != _EVERY and dataset not in datasets:
            raise InputError(f"--class-sizes: there is no dataset '{dataset}'. {choices(dataset, datasets)}")
        sizes[dataset] = int(numbers[1]), int(numbers[2])
        check_class_sizes(*sizes[dataset])
    return dict.fromkeys(datasets, sizes.pop(_EVERY)) | sizes if _EVERY in sizes else sizes
