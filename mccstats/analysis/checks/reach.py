"""How far the conclusions can go."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.sources import MARKED


@dataclass(frozen=True)
class BestOnly(Check):
    """The methods are too many for all pairs."""

    kind = "best_only"


@dataclass(frozen=True)
class ConstantDifference(Check):
    """`datasets` has an entry for each pair that differs by the same amount on all of its resamples."""

    kind = "constant_difference"
    datasets: list[str]


@dataclass(frozen=True)
class RelatedDatasets(Check):
    """`sizes` has the sources with several datasets, the largest first."""

    kind = "related_datasets"
    sizes: dict[str, int]
    guessed: bool


def check_reach(e: Evidence) -> Iterator[Check]:
    if not e.procedure:
        return
    yield from e.procedure.limits(e.verdicts)
    if e.contest.pairs.unseen:
        yield BestOnly()
    flat = e.per_dataset[np.isinf(e.per_dataset["statistic"])]
    if len(flat := flat[flat["test"] == "corrected"]):
        yield ConstantDifference(list(flat["dataset"]))
    if (sources := e.contest.sources) and len(sources.names) <= MARKED * len(e.datasets):
        sizes = pd.Series(np.bincount(sources.codes), sources.names).sort_values(ascending=False, kind="stable")
        yield RelatedDatasets({str(name): n for name, n in sizes.items() if n > 1}, sources.guessed)
