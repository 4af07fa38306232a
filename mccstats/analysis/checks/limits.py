"""What had to be assumed, and how far the conclusions can go."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.design import Kind
from mccstats.analysis.scores.pairs import LOSS, WIN
from mccstats.analysis.verdicts.widest_claim import judge
from mccstats.metrics.catalog import Metric, Partition

_OTHER_DESIGNS = {Kind.CV: 1 / 9, Kind.FIXED_SPLIT: 0.0}  # 10 folds, and none: the ratio of test to training rows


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


@dataclass(frozen=True)
class AssumedDirection(Check):
    """Of the main metric."""

    kind = "assumed_direction"


@dataclass(frozen=True)
class OtherDirectionsAssumed(Check):
    kind = "assumed_direction"
    metrics: list[Metric]


@dataclass(frozen=True)
class TrainingScore(Check):
    kind = "training_score"


@dataclass(frozen=True)
class AssumedDesign(Check):
    """`gains` counts the undecided pairs that another design would decide, where all verdicts rest on the design."""

    kind = "assumed_design"
    gains: dict[Kind, int]


@dataclass(frozen=True)
class FixedSplit(Check):
    kind = "fixed_split"


@dataclass(frozen=True)
class RepeatedResamples(Check):
    kind = "repeated_resamples"


@dataclass(frozen=True)
class UnpairedPredictions(Check):
    kind = "unpaired"


@dataclass(frozen=True)
class MeansOnly(Check):
    kind = "means_only"


def check_assumptions(e: Evidence) -> Iterator[Check]:
    if e.metric.assumed:
        yield AssumedDirection()
    if others := [metric for metric in e.metrics[1:] if metric.assumed]:
        yield OtherDirectionsAssumed(others, severity="note")
    if e.metric.partition is Partition.TRAINING:
        yield TrainingScore()
    if e.design.repeated:
        yield RepeatedResamples()
    if len(e.methods) > 1:
        yield from _of_design(e)


def _of_design(e: Evidence) -> Iterator[Check]:
    design = e.design
    if design.assumed:
        yield AssumedDesign(_gains(e))
    elif design.kind is Kind.FIXED_SPLIT:
        yield FixedSplit()
    elif design.kind is Kind.MEANS and e.procedure:
        yield MeansOnly()
    elif design.kind is Kind.MEANS and e.results.predictions:
        yield UnpairedPredictions()


def _gains(e: Evidence) -> dict[Kind, int]:
    undecided = ~is_decided(e.verdicts)
    if not undecided.any() or not e.procedure or (e.scope is Scope.GENERAL and not e.procedure.too_few_datasets):
        return {}
    gains = {}
    for kind, ratio in _OTHER_DESIGNS.items():
        design = replace(e.design, kind=kind, ratio=np.full_like(e.design.ratio, ratio))
        outcomes = judge(replace(e.contest, design=design)).procedures[-1].outcomes
        gains[kind] = int((undecided & np.isin(outcomes, [WIN, LOSS])).sum())
    return gains
