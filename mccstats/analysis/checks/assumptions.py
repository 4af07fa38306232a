"""What had to be assumed, and what the shape of the input rules out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mccstats.analysis.check import Check
from mccstats.analysis.design import Kind
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.judgement import judge
from mccstats.analysis.pairs import LOSS, WIN
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.verdicts import is_decided
from mccstats.metrics.catalog import Metric, Partition

_OTHER_DESIGNS = {Kind.CV: 1 / 9, Kind.FIXED_SPLIT: 0.0}  # 10 folds, and none: the ratio of test to training rows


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
