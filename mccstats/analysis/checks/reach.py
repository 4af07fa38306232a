"""How far the conclusions can go."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.evidence import Evidence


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


@dataclass(frozen=True)
class LostByFailing(Check):
    """Each pair, the leader first, whose lead does not hold with the leader's failures counted as losses."""

    kind = "lost_by_failing"
    pairs: list[tuple[str, str]]


def check_reach(e: Evidence) -> Iterator[Check]:
    if not e.procedure:
        return
    for procedure in e.judgement.procedures:
        yield from procedure.limits()
    yield from _lost_by_failing(e)
    if e.contest.pairs.unseen:
        yield BestOnly()
    flat = e.per_dataset[np.isinf(e.per_dataset["effect_size"])]
    if len(flat := flat[flat["test"] == "corrected"]):
        yield ConstantDifference(list(flat["dataset"]))
    if sources := e.sources:
        sizes = pd.Series(np.bincount(sources.codes), sources.names).sort_values(ascending=False, kind="stable")
        yield RelatedDatasets({str(name): n for name, n in sizes.items() if n > 1}, sources.guessed, severity="note")


def _lost_by_failing(e: Evidence) -> Iterator[Check]:
    if len(rows := e.verdicts[e.judgement.lost_by_failing]):
        sides = zip(rows["method_a"], rows["method_b"], e.metric.sign * rows["effect_size"] > 0, strict=True)
        yield LostByFailing([(a, b) if a_leads else (b, a) for a, b, a_leads in sides])
