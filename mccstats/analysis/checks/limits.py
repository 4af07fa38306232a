"""What had to be assumed, and how far the conclusions can go."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.design import Kind
from mccstats.analysis.scores.pairs import LOSS, WIN
from mccstats.analysis.verdicts.widest_claim import widest_claims
from mccstats.metrics.catalog import Metric, Partition

_OTHER_DESIGNS = {Kind.CV: 1 / 9, Kind.FIXED_SPLIT: 0.0}  # 10 folds, and none: the ratio of test to training rows


@dataclass(frozen=True)
class BestOnly(Check):
    """The methods are too many for all pairs, so only the best is compared with the others."""

    kind = "best_only"


@dataclass(frozen=True)
class ConstantDifference(Check):
    """A pair differs by the same amount on all resamples of a dataset. `datasets` has an entry for each such pair."""

    kind = "constant_difference"
    datasets: list[str]


@dataclass(frozen=True)
class LostByFailing(Check):
    """A lead does not hold once the leader's failures count as losses. Each of `pairs` has the leader first."""

    kind = "lost_by_failing"
    pairs: list[tuple[str, str]]


def check_reach(a: Analysis) -> Iterator[Check]:
    if not a.procedure:
        return
    for procedure in a.claims.procedures:
        yield from procedure.limits()
    yield from _lost_by_failing(a)
    if a.paired.pairs.unseen:
        yield BestOnly()
    flat = a.per_dataset[np.isinf(a.per_dataset["effect_size"])]
    if len(flat := flat[flat["test"] == "corrected"]):
        yield ConstantDifference(list(flat["dataset"]))


def _lost_by_failing(a: Analysis) -> Iterator[Check]:
    if len(rows := a.verdicts[a.claims.lost_by_failing]):
        sides = zip(rows["method_a"], rows["method_b"], a.metric.sign * rows["effect_size"] > 0, strict=True)
        yield LostByFailing([(one, other) if a_leads else (other, one) for one, other, a_leads in sides])


@dataclass(frozen=True)
class AssumedDirection(Check):
    """It is not known whether higher or lower is better on the main metric."""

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
    """It is not known how the resamples were made.

    `gains` counts the undecided pairs that each other design would decide, where all verdicts rest on the design.
    """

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


def check_assumptions(a: Analysis) -> Iterator[Check]:
    if a.metric.assumed:
        yield AssumedDirection()
    if others := [metric for metric in a.metrics[1:] if metric.assumed]:
        yield OtherDirectionsAssumed(others, severity="note")
    if a.metric.partition is Partition.TRAINING:
        yield TrainingScore()
    if a.design.repeated:
        yield RepeatedResamples()
    if len(a.methods) > 1:
        yield from _of_design(a)


def _of_design(a: Analysis) -> Iterator[Check]:
    design = a.design
    if design.assumed:
        yield AssumedDesign(_gains(a))
    elif design.kind is Kind.FIXED_SPLIT:
        yield FixedSplit()
    elif design.kind is Kind.MEANS and a.procedure:
        yield MeansOnly()
    elif design.kind is Kind.MEANS and a.results.test_sets:
        yield UnpairedPredictions()


def _gains(a: Analysis) -> dict[Kind, int]:
    undecided = ~is_decided(a.verdicts)
    if not undecided.any() or not a.procedure or (a.scope is Scope.GENERAL and not a.procedure.too_few_datasets):
        return {}
    gains = {}
    for kind, ratio in _OTHER_DESIGNS.items():
        design = replace(a.design, kind=kind, ratio=np.full_like(a.design.ratio, ratio))
        outcomes = widest_claims(replace(a.paired, design=design)).procedures[-1].outcomes
        gains[kind] = int((undecided & np.isin(outcomes, [WIN, LOSS])).sum())
    return gains
