"""What had to be assumed, and what the shape of the input rules out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.check import Check
from mccstats.analysis.design import Kind
from mccstats.analysis.evidence import Evidence
from mccstats.metrics.catalog import Metric, Partition

_USUAL_MOST_FOLDS = 20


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
    kind = "assumed_design"


@dataclass(frozen=True)
class FixedSplit(Check):
    kind = "fixed_split"


@dataclass(frozen=True)
class ManyFolds(Check):
    kind = "many_folds"
    n: int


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
    if len(e.methods) > 1:
        yield from _of_design(e)


def _of_design(e: Evidence) -> Iterator[Check]:
    design = e.design
    if design.assumed:
        yield AssumedDesign()
    elif design.kind is Kind.FIXED_SPLIT:
        yield FixedSplit()
    elif design.kind is Kind.CV and not design.stated:
        if (folds := round(1 + 1 / np.nanmin(design.ratio))) > _USUAL_MOST_FOLDS:
            yield ManyFolds(folds)
    elif design.kind is Kind.MEANS and e.procedure:
        yield MeansOnly()
    elif design.kind is Kind.MEANS and e.results.predictions:
        yield UnpairedPredictions()
